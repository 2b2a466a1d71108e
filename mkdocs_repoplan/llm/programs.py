"""The providers that are programs: they read a prompt on stdin and print the reply.

Coding agents (Claude Code, Codex, pi) are run with their tools, extensions and context files turned off, so
that a repository's text can make them do nothing but answer.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import CallFailed, ModelError, ModelUnavailable, SettingsError
from mkdocs_repoplan.llm.endpoint import KEY_OVERRIDE
from mkdocs_repoplan.llm.program_environment import program_environment
from mkdocs_repoplan.llm.prompts import prompt, system_with_schema
from mkdocs_repoplan.llm.provider import (
    FILTERED,
    STOP_REASONS,
    TOO_LONG,
    UNKNOWN_MODEL,
    Completion,
    Request,
    StopReason,
    TransientFailure,
    UnexplainedFailure,
    anthropic_input_tokens,
    quote,
)

# Codex has no one switch for its tools.
_CODEX_TOOLS = (
    "shell_tool unified_exec code_mode_host view_image apps plugins hooks multi_agent goals "
    "image_generation browser_use computer_use sleep_tool tool_suggest"
)
_AGENTS = {
    "claude": "claude --print --output-format json --tools= --strict-mcp-config --safe-mode "
    "--disable-slash-commands --no-session-persistence",
    "codex": "codex exec --skip-git-repo-check --ephemeral --ignore-user-config --sandbox read-only "
    "-c web_search=disabled -c agents.enabled=false "
    + " ".join(f"--disable {tool}" for tool in _CODEX_TOOLS.split()),
    "pi": "pi --print --no-tools --no-session --no-extensions --no-skills --no-prompt-templates "
    "--no-context-files",
}
# On Windows, npm installs these programs as batch files, whose arguments cmd.exe reads as its own syntax.
_UNSAFE_MODEL_NAME = re.compile(r'^[-@]|[&|<>^%!"\r\n]')
_STATUS = r"(?:^|(?:status|error|http)\W+)"
_TRANSIENT = re.compile(
    rf"{_STATUS}(?:429|5\d\d)\b|overloaded|rate.limit|timed out|high demand|at capacity"
    r"|stream disconnected|connection (?:error|failed)",
    re.I,
)
_NEEDS_USER = re.compile(
    rf"{_STATUS}40[1-4]\b|\b(?:sign|log)(?:n?ed|ged)? ?in\b|unauthori[sz]ed|authenticat|api[ _-]?key"
    r"|no models? (?:available|selected)|unknown option|unexpected argument",
    re.I,
)
_NO_QUOTA = re.compile(r"usage limit|hit your .*limit|quota exceeded|insufficient_quota|credit balance", re.I)
# As pi, Claude Code and Codex word it.
_CUT_OFF = re.compile(r"response was truncated|output token maximum|reason: max_output_tokens", re.I)


def command_line(settings: LlmSettings) -> list[str]:
    """Return the program and its arguments."""
    if agent := _AGENTS.get(settings.provider or ""):
        if _UNSAFE_MODEL_NAME.search(settings.model or ""):
            raise SettingsError(f"`llm.model` must be only a name that `{settings.provider} --model` takes.")
        # This replaces a long prompt about tools, which would be paid for with each call.
        role = [] if settings.provider == "codex" else ["--system-prompt", prompt("agent.jinja")]
        if settings.provider == "pi":
            # Given this flag, pi does not look for the user's APPEND_SYSTEM.md.
            role += ["--append-system-prompt", ""]
        return [*agent.split(), *role, *(["--model", settings.model] if settings.model else [])]
    words = list(settings.command)
    try:
        if len(words) == 1:
            # On Windows, a backslash separates folders and escapes nothing.
            words = shlex.split(words[0].replace("\\", r"\\") if sys.platform == "win32" else words[0])
    except ValueError as error:
        raise SettingsError(f"`llm.command` cannot be read: {error}. Write it as a list of words.") from None
    if not words:
        raise SettingsError("The provider `command` needs `llm.command` or REPOPLAN_LLM_COMMAND.")
    return words


class ProgramProvider:
    """Runs a program once for each call, in an empty folder, with no shell."""

    thinking_room = 0
    """A program sets its own limit on output."""

    def __init__(self, settings: LlmSettings) -> None:
        name, *arguments = command_line(settings)
        self._name = quote(name)
        if not (found := shutil.which(name)):
            raise ModelUnavailable(
                f"The program `{self._name}` was not found. Install it, or put it on the PATH."
            )
        # Windows looks in the current folder first, which is the repository's.
        if Path(name).name == name and not Path(found).is_absolute():
            raise SettingsError(
                f"`{self._name}` leads to the repository's own file {quote(found)}, which was not run. "
                "Rename that file, or give the program by its path in `llm.command`."
            )
        self._line = [str(Path(found).absolute()), *arguments]
        self._settings = settings
        self.key = os.environ.get(settings.api_key_env or KEY_OVERRIDE)

    def __call__(self, request: Request, thinking_room: int) -> Completion:
        question = f"{system_with_schema(request)}\n\n{request.prompt}"
        status, output, errors = self._run(question)
        if self._settings.provider == "claude":
            with suppress(ValueError, LookupError, TypeError):
                return self._read_claude_result(output)
            status = status or 1
        if not status:
            return Completion(output)
        # Codex repeats the prompt, in which the repository's text could pass for a reason.
        said = errors.replace(question, "").strip() or output.strip() or f"exit status {status}"
        reason = _codex_reason(said) if self._settings.provider == "codex" else said.splitlines()[-1]
        if _CUT_OFF.search(reason):
            return Completion(output, StopReason.CUT_OFF)
        raise self._failure(reason)

    def _read_claude_result(self, output: str) -> Completion:
        """Return the reply in the JSON that Claude Code prints, or raise the failure that it reports."""
        result = json.loads(output)
        # With `verbose` in the user's settings, all messages are listed, and the result is last.
        result = result[-1] if isinstance(result, list) else result
        text, usage = result["result"], result["usage"]
        ending = STOP_REASONS.get(result["stop_reason"], StopReason.COMPLETE)
        if ending is StopReason.COMPLETE and result["is_error"]:
            if not _CUT_OFF.search(text):
                raise self._failure(f"{result.get('api_error_status') or ''} {text}".strip())
            ending = StopReason.CUT_OFF
        return Completion(text, ending, anthropic_input_tokens(usage), usage["output_tokens"])

    def _run(self, text: str) -> tuple[int, str, str]:
        """Give the program a text on stdin, and return its exit status, stdout and stderr."""
        pipe, timeout = subprocess.PIPE, self._settings.timeout
        try:
            with (
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
                program_environment(self._settings) as environment,
                subprocess.Popen(
                    self._line,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=pipe,
                    cwd=folder,
                    env=environment,
                ) as process,
            ):
                try:
                    output, errors = process.communicate(text.encode(), timeout)
                finally:
                    # A launcher passes this signal on to the real program, which a kill would leave running.
                    process.terminate()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(2)
                    process.kill()
        except subprocess.TimeoutExpired:
            raise TransientFailure(
                f"`{self._name}` gave no reply within `llm.timeout` ({timeout:g} s)."
            ) from None
        except (OSError, ValueError) as error:
            cause = quote(str(error), self.key)
            raise ModelError(f"`{self._name}` could not be started: {cause}. Run it by hand.") from None
        return process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")

    def _failure(self, reason: str) -> CallFailed | ModelError:
        """Return the error for a program's message. Its type says whether to retry, skip this call or stop
        all.
        """
        said = f"`{self._name}` failed: {quote(reason, self.key)}."
        if TOO_LONG.search(reason):
            return CallFailed(f"{said} Lower `llm.max_input_tokens`.")
        if FILTERED.search(reason):
            return CallFailed(f"{said} To leave the file out, add it to `exclude`.")
        if _NO_QUOTA.search(reason):
            return ModelError(f"{said} Run again when the account allows it; finished calls are kept.")
        if _TRANSIENT.search(reason):
            return TransientFailure(said)
        advice = "by hand to see that it is current, signed in and knows the model."
        if _NEEDS_USER.search(reason) or UNKNOWN_MODEL.search(reason):
            return ModelError(f"{said} Run it {advice}")
        return UnexplainedFailure(f"{said} If every call fails, run it {advice}")


def _codex_reason(errors: str) -> str:
    """Return Codex's last error, which may span lines, without the count of tokens that follows it."""
    errors = re.sub(r"(?m)^tokens used\b[:\s]*[\d,.\s]*\Z", "", errors)
    _, found, reason = f"\n{errors}".rpartition("\nERROR:")
    return reason.strip() if found else errors.strip().rpartition("\n")[2]
