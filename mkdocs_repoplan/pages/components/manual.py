"""Finds the page of the project's own manual that has the same subject as a page of code."""

import functools
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.evidence import Evidence
from mkdocs_repoplan.planning.parts import module_name, terms
from mkdocs_repoplan.repo.model import File, Role

_MANUAL = re.compile(r"(^|/)(docs?|documentation|guides?|manual)/", re.I)
_TRANSLATED = re.compile(r"[/.](de|es|fr|it|ja|ko|pt|ru|zh)([-_]\w+)?[/.]")
_VAGUE = re.compile(r"api|base|code|common|core|helper|index|internal|main|module|other|readme|type|util")
_MARKUPS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
_MAX_CHAPTERS = 3
_OPENING = 6000
_PARAGRAPH = re.compile(r"\n\n((?!import )[A-Za-z`](?=.{40}).*(?:\n[^\s=~^-].*)*)\n(?:\n|\Z)")
_NEEDS_THE_REST = re.compile(r"\{[{%]|\]\[|\w`?_\b|\|\w+\|")
"""A template's variable, or a link or substitution that is defined elsewhere."""


def chapters(component: Component) -> list[File]:
    """Return the documents that are named after a page, or else after its first piece or that one's file."""
    start, subjects = component.start, _subjects(component.evidence)
    names = [component.page.title.rpartition(": ")[2].partition(" (")[0].removesuffix(" code")]
    names += [start.name, module_name(start.path)] if start else []
    found = next(filter(None, (subjects.get(terms(name)) for name in names)), ())
    # A package's own manual says nothing about the packages beside it.
    own = (file for file in found if component.files and component.files[0].path.startswith(_owner(file)))
    return list(own)[:_MAX_CHAPTERS]


def first_words(chapter: File, evidence: Evidence) -> markup.Block | None:
    """Return a document's first paragraph, if that stands by itself. Reading the rest would take long."""
    top = evidence.inventory.text(chapter.path)[:_OPENING].partition("```")[0]
    found = _PARAGRAPH.search(top)
    if not found or not found[1].endswith(".") or _NEEDS_THE_REST.search(found[1]):
        return None
    start, end = top.count("\n", 0, found.start(1)) + 1, top.count("\n", 0, found.end(1)) + 1
    # Python's docstrings are the ones that may be reStructuredText.
    blocks = markup.render_doc(found[1], "python" if chapter.path.endswith((".rst", ".txt")) else "markdown")
    return replace(blocks[0], start=start, end=end) if len(blocks) == 1 else None


def _owner(chapter: File) -> str:
    """Return the folder of the code that holds a manual, or nothing if the manual stands by itself."""
    above, is_in_code, _ = chapter.path.partition("/src/")
    return f"{above}/" if is_in_code and not _MANUAL.search(f"{above}/") else ""


@functools.lru_cache(maxsize=1)
def _subjects(evidence: Evidence) -> Mapping[frozenset[str], Sequence[File]]:
    """Return the manual's documents by the words of their names, shallowest first."""
    found = defaultdict(list)
    usual = set(evidence.inventory.documents.values())
    for file in sorted(evidence.inventory.with_role(Role.DOC), key=lambda file: file.path.count("/")):
        path = PurePosixPath(file.path)
        is_chapter = path.suffix in _MARKUPS and _MANUAL.search(file.path) and file.path not in usual
        if file.lines and is_chapter and not _TRANSLATED.search(file.path):
            name = path.parent.name if path.stem == "index" else path.stem
            subject = frozenset(word for word in terms(name) if not word.isdigit())
            if not all(map(_VAGUE.fullmatch, subject)):
                found[subject].append(file)
    return found
