"""The `--llm-*` flags, and the consent that a repository's own model settings need.

The environment overrules a settings file, and the flags overrule both. The file comes with the repository and
may be a stranger's, so by itself it can neither run a program nor send code or a key to a server of its own.
"""

import functools
import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import click
from msgspec import structs

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.llm import Client, needs_trust, open_client, with_environment, with_setting
from mkdocs_repoplan.llm.endpoint import find_endpoint
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.state import State

log = logging.getLogger(__name__)

ModelFlags = Mapping[str, str]
"""The `--llm-*` flags that were given, by the names of their settings."""

_FLAGS = {
    "provider": ("NAME", "The kind of model: openai, anthropic, claude, codex, pi or command."),
    "model": ("NAME", "The model's name."),
    "base_url": ("URL", "The address of the model's server."),
    "api_key_env": ("VARIABLE", "The environment variable that holds the key."),
    "command": ("COMMAND", "The program that answers, for the provider `command`."),
    "max_calls": ("N", "Make no more calls than this."),
}


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the `--llm-*` flags, which reach it as the one argument `llm`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        flags = {}
        for name in _FLAGS:
            if value := arguments.pop(f"llm_{name}"):
                flags[name] = value
        command(llm=flags, **arguments)

    for name, (metavar, help) in reversed(_FLAGS.items()):
        click.option(_flag(name), metavar=metavar, help=help)(gathered)
    return gathered


def with_model(project: Project, flags: ModelFlags, *, ask: bool = True) -> Project:
    """Return the project with the environment, and then the flags, applied to its model settings.

    `ask` says that the model may be called, so that the file's own choices need the user's consent.
    """
    settings = with_environment(project.settings.llm)
    for name, value in flags.items():
        settings = with_setting(settings, name, value, _flag(name))
    if ask:
        _require_consent(settings, flags)
    return replace(project, settings=structs.replace(project.settings, llm=settings))


def required_client(settings: LlmSettings, state: State, *, dry_run: bool = False) -> Client:
    """Return a client for a command that cannot do without a model."""
    if client := open_client(settings, state, dry_run=dry_run):
        return client
    raise SettingsError(
        "No model is configured. Pass --llm-model, set REPOPLAN_LLM_MODEL, or add `llm:` to the settings."
    )


def without_own_model(project: Project) -> Project:
    """Drop the model settings of what may be a stranger's file."""
    theirs, ours = project.settings.llm, LlmSettings()
    if theirs != ours:
        log.info("This command takes no `llm` setting from a file. To use a model, pass --llm-model.")
    state = project.state
    if any(getattr(theirs, name) != getattr(ours, name) for name in ("language", "audience", "instructions")):
        # Prose in the default style must not replace what was paid for in another.
        state = replace(state, writable=False)
    return replace(project, settings=structs.replace(project.settings, llm=ours), state=state)


def _require_consent(settings: LlmSettings, flags: ModelFlags) -> None:
    """Refuse to run a program, or to send anything away, on the word of the repository's file alone."""

    def refuse_unless_given(name: str, deed: str) -> None:
        """Stop unless the user gave a setting as a flag or a variable. `deed` is what it would cause."""
        variable = f"REPOPLAN_LLM_{name.upper().removesuffix('_ENV')}"
        if name not in flags and not os.environ.get(variable, "").strip():
            raise SettingsError(
                f"The repository's `llm.{name}` setting would {deed}. "
                f"If you trust it, confirm with {_flag(name)} or {variable}."
            )

    provider = settings.provider or ("command" if settings.command else "openai")
    is_server = provider in ("openai", "anthropic")
    if deed := needs_trust(settings):
        if is_server:
            refuse_unless_given("base_url", deed)
        else:
            refuse_unless_given("command" if provider == "command" else "provider", deed)
    if is_server and settings.api_key_env:
        endpoint = find_endpoint(settings)
        usual = find_endpoint(structs.replace(settings, api_key_env=None)).key_variable
        # Any secret of the user's could be named here, whoever runs the server.
        if endpoint.key and not endpoint.is_loopback and endpoint.key_variable != usual:
            refuse_unless_given(
                "api_key_env", f"send the value of {endpoint.key_variable} to {endpoint.host}"
            )


def _flag(setting: str) -> str:
    return f"--llm-{setting.replace('_', '-')}"
