"""Gathers the code that a newcomer needs last, on a few pages at the end."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from posixpath import basename, dirname

from mkdocs_repoplan.planning.model import PageKind, path_of
from mkdocs_repoplan.planning.parts import CodePart, is_generic_name
from mkdocs_repoplan.planning.survey import Survey

_MIGRATION = re.compile(r"(^|/)(\w*migrations?|migrate|alembic|seed(er)?s)[/.]", re.I)
_SCHEMA_FOLDER = re.compile(r"^migrations/|(^|/)(db|database|alembic|versions)/", re.I)
_LOCALE = re.compile(r"(^|/)(locales?|i18n|lang|translations)/(.+/)?[a-z]{2,3}([-_][A-Za-z]{2,4})?(/|\.\w+$)")
_LEAST_LOCALES = 10
_NUMBERED = re.compile(r"[VvMm]?_?\d")
_UI_PRIMITIVE = re.compile(
    r"(^|/)components/(ui|common|global|base|shared|icons?|svg|primitives|inputs?)/|(^|/)(icons|svg)/", re.I
)
_SCRIPT = re.compile(r"^(dev|scripts?|tools|docker)/|(^|/)(\.?[\w.-]+\.conf(ig)?\.[cm]?[jt]s|gulpfile\.\w+)$")
_SDK = re.compile(r"((.*?/)??([\w.]+[-_])?(sdk|client)s?)/", re.I)
_SCREEN = (".tsx", ".jsx", ".vue", ".svelte", ".razor")
_LEAST_WEIGHT = 20
"""Supporting code of one kind that weighs less shares the last page with the other kinds."""


def supporting_parts(paths: Sequence[str], survey: Survey, *, is_application: bool) -> list[CodePart]:
    """Return a part for each kind of file whose path shows that it is no feature, in reading order.

    A library's screens, client or scripts may be what it offers, so only its migrations and locales count.
    """
    sdks = _sdk_folders(paths, survey) if is_application else ()
    migrations = _migration_folders(paths)
    kinds: dict[str, list[str]] = {
        "client SDK": [],
        "UI components": [],
        "database migrations": [],
        "locales": [],
        "scripts": [],
    }
    locales = set(filter(_LOCALE.search, paths))
    for path in paths:
        if dirname(path) in migrations or (is_application and _is_schema_change(path)):
            kinds["database migrations"].append(path)
        elif path in locales and len(locales) >= _LEAST_LOCALES:
            kinds["locales"].append(path)
        elif path.startswith(sdks):
            kinds["client SDK"].append(path)
        elif is_application and _UI_PRIMITIVE.search(path):
            kinds["UI components"].append(path)
        elif is_application and _SCRIPT.search(path):
            kinds["scripts"].append(path)
    return [
        CodePart("", name, files, kind=PageKind.REMAINDER, is_topic=True)
        for name, files in kinds.items()
        if files
    ]


def gathered(parts: Sequence[CodePart], survey: Survey) -> list[CodePart]:
    """Return the supporting pages for these parts: one for each large kind, utilities, and all the rest."""
    pages = []
    utilities = CodePart("", "utilities", [], kind=PageKind.REMAINDER, is_topic=True)
    rest = CodePart("", "", [], kind=PageKind.REMAINDER)
    for part in parts:
        files = part.all_files
        if is_generic_name(part.name):
            utilities.files += files
        elif part.is_topic and max(survey.weight(files), len(files)) >= _LEAST_WEIGHT:
            pages.append(part)
        else:
            rest.files += files
            rest.path = part.path if part.kind is PageKind.REMAINDER and len(parts) == 1 else ""
    if survey.weight(utilities.files) >= _LEAST_WEIGHT:
        pages.insert(0, utilities)
    else:
        rest.files += utilities.files
    return [*pages, rest] if rest.files else pages


def _migration_folders(paths: Sequence[str]) -> set[str]:
    """Return the folders of migrations in which most names start with a number."""
    sizes = Counter(dirname(path) for path in paths if basename(path) != "__init__.py")
    numbered = Counter(dirname(path) for path in paths if _NUMBERED.match(basename(path)))
    return {each for each in numbered if numbered[each] * 2 > sizes[each] and _MIGRATION.search(f"{each}/")}


def _is_schema_change(path: str) -> bool:
    """True for a file such as `database/migrations.go`. An application may also migrate its users' data."""
    return bool(_SCHEMA_FOLDER.search(path) and _MIGRATION.search(path))


def _sdk_folders(paths: Sequence[str], survey: Survey) -> tuple[str, ...]:
    """Return the folders of clients that the application does not use, and that have no screens."""
    folders = defaultdict(set)
    for path in paths:
        if found := _SDK.match(path):
            folders[found[0]].add(path)
    handlers = {path_of(entry.handler) for entry in survey.entry_points}
    sdks = []
    for folder, files in folders.items():
        is_used = any(not files.isdisjoint(survey.sources[path].needs) for path in paths if path not in files)
        if not is_used and files.isdisjoint(handlers) and not any(path.endswith(_SCREEN) for path in files):
            sdks.append(folder)
    return tuple(sdks)
