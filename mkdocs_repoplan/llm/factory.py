"""Makes a client from the settings, and tells which settings need the user's consent."""

import os

from msgspec import structs

from mkdocs_repoplan.config import LlmSettings, parse_settings
from mkdocs_repoplan.errors import ModelUnavailable, SettingsError
from mkdocs_repoplan.llm.client import Client
from mkdocs_repoplan.llm.endpoint import find_endpoint
from mkdocs_repoplan.llm.programs import ProgramProvider, command_line
from mkdocs_repoplan.llm.provider import quote
from mkdocs_repoplan.state import State

_SERVERS = ("openai", "anthropic")


def with_environment(settings: LlmSettings) -> LlmSettings:
    """Lay REPOPLAN_LLM_* over the settings. The key is not among them: it is read when a client is opened."""
    for name in ("provider", "model", "base_url", "command"):
        variable = f"REPOPLAN_LLM_{name.upper()}"
        if value := os.environ.get(variable, "").strip():
            settings = with_setting(settings, name, value, variable)
    return settings


def with_setting(settings: LlmSettings, name: str, typed: object, where: str) -> LlmSettings:
    """Replace one setting with a value as it was typed. `where` names its origin in errors."""
    parsed = parse_settings({"llm": {name: typed}}, where).llm
    return structs.replace(settings, **{name: getattr(parsed, name)})


def needs_trust(settings: LlmSettings) -> str | None:
    """Describe what these settings would do that a stranger's file must not decide, or return None.

    The text completes a sentence, as in "run `claude`" or "send the key in OPENAI_API_KEY to example.com".
    """
    settings = _with_provider(settings)
    if not settings.provider:
        return None
    if settings.provider not in _SERVERS:
        return f"run `{quote(command_line(settings)[0])}`"
    endpoint = find_endpoint(settings)
    if endpoint.is_loopback or endpoint.is_own or (endpoint.needs_key and not endpoint.key):
        return None
    # A server that takes no key still gets uncommitted code and issues, and writes what `apply` runs.
    sent = f"the key in {endpoint.key_variable}" if endpoint.key else "your source"
    return f"send {sent} to {endpoint.host}"


def open_client(settings: LlmSettings, state: State, *, dry_run: bool = False) -> Client | None:
    """Return a client, or None where no model is configured. A dry run needs neither key nor program."""
    settings = _with_provider(settings)
    if not settings.provider:
        return None
    if settings.provider not in _SERVERS:
        program = None if dry_run else ProgramProvider(settings)
        return Client(settings, program, state, program.key if program else None)
    endpoint = find_endpoint(settings)
    if dry_run:
        return Client(settings, None, state, endpoint.key)
    if endpoint.needs_key and not endpoint.key:
        raise ModelUnavailable(f"There is no key for {endpoint.host}. Set {quote(endpoint.key_variable)}.")
    if not settings.model and (endpoint.is_own or settings.provider == "anthropic"):
        raise SettingsError(f"{endpoint.host} needs a model's name. Set `llm.model` or REPOPLAN_LLM_MODEL.")
    # A build that has no model need not wait for httpx to load.
    from mkdocs_repoplan.llm.servers import Anthropic, OpenAI

    server = Anthropic if settings.provider == "anthropic" else OpenAI
    return Client(settings, server(settings, endpoint), state, endpoint.key)


def _with_provider(settings: LlmSettings) -> LlmSettings:
    """Fill in a missing provider: `command` if there is a command, `openai` if there is a model or URL."""
    if settings.provider or not (settings.command or settings.model or settings.base_url):
        return settings
    return structs.replace(settings, provider="command" if settings.command else "openai")
