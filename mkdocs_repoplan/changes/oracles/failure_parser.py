"""Reads failures from the output of test runners, compilers and linters.

Each reader takes its own records out of the text, so that one command may run several tools, and the
last one reads any `path:line:` that remains.
"""

import re
from collections.abc import Callable

from mkdocs_repoplan.changes.oracles.paths import Frame, ProjectPaths
from mkdocs_repoplan.changes.oracles.verdicts import Failure

_ESCAPE = re.compile(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)")
_EXCEPTION = re.compile(r"^(?:E)? *((?:[\w.]*(?:Error|Exception)\b|assert |Failed:|error:).*)", re.M)
_RAISED = re.compile(r"^ +File .*\n(?:(?: .*)?\n)*+(\S.*)", re.M)
_HARMLESS = re.compile(
    r"(?:warning|note|info(?:rmation)?|hint|help|remark)\b[\w\[\] ]{0,20}:|\w+Warning:", re.I
)

_PYTEST_REPORT = re.compile(
    r"^=+ (?:ERRORS|FAILURES|warnings summary|PASSES) =+\n"
    r"(?:(?!=+ short test summary|-- Docs: |[= ]*\d+ (?:failed|passed|error).* in [\d.]+s).*\n)*",
    re.M,
)
_PYTEST_SECTION = re.compile(
    r"^_+ (?!_ )(?:ERROR (?:at \w+ of|collecting) )?(.+) _+\n((?:(?!_+ (?!_ ).+ _+$|[=-]{3,} \w).*\n)*)", re.M
)
_PYTEST_SUMMARY = re.compile(
    r"^(?:FAILED|ERROR) ([^\n:(]+?\.\w+(?:::[^\n\[]+?(?:\[.*?\])?)?)(?: - (.*))?$", re.M
)
# Lists the tests that passed or were skipped, the latter with a `path:line:` that is no failure.
_PYTEST_LISTED = re.compile(r"^(?:PASSED \S+::|SKIPPED \[\d+\] ).*\n", re.M)
_GO_PASSED = re.compile(r"^ *--- (?:PASS|SKIP): .*\n", re.M)
_UNITTEST = re.compile(r"^={70}\n(?:ERROR|FAIL): (.+)\n(?:.+\n)??-{70}\n((?:(?!={70}|-{70}).*\n)*)", re.M)
_TRACEBACK = re.compile(r"^(?:Traceback \(most recent call last\):\n|(?=  File \"))()((?: .*\n)++.*\n)", re.M)
_GO_LOG = re.compile(r"^=== (?:RUN|CONT|NAME) +(\S+)\n((?: +(?!--- )\S.*\n)*)", re.M)
_GO_PANIC = r"(?:panic|fatal error): .*\n(?:(?!FAIL\b|exit status ).*\n)*"
_GO_TEST = re.compile(
    rf"^(?: *--- FAIL: (\S+) .*\n|(?=panic: ))((?: +(?!--- )\S.*\n)*(?:{_GO_PANIC})?)", re.M
)
_GO_PACKAGE = re.compile(r"^FAIL\t(\S+)", re.M)
_RUST_PANIC = re.compile(
    r"^thread '(.+)'(?: \(\d+\))? panicked at (.+:\d+):\d+:\n(.*\n(?:(?!note: ).+\n)*)", re.M
)
# node:test and other TAP, Jest, Vitest and Surefire name a test, and then give its stack.
_OTHER_TEST = re.compile(
    r"^(?: *not ok \d+ - (?!.*# TODO)|  ● (?!Console$)| FAIL  (?=.* [>\[] )"
    r"|\[ERROR\] (?=.*<<< (?:FAILURE|ERROR)!$))"
    r"(.+?)(?:[ -]{1,4}Time elapsed.*)?\n"
    r"((?:(?! *(?:not ok|ok|#|●|FAIL|PASS) |\[\w+\] |Test Suites:|⎯).*\n)*)",
    re.M,
)
_ARROW = re.compile(
    r"^(\S.*)\n *--> (.+?):(\d{1,9}):\d+\n(?:.+\n(?! *--> )|(?:note|help): .*\n *--> .*\n)*", re.M
)
_STYLISH = re.compile(r"^(\S.*)\n((?: +\d+:\d+ +(?:error|warning) .*\n)+)", re.M)
_STYLISH_ERROR = re.compile(r"^ +(\d{1,9}):\d+ +error +(.*)", re.M)
_DIAGNOSTIC = re.compile(
    r"""^(?:\[ERROR\]\ |vet:\ |e:\ (?:file://)?)?+[ \t]*+(?!\[(?:WARN|INFO))
        ((?:[A-Za-z]:)?[^:|\n]{1,300}?)
        (?::(\d{1,9})(?::\d+)*+(?::|\ -\ |\ (?=\S)) | \((\d{1,9})(?:,\d+)+\):
          | :\[(\d{1,9}),\d+\]) \ *(.*)\n""",
    re.VERBOSE | re.M,
)
_CONTINUED = re.compile(r"(?:(?:\[ERROR\] )?[ \t\xa0]++(?!.*\.\w+:\d).*\n){0,8}")
_UNPLACED = re.compile(r"^(?:[^:\n]+: error: |error TS\d+: |ERROR: ).*", re.M)


def plain_output(output: str) -> str:
    """Return output without colours, in lines that end in LF."""
    return re.sub(r"\r+\n?", "\n", _ESCAPE.sub("", output))


def read_failures(output: str, places: ProjectPaths) -> list[Failure]:
    """Return the errors and failed tests in plain output. Warnings and notes are neither."""
    return _FailureParser(output + "\n", places).read()


def _pytest_heading(test: str) -> str:
    """Return the heading of a test's section: `Cart.test_total[1]` for `a.py::Cart::test_total[1]`."""
    file, _, name = test.partition("::")
    name, bracket, parameters = name.partition("[")
    return name.replace("::", ".") + bracket + parameters or file


class _FailureParser:
    """Reads one output. Each format is cut out of the text once it is read, so nothing counts twice."""

    def __init__(self, text: str, places: ProjectPaths) -> None:
        self._text, self._places = text, places
        self._failures: list[Failure] = []
        self._go_logs: dict[str, str] = {}
        self._seen: set[str] = set()

    def read(self) -> list[Failure]:
        self._text = _GO_PASSED.sub("", _PYTEST_LISTED.sub("", self._text))
        self._pytest()
        self._consume(_UNITTEST, self._python_traceback)
        self._consume(_TRACEBACK, self._python_traceback)
        self._consume(_GO_LOG, self._go_log)
        self._consume(_GO_TEST, self._go_test)
        self._consume(_RUST_PANIC, self._rust_panic)
        self._consume(_OTHER_TEST, self._other_test)
        self._consume(_ARROW, self._arrow_diagnostic)
        self._consume(_STYLISH, self._eslint_file)
        self._consume(_DIAGNOSTIC, self._diagnostic)
        if self._failures:  # Otherwise the whole output is compared, which says more.
            self._consume(_UNPLACED, lambda found: self._add(found[0], [], ""))
        return self._failures

    def _consume(self, pattern: re.Pattern[str], read: Callable[[re.Match[str]], None]) -> None:
        """Call `read` on each match of a pattern, and remove the matches from the text."""
        for found in pattern.finditer(self._text):
            read(found)
        self._text = pattern.sub("", self._text)

    def _add(self, message: str, frames: list[Frame], detail: str, test: str = "") -> None:
        """Record a failure. `frames` are its places in the project, innermost first."""
        path, line = frames[0] if frames else (None, 0)
        source = "".join(self._places.lines(path)[line - 1 : line]).strip() if path else ""
        message = " ".join(message.split())[:500] or "failed"
        unique = tuple(dict.fromkeys(frames))
        detail = detail if len(detail) < 3000 else f"{detail[:1000]}\n[...]\n{detail[-2000:]}"
        self._failures.append(Failure(path, line, message, test, unique, detail.strip("\n"), source[:200]))

    def _pytest(self) -> None:
        """Read pytest's failures, pairing each line of its summary with the section of that test."""
        report = "".join(_PYTEST_REPORT.findall(self._text))
        self._text = _PYTEST_REPORT.sub("", self._text)
        sections: dict[str, list[str]] = {}
        for name, body in _PYTEST_SECTION.findall(re.split(r"(?m)^=+ PASSES =+$", report)[0]):
            sections.setdefault(name, []).append(body)
        # With --tb=line, a failure has one line and no section.
        one_liners = []
        if "FAILURES" in report:
            one_liners = list(_DIAGNOSTIC.finditer(_PYTEST_SECTION.sub("", report)))
        for test, summary in _PYTEST_SUMMARY.findall(self._text):
            if bodies := sections.get(_pytest_heading(test)):
                self._pytest_failure(test, bodies.pop(0))
            elif line := next(
                (m for m in one_liners if summary and m[5].startswith(summary.removesuffix("..."))), None
            ):
                one_liners.remove(line)
                self._add(
                    line[5], self._places.within(line[0])[:1] or self._test_definition(test), line[0], test
                )
            else:
                self._add(summary, self._test_definition(test), "", test)
        self._text = _PYTEST_SUMMARY.sub("", self._text)
        for name, bodies in sections.items():
            for body in bodies:
                self._pytest_failure(name, body)

    def _pytest_failure(self, test: str, body: str) -> None:
        """Read one section. The message is in its last run of lines marked `E`, if it has any."""
        marked = "".join(re.findall(r"(?m)(?:^E(?: .*)?\n)+", body)[-1:])
        messages = _EXCEPTION.findall(marked)[:1] or [marked.partition("\n")[0][1:]]
        message = messages[0] or "".join(_RAISED.findall(body)[-1:]) or body.strip().partition("\n")[0]
        frames = "\n".join(re.findall(r'(?m)^(?:(?:E? +File ").*|(?!E |>)\S.*:\d+(?::.*)?)$', body))
        self._add(message, self._places.within(frames)[::-1] or self._test_definition(test), body, test)

    def _test_definition(self, test: str) -> list[Frame]:
        """Return where a pytest test is defined."""
        file, _, name = test.partition("[")[0].partition("::")
        if not (path := self._places.find(file)):
            return []
        wanted = f"def {name.rpartition('::')[2]}("
        return [(path, next((n for n, line in enumerate(self._places.lines(path), 1) if wanted in line), 1))]

    def _python_traceback(self, found: re.Match[str]) -> None:
        message = "".join(_RAISED.findall(found[2])[-1:]) or found[2].strip().partition("\n")[0]
        self._add(message, self._places.within(found[2])[::-1], found[2], found[1])

    def _go_log(self, found: re.Match[str]) -> None:
        """Keep what a Go test logged. With `-v`, that is printed before the line that says it failed."""
        self._go_logs[found[1]] = self._go_logs.get(found[1], "") + found[2]

    def _go_test(self, found: re.Match[str]) -> None:
        """Read a failed Go test or a panic. A test that failed only in its subtests is left to them."""
        test, body = found[1] or "", self._go_logs.get(found[1], "") + found[2]
        if not body and f"--- FAIL: {test}/" in found.string:
            return
        end = found.string.find("\nFAIL\t", found.end() - 1)
        package = _GO_PACKAGE.match(found.string, end + 1)
        panic = re.search(_GO_PANIC, body)
        summary = panic[0].partition("\n")[0] if panic else re.sub(r"(?m)^ +\S+\.go:\d+:", "", body)
        frames = self._places.within(panic[0] if panic else body, package[1] if package else "")
        self._add(summary, frames, body, test)

    def _rust_panic(self, found: re.Match[str]) -> None:
        message = found[3].partition("stack backtrace:")[0]
        self._add(message, self._places.within(f"{found[2]}\n{found[3]}"), found[0], found[1])

    def _other_test(self, found: re.Match[str]) -> None:
        """Read a failed test of Jest, Vitest, Surefire or a TAP runner: its name, then its stack."""
        message = "".join(_EXCEPTION.findall(found[2])[:1]) or found[2].strip().partition("\n")[0]
        stack = re.sub(r"(?m)^ *(?:location: |>? *\d+ ?\|).*", "", found[2])
        frames = self._places.within(stack) or self._places.within(found[2])
        self._add(message, frames, found[2], found[1])

    def _arrow_diagnostic(self, found: re.Match[str]) -> None:
        """Read an error of rustc or ruff, whose place follows on a line that starts with `-->`."""
        if not _HARMLESS.match(found[1]):
            self._add_at(found[2], found[3], found[1], found[0])

    def _eslint_file(self, found: re.Match[str]) -> None:
        """Read ESLint's default format: a file's name, then a line for each problem in it."""
        for error in _STYLISH_ERROR.finditer(found[2]):
            self._add_at(found[1], error[1], error[2], error[0])

    def _diagnostic(self, found: re.Match[str]) -> None:
        """Read a line of the form `path:line: message`, with the indented lines that continue it."""
        message = found[5]
        # Maven says everything twice, and so does Go for a package that has tests.
        repeated = found[0] in self._seen and not message.startswith("error")
        self._seen.add(found[0])
        if repeated or _HARMLESS.match(message):
            return
        if self._places.find(found[1]) or re.search(r"\.[A-Za-z]\w*$", found[1]):
            more = _CONTINUED.match(found.string, found.end())
            detail = found[0] + (more[0] if more else "")
            message += "".join(re.findall(r" symbol: .*", detail)[:1])
            self._add_at(found[1], found[2] or found[3] or found[4], message, detail)

    def _add_at(self, printed: str, line: str, message: str, detail: str) -> None:
        """Record an error at a printed path. One outside the project is kept without a place."""
        if path := self._places.find(printed):
            self._add(message, [(path, int(line))], detail)
        elif "error" in message.lower() or " " not in printed:
            self._add(f"{printed}: {message}", [], "")
