"""Finds the user's own text for generated pages: docs/wiki/SLUG.md."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.utils.meta import get_data

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.plugin.translations import Translations
from mkdocs_repoplan.site.export.folder import exported
from mkdocs_repoplan.site.handwritten import split_title
from mkdocs_repoplan.site.links import page_path


@dataclass(frozen=True, slots=True)
class Notes:
    """A hand-written file that goes into a generated page."""

    file: File
    versions: tuple[File, ...]
    """That file and its translations."""
    front_matter: str
    markdown: str
    """Empty if the file only takes the page's place, being of another language or from an export."""
    has_title: bool
    """Whether it names the page, in its front matter or in an opening heading."""


def find_notes(slugs: Iterable[str], files: Files, config: MkDocsConfig) -> dict[str, Notes]:
    """Return the notes by slug: a page that is built to the same place, or is named after the slug."""
    translations = Translations(config)
    versions: dict[str, list[File]] = defaultdict(list)
    for file in files.documentation_pages():
        versions[translations.place(file).lower()].append(file)
    # An export for another host is not hand-written: with its text, a page would say everything twice.
    copies = exported_copies(config)
    found = {}
    for slug in slugs:
        places = (place for place in _places_for(slug, config) if place in versions)
        candidates = versions.get(next(places, ""))
        if not candidates:
            continue
        shown = list(translations.by_place(candidates).values())
        # Of files that differ in letter case, only one is taken.
        file = shown[-1] if shown else candidates[0]
        same = tuple(other for other in candidates if translations.place(other) == translations.place(file))
        if shown and file.src_uri not in copies:
            found[slug] = _read(file, same)
        else:
            found[slug] = Notes(file, same, front_matter="", markdown="", has_title=False)
    return found


def exported_copies(config: MkDocsConfig) -> set[str]:
    """Return the paths in `docs_dir` of an export that lies where the wiki's pages go."""
    return {f"wiki/{name}" for name in exported(Path(config.docs_dir, "wiki"))}


def _places_for(slug: str, config: MkDocsConfig) -> list[str]:
    """Return the destinations, in lower case, at which a hand-written file counts as notes for a page."""
    names = [page_path(slug), "wiki/overview"] if slug == "overview" else [page_path(slug)]
    return [File.generated(config, f"{name}.md", content="").dest_uri.lower() for name in names]


def _read(file: File, versions: tuple[File, ...]) -> Notes:
    try:
        markdown, meta = get_data(file.content_string)
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"Cannot read {file.src_uri} ({error}). Save it as UTF-8.") from None
    front_matter = f"---\n{yaml.safe_dump(meta)}---\n" if meta else ""
    heading, _ = split_title(markdown)
    return Notes(file, versions, front_matter, markdown, has_title="title" in meta or bool(heading))
