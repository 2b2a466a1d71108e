"""Tells which language a file is in, where mkdocs-static-i18n builds the site once for each language.

That plugin replaces every file of `docs_dir` by one with the address for the language at hand. So the wiki
reserves its pages before it runs, and finds them again afterwards by their *place*: the path that a file
would be built to in a site with one language. Without the plugin, a file's place is its destination.
"""

import posixpath
from collections.abc import Iterable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File


class Translations:
    """The languages of a site, as seen from the one that is being built."""

    def __init__(self, config: MkDocsConfig) -> None:
        self._config = config
        self._plugin: Any = config.plugins.get("i18n")
        if not hasattr(self._plugin, "all_languages"):
            # An unrelated plugin has the same name.
            self._plugin = None

    @property
    def is_active(self) -> bool:
        return self._plugin is not None

    def original_name(self, file: File) -> str:
        """Return a file's path without its language: `guide.md` for `guide.fr.md` or `fr/guide.md`."""
        return self._split(file.src_uri)[1]

    def place(self, file: File) -> str:
        """Return where the file would be built to in a site with one language."""
        if not (self.is_active and file.is_documentation_page()):
            return file.dest_uri
        return File(self.original_name(file), None, "", self._config.use_directory_urls).dest_uri

    def by_place(self, files: Iterable[File]) -> dict[str, File]:
        """Return the file that this language shows at each place: its own, else the default language's."""
        shown: dict[str, File] = {}
        for file in files:
            language, _ = self._split(file.src_uri)
            if self._plugin is None or language == self._plugin.current_language:
                shown[self.place(file)] = file
            elif language in (None, self._plugin.default_language):
                shown.setdefault(self.place(file), file)
        return shown

    def extra_names(self, name: str) -> list[str]:
        """Return the other names that a page needs, to be built in languages that have no fallback."""
        plugin = self._plugin
        if plugin is None or plugin.config.fallback_to_default:
            return []
        languages = [language for language in plugin.all_languages if language != plugin.default_language]
        if plugin.config.docs_structure == "folder":
            return [f"{language}/{name}" for language in languages]
        stem, suffix = posixpath.splitext(name)
        return [f"{stem}.{language}{suffix}" for language in languages]

    def _split(self, name: str) -> tuple[str | None, str]:
        """Return the language that a path names, if any, and the path without it."""
        if self._plugin is None:
            return None, name
        if self._plugin.config.docs_structure == "folder":
            language, _, rest = name.partition("/")
        else:
            marked_stem, suffix = posixpath.splitext(name)
            stem, _, language = marked_stem.rpartition(".")
            rest = stem + suffix
        return (language, rest) if language in self._plugin.all_languages else (None, name)
