"""Finds the user's own text for generated pages: docs/wiki/SLUG.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.utils.meta import get_data

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.wiki.export.folder import exported
from mkdocs_repoplan.wiki.handwritten import split_title
from mkdocs_repoplan.wiki.links import page_path


@dataclass(frozen=True, slots=True)
class Notes:
    """A hand-written file that goes into a generated page."""

    file: File
    front_matter: str
    markdown: str
    has_title: bool


def find_notes(slugs: Iterable[str], files: Files, config: MkDocsConfig) -> dict[str, Notes]:
    """Return the notes by slug: a page that is built to the same place, or is named after the slug."""
    pages = {file.dest_uri.lower(): file for file in files.documentation_pages()}
    # An export for another host is not hand-written: with its text, a page would say everything twice.
    copies = {f"wiki/{name}" for name in exported(Path(config.docs_dir, "wiki"))}
    found = {}
    for slug in slugs:
        names = [page_path(slug), "wiki/overview"] if slug == "overview" else [page_path(slug)]
        places = (File.generated(config, f"{name}.md", content="").dest_uri.lower() for name in names)
        if file := next((pages[place] for place in places if place in pages), None):
            found[slug] = Notes(file, "", "", False) if file.src_uri in copies else _read(file)
    return found


def _read(file: File) -> Notes:
    try:
        markdown, meta = get_data(file.content_string)
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"Cannot read {file.src_uri} ({error}). Save it as UTF-8.") from None
    front_matter = f"---\n{yaml.safe_dump(meta)}---\n" if meta else ""
    return Notes(file, front_matter, markdown, "title" in meta or bool(split_title(markdown)[0]))
