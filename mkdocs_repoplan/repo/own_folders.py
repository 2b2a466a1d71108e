"""Finds the folders that are part of the program, whatever their names suggest.

A marketplace has vendors and a laboratory has samples and tests, so a name alone does not settle a
folder's role. Each function here looks for one kind of evidence that outweighs the name.
"""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping

from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, language_of
from mkdocs_repoplan.repo.model import folders_above

_Names = Mapping[str, Collection[str]]
"""The names of the files in each folder."""
_Read = Callable[[str], str]

_ROUTE_FILE = re.compile(r"(page|route)\.[jt]sx?|page\.mdx|\+page\.svelte|\+server\.[jt]s")
_ROUTER_FOLDER = re.compile(r"(?:^|(?<=/))(?:src/)?(?:(?P<pages>pages)|app|routes)/")
_FILE_ROUTING_FRAMEWORK = re.compile(r'"(next|nuxt|astro|gatsby|@sveltejs/kit)"\s*:')
_MVC_FOLDER = re.compile(r"(?P<project>(?:.+/)?)app/(?:controllers|models|Http/Controllers|Models)/")
_MVC_MANIFESTS = frozenset({"Gemfile", "composer.json"})

_DJANGO_SETTINGS = re.compile(r"(^|/)settings(\.py|/\w+\.py)$")
_TEST_OR_EXAMPLE = re.compile(r"(^|[/_])(test(s|ing|app|project)?|examples?|demos?|sandbox)([/_.]|$)")
# Unindented only: an app that is added under `if TESTING:` is none of the program's.
_APP_LIST = re.compile(r"^\w*APPS\b[^=\n]*=[^\[(\n]*[\[(]([^\])]*)", re.MULTILINE)
_APP_NAME = re.compile(r"""["']([\w.]+?)(?:\.apps\.\w+)?["']""")
_DJANGO_APP_FILES = frozenset({"apps.py", "models.py", "views.py", "urls.py", "admin.py"})

_PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_PYTHON_PROJECT_NAME = re.compile(r"""\bname\s*=\s*["']?([\w-]+)""")

_LAYERS = frozenset(
    {"api", "controllers", "domain", "features", "handlers", "pages", "routes", "screens", "services"}
)
_VENDORING_MANIFESTS = frozenset({"composer.json", "go.mod", "Gemfile", "Cargo.toml"})
_NAMED_AFTER_VENDOR = re.compile(
    r"[Vv]endors?([A-Z][a-z]+|[-_.](controller|service|repository|model|entity|handler|router?|component)s?\.)"
)


def own_folders(paths: Collection[str], read: _Read) -> frozenset[str]:
    """Return the folders whose names must not make their files vendored, tests, examples or generated.

    `read` returns a file's text, or an empty string. Only a few manifests and settings are read.
    """
    names: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        folder, _, name = path.rpartition("/")
        names[folder].add(name)
    return frozenset(
        [
            *_route_segments(names, functools.cache(read)),
            *_mvc_namespaces(names),
            *_feature_modules(names),
            *_installed_django_apps(paths, read),
            *_packages_named_after_project(names, read),
            *_vendor_folders_about_sellers(names),
        ]
    )


def _route_segments(names: _Names, read: _Read) -> Iterator[str]:
    """Yield the folders that a framework such as Next.js turns into parts of an address.

    Below `pages/` that is every folder. Below `app/` and `routes/`, it is those that lead to a route's file.
    """
    for folder, files in names.items():
        for router in _ROUTER_FOLDER.finditer(folder):
            is_served = router["pages"] or any(map(_ROUTE_FILE.fullmatch, files))
            project = folder[: router.start()]
            if is_served and _FILE_ROUTING_FRAMEWORK.search(read(f"{project}package.json")):
                yield from _folders_between(folder[: router.end()], folder)


def _mvc_namespaces(names: _Names) -> Iterator[str]:
    """Yield the folders that Rails or Laravel loads as namespaces of controllers or models."""
    for folder in names:
        layer = _MVC_FOLDER.match(folder)
        if layer and not _MVC_MANIFESTS.isdisjoint(names.get(layer["project"].rstrip("/"), ())):
            yield from _folders_between(layer[0], folder)


def _feature_modules(names: _Names) -> Iterator[str]:
    """Yield the features of NestJS and Angular, known by a file such as `tests/tests.controller.ts`."""
    for folder, files in names.items():
        name = folder.rpartition("/")[2]
        is_feature = f"{name}.controller.ts" in files or f"{name}.component.ts" in files
        if is_feature and "/src/" in f"/{folder}":
            yield folder


def _folders_between(prefix: str, folder: str) -> Iterator[str]:
    """Yield `folder` and those above it up to `prefix`. Names such as `__tests__` keep their meaning."""
    for each in (folder, *folders_above(folder)):
        if each.startswith(prefix) and not posixpath.basename(each).startswith("_"):
            yield each


def _installed_django_apps(paths: Collection[str], read: _Read) -> Iterator[str]:
    """Yield each place where an app of `INSTALLED_APPS` may lie. Settings for tests or demos do not count."""
    for path in paths:
        if "settings" not in path or not _DJANGO_SETTINGS.search(path) or _TEST_OR_EXAMPLE.search(path):
            continue
        app_lists = _APP_LIST.findall(re.sub(r"#.*", "", read(path)))
        for app in _APP_NAME.findall(" ".join(app_lists)):
            for base in folders_above(path):
                yield posixpath.join(base, app.replace(".", "/"))


def _packages_named_after_project(names: _Names, read: _Read) -> Iterator[str]:
    """Yield the package that bears the project's name, such as `query_profiling/` of query-profiling."""
    for manifest in _PYTHON_MANIFESTS:
        for project in _PYTHON_PROJECT_NAME.findall(read(manifest)):
            package = project.lower().replace("-", "_")
            # Names of environments and dependency groups are written in the same way.
            if "_" in package and "__init__.py" in names.get(package, ()):
                yield package


def _vendor_folders_about_sellers(names: _Names) -> Iterator[str]:
    """Yield the folders called `vendor` that are about sellers, and hold no copies of other projects."""
    for folder in set(_vendor_folders(names)):
        files = names.get(folder, ())
        parent = posixpath.basename(posixpath.dirname(folder)).lower()
        is_django_app = len(_DJANGO_APP_FILES.intersection(files)) > 1
        is_workspace_member = parent in ("apps", "packages") and "package.json" in files
        has_vendor_code = any(
            _NAMED_AFTER_VENDOR.match(name) and language_of(name, b"") in PROGRAM_LANGUAGES for name in files
        )
        # A package manager puts its copies beside the manifest, also in a project called `api`.
        siblings = names.get(posixpath.dirname(folder), ())
        is_in_layer = parent in _LAYERS and _VENDORING_MANIFESTS.isdisjoint(siblings)
        if is_django_app or is_workspace_member or has_vendor_code or is_in_layer:
            yield folder


def _vendor_folders(names: _Names) -> Iterator[str]:
    """Yield each folder called `vendor`, also one that holds only folders. Some come more than once."""
    for folder in names:
        for vendor in re.finditer(r"(?:^|/)[Vv]endor(?=/|$)", folder):
            yield folder[: vendor.end()]
