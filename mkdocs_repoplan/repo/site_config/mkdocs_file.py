"""Finds and reads mkdocs.yml as plain data, loading no plugin or hook.

Of the tags that MkDocs evaluates, only `!ENV` is read, and only in the settings that decide what is kept
back or where the pages lie. Elsewhere it could write any variable of the user's into a page.
"""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_repoplan.config import KEEPING_BACK, Settings, parse_settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.exclusion import Exclusion
from mkdocs_repoplan.repo.site_config.mkdocs_tags import Tagged
from mkdocs_repoplan.repo.site_config.unpublished import left_out_by_mkdocs

log = logging.getLogger(__name__)

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_OUR_NAME = re.compile(r"\s*(?:mkdocs[-_])?repo[-_]?plan\b.*", re.I | re.S)


@dataclass(frozen=True)
class MkDocsFile:
    """A configuration, merged with those that it inherits from."""

    path: Path
    values: Mapping[object, object]

    def text(self, key: str) -> str | None:
        """Return a top-level value, if it is plain text."""
        value = self.values.get(key)
        return value if isinstance(value, str) else None

    def folder(self, key: str, default: str) -> Path:
        """Return the folder that `docs_dir` or `site_dir` names."""
        return (self.path.parent / (self._evaluated_text(key) or default)).resolve()

    @property
    def has_plugin(self) -> bool:
        """Whether `plugins` names ours."""
        return "repoplan" in self.plugins()

    def repo(self) -> str | None:
        """Return the setting `repo` alone, which is needed to tell whether the others matter."""
        ours = {key: self._evaluated(key, value) for key, value in self._options() if _name(key) == "repo"}
        return parse_settings(ours, str(self.path)).repo

    def unpublished(self, root: Path) -> list[Exclusion]:
        """Return the rules for the pages that the site leaves out."""
        excluded, drafts = (self._evaluated_text(key).splitlines() for key in ("exclude_docs", "draft_docs"))
        docs = self.folder("docs_dir", "docs")
        return left_out_by_mkdocs(root, docs, excluded, drafts, self.plugins())

    def quoted_variables(self) -> list[str]:
        """Return the environment variables whose values reach a setting that our messages may quote."""
        names = []
        for key, value in self._options():
            if _name(key) not in KEEPING_BACK or _name(key) == "publish_source":
                continue
            for item in _items(value):
                if isinstance(item, Tagged):
                    names += [name for name in item.variables() if name in os.environ]
        return names

    def plugins(self) -> dict[object, object]:
        """Return each plugin's options, whether `plugins` is a list or a mapping."""
        declared = self.values.get("plugins")
        options: dict[object, object] = {}
        for entry in declared if isinstance(declared, list) else [declared]:
            if isinstance(entry, dict):
                if "repoplan" in entry and len(entry) > 1 and entry is not declared:
                    raise SettingsError(f"{self.path}: indent the settings deeper than the word `repoplan`.")
                options |= entry
            elif isinstance(entry, str):
                options[entry] = None
        return options

    def markdown_extensions(self) -> dict[str, dict[object, object]]:
        """Return each Markdown extension's options. A `!relative` path is given as it is typed."""
        declared = self.values.get("markdown_extensions")
        extensions: dict[str, dict[object, object]] = {}
        for entry in _items(declared):
            if isinstance(entry, str):
                extensions[entry] = {}
            elif isinstance(entry, dict):
                for name in _text_keys(entry):
                    pairs = entry[name].items() if isinstance(entry[name], dict) else ()
                    extensions[name] = {key: _with_paths(value) for key, value in pairs}
        return extensions

    def settings(self) -> Settings:
        """Return what stands under `repoplan:`."""
        plugins = self.plugins()
        self._refuse_misplaced_settings(plugins)
        options = plugins.get("repoplan")
        if isinstance(options, Tagged):
            raise self._unknown_value_error("repoplan", options)
        if isinstance(options, dict):
            options = {key: self._evaluated(key, value) for key, value in self._options()}
        return parse_settings(self._without_tags(options), str(self.path))

    def _refuse_misplaced_settings(self, plugins: dict[object, object]) -> None:
        """Stop if our name or `plugins` is misspelt, or our settings stand at the top level.

        Passing over them would publish what they exclude.
        """
        for name in _text_keys(self.values) + [name for name in _text_keys(plugins) if name != "repoplan"]:
            is_misspelt = name != "plugins" and name.lower() in ("plugin", "plugins")
            if _OUR_NAME.fullmatch(name) or (is_misspelt and not plugins):
                raise SettingsError(f"{self.path}: `{name}` is not read. Put `- repoplan` under `plugins:`.")

    def _options(self) -> list[tuple[object, object]]:
        """Return the keys and values under `repoplan:`, with their tags not evaluated."""
        options = self.plugins().get("repoplan")
        # MkDocs gives every plugin the switch `enabled`.
        return [pair for pair in options.items() if pair[0] != "enabled"] if isinstance(options, dict) else []

    def _evaluated(self, key: object, value: object) -> object:
        """Evaluate the tags of a setting that keeps something back, or stop where one has no value."""
        if _name(key) not in KEEPING_BACK:
            return value
        items = []
        for item in _items(value):
            if isinstance(item, Tagged) and not item.is_known():
                raise self._unknown_value_error(f"repoplan.{_name(key)}", item)
            items.append(item.value() if isinstance(item, Tagged) else item)
        return items if isinstance(value, list) else items[0]

    def _evaluated_text(self, key: str) -> str:
        """Return a top-level value with any `!ENV` evaluated, or an empty string if it is no text."""
        value = self.values.get(key)
        value = value.value() if isinstance(value, Tagged) else value
        return value if isinstance(value, str) else ""

    def _unknown_value_error(self, setting: str, tagged: Tagged) -> SettingsError:
        """Return the error for a setting that keeps something back, but whose tag has no known value."""
        if setting != "repoplan" and (names := tagged.variables()):
            cause = f"comes from the variable {names[0]}, which is unset or empty"
            step = f"Set it, or give a default: `!ENV [{names[0]}, DEFAULT]`"
        else:
            cause = f"has the tag {tagged.tag}, which this command does not evaluate"
            step = "Write it out"
        return SettingsError(
            f"{self.path}: `{setting}` {cause}, so there is no telling what you keep back. {step}."
        )

    def _without_tags(self, value: object, depth: int = 4) -> object:
        """Replace each tag that is left in the settings with None, and say so in the log."""
        # Aliases can make a value endless, but no setting lies deeper than `pages[0].files[0]`.
        if isinstance(value, Tagged):
            log.info("%s: a setting with the tag %s counts as unset here.", self.path, value.tag)
            return None
        if isinstance(value, dict) and depth:
            return {key: self._without_tags(item, depth - 1) for key, item in value.items()}
        if isinstance(value, list) and depth:
            return [self._without_tags(item, depth - 1) for item in value]
        return value


def _name(key: object) -> str:
    """Return a setting's name as `parse_settings` reads it."""
    return key.lower().replace("-", "_") if isinstance(key, str) else ""


def _text_keys(values: Mapping[object, object]) -> list[str]:
    return [key for key in values if isinstance(key, str)]


def _items(value: object) -> list[object]:
    """Return a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def _with_paths(value: object) -> object:
    """Replace the tags that may give a path in an option. `!relative` alone means the page's folder."""
    items: list[object] = []
    for item in _items(value):
        if isinstance(item, Tagged) and item.tag == "!relative" and isinstance(item.node.value, str):
            items.append(item.node.value or "$page_dir")
        else:
            items.append(item.value() if isinstance(item, Tagged) else item)
    return items if isinstance(value, list) else items[0]


def find_mkdocs_file(start: Path, top: Path | None) -> Path | None:
    """Return the nearest configuration in `start` or above it, looking no higher than `top`."""
    for folder in (start, *start.parents):
        for name in CONFIG_NAMES:
            if (folder / name).is_file():
                return folder / name
        if folder == top:
            break
    return None


def read_mkdocs_file(path: Path, within: Path | None = None) -> MkDocsFile:
    """Read a configuration. With `within`, what it inherits must lie in that folder."""
    # Most repositories have no such file, and need not wait for PyYAML to load.
    from mkdocs_repoplan.repo.site_config.mkdocs_yaml import load_values

    values = load_values(path)
    current = path
    seen = {path.resolve()}
    while isinstance(name := values.pop("INHERIT", None), str):
        is_file = os.path.isfile(current.parent / name)  # noqa: PTH113 (pathlib raises for a long name)
        parent = (current.parent / name).resolve() if is_file else None
        if not parent or parent in seen or (within and not parent.is_relative_to(within)):
            raise SettingsError(f"{current}: `INHERIT: {name}` must name another file of this repository.")
        seen.add(parent)
        values = _merge(load_values(parent), values)
        current = parent
    return MkDocsFile(path, values)


def _merge(parent: dict[object, object], child: dict[object, object], depth: int = 3) -> dict[object, object]:
    """Lay a file over the one that it inherits from. Mappings merge, and all else is replaced."""
    merged = parent | child
    for key, value in child.items():
        if depth and isinstance(value, dict) and isinstance(inherited := parent.get(key), dict):
            merged[key] = _merge(inherited, value, depth - 1)
    return merged
