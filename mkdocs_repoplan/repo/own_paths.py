"""Finds the folders and files that are part of the program, whatever their names suggest.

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

_ROUTE_FILE = re.compile(r"(page|route)\.[jt]sx?|page\.mdx|\+(page|layout|server)\b.*")
_ROUTER_FOLDER = re.compile(
    r"(?:^|(?<=/))(?:src/)?(?:(?P<by_file>(?:app/)?pages|server/(?:api|routes))|app|routes)/"
)
_PAGE_NAME = re.compile(r"[^.]+\.[jt]s")
"""`test.ts` is served as `/test`, whereas `index.test.ts` tests its neighbour."""
_FILE_ROUTING_FRAMEWORK = re.compile(r'"(next|nuxt|astro|gatsby|@sveltejs/kit)"\s*:')

_RAILS_LAYER = re.compile(r"(?P<project>(?:.+/)?)app/(?:controllers|models)/")
# `extras` is the folder that Rails' template long suggested for further classes.
_RAILS_TREES = ("app", "config/initializers", "config/routes", "lib/tasks", "extras")
_LOAD_PATHS = re.compile(r"^[^#\n]*\b(?:autoload|eager_load)_paths\b(.*)", re.MULTILINE)
_NOT_LOADED_WHOLE = ("config", "lib", "spec", "test", "vendor")
"""Words on such a line that do not make a whole folder the program's, as in `spec/mailers/previews`."""
_LARAVEL_LAYER = re.compile(r"(?P<project>(?:.+/)?)app/(?:Http/Controllers|Models)/")
_LARAVEL_TREES = ("app", "routes")
_WEB_SDK = "Microsoft.NET.Sdk.Web"
_MAY_BE_TEST = re.compile(r"[Tt]est|[Ss]pec")
_TEST_CODE = re.compile(
    r"(?:<|extends) [\w:\\]*(?:TestCase|(?:Minitest::|Integration)Test)\b|\[(?:Fact|Theory|Test|TestMethod)\b"
    r"|^(?:RSpec\.)?describe\b|^(?:it|test)\(",
    re.MULTILINE,
)
_NOT_HAND_WRITTEN = re.compile(r"_.*|generated|(third|3rd)[-_]?party|node_modules", re.IGNORECASE)

_DJANGO_SETTINGS = re.compile(r"(^|/)settings(\.py|/\w+\.py)$")
_TEST_OR_EXAMPLE = re.compile(r"(^|[/_])(test(s|ing|app|project)?|examples?|demos?|sandbox)([/_.]|$)")
# Unindented only: an app that is added under `if TESTING:` is none of the program's.
_APP_LIST = re.compile(r"^\w*APPS\b[^=\n]*=[^\[(\n]*[\[(]([^\])]*)", re.MULTILINE)
_APP_NAME = re.compile(r"""["']([\w.]+?)(?:\.apps\.\w+)?["']""")
_DJANGO_LOADED = re.compile(r"(?:^|/)(?:management/commands|templatetags)/\w+\.py$")
_DJANGO_HOOK = re.compile(r"^(?:class Command\b|register *=)", re.MULTILINE)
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


def own_paths(paths: Collection[str], read: _Read) -> frozenset[str]:
    """Return the folders and files whose own names must not make them vendored, tests, examples or generated.

    `read` returns a file's text, or an empty string. Only manifests, settings and doubtful files are read.
    """
    names: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        folder, _, name = path.rpartition("/")
        names[folder].add(name)
    return frozenset(
        [
            *_route_segments(names, functools.cache(read)),
            *_loaded_below(set(_rails_trees(names, read)), (".rb", ".rake", ".erb"), names, read),
            *_loaded_below(set(_laravel_trees(names)), (".php",), names, read),
            *_loaded_below(set(_aspnet_trees(names, read)), (".cs", ".cshtml", ".razor"), names, read),
            *_django_modules(paths, read),
            *_feature_modules(names),
            *_installed_django_apps(paths, read),
            *_packages_named_after_project(names, read),
            *_vendor_folders_about_sellers(names),
        ]
    )


def _route_segments(names: _Names, read: _Read) -> Iterator[str]:
    """Yield the folders and files that a framework such as Next.js turns into parts of an address.

    Below `pages/` and Nuxt's `server/api/` that is all of them. Below `app/` and `routes/`, it is the folders
    that lead to a route's file.
    """
    for folder, files in names.items():
        for router in _ROUTER_FOLDER.finditer(f"{folder}/"):
            is_served = router["by_file"] or any(map(_ROUTE_FILE.fullmatch, files))
            project = folder[: router.start()]
            if is_served and _FILE_ROUTING_FRAMEWORK.search(read(f"{project}package.json")):
                yield from _folders_between(folder[: router.end()], folder)
                if router["by_file"]:
                    yield from (f"{folder}/{name}" for name in files if _PAGE_NAME.fullmatch(name))


def _rails_trees(names: _Names, read: _Read) -> Iterator[str]:
    """Yield the folders from which Rails loads all Ruby, also those added to its load paths."""
    projects = set()
    for folder, files in names.items():
        if (layer := _RAILS_LAYER.match(f"{folder}/")) and any(name.endswith(".rb") for name in files):
            projects.add(layer["project"])
    for project in projects:
        lines = _LOAD_PATHS.findall(read(f"{project}config/application.rb"))
        for tree in (*_RAILS_TREES, *re.findall(r"\w+", " ".join(lines))):
            if tree not in _NOT_LOADED_WHOLE:
                yield project + tree


def _laravel_trees(names: _Names) -> Iterator[str]:
    """Yield the folders from which Laravel loads all PHP."""
    for folder, files in names.items():
        layer = _LARAVEL_LAYER.match(f"{folder}/")
        if layer and "composer.json" in names.get(layer["project"].rstrip("/"), ()):
            yield from (layer["project"] + tree for tree in _LARAVEL_TREES)
        elif "artisan" in files:
            yield from (posixpath.join(folder, tree) for tree in _LARAVEL_TREES)


def _aspnet_trees(names: _Names, read: _Read) -> Iterator[str]:
    """Yield the folders of ASP.NET Core's projects, each of which compiles all the C# below it."""
    for folder, files in names.items():
        projects = [posixpath.join(folder, name) for name in files if name.endswith(".csproj")]
        if any(_WEB_SDK in read(project) for project in projects):
            yield folder


def _loaded_below(trees: Collection[str], suffixes: tuple[str, ...], names: _Names, read: _Read) -> set[str]:
    """Return the files with these suffixes below some trees, and the folders that lead to them.

    A folder that holds real tests, or a project of its own, keeps the meaning of its name.
    """
    loaded, kept = set(), set()
    for folder, files in names.items() if trees else ():
        lineage = [folder, *folders_above(folder)]
        tree = max((each for each in lineage if each in trees), key=len, default=None)
        if tree is None:
            continue
        between = [each for each in lineage if len(each) >= len(tree)]
        for name in files:
            path = posixpath.join(folder, name)
            if name.endswith(".csproj") or (name.endswith(suffixes) and _holds_tests(path, read)):
                kept.update(between)
            elif name.endswith(suffixes):
                loaded.update([path, *between])
    return {each for each in loaded - kept if not _NOT_HAND_WRITTEN.fullmatch(posixpath.basename(each))}


def _holds_tests(path: str, read: _Read) -> bool:
    """True for `boat_test.rb` beside a component, and false for a model `ab_test.rb`."""
    return bool(_MAY_BE_TEST.search(posixpath.basename(path)) and _TEST_CODE.search(read(path)))


def _django_modules(paths: Collection[str], read: _Read) -> Iterator[str]:
    """Yield the management commands and tag libraries that are named like tests, such as `test_mail.py`."""
    for path in paths:
        if "test" in path and _DJANGO_LOADED.search(path) and _DJANGO_HOOK.search(read(path)):
            yield path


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
