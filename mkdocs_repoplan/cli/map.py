"""`repoplan map`."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from pathlib import Path

import click
from msgspec import structs

from mkdocs_repoplan.cli.llm_flags import ModelFlags, model_options, with_model
from mkdocs_repoplan.cli.output import count, json_option, print_json, printable
from mkdocs_repoplan.cli.project_discovery import config_option, own_project
from mkdocs_repoplan.llm import Client, ModelUsage, open_client
from mkdocs_repoplan.maps.builder import MapBuilder
from mkdocs_repoplan.maps.descriptions import describe
from mkdocs_repoplan.maps.settings import with_default_model, with_map_file
from mkdocs_repoplan.maps.store import MapProblem, compare, follow_moves, unknown_paths, write_changes
from mkdocs_repoplan.pages.usage import spent
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.state import takes_files


@click.group("map")
def command() -> None:
    """Keep a .pi-map.md in each source folder, which tells a coding agent which file to open.

    Each command below takes --json, --config-file and the --llm-* flags.
    """


def _subcommand(function: Callable[..., None]) -> click.Command:
    """Make a function a command below `map`, with the options that all of them share."""
    return command.command()(model_options(config_option(json_option(function))))


@_subcommand
def init(llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """Write the maps, keeping a model's words for files that have not changed."""
    _update(own_project(config_file), llm, as_json)


@_subcommand
def reinit(llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """Write the maps anew, replacing stored words with those of the configured model."""
    _update(own_project(config_file), llm, as_json, again=True)


@_subcommand
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
def patch(files: tuple[Path, ...], llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """Bring the maps up to date after FILES, or folders, were changed, added or deleted."""
    project = own_project(config_file)
    paths = [file.resolve() if file.is_dir() else file.parent.resolve() / file.name for file in files]
    if outside := [path for path in paths if not path.is_relative_to(project.root)]:
        raise click.BadParameter(printable(f"{outside[0]} is outside {project.root}."), param_hint="FILES")
    _update(project, llm, as_json, named={"/".join(path.relative_to(project.root).parts) for path in paths})


@_subcommand
@click.option("--fix", is_flag=True, help="Mend what is found.")
def validate(fix: bool, llm: ModelFlags, config_file: Path | None, as_json: bool) -> None:
    """List missing, stale and orphaned entries, and exit 1 if there are any."""
    project = own_project(config_file)
    if fix:
        _update(project, llm, as_json, named=())
        return
    changes = compare(_builder(project))
    problems = changes.problems
    advice = "" if problems == changes.obstacles else " Run `repoplan map validate --fix`."
    verdict = f"{count(len(problems), 'problem')}.{advice}"
    _report(problems, verdict if problems else "The maps are up to date.", {}, as_json)


def _builder(project: Project) -> MapBuilder:
    """Return the builder of the working tree's maps, with stored descriptions following moved files."""
    run = Run(project.in_progress(), use_model=False)
    builder = MapBuilder(run.inventory, run.graph, run.system)
    follow_moves(builder)
    return builder


def _client(project: Project, flags: ModelFlags) -> Client | None:
    """Return a client if a model is configured, in the settings, .pi-project-map.json or the flags."""
    settings = structs.replace(project.settings, llm=with_map_file(project.settings.llm, project.root))
    chosen = with_model(replace(project, settings=settings), flags).settings.llm
    return open_client(with_default_model(chosen), project.state)


def _update(
    project: Project,
    flags: ModelFlags,
    as_json: bool,
    *,
    again: bool = False,
    named: Collection[str] | None = None,
) -> None:
    """Write the maps, print what was done, and exit 1 if anything failed.

    A model describes what lacks a description, or everything with `again`. If paths are `named`, it
    describes other files only where they have changed.
    """
    client = _client(project, flags)
    if client and not takes_files(project.root):
        raise click.ClickException(f"{project.root} cannot be written, so the model's words would be lost.")
    with project.state.locked(project.root):
        builder = _builder(project)
        unknown = unknown_paths(builder, named or ())
        failed = describe(builder, client, again=again, named=named) if client else []
        changes = compare(builder)
        write_changes(builder, changes, project.state.drafts())
    done = f"Wrote {len(changes.texts)} of {count(len(builder.files), 'map')}, removed {len(changes.orphans)}"
    paths = {"written": list(changes.texts), "removed": changes.orphans, "failed": failed}
    result = {"maps": len(builder.files), **paths, **asdict(client.usage if client else ModelUsage())}
    verdict = f"{done}, in {spent(client)}." if client else f"{done}, with no model."
    _report(changes.obstacles, verdict, result, as_json)
    if unknown:
        raise click.ClickException(
            printable(f"{project.root} has no {', '.join(unknown)}. Check the spelling.")
        )
    if failed:
        raise click.exceptions.Exit(1)


def _report(problems: list[MapProblem], verdict: str, result: dict[str, object], as_json: bool) -> None:
    """Print the problems, with `verdict` for people or `result` for programs. Exit 1 if there are any."""
    if as_json:
        print_json(result | {"problems": [asdict(problem) for problem in problems]})
    else:
        lines = [f"{problem.kind}: {problem.where}: {problem.message}" for problem in problems]
        click.echo(printable("\n".join([*lines, verdict])))
    if problems:
        raise click.exceptions.Exit(1)
