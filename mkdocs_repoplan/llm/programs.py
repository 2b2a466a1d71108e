"""The providers that are programs: they read a prompt on stdin and print the reply."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import ModelError, ModelUnavailable, SettingsError
from mkdocs_repoplan.llm.prompts import system_with_schema
from mkdocs_repoplan.llm.provider import Completion, Request, Transient, quote


def command_line(settings: LlmSettings) -> list[str]:
    """Return the program and its arguments."""
    if settings.provider != "command" or not settings.command:
        raise SettingsError("The provider `command` needs `llm.command` or REPOPLAN_LLM_COMMAND.")
    return shlex.split(settings.command[0]) if len(settings.command) == 1 else list(settings.command)


class Program:
    """Runs once for each call, in an empty folder."""

    def __init__(self, settings: LlmSettings) -> None:
        name, *arguments = command_line(settings)
        if not (found := shutil.which(name)):
            raise ModelUnavailable(f"The program `{name}` was not found. Install it, or put it on the PATH.")
        self._line = [str(Path(found).absolute()), *arguments]
        self._timeout = settings.timeout

    def __call__(self, request: Request) -> Completion:
        text = f"{system_with_schema(request)}\n\n{request.prompt}"
        with tempfile.TemporaryDirectory() as folder:
            try:
                done = subprocess.run(
                    self._line, input=text.encode(), capture_output=True, cwd=folder, timeout=self._timeout
                )
            except subprocess.TimeoutExpired:
                raise Transient("The program sent no reply in time.") from None
        if done.returncode:
            raise ModelError(quote(done.stderr.decode(errors="replace")))
        return Completion(done.stdout.decode(errors="replace"))
