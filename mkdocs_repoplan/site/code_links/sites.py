"""Finds the pages that each of a project's sites builds, and the links in them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from mkdocs_repoplan.repo.site_config.discovery import SiteConfig
from mkdocs_repoplan.repo.site_config.mkdocs_file import MkDocsFile
from mkdocs_repoplan.site.code_links.mkdocs_pages import MkDocsPageReader
from mkdocs_repoplan.site.code_links.model import WrittenLink
from mkdocs_repoplan.site.code_links.sphinx_pages import SphinxDocumentReader

_MKDOCS_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_SPHINX_SUFFIXES = (".rst", ".md")


def written_links(configs: Iterable[SiteConfig], root: Path) -> list[WrittenLink]:
    """Return the links in the order of their files and lines. One that several pages include comes once."""
    links: list[WrittenLink] = []
    for config in configs:
        if isinstance(config, MkDocsFile):
            reader = MkDocsPageReader(config, root)
            for page in _pages(config, config.folder("docs_dir", "docs"), _MKDOCS_SUFFIXES):
                links += reader.links(page)
        elif config.has_plugin:
            source_folder = config.path.parent.resolve()
            for page in _pages(config, source_folder, _SPHINX_SUFFIXES):
                links += SphinxDocumentReader(page, source_folder, root).links()
    return sorted(dict.fromkeys(links), key=lambda link: (link.file, link.line))


def _pages(config: SiteConfig, top: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Yield the pages below a folder that the site does not leave out, whether or not git tracks them."""
    rules = config.unpublished(top.parent)
    for folder, _, names in os.walk(top, followlinks=True):
        for name in names:
            page = Path(folder, name)
            if name.endswith(suffixes) and page.is_file():
                path = page.relative_to(top.parent).as_posix()
                if not any(rule.matches(path) for rule in rules):
                    yield page
