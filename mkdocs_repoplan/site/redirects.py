"""Tells the user what still names a page that a replan has removed, and clears away old redirects."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path

from mkdocs_repoplan.site.links import page_path

log = logging.getLogger(__name__)

_PAGE_NAME = re.compile(r"(?<![\w-])wiki/([a-z0-9-]+)(?![\w/-]|\.html)")
"""A page as a navigation or a link to its source names it. Its URL needs no mending, as that redirects."""
_REDIRECT_MARK = b'class="repoplan-redirect"'


def report_mentions(where: str, text: str, successors: Mapping[str, str]) -> None:
    """Name the successor of each removed page in a text. The host warns of the broken link itself."""
    for slug in dict.fromkeys(_PAGE_NAME.findall(text) if successors else ()):
        if slug in successors:
            log.info(
                "%s names %s, which is now part of %s.", where, page_path(slug), page_path(successors[slug])
            )


def report_orphaned_notes(where: str, successor: str) -> None:
    """Warn that the user's text for a removed page stands alone."""
    log.warning(
        "%s adds to a page that is now part of %s. Move its text there, or give it a name of its own.",
        where,
        page_path(successor),
    )


def remove_redirects(folder: Path) -> None:
    """Remove the redirects of an earlier build, as one may name what is now kept back."""
    for file in (folder / "wiki").rglob("*.*"):
        if file.is_file():
            with file.open("rb") as stream:
                is_redirect = _REDIRECT_MARK in stream.read(100)
            if is_redirect:
                file.unlink()
