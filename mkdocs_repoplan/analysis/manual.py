"""Finds the documents of the project's own manual, and how each of them opens."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from mkdocs_repoplan import markup
from mkdocs_repoplan.repo.model import File, Inventory, Role

_MANUAL = re.compile(r"(^|/)(docs?|documentation|guides?|manual)/", re.I)
_TRANSLATED = re.compile(r"[/.](de|es|fr|it|ja|ko|pt|ru|zh)([-_]\w+)?[/.]")
_MARKUPS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
_OPENING = 6000
_PARAGRAPH = re.compile(r"\n\n((?!import )[A-Za-z`](?=.{40}).*(?:\n[^\s=~^-].*)*)\n(?:\n|\Z)")
_NEEDS_THE_REST = re.compile(r"\{[{%]|\]\[|\w`?_\b|\|\w+\|")
"""A template's variable, or a link or substitution that is defined elsewhere."""


def find_chapters(inventory: Inventory) -> list[File]:
    """Return the documents in folders such as `docs/`, shallowest first.

    Translations are left out, and so are the standard documents, such as the changelog.
    """
    standard = set(inventory.documents.values())
    chapters = []
    for file in inventory.with_role(Role.DOC):
        is_in_manual = PurePosixPath(file.path).suffix in _MARKUPS and _MANUAL.search(file.path)
        if file.lines and is_in_manual and file.path not in standard and not _TRANSLATED.search(file.path):
            chapters.append(file)
    return sorted(chapters, key=lambda file: file.path.count("/"))


def chapter_name(chapter: File) -> str:
    """Return what a document is named after: `routing` for `routing.md` and for `routing/index.md`."""
    path = PurePosixPath(chapter.path)
    return path.parent.name if path.stem == "index" else path.stem


def opening_paragraph(chapter: File, inventory: Inventory) -> markup.Block | None:
    """Return a document's first paragraph, if that stands by itself. Reading the rest would take long."""
    top = inventory.text(chapter.path)[:_OPENING].partition("```")[0]
    found = _PARAGRAPH.search(top)
    if not found or not found[1].endswith(".") or _NEEDS_THE_REST.search(found[1]):
        return None
    start, end = top.count("\n", 0, found.start(1)) + 1, top.count("\n", 0, found.end(1)) + 1
    # Python's docstrings are the ones that may be reStructuredText.
    language = "python" if chapter.path.endswith((".rst", ".txt")) else "markdown"
    blocks = inventory.cache.stored(markup.render_doc, found[1], language)
    return replace(blocks[0], start=start, end=end) if len(blocks) == 1 else None


def documented_folder(chapter: File) -> str:
    """Return the folder of the code that holds a manual, or nothing if the manual stands by itself."""
    above, is_in_code, _ = chapter.path.partition("/src/")
    return f"{above}/" if is_in_code and not _MANUAL.search(f"{above}/") else ""
