"""Decides what a file is for, from its path, its first lines and the repository around it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mkdocs_repoplan.repo.documents import document_kind
from mkdocs_repoplan.repo.filetypes import PROGRAM_LANGUAGES, PROSE_LANGUAGES, language_of
from mkdocs_repoplan.repo.model import Role


def _any_of(patterns: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()), flags)


# Folder names that mean the same wherever they stand.
_ALWAYS = {
    Role.VENDORED: _any_of(r"_?vendor(ed)? _vendors (third|3rd)[-_]?party bundled node_modules \.yarn"),
    Role.GENERATED: _any_of("_*generated_*"),
    Role.TEST: _any_of("tests __(tests?|mocks|snapshots|fixtures)__ test[-_]?data"),
    Role.CI: _any_of(r"\.(ci|circleci|buildkite|woodpecker|azure-pipelines|teamcity)"),
}
# Folder names that are plain words inside a package: django/test/, src/main/java/com/example/.
_OUTSIDE_PACKAGES = {
    Role.TEST: _any_of(
        r"""test specs? e2e cypress (.+[-_.])?(unit|integration)?tests? tests?[-_].+
        testsuite (.+[-_.])?bench(es|marks?|suite)? fuzz(ing|ers?)? profiling
        .+[-_]test(ing)?[-_]?(support|utils?|helpers?|fixtures)"""
    ),
    Role.EXAMPLE: _any_of(
        r"_?(.+[-_.])?(example|sample)s? examples?[-_].+ demos? tutorials? cookbook docs?[-_]src"
        r" (.+[-_.])?playgrounds?"
    ),
    Role.DOC: _any_of("docs? documentation man"),
}
_BESIDE_MANIFEST = {
    Role.VENDORED: _any_of("extern(als?)? deps pods"),
    Role.TEST: _any_of("t fixtures testing perf([-_].+)?"),
    Role.CI: _any_of("ci"),
    Role.OTHER: _any_of("scripts? hack build-?(src|logic|support) gradle cmake packaging debian xtask"),
}
# These too, unless they are packages themselves.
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


@dataclass(frozen=True, slots=True)
class _FolderTraits:
    role: Role | None = None
    """What it makes of the files below it."""
    is_project: bool = True
    """Whether it is the root, or has a manifest."""
    in_package: bool = False
    """Whether it lies in a tree of importable code."""
    in_manual: bool = False


class Roles:
    """Knows the role that each folder of one repository gives to its files."""

    def __init__(self, paths: Collection[str], own_folders: Collection[str]) -> None:
        """`own_folders` are known to be part of the program, so their names say nothing of their role."""
        self._own_folders = own_folders
        self._names: dict[str, set[str]] = defaultdict(set)
        for path in paths:
            folder, _, name = path.rpartition("/")
            self._names[folder].add(name)
        self._folders = {"": _FolderTraits()}
        self._is_collection = False
        languages = {path: language_of(path, b"") for path in paths}
        code = Counter(language for language in languages.values() if language in PROGRAM_LANGUAGES)
        self._shell_share = sum(code[shell] for shell in _SHELLS) / max(1, code.total())
        self._has_library = any(path.startswith(("lib/", "src/")) for path in paths)
        self._is_ruby = code["ruby"] * 2 > code.total()
        # Where scripts or examples are all the code there is, they are the product.
        if not any(self.of(path, language, b"", {}) is Role.SOURCE for path, language in languages.items()):
            self._folders = {"": _FolderTraits()}
            self._is_collection = True

    def of(self, path: str, language: str, content: bytes, stated: Mapping[Role, bool]) -> Role:
        """Return a file's role. `stated` is what .gitattributes affirms or denies about it."""
        parent, _, name = path.rpartition("/")
        folder = self._folder(parent)
        inherited = None if folder.role in stated else folder.role
        if stated.get(Role.DOC):
            inherited = inherited or Role.DOC
        for role in (Role.VENDORED, Role.GENERATED):
            if stated.get(role) or inherited is role:
                return role
        is_code = language in PROGRAM_LANGUAGES
        # Scaffolding of tests says that it was generated, but is edited by hand from then on.
        says_so = is_code and inherited is not Role.TEST and _says_so(content)
        if Role.GENERATED not in stated and (_GENERATED.fullmatch(name) or says_so):
            return Role.GENERATED
        if inherited is Role.TEST and not folder.in_manual:
            return inherited
        if _CI_FOLDER.match(path) or _CI.fullmatch(name):
            return Role.CI
        is_manifest = _MANIFEST.fullmatch(name) and not (name == "setup.py" and folder.in_package)
        if folder.in_manual and not is_manifest and (language in PROSE_LANGUAGES or name.endswith(".txt")):
            return Role.DOC
        if inherited in (Role.TEST, Role.EXAMPLE, Role.CI):
            return inherited
        if is_manifest:
            return Role.OTHER if inherited else Role.MANIFEST
        if language in PROSE_LANGUAGES:
            return Role.DOC
        if language == "text" and not folder.in_package and (document_kind(name) or _NOTICE.fullmatch(name)):
            return Role.DOC
        if not is_code or _BUILD_FILE.fullmatch(name):
            return Role.OTHER
        if language == "ruby" and not self._is_ruby and _HOMEBREW.search(content):
            return Role.OTHER
        # What a gem keeps in lib/ it ships, such as test_helpers.rb for its users' tests.
        is_shipped = language == "ruby" and "/lib/" in f"/{path}" and name.startswith("test_")
        if (_TEST.fullmatch(name) and not is_shipped) or (
            name == "tests.py" and _TESTS_SOMETHING.search(content)
        ):
            return Role.TEST
        if _STORY.fullmatch(name) or (language == "notebook" and inherited is Role.DOC):
            return Role.EXAMPLE
        if inherited and language == "go" and _GO_LIBRARY.search(content):
            # Others can import it, even from doc/ or tools/.
            return Role.SOURCE
        if inherited or (not folder.in_package and _TOOL_FILE.fullmatch(name)):
            return Role.OTHER
        return Role.OTHER if self._is_chore(path, language, content) else Role.SOURCE

    def _is_chore(self, path: str, language: str, content: bytes) -> bool:
        """Say whether a script serves the project, in a place where it might as well be the product."""
        parent, _, name = path.rpartition("/")
        if language in _SHELLS and self._folder(parent).is_project:
            is_installer = self._shell_share < 1 / 2 and _INSTALLER.fullmatch(name)
            return bool(is_installer) or (self._shell_share < 1 / 11 and "." in name)
        # What npm installs as a program starts with `#!`.
        is_in_bin = language == "javascript" and path.startswith("bin/")
        return is_in_bin and self._has_library and not content.startswith(b"#!")

    def _folder(self, path: str) -> _FolderTraits:
        if path not in self._folders:
            above, _, name = path.rpartition("/")
            parent = self._folder(above)
            role = parent.role
            if role in (None, Role.OTHER, Role.DOC):
                role = self._named_role(path, parent) or role
            is_project = self._has(path, _PROJECT_FILES)
            is_package = parent.in_package or name in _PACKAGE_TREES or self._has(path, _PACKAGE_FILES)
            in_manual = parent.in_manual or role is Role.DOC
            self._folders[path] = _FolderTraits(role, is_project, is_package and not is_project, in_manual)
        return self._folders[path]

    def _named_role(self, path: str, parent: _FolderTraits) -> Role | None:
        *above, name = path.split("/")
        if path in self._own_folders or ("src" in above and not _JVM_TREES.isdisjoint(above)):
            return None
        tables = [_ALWAYS]
        if above[-1:] == ["src"]:
            tables.append(_IN_SRC)
        if not parent.in_package:
            tables.append(_OUTSIDE_PACKAGES)
        is_package = self._has(path, _PACKAGE_FILES)
        if parent.is_project:
            tables.append(_BESIDE_MANIFEST)
        if parent.is_project and not is_package and (name == "tools" or not self._has(path, _PROJECT_FILES)):
            tables.append(_LOOSE_BESIDE_MANIFEST)
        for table in tables:
            for role, pattern in table.items():
                if pattern.fullmatch(name) and not (
                    self._is_collection and role in (Role.EXAMPLE, Role.OTHER)
                ):
                    return role
        is_cucumber = name == "features" and any(file.endswith(".feature") for file in self._names[path])
        is_rust_support = _TEST.fullmatch(f"{name}.rs") and self._has(path, ("mod.rs",))
        if is_cucumber or is_rust_support or (name == "benchmarks" and not is_package):
            return Role.TEST
        # Cargo's build script may be a folder.
        if name.startswith(".") or (name == "build" and parent.is_project and self._has(path, ("main.rs",))):
            return Role.OTHER
        return Role.DOC if self._has(path, _DOC_SITE_FILES) else None

    def _has(self, folder: str, names: tuple[str, ...]) -> bool:
        return not self._names[folder].isdisjoint(names)


def _says_so(content: bytes) -> bool:
    header = content[:_HEADER_BYTES]
    if b"generated" in header.lower() and _GENERATED_HEADER.search(header):
        return True
    return any(loader in header for loader in _BUNDLE_LOADERS)
