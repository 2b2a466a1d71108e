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
    has_title: bool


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
        names = [page_path(slug), "wiki/overview"] if slug == "overview" else [page_path(slug)]
        places = (File.generated(config, f"{name}.md", content="").dest_uri.lower() for name in names)
        candidates = next((versions[place] for place in places if place in versions), [])
        if not candidates:
            continue
        shown = list(translations.by_place(candidates).values())
        # Of files that differ in letter case, only one is taken.
        file = shown[-1] if shown else candidates[0]
        same = tuple(other for other in candidates if translations.place(other) == translations.place(file))
        if shown and file.src_uri not in copies:
            found[slug] = _read(file, same)
        else:
            found[slug] = Notes(file, same, "", "", False)
    return found


def exported_copies(config: MkDocsConfig) -> set[str]:
    """Return the paths in `docs_dir` of an export that lies where the wiki's pages go."""
    return {f"wiki/{name}" for name in exported(Path(config.docs_dir, "wiki"))}


def _read(file: File, versions: tuple[File, ...]) -> Notes:
    try:
        markdown, meta = get_data(file.content_string)
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"Cannot read {file.src_uri} ({error}). Save it as UTF-8.") from None
    front_matter = f"---\n{yaml.safe_dump(meta)}---\n" if meta else ""
    return Notes(file, versions, front_matter, markdown, "title" in meta or bool(split_title(markdown)[0]))
