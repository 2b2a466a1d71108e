"""Runs a command that the user named, unattended and within limits."""

import difflib
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from msgspec import structs

from mkdocs_repoplan.changes.oracles.doubts import doubt_about_failure, doubt_about_pass
from mkdocs_repoplan.changes.oracles.failure_parser import plain_output, read_failures
from mkdocs_repoplan.changes.oracles.paths import ProjectPaths
from mkdocs_repoplan.changes.oracles.redirection import redirect
from mkdocs_repoplan.changes.oracles.shell import (
    LAST_PART_FAILED,
    shell_call,
    skipped_a_part,
    variables_to_list_tests,
)
from mkdocs_repoplan.changes.oracles.tally import RunnerTally
from mkdocs_repoplan.changes.oracles.verdicts import Failure, OracleRun
from mkdocs_repoplan.changes.worktree import Worktree
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.git import GitError, list_index
from mkdocs_repoplan.repo.secrets import MASK, is_secret_file, mask
from mkdocs_repoplan.repo.text import decode

MAX_READ = 4_000_000
"""Of more bytes than this, the middle is dropped."""
_GAP = "\n[repoplan dropped output here]\n"
MAX_KEPT = 8_000
"""The characters of output that are stored in the journal."""
_WITHHELD = re.compile(
    r"REPOPLAN_LLM_.*|(?:GH|GITHUB)_\w*TOKEN|GIT_(?:DIR|WORK_TREE|INDEX_FILE)"
    r"|ACTIONS_.*|GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)"
    r"|(?:\w*OPENAI|ANTHROPIC|CLAUDE_CODE|CODEX|GEMINI|OPENROUTER)_\w*(?:KEY|TOKEN)"
)
_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$")
# pytest cuts the messages of its summary to the terminal's width.
_UNATTENDED = {"NO_COLOR": "1", "COLUMNS": "200", "GIT_TERMINAL_PROMPT": "0", "PYTHONUNBUFFERED": "1"}
_CANNOT_START = re.compile(
    r"""^(?:\S*python[\d.]*(?:\.exe)?:\ (?:No\ module\ named|can't\ open\ file)
      | \S*sh:\ (?:line\ )?\d+:\ (?:.*\ not\ found$|Syntax\ error|cd:|cannot\ open) | \S*sh:\ -c:
      | make\S*:\ (?:\*\*\*\ No\ (?:rule\ to\ make\ target\ '[^']*'\.|targets)|\S+:\ No\ such\ file)
      | npm\ (?:error|ERR!)\ (?:Missing\ script|could\ not\ determine\ exec|npx\ canceled|code\ ENOENT)
      | error:\ (?:no\ such\ command|Failed\ to\ spawn) | \S+:\ error:\ unrecognized\ arguments
      | '.*'\ is\ not\ recognized\ as\ an\ internal).*""",
    re.VERBOSE | re.MULTILINE,
)
_MISSING = re.compile(r"^/bin/sh: (?:(?:line )?1: )?(\S+): (?:command )?not found$", re.MULTILINE)
# The closing lines of mypy, ruff, tsc, pyright and ESLint, which tell of errors whatever the exit status is.
_ERRORS_FOUND = re.compile(
    r"^(?:Found [1-9]\d* errors?(?: in |\.$)|[1-9]\d* errors?, \d+ warning|✖ \d+ problems? \([1-9])", re.M
)
# Python ignores `PYTHONPATH` under `-I` and `-E`. A module other than a test runner is taken for a checker.
_ISOLATED_PYTHON = re.compile(
    r"""python[\d.]*(?:\.exe)?['"]?(?:\ -\w+)*?\ -[a-zA-Z]*[IE]
        (?!\w*(?:\ -\w+)*?(?:\ -)?m\ (?!pytest|unittest))""",
    re.VERBOSE,
)
_NOT_EXECUTABLE, _NOT_FOUND, _SIGNALLED = 126, 127, range(129, 160)


class SetupFailed(SettingsError):
    """The command of `--setup` failed. If it builds the code, `failures` are the places that it names."""

    failures: tuple[Failure, ...] = ()


@dataclass(frozen=True)
class _Execution:
    """How a command ended."""

    status: int | None
    """None if its time was up."""
    output: str
    """Without colours and secrets."""
    tally: RunnerTally
    skipped_a_part: bool
    written: dict[Path, bytes]
    """What it wrote to tracked files, which has been undone."""
    missed_hook: bool


def prepare(command: str, worktree: Worktree, timeout: float, hide: Collection[str] = ()) -> None:
    """Run the command that installs what the oracles need, as on a fresh checkout."""
    worktree.clean()
    execution = _run(command, worktree, timeout, hide, borrow=False)
    if execution.status != 0:
        ending = _exit_sentence(command, execution.status, timeout)
        error = SetupFailed(f"{ending} Mend `--setup`.\n{execution.output[-2000:]}".strip())
        error.failures = tuple(
            one for one in read_failures(execution.output, _project_paths(worktree)) if one.path
        )
        raise error


def run_oracle(command: str, worktree: Worktree, timeout: float, hide: Collection[str] = ()) -> OracleRun:
    """Run an oracle on the worktree's last commit. `hide` names more variables that hold keys."""
    execution = _run(command, worktree, timeout, hide, borrow=True)
    run = _judge(command, execution, worktree, timeout)
    fixes = (
        fix
        for file, content in execution.written.items()
        for fix in _rewrites_as_failures(file, content, worktree)
    )
    return structs.replace(run, failures=(*run.failures, *fixes))


def _rewrites_as_failures(file: Path, written: bytes, worktree: Worktree) -> Iterator[Failure]:
    """Yield a failure for each passage of a tracked file that an oracle rewrote.

    A command such as `ruff check --fix` may pass only thanks to its own fix, which is not on the branch.
    """
    path = Path(os.path.relpath(file, worktree.folder)).as_posix()
    content = file.read_bytes() if file.is_file() else b""
    if b"\0" in content or file.is_symlink() or is_secret_file(path):
        yield Failure(path, 1, "The command rewrites this file.")
        return
    old, new = (mask(decode(each), path).split("\n") for each in (content, written))
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            # The new text stays out of the message, by which failures are compared, as it may hold a date.
            what = f"rewrites `{old[old_start].strip()[:200]}`" if old_start < old_end else "adds lines here"
            change = [
                *(f"-{line}" for line in old[old_start:old_end]),
                *(f"+{line}" for line in new[new_start:new_end]),
            ]
            detail = "\n".join(change)[:MAX_KEPT]
            yield Failure(
                path, old_start + 1, f"The command {what}, and the branch lacks that fix.", detail=detail
            )


def _project_paths(worktree: Worktree) -> ProjectPaths:
    return ProjectPaths(worktree.folder, list_index(worktree.folder)[0])


def _judge(command: str, execution: _Execution, worktree: Worktree, timeout: float) -> OracleRun:
    """Decide whether a command passed, read its failures, and note any reason not to trust it."""
    status, output, tally = execution.status, execution.output, execution.tally
    # The status of `pytets; echo done` is that of `echo`, and so is that of `pytest; echo done`.
    lacks_program = "||" not in command and any(name in command.split() for name in _MISSING.findall(output))
    passed = status == 0 and not (lacks_program or tally.failed or _ERRORS_FOUND.search(output))
    failures: list[Failure] = []
    if passed:
        doubt = _doubt_sentence(command, doubt_about_pass(command, output, tally))
    else:
        paths = _project_paths(worktree)
        failures = read_failures(output, paths)
        _require_started(command, execution, failures, worktree, lacks_program=lacks_program)
        ending = _exit_sentence(command, status, timeout)
        was_killed = status is None or status < 0 or status in _SIGNALLED
        # Without failures, two runs can be compared only by their whole output.
        is_comparable = bool(failures) or 0 < len(output) <= MAX_KEPT
        if was_killed or not is_comparable:
            doubt = ending
        elif _GAP in output:
            doubt = _doubt_sentence(command, "printed too much to compare")
        elif execution.skipped_a_part:
            doubt = _doubt_sentence(command, "failed before `&&` and left out the rest")
        else:
            doubt = _doubt_sentence(command, doubt_about_failure(command, output, tally, failures, paths))
        if was_killed or not failures:
            failures.append(Failure(None, 0, ending, detail=_shortened(output)))
    return OracleRun(
        command,
        passed,
        timed_out=status is None,
        failures=tuple(failures),
        output=_shortened(output),
        status=status or 0,
        doubt=doubt,
        tests_passed=tally.passed,
        tests_failed=tally.failed,
        tests_skipped=tally.skipped,
        test_names=dict(tally.names),
        passed_in={name: sorted(files) for name, files in tally.passed_in.items()},
        skipped=tuple(sorted(tally.skipped_names)),
        missed_hook=execution.missed_hook,
    )


def _require_started(
    command: str, execution: _Execution, failures: list[Failure], worktree: Worktree, *, lacks_program: bool
) -> None:
    """Raise `SettingsError` if a failed command never got to check anything, as after a typo."""
    refusal = None if any(failure.path for failure in failures) else _CANNOT_START.search(execution.output)
    if lacks_program or refusal or execution.status in (_NOT_EXECUTABLE, _NOT_FOUND):
        last_line = execution.output.strip().rpartition("\n")[2]
        reason = refusal[0] if refusal else last_line or f"exit status {execution.status}"
        raise SettingsError(
            f"The oracle `{mask(command)}` cannot run in {worktree.folder}: {reason.rstrip('.')}. "
            "Correct the command, or install what it needs with `--setup`."
        )


def _shortened(output: str) -> str:
    """Cut output to `MAX_KEPT` characters. Most of that is its end, where tools sum up."""
    if len(output) <= MAX_KEPT:
        return output
    head = f"{output[:1000]}\n[...]\n"
    return head + output[len(head) - MAX_KEPT :]


def _doubt_sentence(command: str, reason: str) -> str:
    """Make a sentence of a reason from `doubts`. No reason gives ""."""
    return reason and f"`{mask(command)}` {reason}, so it cannot show that the change is sound."


def _exit_sentence(command: str, status: int | None, timeout: float) -> str:
    how = f"did not end within {timeout:g} seconds" if status is None else f"exited with {status}"
    return f"`{mask(command)}` {how}."


def _run(command: str, worktree: Worktree, timeout: float, hide: Collection[str], borrow: bool) -> _Execution:
    """Run a command in the worktree, without keys in its environment, and undo what it did to tracked files.

    With `borrow`, it may use what is installed only in the user's checkout, such as `node_modules`.
    """
    environment = {k: v for k, v in os.environ.items() if k not in hide and not _WITHHELD.fullmatch(k)}
    head, tally = worktree.head, RunnerTally()
    hook_mark = worktree.store / "hook-loaded"
    hook_mark.unlink(missing_ok=True)
    environment["REPOPLAN_HOOK_MARK"] = str(hook_mark)

    def count(dropped: bytes) -> None:
        tally.add(_masked(plain_output(dropped.decode(errors="replace")), hide))

    try:
        line, environment = redirect(command, environment | _UNATTENDED, worktree, borrow)
        environment |= variables_to_list_tests(environment)
        started = time.time()
        status, content = _execute(line, str(worktree.folder), environment, timeout, count)
        _outlast_second(started)
    except (OSError, ValueError, GitError) as error:
        raise SettingsError(f"`{mask(command)}` cannot start: {error}. Correct it.") from None
    written = worktree.reset(head)
    output = plain_output(content.decode(errors="replace"))
    is_cut_short = status != 0 and skipped_a_part(command, output)
    output = output.replace(LAST_PART_FAILED, "")
    output = _masked(output, hide)
    tally.add(output)
    if not tally.passed and "\nPASSED " in output:  # pytest prints no counts with `-qq`.
        tally.passed = tally.names.total()
    missed_hook = bool(_ISOLATED_PYTHON.search(command)) or (tally.is_python and not hook_mark.exists())
    return _Execution(status, output, tally, is_cut_short, written, missed_hook)


def _masked(text: str, hide: Collection[str]) -> str:
    """Mask secrets in output: those of known formats, and the values of variables that hold keys."""
    for name, value in os.environ.items():
        if len(value) >= 8 and (name in hide or _SECRET_NAME.search(name)):
            text = text.replace(value, MASK)
    return mask(text)


def _outlast_second(started: float) -> None:
    """Sleep until the second in which a command started is over.

    The caches of Python and mypy know a file by its size and the second of its last change. An edit of the
    same size within that second would go unnoticed in the next run.
    """
    time.sleep(min(1.02, max(0, int(started) + 1.02 - time.time())))


def _execute(
    line: str, folder: str, environment: dict[str, str], timeout: float, on_drop: Callable[[bytes], None]
) -> tuple[int | None, bytes]:
    """Return the status and the output. `on_drop` gets each part that is dropped from it."""
    shell, arguments = shell_call(line)
    process = subprocess.Popen(
        arguments,
        executable=shell,
        shell=shell is None,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    content = bytearray()

    def collect() -> None:
        with cast(BufferedIOBase, process.stdout) as pipe:
            while chunk := pipe.read1():
                content.extend(chunk)
                if len(content) > MAX_READ:
                    on_drop(_drop_middle(content))

    reader = threading.Thread(target=collect, daemon=True)
    status = None
    with _killing_group_afterwards(process.pid), suppress(subprocess.TimeoutExpired):
        reader.start()
        status = process.wait(timeout)
    process.wait()
    reader.join(2)
    return status, bytes(content)


def _drop_middle(content: bytearray) -> bytes:
    """Take the middle out of long output and return it. It is cut between lines, so that each can be read."""
    start, end = MAX_READ // 2, len(content) - MAX_READ // 4
    start = content.rfind(b"\n", 0, start) + 1 or start
    end = content.rfind(b"\n", start, end) + 1 or end
    middle = bytes(content[start:end])
    content[start:end] = _GAP.encode()
    return middle


@contextmanager
def _killing_group_afterwards(leader: int) -> Iterator[None]:
    """End a process group afterwards, even after a normal end: a test may have left a server running."""
    if sys.platform == "win32":
        try:
            yield
        finally:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        # Its input closes when we leave the block, and also when we are killed.
        guard = f"read _; kill -KILL -{leader} 2>/dev/null"
        with subprocess.Popen(guard, shell=True, stdin=subprocess.PIPE, start_new_session=True):
            yield
