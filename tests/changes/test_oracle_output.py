"""Failures are read from each tool's output. The samples are real, less some frames outside the project."""

import random
import re
from pathlib import Path, PureWindowsPath

import pytest

from mkdocs_repoplan.changes.oracles import OracleRun, new_failures, old_failures
from mkdocs_repoplan.changes.oracles.doubts import doubt_about_failure
from mkdocs_repoplan.changes.oracles.failure_parser import plain_output, read_failures
from mkdocs_repoplan.changes.oracles.paths import ProjectPaths
from mkdocs_repoplan.changes.oracles.tally import RunnerTally

SAMPLES = {file.stem: file.read_text("utf-8") for file in Path(__file__).with_name("oracle_output").iterdir()}
ROOT = "/home/me/my shop"
CART, TESTS, JAVA = "shop/cart.py", "tests/test_cart.py", "java/src/main/java/shop/Cart.java"
PYTEST = [(CART, 5, "JSONDecodeError"), (TESTS, 13, "assert 1 == 2"), (TESTS, 7, "OSError: no till")]
EXPECTED = {
    "pytest-long pytest-short pytest-native": PYTEST,
    "pytest-line": [(TESTS, 1, "JSONDecodeError"), PYTEST[1], (TESTS, 1, "no till")],
    "pytest-no": [(TESTS, 1, "JSONDecodeError"), (TESTS, 1, "assert"), (TESTS, 1, "no till")],
    "pytest-collection": [("tests/broken_import.py", 1, "'gone'"), ("tests/broken_syntax.py", 1, "Syntax")],
    "unittest": [PYTEST[0], ("tests/unit.py", 7, "1 != 2")],
    "python": PYTEST[:1],
    "mypy mypy-pretty pyright": [(CART, 10, "return")],
    "ruff-full ruff-concise": [(CART, 9, "F821")],
    "eslint": [("web app/main.js", 2, "no-undef")],
    "tsc tsc-pretty": [("web app/main.ts", 2, "TS2554")],
    "node-test": [("web app/a.test.js", 2, "1 == 2")],
    "jest vitest": [("js/cart.js", 2, "no price"), ("js/cart.test.js", 3, "expect")],
    "go-build go-vet go-test-build": [("gosrc/cart/use.go", 3, "not enough arguments")],
    "go-test go-test-v": [("gosrc/cart/cart_test.go", 6, "got 1"), ("gosrc/cart/cart.go", 4, "out of range")],
    "cargo cargo-short": [("src/lib.rs", 7, "E0061")],
    "cargo-test": [("src/lib.rs", 4, "left: 1")],
    "javac maven": [(JAVA, 4, "gone()")],
}
CASES = {name: wanted for names, wanted in EXPECTED.items() for name in names.split()}
PATHS = {path for wanted in CASES.values() for path, _, _ in wanted} | {"json/decoder.py"}


def read(output, folder=ROOT, paths=PATHS):
    return read_failures(plain_output(output), ProjectPaths(Path(folder), paths))


def verdict(output, **where):
    return OracleRun("check", False, failures=tuple(read(output, **where)))


def places(failures):
    return [(failure.path, failure.line) for failure in failures]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_tools_failures_are_read_and_its_warnings_are_not(name):
    found = read(SAMPLES[name])
    assert places(found) == [(path, line) for path, line, _ in CASES[name]]
    assert all(words in failure.message for failure, (_, _, words) in zip(found, CASES[name], strict=True))


@pytest.mark.parametrize("name", SAMPLES)
def test_colours_crlf_windows_and_containers_change_no_place(name):
    draw, text = random.Random(name), SAMPLES[name]
    coloured = re.sub(
        r"\w+", lambda word: draw.choice(["{}", "\x1b[1;31m{}\x1b[0m"]).format(word[0]), plain_output(text)
    )
    windows = re.sub(rf"{ROOT}[\w /.]*", lambda path: str(PureWindowsPath(f"c:{path[0]}")), text)
    wanted = places(read(text))
    assert places(read(coloured.replace("\n", "\r\n"))) == wanted
    assert places(read(windows, f"C:{ROOT}")) == wanted
    assert places(read(text, "/elsewhere")) == wanted


@pytest.mark.parametrize("seed", range(30))
def test_one_command_may_run_several_tools(seed):
    tools = {name.partition("-")[0]: name for name in random.Random(seed).sample(sorted(SAMPLES), 4)}
    found = read("".join(SAMPLES[name] for name in tools.values()))
    assert sorted(places(found)) == sorted(place[:2] for name in tools.values() for place in CASES[name])


def test_damaged_output_names_no_file_outside_the_project():
    draw, lines = random.Random(0), "".join(SAMPLES[name] for name in sorted(SAMPLES)).splitlines()
    for _ in range(200):
        text = "\n".join(line[: draw.choice([999, 999, 30])] for line in draw.sample(lines, 40))
        assert {failure.path for failure in read(text)} <= PATHS | {None}


@pytest.mark.parametrize("name", SAMPLES)
def test_moved_lines_times_and_addresses_make_nothing_new(name):
    moved = re.sub(
        r"(\.(?:py|go|rs|[jt]s|java)(?::\[?|\(|\", line ))(?=\d)", r"\g<1>7", plain_output(SAMPLES[name])
    )
    after = verdict(re.sub(r"\d\.\d+s|0x[0-9a-f]{6}", lambda found: found[0][:3] + "1" + found[0][3:], moved))
    before = verdict(SAMPLES[name])
    assert not new_failures(before, after) and old_failures(before, after) == list(after.failures)


def test_the_second_copy_of_an_old_error_is_the_new_one(tmp_path):
    (tmp_path / "a.py").write_text("old()\n")
    before = verdict("a.py:1: error: bad", folder=tmp_path, paths=["a.py"])
    (tmp_path / "a.py").write_text("new()\nold()\n")
    after = verdict("a.py:1: error: bad\na.py:2: error: bad", folder=tmp_path, paths=["a.py"])
    assert places(new_failures(before, after)) == [("a.py", 1)]
    assert places(old_failures(before, after)) == [("a.py", 2)]


def test_a_test_has_its_id_and_its_frames_in_the_project():
    first, second, _ = read(SAMPLES["pytest-long"])
    assert first.frames == ((CART, 5), (TESTS, 4)) and second.test == f"{TESTS}::TestSum::test_sum[a - b]"


def tally(output):
    found = RunnerTally()
    found.add(plain_output(output))
    return found


@pytest.mark.parametrize(
    ("names", "counts"),
    [
        ("pytest-long pytest-no", (1, 3)),
        ("unittest jest vitest go-test-v", (1, 2)),
        ("cargo-test node-test", (1, 1)),
    ],
)
def test_passed_and_failed_tests_are_counted(names, counts):
    for name in names.split():
        found = tally(SAMPLES[name])
        assert (found.passed, found.failed) == counts, name


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("Test Suites: 3 passed, 3 total\nTests:       2 skipped, 2 total\n", (0, 2)),
        (" Test Files  1 passed (1)\n      Tests  1 passed | 2 skipped (3)\n", (1, 2)),
        ("Ran 3 tests in 0.0s\n\nOK (skipped=2, expected failures=1)\n", (0, 3)),
        ("\n  2 passing (4ms)\n  1 pending\n", (2, 1)),
        (
            "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.1 s -- in a.ATest\n"
            "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 1\n",
            (2, 1),
        ),
        ("ok  \tshop/a\t0.1s\nok  \tshop/b\t0.1s [no tests to run]\n", (1, 0)),
    ],
)
def test_files_and_classes_are_not_counted_as_tests(output, counts):
    found = tally(output)
    assert found.has_runner and (found.passed, found.skipped) == counts


@pytest.mark.parametrize("name", ["mypy", "pyright", "eslint", "ruff-full", "tsc-pretty", "javac", "cargo"])
def test_a_checker_is_no_test_runner(name):
    assert not tally(SAMPLES[name]).has_runner


@pytest.mark.parametrize("name", SAMPLES)
def test_a_failed_run_is_believed_only_if_it_got_to_its_end(name):
    stopped = "pytest-collection python go-build go-test-build go-test go-test-v javac maven"
    stopped += " cargo cargo-short cargo-test go-vet"
    stopped += " pytest-line pytest-long pytest-native pytest-no pytest-short"  # A fixture fails in these.
    output, command = plain_output(SAMPLES[name]), name.replace("-", " ")
    doubt = doubt_about_failure(command, output, tally(output), read(output), ProjectPaths(Path(ROOT), PATHS))
    assert bool(doubt) == (name in stopped.split()), doubt


def test_gos_package_tells_files_of_one_name_apart():
    paths = ["cart_test.go", "cart/cart_test.go", "till/cart_test.go"]
    assert read(SAMPLES["go-test"], paths=paths)[0].path == "cart/cart_test.go"


def test_an_error_outside_the_project_is_kept_without_a_place():
    assert places(read("../other/a.py:3: error: bad\nshop/cart.py:4: odd")) == [(None, 0), (CART, 4)]
