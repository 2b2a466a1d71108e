"""Decides what a file is for, from its path, its first lines and the repository around it.

A folder passes a role down to its files by its name: `tests/` makes them tests. What a name means depends on
where the folder stands. `test/` at the root holds tests, but `django/test/` is part of a package, so there is
a table of names for each kind of place.

`Roles.of` then weighs that inherited role against what the file itself shows, strongest evidence first:

1. Is it vendored or generated?
2. Does its place or type settle it, as for a CI file, a manifest or a document?
3. It is code. Is it a test, an example, a helper script, or the product's source?
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntFlag, auto

from mkdocs_repoplan.repo.documents import document_kind
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, PROSE_LANGUAGES, language_of
from mkdocs_repoplan.repo.model import Role


def _any_of(patterns: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """Compile patterns that are parted by white space into one that matches any of them."""
    return re.compile("|".join(patterns.split()), flags)


# Folder names that mean the same wherever they stand.
_ALWAYS = {
    Role.VENDORED: _any_of(r"_?vendor(ed)? _vendors (third|3rd)[-_]?party bundled node_modules \.yarn"),
    Role.GENERATED: _any_of("_*generated_*"),
    Role.TEST: _any_of(
        "tests tests[-_](e2e|unit|integration|functional) (e2e|unit|integration|functional)[-_]tests"
        " __(tests?|mocks|snapshots|fixtures)__ test[-_]?data"
    ),
    Role.CI: _any_of(r"\.(ci|circleci|buildkite|woodpecker|azure-pipelines|teamcity)"),
}
# Folder names that are plain words inside a package: django/test/, src/main/java/com/example/.
_OUTSIDE_PACKAGES = {
    Role.TEST: _any_of(
        r"""test specs? e2e cypress playwright (.+[-_.])?(unit|integration)?tests? tests?[-_].+
        testsuite (.+[-_.])?bench(es|marks?|suite)? fuzz(ing|ers?)? profiling
        .+[-_]test(ing)?[-_]?(support|utils?|helpers?|fixtures)"""
    ),
    Role.EXAMPLE: _any_of(
        r"_?(.+[-_.])?(example|sample)s? examples?[-_].+ demos? tutorials? cookbook docs?[-_]src"
        r" (.+[-_.])?playgrounds?"
    ),
    Role.DOC: _any_of("docs? documentation man"),
}
# Folder names that count only at the top of a project.
_BESIDE_MANIFEST = {
    Role.VENDORED: _any_of("extern(als?)? deps pods"),
    Role.TEST: _any_of("t fixtures testing perf([-_].+)?"),
    Role.CI: _any_of("ci"),
    Role.OTHER: _any_of("scripts? hack build-?(src|logic|support) gradle cmake packaging debian xtask"),
}
# Folder names that count beside a manifest only if the folder is no package itself.
_LOOSE_BESIDE_MANIFEST = {
    Role.GENERATED: _any_of("dist"),
    Role.TEST: _any_of("integration"),
    Role.EXAMPLE: _any_of("sandbox"),
    Role.OTHER: _any_of("tools extras rake rakelib rubocop website"),
}
# Maven's and Gradle's source sets, and .NET's projects.
_IN_SRC = {
    Role.TEST: _any_of(r"test it jmh \w+Test testFixtures .+\.(\w*Tests?|Specs|Benchmarks?)", flags=0),
    Role.EXAMPLE: _any_of(r"(.+\.)?(example|sample)s"),
}
_PROJECT_FILES = (
    *("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "composer.json"),
    *("pom.xml", "build.gradle", "build.gradle.kts", "Gemfile"),
)
_PACKAGE_FILES = ("__init__.py", "mod.rs", "lib.rs", "main.rs")
_DOC_SITE_FILES = ("docusaurus.config.js", "docusaurus.config.ts", "book.toml")
_PACKAGE_TREES = frozenset({"src", "lib", "app", "internal", "pkg", "cmd", "include"})
_SHELLS = frozenset({"shell", "powershell"})
_JVM_TREES = frozenset({"java", "kotlin", "scala", "groovy"})

_MANIFEST = _any_of(r"""
    pyproject\.toml setup\.(py|cfg) pipfile (.+[-_])?requirements([-_.].+)?\.(txt|in) environment\.ya?ml
    package\.json (deno|jsr)\.jsonc? pnpm-workspace\.yaml go\.(mod|work) cargo\.toml pom\.xml
    (build|settings)\.gradle(\.kts)? composer\.json gemfile .+\.(gemspec|podspec|[cf]sproj|vbproj|sln)
    cmakelists\.txt meson\.build package\.swift mix\.exs pubspec\.yaml build\.sbt
""")
_CI = _any_of(r"""
    \.(gitlab-ci|travis|drone|cirrus|woodpecker)\.ya?ml jenkinsfile
    \.?(appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml
""")
_CI_FOLDER = re.compile(r"\.(github|gitea|forgejo|gitlab)/(workflows|actions|ci)/")
_GENERATED = _any_of(r"""
    .+\.(lock|lockfile) .+-lock\.(json|yaml) npm-shrinkwrap\.json go\.(work\.)?sum
    gradlew(\.bat)? mvnw(\.cmd)?
    .+_pb2(_grpc)?\.pyi? .+\.pb(\.gw)?\.(go|cc|h) .+\.(g|designer|generated|freezed)\.(cs|dart|ts)
""")
_TEST = _any_of(
    r"""test_.+\.(py|rb|c|cc|cpp|sh|lua) conftest\.py tests?\.(rs|[cm]?[jt]s) .+_spec\.(rb|lua|cr)
    .+[-_](unit)?test\.(go|py|rb|c|cc|cpp|h|exs|dart|[jt]s) .+_tests\.rs .+\.bats
    tests?_?(utils?|helpers?|support)\.rs
    .+\.(test|spec|test-d|e2e|e2e-spec|cy|bench)\.[cm]?[jt]sx? .+Tests\.(cs|swift)""",
    flags=0,
)
_TEST_DOUBLES = re.compile(r"(^|/)(testing|test_?(utils?|helpers?)|internal)/(mock|fake)s?$", re.I)
"""A folder of mocks among a package's aids for tests. Elsewhere, `mock/` may be the product."""
_TESTS_SOMETHING = re.compile(rb"TestCase|pytest|unittest|\n[ \t]+assert ")
_GO_LIBRARY = re.compile(rb"\npackage (?!main\b)[\s\S]*\nfunc |^package (?!main\b)[\s\S]*\nfunc ")
_HOMEBREW = re.compile(rb"^(class \w+ < Formula\b|cask [\"'])", re.M)
_STORY = re.compile(r".+\.stor(y|ies)\.\w+")
# Code that configures a tool or builds the project, where it stands outside the packages.
_TOOL_FILE = _any_of(r"""
    \..+ .+\.(config|conf|setup|workspace)(\.\w+)?\.[cm]?[jt]s (gulp|grunt)file\..+
    build\.(rs|zig|[cm]?[jt]s|sh)
    (nox|fab|dodo|pavement|conan)(file)?\.py (manage|tasks|versioneer|hatch_build|ez_setup|runtests)\.py
    magefile\.go rector\.php configure (autogen|bootstrap|release)\.sh
""")
_INSTALLER = _any_of(r"(un)?install(\.\w+)?")
_BUILD_FILE = _any_of(r".+\.(gradle(\.kts)?|rake|ru) (rake|vagrant|pod|brew)file")
_NOTICE = _any_of(r"(licen[cs]e|copying|notice|authors|contributors|unlicense)([-_.].*)?")
_COMMENT = rb"(?m)^[ \t]*(?:#|//|/?\*|--|<!--|;|\"\"\")[^\n\w]*"
_GENERATED_HEADER = re.compile(
    _COMMENT + rb"(?i:code generated .*do not edit|auto-generated ?/?>|(?<=@)generated\b"
    rb"|(?:warning\W+|note\W+)?this (?:\w+ )?(?:file|code|module) (?:is|was|has been) "
    rb"(?:auto\w*[- ]?|machine[- ])?generated|(?:auto(?:matically)?[- ]?generated (?:by|from|file|code|with))"
    rb"|(?:file )?generated (?:by|from|with) .*(?:do not|don't) (?:edit|modify)|do not edit\W.*generated"
    rb"|generated by (?:django|cython|the protocol buffer))"
)
_BUNDLE_LOADERS = (b"// webpackBootstrap", b"function webpackUniversalModule", b'.code="MODULE_NOT_FOUND",')
_HEADER_BYTES = 1500

# Shell scripts at the top of a project are its product if they make up enough of the files of code.
_SHELL_SHARE_FOR_ANY_SCRIPT = 1 / 11
"""Below this, such as with one script beside more than ten other files, `deploy.sh` is a helper."""
_SHELL_SHARE_FOR_INSTALLER = 1 / 2
"""Below this, `install.sh` installs something else that is the product."""


class Sign(IntFlag):
    """What a file's content shows of its role. With these kept, a new file beside it costs no reading."""

    GENERATED_HEADER = auto()
    SHEBANG = auto()
    HOMEBREW_FORMULA = auto()
    GO_LIBRARY = auto()
    TESTS_SOMETHING = auto()


_NO_SIGNS = Sign(0)


def signs_in(name: str, language: str, content: bytes) -> Sign:
    """Return all that `Roles.of` needs to know of a file's content."""
    signs = _NO_SIGNS
    if language in PROGRAM_LANGUAGES and _has_generated_header(content):
        signs |= Sign.GENERATED_HEADER
    if content.startswith(b"#!"):
        signs |= Sign.SHEBANG
    if language == "ruby" and _HOMEBREW.search(content):
        signs |= Sign.HOMEBREW_FORMULA
    if language == "go" and _GO_LIBRARY.search(content):
        signs |= Sign.GO_LIBRARY
    if name == "tests.py" and _TESTS_SOMETHING.search(content):
        signs |= Sign.TESTS_SOMETHING
    return signs


@dataclass(frozen=True, slots=True)
class _FolderTraits:
    """What a folder's name, its files and the folders above it say about it."""

    role: Role | None = None
    """The role that the files below it inherit."""
    is_project: bool = True
    """Whether it is the root, or has a manifest."""
    in_package: bool = False
    """Whether it lies in a tree of importable code."""
    in_manual: bool = False
    """Whether it lies in a folder of documentation, even where it has another role, as `docs/examples/`."""


class Roles:
    """Knows the role that each folder of one repository gives to its files."""

    def __init__(self, paths: Collection[str], own_paths: Collection[str]) -> None:
        """`own_paths` are known to be part of the program, so their names say nothing of their role."""
        self._own_paths = own_paths
        self._names: dict[str, set[str]] = defaultdict(set)
        for path in paths:
            folder, _, name = path.rpartition("/")
            self._names[folder].add(name)
        self._folders = {"": _FolderTraits()}
        self._is_collection = False
        """True where examples or scripts are all the code there is, which makes them the product."""
        languages = {path: language_of(path, b"") for path in paths}
        code = Counter(language for language in languages.values() if language in PROGRAM_LANGUAGES)
        self._shell_share = sum(code[shell] for shell in _SHELLS) / max(1, code.total())
        self._has_library = any(path.startswith(("lib/", "src/")) for path in paths)
        self._is_mostly_ruby = code["ruby"] * 2 > code.total()
        if not any(
            self.of(path, language, _NO_SIGNS, {}) is Role.SOURCE for path, language in languages.items()
        ):
            self._is_collection = True
            self._folders = {"": _FolderTraits()}  # They were judged on the opposite assumption.

    def of(self, path: str, language: str, signs: Sign, stated: Mapping[Role, bool]) -> Role:
        """Return a file's role. `stated` is what .gitattributes affirms or denies about it."""
        parent, _, name = path.rpartition("/")
        folder = self._folder(parent)
        inherited = _inherited_role(folder, stated)
        if stated.get(Role.VENDORED) or inherited is Role.VENDORED:
            return Role.VENDORED
        if _is_generated(name, signs, inherited, stated):
            return Role.GENERATED
        if path in self._own_paths and inherited is None and language in PROGRAM_LANGUAGES:
            return Role.SOURCE
        if role := _role_by_place_or_type(path, language, folder, inherited):
            return role
        return self._role_of_code(path, language, signs, folder, inherited)

    def _role_of_code(
        self, path: str, language: str, signs: Sign, folder: _FolderTraits, inherited: Role | None
    ) -> Role:
        """Return the role of hand-written code whose folder passes down `DOC`, `OTHER` or no role."""
        name = path.rpartition("/")[2]
        if Sign.HOMEBREW_FORMULA in signs and not self._is_mostly_ruby:
            return Role.OTHER
        if _is_test_file(path, language, signs):
            return Role.TEST
        if _STORY.fullmatch(name) or (language == "notebook" and inherited is Role.DOC):
            return Role.EXAMPLE
        if inherited:
            # Others can import a Go package, even from doc/ or tools/.
            return Role.SOURCE if Sign.GO_LIBRARY in signs else Role.OTHER
        if not folder.in_package and _TOOL_FILE.fullmatch(name):
            return Role.OTHER
        return Role.OTHER if self._is_helper_script(path, language, signs, folder) else Role.SOURCE

    def _is_helper_script(self, path: str, language: str, signs: Sign, folder: _FolderTraits) -> bool:
        """True for a script that serves the developers, in a place where it could also be the product."""
        name = path.rpartition("/")[2]
        if language in _SHELLS and folder.is_project:
            if _INSTALLER.fullmatch(name) and self._shell_share < _SHELL_SHARE_FOR_INSTALLER:
                return True
            # A script with no extension is named like a command, which users type.
            return "." in name and self._shell_share < _SHELL_SHARE_FOR_ANY_SCRIPT
        # What npm installs as a program starts with `#!`.
        is_in_bin = language == "javascript" and path.startswith("bin/")
        return is_in_bin and self._has_library and Sign.SHEBANG not in signs

    def _folder(self, path: str) -> _FolderTraits:
        """Return a folder's traits, which follow from its parent's and are worked out once."""
        if path not in self._folders:
            above, _, name = path.rpartition("/")
            parent = self._folder(above)
            role = parent.role
            # Only the weak roles give way: `docs/examples/` holds examples, but `tests/docs/` holds tests.
            if role in (None, Role.OTHER, Role.DOC):
                role = self._role_by_name(path, parent) or role
            is_project = self._has(path, _PROJECT_FILES)
            is_package = parent.in_package or name in _PACKAGE_TREES or self._has(path, _PACKAGE_FILES)
            in_manual = parent.in_manual or role is Role.DOC
            self._folders[path] = _FolderTraits(role, is_project, is_package and not is_project, in_manual)
        return self._folders[path]

    def _role_by_name(self, path: str, parent: _FolderTraits) -> Role | None:
        """Return the role that a folder's own name gives it where it stands, if any."""
        *above, name = path.split("/")
        # Below src/main/java/, folders spell a package's name, such as com/example/.
        if path in self._own_paths or ("src" in above and not _JVM_TREES.isdisjoint(above)):
            return None
        for table in self._tables_for(path, parent):
            for role, pattern in table.items():
                is_product = self._is_collection and role in (Role.EXAMPLE, Role.OTHER)
                if not is_product and pattern.fullmatch(name):
                    return role
        return self._role_by_files(path, parent)

    def _tables_for(self, path: str, parent: _FolderTraits) -> list[dict[Role, re.Pattern[str]]]:
        """Return the tables of names that apply where a folder stands, in the order in which they decide."""
        *above, name = path.split("/")
        tables = [_ALWAYS]
        if above[-1:] == ["src"]:
            tables.append(_IN_SRC)
        if not parent.in_package:
            tables.append(_OUTSIDE_PACKAGES)
        if parent.is_project:
            tables.append(_BESIDE_MANIFEST)
            # `tools/` often has a manifest only to pin the versions of the developers' tools.
            is_subproject = name != "tools" and self._has(path, _PROJECT_FILES)
            if not is_subproject and not self._has(path, _PACKAGE_FILES):
                tables.append(_LOOSE_BESIDE_MANIFEST)
        return tables

    def _role_by_files(self, path: str, parent: _FolderTraits) -> Role | None:
        """Return the role of a folder that no table names: a hidden one, or one that its files give away."""
        name = path.rpartition("/")[2]
        is_cucumber = name == "features" and any(file.endswith(".feature") for file in self._names[path])
        is_rust_test_module = _TEST.fullmatch(f"{name}.rs") and self._has(path, ("mod.rs",))
        is_benchmarks = name == "benchmarks" and not self._has(path, _PACKAGE_FILES)
        if is_cucumber or is_rust_test_module or is_benchmarks or _TEST_DOUBLES.search(path):
            return Role.TEST
        is_cargo_build_script = name == "build" and parent.is_project and self._has(path, ("main.rs",))
        if name.startswith(".") or is_cargo_build_script:
            return Role.OTHER
        return Role.DOC if self._has(path, _DOC_SITE_FILES) else None

    def _has(self, folder: str, names: tuple[str, ...]) -> bool:
        """True if a file with one of these names lies directly in a folder."""
        return not self._names[folder].isdisjoint(names)


def _inherited_role(folder: _FolderTraits, stated: Mapping[Role, bool]) -> Role | None:
    """Return the role that a file gets from its folder, unless .gitattributes has its own word on that role.

    A file that .gitattributes calls documentation counts as if it lay in a folder of documentation.
    """
    if folder.role and folder.role not in stated:
        return folder.role
    return Role.DOC if stated.get(Role.DOC) else None


def _is_generated(name: str, signs: Sign, inherited: Role | None, stated: Mapping[Role, bool]) -> bool:
    """True if a tool wrote a file, by .gitattributes or else by its folder, name or header."""
    if Role.GENERATED in stated:
        return stated[Role.GENERATED]
    if inherited is Role.GENERATED or _GENERATED.fullmatch(name):
        return True
    # Scaffolding of tests says that it was generated, but is edited by hand from then on.
    return inherited is not Role.TEST and Sign.GENERATED_HEADER in signs


def _has_generated_header(content: bytes) -> bool:
    """True if a file opens with a comment such as "Code generated ... DO NOT EDIT", or is a bundle."""
    header = content[:_HEADER_BYTES]
    if b"generated" in header.lower() and _GENERATED_HEADER.search(header):
        return True
    return any(loader in header for loader in _BUNDLE_LOADERS)


def _role_by_place_or_type(
    path: str, language: str, folder: _FolderTraits, inherited: Role | None
) -> Role | None:
    """Return the role that needs no look at the content, or None for code that is yet to be judged."""
    name = path.rpartition("/")[2]
    # Among tests, even a manifest or a workflow is a fixture. But `docs/tests/` may hold pages on testing.
    if inherited is Role.TEST and not folder.in_manual:
        return Role.TEST
    if _CI_FOLDER.match(path) or _CI.fullmatch(name):
        return Role.CI
    is_manifest = _MANIFEST.fullmatch(name) and not (name == "setup.py" and folder.in_package)
    if folder.in_manual and not is_manifest and (language in PROSE_LANGUAGES or name.endswith(".txt")):
        return Role.DOC
    if inherited in (Role.TEST, Role.EXAMPLE, Role.CI):
        return inherited
    if is_manifest:
        # That of docs/ or tools/ describes no package of the project's.
        return Role.OTHER if inherited else Role.MANIFEST
    if _is_document(name, language, folder):
        return Role.DOC
    if language not in PROGRAM_LANGUAGES or _BUILD_FILE.fullmatch(name):
        return Role.OTHER
    return None


def _is_document(name: str, language: str, folder: _FolderTraits) -> bool:
    """True for Markdown and its like, and for plain text such as `README` or `LICENSE` outside a package."""
    if language in PROSE_LANGUAGES:
        return True
    if language != "text" or folder.in_package:
        return False
    return bool(document_kind(name) or _NOTICE.fullmatch(name))


def _is_test_file(path: str, language: str, signs: Sign) -> bool:
    """True for a file that is a test by its own name, such as `cart_test.go`, in whatever folder."""
    name = path.rpartition("/")[2]
    if name == "tests.py":  # That may also be a module about tests, such as Jinja's.
        return Sign.TESTS_SOMETHING in signs
    # What a gem keeps in lib/ it ships, such as test_helpers.rb for its users' tests.
    is_shipped = language == "ruby" and "/lib/" in f"/{path}" and name.startswith("test_")
    return not is_shipped and bool(_TEST.fullmatch(name))
