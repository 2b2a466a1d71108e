"""The schema of a rule file, and the files that come with the product.

Each section's own schema is in the package that applies it. Names in rules are the patterns of
`code/patterns.py`, and an argument is chosen by a `Selector`.
"""

import functools
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from mkdocs_repoplan.repo.tasks.yaml_nodes import load_yaml
from mkdocs_repoplan.system.clients.rules import ClientRule
from mkdocs_repoplan.system.code.patterns import Names
from mkdocs_repoplan.system.commands.rules import CommandLineRules
from mkdocs_repoplan.system.effects.rules import CallOut, InheritedMethod, MessageBus, QueryRules
from mkdocs_repoplan.system.entities.rules import EntityRule, MigrationRule
from mkdocs_repoplan.system.file_routes.rules import FileRouting
from mkdocs_repoplan.system.jobs.rules import (
    BackgroundRule,
    HandlerRule,
    ScheduleTable,
    SenderRule,
    TimerRule,
)
from mkdocs_repoplan.system.refusal_rules import AccessRules
from mkdocs_repoplan.system.routes.controllers.rules import ControllerRule
from mkdocs_repoplan.system.routes.paths import PathSyntax
from mkdocs_repoplan.system.routes.rules import MiddlewareRule, MountRule, RouterRule, RouteRule
from mkdocs_repoplan.system.settings.rules import SettingRules

FRAMEWORKS = Path(__file__).with_name("frameworks")


class Framework(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The rules for one framework or library."""

    name: str
    language: str
    """The family of languages whose code the rules are applied to."""
    imports: Names = ()
    """The rules apply if the code imports one of these modules, or something inside it."""
    dependencies: Names = ()
    """Or if a manifest lists one of these packages."""
    files: Names = ()
    """Or if the path of a file fits one of these patterns. With none of the three, they always apply."""
    implemented_in: Names = ()
    """The framework's own files, if the repository has them. The rules then see it as an outside library."""

    # Routes.
    controllers: tuple[ControllerRule, ...] = ()
    routers: tuple[RouterRule, ...] = ()
    routes: tuple[RouteRule, ...] = ()
    mounts: tuple[MountRule, ...] = ()
    middleware: tuple[MiddlewareRule, ...] = ()
    path_syntax: PathSyntax = PathSyntax.BRACES
    """How the paths of `controllers`, `routers`, `routes` and `mounts` write their parameters."""
    injectors: Names = ()
    """The outside calls whose first argument is a guard, such as FastAPI's `Depends`."""
    not_guards: Names = ()
    """The bare names of decorators that only describe a handler."""
    file_routes: FileRouting | None = None

    # Entities.
    entities: tuple[EntityRule, ...] = ()
    migrations: MigrationRule | None = None

    # Jobs, commands and events.
    command_line: CommandLineRules | None = None
    jobs: tuple[HandlerRule, ...] = ()
    queues: tuple[SenderRule, ...] = ()
    schedule_tables: tuple[ScheduleTable, ...] = ()
    background: tuple[BackgroundRule, ...] = ()
    timers: tuple[TimerRule, ...] = ()
    events: tuple[HandlerRule, ...] = ()
    emits: tuple[SenderRule, ...] = ()

    # Settings.
    settings: SettingRules | None = None

    # Clients.
    clients: tuple[ClientRule, ...] = ()

    # Effects.
    queries: QueryRules | None = None
    inherited: tuple[InheritedMethod, ...] = ()
    calls_out: tuple[CallOut, ...] = ()
    message_buses: tuple[MessageBus, ...] = ()

    # Error responses and access control.
    access: AccessRules | None = None

    hooks: tuple[str, ...] = ()
    """Functions in this package's `frameworks` folder, as `module.function`. Only our own files have them."""
    examples: tuple[dict[str, Any], ...] = ()
    """Small repositories with what must be found in them, which the test suite runs."""


@functools.cache
def bundled_frameworks() -> tuple[Framework, ...]:
    """Return the rules that come with the product."""
    texts = (file.read_text(encoding="utf-8") for file in sorted(FRAMEWORKS.glob("*.yml")))
    return tuple(msgspec.convert(load_yaml(text), Framework) for text in texts)
