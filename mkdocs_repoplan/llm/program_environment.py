"""The environment for a coding agent: it uses the signed-in account, and reads only our prompt."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_repoplan.config import LlmSettings

_KEYS_THAT_OVERRIDE_THE_ACCOUNT = {"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"}
_CODEX_INSTRUCTIONS = ("AGENTS.md", "AGENTS.override.md")
_CODEX_SIGN_IN = "auth.json"


@contextmanager
def program_environment(settings: LlmSettings) -> Iterator[dict[str, str]]:
    """Yield the variables for one call.

    An API key would be billed instead of the account, so it is removed unless `llm.api_key_env` names it.
    """
    # Even without tools, Claude Code would read any file that a repository's text names as `@path`.
    environment = os.environ | {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
    key = _KEYS_THAT_OVERRIDE_THE_ACCOUNT.get(settings.provider or "")
    if key and key != settings.api_key_env:
        environment.pop(key, None)
    if settings.provider == "codex":
        with _codex_home() as home:
            yield environment | {"CODEX_HOME": str(home)}
    else:
        yield environment


@contextmanager
def _codex_home() -> Iterator[Path]:
    """Yield a home for Codex that has the user's sign-in, but not their global instructions.

    Codex has no flag to skip those. The sign-in is linked, not copied: Codex renews its tokens in that file,
    and the old ones then stop working.
    """
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()
    if not any((home / name).exists() for name in _CODEX_INSTRUCTIONS):
        yield home
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sign_in, link = home / _CODEX_SIGN_IN, Path(folder, _CODEX_SIGN_IN)
        if sign_in.exists():
            try:
                link.symlink_to(sign_in)
            except OSError:  # Windows allows few users a symbolic link.
                link.hardlink_to(sign_in)
        yield Path(folder)
