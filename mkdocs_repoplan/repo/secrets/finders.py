"""Chooses the finders for a kind of file, and joins what they find."""

import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.repo.secrets.assignments import find_assigned
from mkdocs_repoplan.repo.secrets.commands import find_in_commands
from mkdocs_repoplan.repo.secrets.files import (
    find_in_sample_environment,
    is_sample_environment,
)
from mkdocs_repoplan.repo.secrets.formats import find_formats
from mkdocs_repoplan.repo.secrets.kubernetes import find_in_kubernetes_secrets
from mkdocs_repoplan.repo.secrets.notebooks import find_in_notebook
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span, Syntax, source_of
from mkdocs_repoplan.repo.secrets.terraform import find_in_terraform

_LINE_CONTENT = re.compile(r"\S(?:.*\S)?")


def find_all(text: str, path: str) -> list[Span]:
    """Return what `find_secrets` does."""
    source = source_of(text, path)
    if source.language == "notebook":
        return _tidied(text, [*find_formats(source), *find_in_notebook(text, _find)])
    if is_sample_environment(path):
        return _tidied(text, [*_find(source), *find_in_sample_environment(text)])
    return _tidied(text, _find(source))


def find_by_format(text: str) -> list[Span]:
    """Return the places of only those secrets that are known by their own look."""
    return _tidied(text, find_formats(source_of(text, "")))


def _find(source: SourceText) -> Iterator[Span]:
    """Yield every finder's spans, which may overlap. A translation's `password` is only ever a label."""
    yield from find_formats(source)
    if source.syntax is not Syntax.TRANSLATION:
        yield from find_assigned(source)
        yield from find_in_commands(source)
        yield from find_in_kubernetes_secrets(source.text)
        yield from find_in_terraform(source)


def _tidied(text: str, spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap, then cut them at line breaks."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    lines: list[Span] = []
    for start, end in joined:
        lines += (line.span() for line in _LINE_CONTENT.finditer(text, start, end))
    return lines
