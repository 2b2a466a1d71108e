"""Writes the shell commands that run just some tests, from the root of the project.

A test belongs to the nearest folder with a file that sets up a runner for its language. JavaScript's and
RSpec's tests have no names in the graph, so they are chosen by file. Every argument is quoted for a POSIX
shell, and none that comes from the repository can be taken for an option.
"""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mkdocs_repoplan.changes.impact.model import ReachedTest
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import descendants, is_test_case
from mkdocs_repoplan.languages.kinds import CLASSES, Kind
from mkdocs_repoplan.repo.model import Inventory, folders_above

_MAX_LENGTH = 7000
"""Of the selectors in one command. The strictest shell takes 8,191 characters."""
_MAX_NAMED = 5
"""A file with more tests than this, all of which are wanted, is named instead of them."""
_PYTHON_SETUP = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "manage.py")
_SCRIPT_TEST = re.compile(r"[.-](test|spec)\.[cm]?[jt]sx?$|(^|/)__tests__/")
_BROWSER_TEST = re.compile(r"""["']@playwright/test["']|\bcy\.\w+\(""")


class _Invocation(NamedTuple):
    """A runner's command line. The tests that share one are run together."""

    folder: str
    words: tuple[str, ...]
    joined: tuple[str, str, str] | None = None
    """If all selectors make one argument: what comes before, between and after them."""
    flag: str | None = None
    """The option that comes before each selector."""

    def command(self, selectors: Sequence[str]) -> str:
        if self.joined:
            start, separator, end = self.joined
            arguments = [start + separator.join(selectors) + end]
        else:
            arguments = [word for each in selectors for word in filter(None, (self.flag, each))]
        command = shlex.join([*self.words, *arguments])
        return f"(cd {shlex.quote(_as_argument(self.folder))} && {command})" if self.folder else command


_Selection = tuple[_Invocation, str]


class RunnerCommands(NamedTuple):
    """The commands, and the number of tests for which none is known."""

    commands: list[str]
    left_out: int


def commands_for(tests: Sequence[ReachedTest], version: Version) -> RunnerCommands:
    """Return the commands that run these tests and no others, those with the nearest tests first."""
    writer = _SelectionWriter(version, {test.id for test in tests})
    selectors: dict[_Invocation, dict[str, None]] = defaultdict(dict)
    left_out = 0
    for test in tests:
        selections = writer.selections(test)
        left_out += not selections
        for invocation, selector in selections:
            selectors[invocation][selector] = None
    commands = [
        invocation.command(batch) for invocation, each in selectors.items() for batch in _batches(list(each))
    ]
    return RunnerCommands(commands, left_out)


def _batches(selectors: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    length = 0
    for selector in selectors:
        if batch and length + len(selector) > _MAX_LENGTH:
            yield batch
            batch, length = [], 0
        batch.append(selector)
        length += len(selector) + len(" --tests ''")
    yield batch


class _SelectionWriter:
    """Says for each test which runner takes it, and by which argument."""

    def __init__(self, version: Version, wanted: set[str]) -> None:
        self._inventory, self._graph, self._wanted = version.inventory, version.graph, wanted
        self._whole_files: dict[str, bool] = {}
        self._nearest_folders: dict[tuple[str, tuple[str, ...]], str | None] = {}

    def selections(self, test: ReachedTest) -> list[_Selection]:
        symbol = self._graph.symbols[test.id]
        if symbol.path.endswith(".py"):
            return list(self._python(symbol, test.pytest)) if test.pytest else []
        writers: dict[str, Callable[[Symbol], Iterator[_Selection]]] = {
            "go": self._go,
            "rust": self._cargo,
            "java": self._maven_or_gradle,
            "kotlin": self._maven_or_gradle,
            "ruby": self._rspec,
            **dict.fromkeys(("javascript", "typescript", "tsx"), self._jest_or_vitest),
        }
        writer = writers.get(self._inventory.files[symbol.path].language)
        return list(writer(symbol)) if writer else []

    def _nearest(self, path: str, *names: str) -> str | None:
        """Return the nearest folder above a file that has one of these files."""
        if (path, names) not in self._nearest_folders:
            files = self._inventory.files
            found = (f for f in folders_above(path) if any(posixpath.join(f, n) in files for n in names))
            self._nearest_folders[path, names] = next(found, None)
        return self._nearest_folders[path, names]

    def _text(self, folder: str, *names: str) -> str:
        paths = (posixpath.join(folder, name) for name in names)
        return "\n".join(self._inventory.text(path) for path in paths if path in self._inventory.files)

    def _is_wanted_whole(self, path: str) -> bool:
        if path not in self._whole_files:
            cases = [symbol for symbol in self._graph.defined_in(path) if is_test_case(symbol)]
            is_whole = all(self._wanted & {each.id, each.parent} for each in cases)
            self._whole_files[path] = is_whole and len(cases) > _MAX_NAMED
        return self._whole_files[path]

    def _python(self, test: Symbol, node_id: str) -> Iterator[_Selection]:
        path, _, name = node_id.partition("::")
        if path == test.path and self._is_wanted_whole(path):
            name = ""
        folder = self._nearest(path, *_PYTHON_SETUP) or ""
        inner = _below(folder, path)
        if posixpath.join(folder, "manage.py") in self._inventory.files and not self._needs_pytest(test):
            label = f"{inner.removesuffix('.py')}/{name}".rstrip("/").replace("/", ".").replace("::", ".")
            if not label.startswith((".", "-")):
                yield _Invocation(folder, ("python", "manage.py", "test")), label
        else:
            yield _Invocation(folder, ("python", "-m", "pytest")), f"{inner}::{name}" if name else inner

    def _needs_pytest(self, test: Symbol) -> bool:
        """True for a plain function, which Django's runner cannot run, and where pytest is set up."""
        names = (*_PYTHON_SETUP, "conftest.py", "requirements.txt")
        is_set_up = any("pytest" in self._text(folder, *names) for folder in folders_above(test.path))
        return is_set_up or test.kind is Kind.FUNCTION

    def _go(self, test: Symbol) -> Iterator[_Selection]:
        if not test.path.endswith("_test.go"):
            return
        folder = self._nearest(test.path, "go.mod") or ""
        package = posixpath.dirname(_below(folder, test.path)).removeprefix("./")
        tag = re.search(r"(?m)^//go:build (\w+)$", self._inventory.text(test.path))
        words = (
            "go",
            "test",
            *(("-tags", tag[1]) if tag else ()),
            f"./{package}" if package else ".",
            "-run",
        )
        whole = _Invocation(folder, words, ("^(", "|", ")$"))
        if test.kind is Kind.METHOD or test.kind in CLASSES:
            # A suite's methods are subtests of the function that runs the suite.
            suite = test.parent if test.kind is Kind.METHOD else test.id
            for edge in self._graph.incoming(suite or "", Relation.USES, Relation.CALLS):
                runner = self._graph.symbols[edge.source]
                if runner.kind is not Kind.FUNCTION or not is_test_case(runner):
                    continue
                if self._wanted & {runner.id, suite}:
                    yield whole, runner.name
                else:
                    yield _Invocation(folder, words, (f"^{runner.name}$/^(", "|", ")$")), test.name
        elif test.name == "TestMain":
            yield whole, ".*"
        elif test.name.startswith("Benchmark"):
            yield whole._replace(words=(*words, "^$", "-benchtime", "1x", "-bench")), test.name
        elif test.kind is Kind.FUNCTION:
            yield whole, test.name

    def _cargo(self, test: Symbol) -> Iterator[_Selection]:
        folder = self._nearest(test.path, "Cargo.toml")
        if folder is None:
            return
        top, *modules = _below(folder, test.path).removesuffix(".rs").split("/")
        if (
            top == "tests"
            and modules
            and not re.search(r"autotests *= *false", self._text(folder, "Cargo.toml"))
        ):
            target: tuple[str, ...] = (f"--test={modules.pop(0)}",)
        elif top == "src" and modules[:1] == ["bin"] and modules[1:]:
            target, modules = (f"--bin={modules[1]}",), modules[2:]
        elif top == "src":
            is_library = modules != ["main"] and posixpath.join(folder, "src/lib.rs") in self._inventory.files
            target = ("--lib" if is_library else "--bins",)
        else:
            return
        if modules[-1:] == ["mod"] or modules in (["lib"], ["main"]):
            modules.pop()
        words = ("cargo", "test", *target, "--")
        if test.kind is Kind.FUNCTION:
            yield _Invocation(folder, (*words, "--exact")), "::".join([*modules, *test.qualname.split(".")])

    def _maven_or_gradle(self, test: Symbol) -> Iterator[_Selection]:
        folder = self._nearest(test.path, "pom.xml", "build.gradle", "build.gradle.kts")
        if folder is None or test.kind is Kind.FILE:
            return
        cls = test if test.kind in CLASSES else self._graph.symbols[test.parent or test.path]
        is_whole = test is cls or cls.id in self._wanted or self._is_wanted_whole(test.path)
        method = "" if is_whole else test.name.strip("`")
        # The tests of an abstract class run under the names of its subclasses.
        for each in (cls, *(self._graph.symbols[sub.id] for sub in descendants(self._graph, cls.id))):
            if each.kind is not Kind.CLASS or re.search(r"\babstract\b", each.signature):
                continue
            package = re.search(r"(?m)^package +([\w.]+)", self._inventory.text(each.path))
            name = (f"{package[1]}." if package else "") + each.qualname.replace(".", "$")
            if posixpath.join(folder, "pom.xml") in self._inventory.files:
                yield self._maven(folder), f"{name}#{method}" if method else name
            else:
                yield self._gradle(folder), f"{name}.{method}" if method else name

    def _maven(self, folder: str) -> _Invocation:
        """A module is built from the outermost project, together with the modules that it needs."""
        files = self._inventory.files
        above = folders_above(posixpath.join(folder, "pom.xml"))
        top = [f for f in above if posixpath.join(f, "pom.xml") in files][-1]
        words = ["./mvnw" if posixpath.join(top, "mvnw") in files else "mvn", "test"]
        if folder != top:
            words += ["-pl", _below(top, folder), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
        return _Invocation(top, tuple(words), ("-Dtest=", ",", ""))

    def _gradle(self, folder: str) -> _Invocation:
        top = self._nearest(posixpath.join(folder, "build.gradle"), "gradlew")
        words = ["gradle" if top is None else "./gradlew"]
        if folder != (top or ""):
            words += ["-p", _below(top or "", folder)]
        return _Invocation(top or "", (*words, "test"), flag="--tests")

    def _rspec(self, test: Symbol) -> Iterator[_Selection]:
        if test.path.endswith("_spec.rb"):
            folder = self._nearest(test.path, "Gemfile")
            words = ("rspec",) if folder is None else ("bundle", "exec", "rspec")
            yield _Invocation(folder or "", words), _below(folder or "", test.path)

    def _jest_or_vitest(self, test: Symbol) -> Iterator[_Selection]:
        if not _SCRIPT_TEST.search(test.path) or _BROWSER_TEST.search(self._inventory.text(test.path)):
            return
        folder = self._nearest(test.path, "package.json") or ""
        inner = _below(folder, test.path)
        # In a workspace, the runner may be installed at the top.
        manifests = (self._text(each, "package.json") for each in folders_above(test.path))
        named = (re.search(r'"(?:[^"\n]*[ /])?(vitest|jest)[ "]', text) for text in manifests)
        runner = next((found[1] for found in named if found), None)
        if runner == "vitest" or re.search(r"""["']vitest["']""", self._inventory.text(test.path)):
            # Vitest runs each file whose path contains an argument.
            yield (
                _Invocation(folder, ("npx", "vitest", "run", *_look_alikes(self._inventory, folder, inner))),
                inner,
            )
        elif runner == "jest":
            yield _Invocation(folder, ("npx", "jest", "--runTestsByPath")), inner


def _look_alikes(inventory: Inventory, folder: str, wanted: str) -> Iterator[str]:
    """Yield Vitest's options that leave out the other files whose path contains the wanted one."""
    prefix, name = posixpath.join(folder, ""), wanted.lower()
    for path in inventory.files:
        if not path.startswith(prefix) or name not in path[len(prefix) :].lower():
            continue
        if (other := _below(folder, path)) != wanted:
            yield "--exclude=" + re.sub(r"[][(){}*?!]", r"\\\g<0>", other)


def _below(folder: str, path: str) -> str:
    """Return a path as an argument to a command that runs in `folder`."""
    return _as_argument(path.removeprefix(f"{folder}/") if folder else path)


def _as_argument(path: str) -> str:
    """Keep a path from being read as an option, or by pytest as a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@")) else path
