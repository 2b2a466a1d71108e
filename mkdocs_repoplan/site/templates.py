"""Loads the Jinja templates: the user's first, then ours."""

import difflib
import logging
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    TemplateError,
)
from jinja2.loaders import split_template_path

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.templating import TEMPLATES, make_environment

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Overrides:
    """The user's templates as they were when a build began. A server renders some of them much later."""

    folder: Path
    contents: Mapping[str, bytes]
    """By name."""

    @classmethod
    def read(cls, folder: Path) -> "Overrides":
        files = {name: folder / name for name in FileSystemLoader(folder, followlinks=True).list_templates()}
        return cls(folder, {name: file.read_bytes() for name, file in files.items() if file.is_file()})

    def load(self, name: str) -> tuple[str, str, None] | None:
        """Return the text and the path of a template, in whatever encoding it was saved."""
        name = "/".join(split_template_path(name))
        return (decode(self.contents[name]), str(self.folder / name), None) if name in self.contents else None


def environment(overrides: Overrides | None, finalize: Callable[..., Any] | None = None) -> Environment:
    """Return the templates. `repoplan/NAME` is always our own, so that it can be extended.

    `finalize` is applied to each value that is printed.
    """
    ours = FileSystemLoader(TEMPLATES)
    theirs = [FunctionLoader(overrides.load)] if overrides else []
    loader = ChoiceLoader([*theirs, ours, PrefixLoader({"repoplan": ours})])
    return make_environment(loader, autoescape=True, sandboxed=bool(overrides), finalize=finalize)


def report_idle_templates(overrides: Path, slugs: Iterable[str]) -> None:
    """Name the user's files that override nothing and that none of their other templates mentions."""
    known = {*FileSystemLoader(TEMPLATES).list_templates(), *(f"pages/{slug}.md.jinja" for slug in slugs)}
    theirs = FileSystemLoader(overrides).list_templates()
    used = "".join(decode((overrides / name).read_bytes()) for name in theirs if name.endswith(".jinja"))
    for name in theirs:
        is_hidden = name.startswith(".") or "/." in name
        if name in known or is_hidden or name in used:
            continue
        near = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.5)
        hint = f" Did you mean {near[0]}?" if near else ""
        log.info("The template %s overrides nothing.%s", name, hint)


@contextmanager
def template_errors(overrides: Path | None) -> Iterator[None]:
    """Turn a failure inside one of the user's templates into an error that names its line."""
    try:
        yield
    except Exception as error:
        # Jinja puts template lines into tracebacks, those with syntax errors too.
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if overrides and Path(frame.filename).is_relative_to(overrides)]
        if not theirs and not (overrides and isinstance(error, TemplateError)):
            raise
        where = f"{theirs[-1].filename}:{theirs[-1].lineno}" if theirs else overrides
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, RecursionError):
            cause = 'A template extends itself. Ours is reached as `{% extends "repoplan/NAME" %}`'
        raise SettingsError(f"{where}: {cause.rstrip('.')}. Mend the template or remove it.") from None
