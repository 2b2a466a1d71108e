"""Prepares a command so that the shell hides no failure, and test runners list the tests that pass."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.secrets import mask

LAST_PART_FAILED = "[repoplan: the last part of a list failed]\n"
"""Printed by bash's ERR trap, which a failure to the left of `&&` does not set off."""

_SH = "/bin/sh"
_FINAL_TRIM = re.compile(r"(?<![|\\])\|&?\s*(?:tail|head)(?:\s+(?:-[nc]?|--lines=)?\+?\d*)*\s*$")


def shell_call(line: str) -> tuple[str | None, list[str] | str]:
    """Return the program and the arguments that run a line so that a pipeline fails if any part does.

    A final `| tail` or `| head` is left out: it would cut off failures, and the output is shortened anyway.
    """
    line = _FINAL_TRIM.sub("", line)
    words = _words(line)
    # In `! check | grep error`, a failure of `check` would become a pass.
    is_pipeline = ("|" in words or "|&" in words) and "!" not in words
    if sys.platform == "win32":
        if is_pipeline:
            raise _pipeline_error(line)
        return None, line
    bash = shutil.which("bash")
    if is_pipeline and not bash and not _sh_has_pipefail():
        raise _pipeline_error(line)
    if bash and "&&" in words:
        line = f"trap 'echo \"{LAST_PART_FAILED.strip()}\" >&2' ERR; {line}"
    options = ["-o", "pipefail"] if is_pipeline else []
    # Called by this name, bash behaves as a POSIX shell and reads no startup file.
    return bash or _SH, [_SH, *options, "-c", line]


def skipped_a_part(command: str, raw_output: str) -> bool:
    """Say whether a command that failed did so before its last `&&`, so that the rest never ran."""
    words = _words(command)
    while words[:1] == ["cd"] and words[2:3] == ["&&"]:
        words = words[3:]
    return "&&" in words and LAST_PART_FAILED not in raw_output


def variables_to_list_tests(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that make pytest and `go test` list the tests that pass. The user's flags win."""
    go_flags = environment.get("GOFLAGS") or _stored_go_flags(environment)
    return {
        "PYTEST_ADDOPTS": f"-rpsfE {environment.get('PYTEST_ADDOPTS', '')}".strip(),
        "GOFLAGS": f"-test.v {go_flags}".strip(),
    }


def _stored_go_flags(environment: Mapping[str, str]) -> str:
    """Return the flags that `go env -w` has stored, which the variable would replace."""
    file = environment.get("GOENV") or user_config_path("go", appauthor=False, roaming=True) / "env"
    with suppress(OSError):
        for line in Path(file).read_text("utf-8", "replace").splitlines():
            if line.startswith("GOFLAGS="):
                return line.removeprefix("GOFLAGS=")
    return ""


def _words(line: str) -> list[str]:
    """Split a line into words and operators. Quotes are kept, so a quoted `|` is no operator."""
    lexer = shlex.shlex(line, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError:  # The shell will say what is wrong with the quotes.
        return line.split()


def _sh_has_pipefail() -> bool:
    return subprocess.run([_SH, "-c", "set -o pipefail"], capture_output=True).returncode == 0


def _pipeline_error(line: str) -> SettingsError:
    return SettingsError(
        f"This system's shell would hide a failure inside the pipeline `{mask(line)}`. "
        "Give the command without the pipe."
    )
