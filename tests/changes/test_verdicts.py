"""`apply` succeeds only if its oracles really checked the code. The test runners here are the real ones.

Each case is an edit by hand that `apply --diff HEAD` finishes, with a model that leaves everything as it is.
"""

import json
import runpy
import shlex
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_repoplan.changes.oracles import runner
from mkdocs_repoplan.cli.group import group

KEEP = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "applying.py")["reply"]()
PYTHON = shlex.quote(sys.executable)
PYTEST, UNITTEST = f"{PYTHON} -m pytest -p no:cacheprovider", f"{PYTHON} -m unittest"

CALC = "READY = True\n\n\ndef double(n):\n    return n * 2\n"
TESTS = """\
import unittest

import calc


class TestCalc(unittest.TestCase):
    def test_one(self):
        assert calc.double(1) == 2

    @unittest.skipUnless(calc.READY, "not ready")
    def test_two(self):
        assert calc.double(2) == 4
"""
PROJECT = {"calc.py": CALC, "test_calc.py": TESTS, ".gitignore": ".env\ntarget\nCargo.lock\n"}
NEEDS_ENV = {"calc.py": f"KEY = open('.env').read()\n{CALC}", ".env": "A=1\n"}
OLD_FAILURE = {"test_old.py": "def test_old():\n    assert 1 == 2\n"}
BREAK, TIDY = ("calc.py", "n * 2", "n * 3"), ("calc.py", "n * 2", "n + n")
SWITCH_OFF = "calc.py", "READY = True", "READY = False"
ADD_TEST = "test_calc.py", "    def test_one", "    def test_new(self):\n        assert 1\n\n    def test_one"


@pytest.fixture
def finish(make_repo, model_server, monkeypatch):
    """Commit the files, make the edits `(path, old, new)`, and return what `apply --diff HEAD` says."""
    monkeypatch.setenv("REPOPLAN_LLM_BASE_URL", model_server.url)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    # With an empty cache, Go would compile its own library first.
    monkeypatch.setenv("GOCACHE", str(Path.home() / ".cache" / "go-build"))
    monkeypatch.setattr(runner, "_outlast_second", lambda _: None)
    model_server.answer = KEEP

    def call(files, oracle, *edits, flags=(), before_edits=lambda root: None):
        if not shutil.which(program := shlex.split(oracle)[0]):
            pytest.skip(f"{program} is not installed")
        monkeypatch.chdir(root := make_repo(files))
        before_edits(root)
        for path, old, new in edits:
            text = (root / path).read_text()
            assert old in text
            (root / path).write_text(text.replace(old, new))
        arguments = ["apply", "--json", "--diff", "HEAD", "--oracle", oracle, *flags]
        done = CliRunner().invoke(group, arguments, catch_exceptions=False)
        result = json.loads(done.stdout)
        assert (result["status"] == "success") == (done.exit_code == 0)
        return result

    return call


def reasons(result):
    """Return what is open, which for a success is nothing."""
    assert result["status"] == ("incomplete" if result["open"] else "success")
    return " ".join(f"{item['id']}: {item['reason']}" for item in result["open"])


@pytest.mark.parametrize(
    ("oracle", "said"),
    [
        (PYTEST, "could not load"),
        (f"{PYTEST} --continue-on-collection-errors", "could not load"),
        (UNITTEST, "could not load"),
        (f"{PYTHON} -c 'import calc; assert calc.double(1) == 2'", "crashed"),
    ],
)
def test_code_that_never_loads_is_not_checked(finish, oracle, said):
    result = finish(PROJECT | NEEDS_ENV | {"test_other.py": "def test_other():\n    pass\n"}, oracle, BREAK)
    assert said in reasons(result) and "--setup" in reasons(result)
    assert not [step for step in result["steps"] if "fails" in step["because"][0]]


@pytest.mark.parametrize("style", ["auto", "short", "native"])
def test_nor_is_code_that_each_test_imports_by_itself(finish, style):
    tests = "def test_other():\n    pass\n\n\ndef test_one():\n    import calc\n"
    result = finish(PROJECT | NEEDS_ENV | {"test_calc.py": tests}, f"{PYTEST} --tb={style}", BREAK)
    assert "could not load" in reasons(result)


OTHER = "import unittest\n\n\nclass TestOther(unittest.TestCase):\n    def test_other(self):\n        pass\n"
WITH_OTHER = PROJECT | {"test_other.py": OTHER, ".env": "A=1\n"}
FIXTURE = "import pytest\n\n\n@pytest.fixture\ndef app():\n    {}\n"
ONLY_TEST = (
    "import os\n\nimport pytest\n\nimport calc\n\n{}\ndef test_one({}):\n    assert calc.double(1) == 2\n"
)
HAS_ENV = "os.path.exists('.env')"


@pytest.mark.parametrize("style", ["auto", "no"])
def test_a_test_whose_fixture_fails_has_not_run(finish, style):
    files = {"conftest.py": FIXTURE.format("open('.env')"), "test_calc.py": ONLY_TEST.format("", "app")}
    assert "could not set up" in reasons(finish(WITH_OTHER | files, f"{PYTEST} --tb={style}", BREAK))


@pytest.mark.parametrize("oracle", [PYTEST, UNITTEST])
def test_nor_has_a_test_whose_set_up_method_fails(finish, oracle):
    tests = TESTS.replace(
        "    def test_one", "    def setUp(self):\n        open('.env')\n\n    def test_one"
    )
    assert "could not set up" in reasons(finish(WITH_OTHER | {"test_calc.py": tests}, oracle, BREAK))


def test_a_test_whose_teardown_fails_has_run(finish):
    files = {"conftest.py": FIXTURE.format("yield; 1 / 0"), "test_calc.py": ONLY_TEST.format("", "app")}
    assert not reasons(finish(WITH_OTHER | files, PYTEST, TIDY))


@pytest.mark.parametrize(
    ("oracle", "tests"),
    [
        (PYTEST, ONLY_TEST.format(f"pytestmark = pytest.mark.skipif(not {HAS_ENV}, reason='no')", "")),
        (PYTEST, ONLY_TEST.format("", "app")),
        (PYTEST, ONLY_TEST.format("@pytest.mark.xfail", "").replace("== 2", "== 5")),
        (PYTEST, ONLY_TEST.format("", "").replace("assert", "assert open('.env') and")),
        (UNITTEST, TESTS.replace("class ", f"import os\n@unittest.skipUnless({HAS_ENV}, 'no')\nclass ")),
        (UNITTEST, TESTS.replace("assert", "assert open('.env') and")),
    ],
    ids=["skipif", "fixture-skips", "xfail", "fails", "unittest-skips", "unittest-fails"],
)
def test_some_test_that_reaches_the_change_must_pass(finish, oracle, tests):
    files = {"test_calc.py": tests, "conftest.py": FIXTURE.format("pytest.skip()")}
    files["test_namesake.py"] = "def test_one():\n    pass\n"
    assert "No test that reaches `calc.py::double`" in reasons(finish(WITH_OTHER | files, oracle, BREAK))


@pytest.mark.parametrize("oracle", [PYTEST, f"{PYTEST} test_other.py test_later.py", UNITTEST])
def test_other_skips_are_no_obstacle(finish, oracle):
    files = {
        "test_later.py": OTHER.replace("class ", "@unittest.skip('later')\nclass "),
        "test_calc.py": TESTS if "test_later" not in oracle else ONLY_TEST.format("", ""),
        "calc.py": CALC.replace("True", "False"),
    }
    assert not reasons(finish(WITH_OTHER | files, oracle, TIDY))


@pytest.mark.parametrize(
    "oracle",
    [
        "{} -I -m pytest",
        "{} -E -m unittest",
        "sh test.sh {}",
        "{} -Ic 'import calc; assert calc.double(1) == 2'",
    ],
)
def test_an_oracle_that_tests_the_checkout_shows_nothing(finish, tmp_path, oracle):
    """Python finds the code of before the change, as it does in the checkout when a model edits."""
    venv.create(tmp_path / "env", symlinks=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    files = {"src/calc.py": CALC, "test_calc.py": TESTS, "test.sh": 'PYTHONPATH=. "$1" -m pytest\n'}

    def install(root):
        shutil.copytree(root / "src", tmp_path / "installed")
        (site / "calc.pth").write_text(f"{tmp_path / 'installed'}\n{sysconfig.get_path('purelib')}\n")

    python = shlex.quote(str(tmp_path / "env/bin/python"))
    result = finish(files, oracle.format(python), ("src/calc.py", "n * 2", "n * 3"), before_edits=install)
    assert "does not load the changed code" in reasons(result)


def test_an_isolated_python_that_loads_the_worktree_is_believed(finish, git):
    result = finish(PROJECT, f"{PYTHON} -I -B -m pytest -p no:cacheprovider", TIDY)
    assert not reasons(result)
    assert "ImportError" not in git(Path.cwd(), "log", "--patch", result["branch"])


def test_a_setup_supplies_what_the_worktree_lacks(finish):
    assert not reasons(finish(PROJECT | NEEDS_ENV, PYTEST, TIDY, flags=["--setup", "touch .env"]))


@pytest.mark.parametrize("oracle", [PYTEST, f"{PYTEST} -qq", f"{PYTEST} >/dev/null", UNITTEST])
def test_tests_that_are_all_skipped_check_nothing(finish, oracle):
    skipped = TESTS.replace("class ", "@unittest.skip('later')\nclass ")
    assert "cannot show" in reasons(finish(PROJECT | {"test_calc.py": skipped}, oracle, BREAK))


@pytest.mark.parametrize("rest", ["| tail -1", "| head -n 3", "2>&1 | cat", "; echo done", "|| true"])
def test_the_shell_hides_no_failed_test(finish, rest):
    assert "test_one" in reasons(finish(PROJECT, f"{PYTEST} {rest}", BREAK))


def test_a_pipeline_fails_if_any_part_does(finish):
    assert "exited with 1" in reasons(finish(PROJECT, "grep -c 'n . 2' calc.py | cat", BREAK))


@pytest.mark.parametrize(
    ("oracle", "said"), [(f"{PYTEST} && grep -q 'n . 2' calc.py", "before `&&`"), (f"true && {PYTEST}", "")]
)
def test_an_old_failure_may_not_keep_the_next_command_from_running(finish, oracle, said):
    found = reasons(finish(PROJECT | OLD_FAILURE, oracle, TIDY))
    assert said in found and bool(said) == bool(found)


@pytest.mark.parametrize("oracle", [PYTEST, f"{PYTEST} -qq", f"{PYTEST} -v | tail -3"])
def test_an_old_failure_among_passing_tests_is_no_obstacle(finish, oracle):
    result = finish(PROJECT | OLD_FAILURE, oracle, TIDY)
    assert not reasons(result)
    assert "0 new failures, 1 from before. 2 tests passed." in result["report"]
    assert [item["id"] for item in result["old_failures"]] == ["test_old.py::test_old"]


@pytest.mark.parametrize(
    ("oracle", "said"),
    [(f"{PYTEST} -q | tail -1", "test_two"), (f"{UNITTEST} -v", "test_two"), (UNITTEST, "skips 1")],
)
def test_a_new_test_does_not_stand_in_for_one_that_stopped_running(finish, oracle, said):
    assert said in reasons(finish(PROJECT, oracle, SWITCH_OFF, ADD_TEST))


@pytest.mark.parametrize("oracle", [PYTEST, UNITTEST])
@pytest.mark.parametrize(
    ("old", "new", "cautions"),
    [
        ("test_one", "test_first", 0),
        ("    def test_one(self):\n        assert calc.double(1) == 2\n\n", "", 1),
        ("    def test_one", "    @unittest.skip('slow')\n    def test_one", 1),
    ],
    ids=["rename", "remove", "skip"],
)
def test_the_user_may_rename_remove_or_skip_a_test(finish, oracle, old, new, cautions):
    result = finish(PROJECT, oracle, ("test_calc.py", old, new))
    assert not reasons(result) and len(result["cautions"]) == cautions


def test_tests_are_counted_in_output_that_is_too_long_to_keep(finish, monkeypatch):
    monkeypatch.setattr(runner, "MAX_READ", 4000)
    many = "import pytest\n\n\n@pytest.mark.parametrize('n', range(200))\ndef test_many(n):\n    pass\n"
    files = PROJECT | {"test_a.py": many, "test_z.py": many}
    found = reasons(finish(files, PYTEST, SWITCH_OFF, ADD_TEST))
    assert "test_two" in found and "test_many" not in found


@pytest.mark.parametrize("oracle", [f"{PYTEST} -x", f"{UNITTEST} -f"])
def test_a_run_that_ends_at_an_old_failure_has_not_run_all_tests(finish, oracle):
    files = PROJECT | {"test_calc.py": TESTS.replace("== 4", "== 5")}
    assert "did not run all" in reasons(finish(files, oracle, TIDY))


def test_a_checker_must_find_files(finish):
    oracle = f"{PYTHON} -m ruff check --isolated --no-cache --exclude '*.py' ."
    assert "no file to check" in reasons(finish(PROJECT, oracle, BREAK))


GO = {
    "go.mod": "module example.com/calc\n\ngo 1.19\n",
    "calc.go": "package calc\n\nconst Ready = true\n\nfunc Double(n int) int { return n * 2 }\n",
    "calc_test.go": """package calc

import "testing"

func TestOne(t *testing.T) {
	if Double(1) != 2 { t.Error("wrong") } // first
}

func TestTwo(t *testing.T) {
	t.Run("case", func(t *testing.T) { if !Ready { t.Skip("not ready") } })
}
""",
}
RUST = {
    ".gitignore": PROJECT[".gitignore"],
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\n\n[lib]\npath = "calc.rs"\ndoctest = false\n',
    "calc.rs": """pub fn double(n: i32) -> i32 { n * 2 }

#[test]
fn one() { assert_eq!(double(1), 2); }

#[cfg(not(any()))]
mod later {
    #[test]
    fn two() {}
}
""",
}
NODE = {
    "calc.js": "exports.ready = true;\nexports.double = (n) => n * 2;\n",
    "calc.test.js": """const { describe, test } = require("node:test");
const calc = require("./calc.js");
describe("calc", () => {
  test("one", () => require("assert").equal(calc.double(1), 2));
  if (calc.ready) test("two", () => {});
});
""",
}
RUNNERS = {
    "go test ./...": (GO, "calc.go", ("Ready = true", "Ready = false")),
    "cargo test --offline": (RUST, "calc.rs", ("not(any())", "any()")),
    "node --test": (NODE, "calc.js", ("ready = true", "ready = false")),
    "node --test --test-reporter=spec": (NODE, "calc.js", ("ready = true", "ready = false")),
}


@pytest.mark.parametrize("oracle", RUNNERS)
def test_other_runners_pass_a_sound_edit(finish, oracle):
    files, path, _ = RUNNERS[oracle]
    result = finish(files, oracle, (path, "n * 2", "n + n"))
    assert not reasons(result) and not result["cautions"]


def test_a_go_test_that_a_helper_skips_has_not_checked_the_change(finish):
    tests = GO["calc_test.go"].replace("\tif Double", "\tneedEnv(t)\n\tif Double")
    tests += "\nfunc needEnv(t *testing.T) { t.SkipNow() }\n"
    result = finish(GO | {"calc_test.go": tests}, "go test ./...", ("calc.go", "n * 2", "n * 3"))
    assert "No test that reaches `calc.go::Double`" in reasons(result)


@pytest.mark.parametrize("oracle", RUNNERS)
def test_other_runners_name_the_test_that_stopped_running(finish, oracle):
    files, path, edit = RUNNERS[oracle]
    assert "two: it passed before" in reasons(finish(files, f"{oracle} | tail -2", (path, *edit))).lower()


@pytest.mark.parametrize(
    ("oracle", "path", "added", "said"),
    [
        ("go test ./... -run Nothing", "calc.go", "", "ran no test"),
        ("go test ./...", "calc.go", 'func init() { panic("no .env") }', "cannot show"),
        ("go build ./...", "calc.go", "var _ = missing", "may hide others"),
        ("cargo test --offline nothing", "calc.rs", "", "ran no test"),
        ("cargo test --offline", "calc.rs", "#[test]\nfn old() { panic!() }", "--no-fail-fast"),
        ("cargo test --offline --no-fail-fast", "calc.rs", "#[test]\nfn old() { panic!() }", ""),
        ("cargo check --offline", "calc.rs", "use missing::thing;", "may hide others"),
        ("node --test", "calc.js", 'require("fs").readFileSync(".env");', "could not load"),
        ("node calc.test.js", "calc.js", 'require("fs").readFileSync(".env");', "cannot show"),
    ],
)
def test_other_runners_are_not_believed_if_they_stop_short(finish, oracle, path, added, said):
    files = next(files for files in (GO, RUST, NODE) if path in files)
    found = reasons(finish(files | {path: f"{files[path]}\n{added}\n"}, oracle, (path, "n * 2", "n + n")))
    assert said in found and bool(said) == bool(found)
