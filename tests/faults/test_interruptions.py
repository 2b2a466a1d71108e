"""A kill or Ctrl-C loses nothing and leaves no litter, and the next run gives what a clean one gives."""

import os
import signal
import sys
import threading
import time

import pytest

from mkdocs_repoplan.graph import build, workers

WRITERS = ("build", "mkdocs", "export", "plan", "write", "check", "map", "apply")


def count_changes(lab, root, name):
    counting = lab.at_changes(lambda number: print(f"\n#{number}", file=sys.stderr))
    return lab.run(root, name, hinder=counting, status=(lab.clean(name).status,)).log.count("\n#")


def signalled_at(lab, point, number):
    # To the whole group, as a terminal does.
    return lab.at_changes(lambda reached: reached == point and os.killpg(0, number))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_an_end_before_any_change_to_the_disk(lab, some, number):
    for name in some(WRITERS, 0) or (["write", "map"] if number == signal.SIGKILL else ["plan"]):
        clean = lab.clean(name)
        for point in some(range(1, count_changes(lab, lab.copy(), name) + 1), 1, 12):
            root = lab.copy()
            lab.server.requests.clear()
            lab.run(root, name, hinder=signalled_at(lab, point, number), status=(-9, 1))
            # Before the cache can hide drafts, its own .gitignore is one. The next run hides that too.
            shown = {path for path in lab.shown(root) if not path.startswith(".repoplan/cache/.rep")}
            assert shown <= lab.shown(clean.root), (name, point)
            lab.assert_as_clean(root, name)
            assert lab.shown(root) == lab.shown(clean.root)
            # Only the calls that were under way are paid again.
            assert len(lab.server.requests) <= clean.calls + 4


def test_a_killed_build_leaves_the_last_site(lab, some):
    built = lab.clean("build").root
    changes = count_changes(lab, lab.copy(built), "build")
    for point in some(range(1, changes + 1), 1, 20):
        root = lab.copy(built)
        lab.run(root, "build", hinder=signalled_at(lab, point, signal.SIGKILL), status=(-9,))
        site = lab.files(root / ".repoplan/site")
        changed = {name for name, _ in lab.files(built / ".repoplan/site").items() - site.items()}
        assert changed <= {".repoplan-site"}
        lab.assert_as_clean(root, "build")


def test_a_failed_build_leaves_the_last_site(lab):
    built = lab.clean("build").root
    root = lab.copy(built)
    (root / "own").mkdir()
    (root / "own/source.html.jinja").write_text("{{ 1 / 0 }}")
    assert "ZeroDivisionError" in lab.run(root, "build", "--templates", "own", status=(1,)).log
    assert lab.differences(root / ".repoplan/site", built / ".repoplan/site") == []


def test_a_killed_export_is_mended_even_after_the_code_has_changed_again(lab, some):
    def edit(root, word):
        for file in (root / "shop").glob("*.py"):
            file.write_text(f"# {word}\n{file.read_text()}")
        return root

    first = edit(lab.copy(lab.clean("export").root), "once")
    done = lab.copy(first)
    changes = count_changes(lab, done, "export")
    lab.run(edit(done, "twice"), "export")
    for point in some(range(changes // 2, changes - 6), 1, 10):
        root = lab.copy(first)
        lab.run(root, "export", hinder=signalled_at(lab, point, signal.SIGKILL), status=(-9,))
        lab.run(edit(root, "twice"), "export")
        assert lab.differences(root, done) == []


def in_workers(act):
    """Return a hindrance that has the files parsed by workers, which call `act` before each."""

    def hinder():
        parse = build._parse
        workers.PARALLEL_BYTES, workers._cores = 0, lambda: 2
        build._parse = lambda *given: act() or parse(*given)

    return hinder


@pytest.mark.skipif(not os.environ.get("REPOPLAN_ALL_FAULTS"), reason="scripts/try-faults runs this")
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_an_end_at_any_moment(lab, some, number):
    parallel = in_workers(lambda: None)
    for name in sorted({*lab.commands} - {"mcp"}):
        clean, started = lab.clean(name), time.monotonic()
        lab.run(lab.copy(), name, hinder=parallel, status=(clean.status,))
        seconds = time.monotonic() - started
        for percent in some(range(5, 95), 3, 3):

            def hinder(delay=seconds * percent / 100):
                parallel()
                threading.Timer(delay, os.killpg, (0, number)).start()

            lab.run(root := lab.copy(), name, hinder=hinder, status=(-9, 0, 1))
            lab.assert_as_clean(root, name)


def test_a_worker_that_is_killed_once_costs_nothing(lab, some, tmp_path):
    for name in some(lab.commands, 0) or ["graph"]:

        def die_once(token=tmp_path / name):
            if not token.exists():
                token.touch()
                os.kill(os.getpid(), signal.SIGKILL)

        ended = lab.start(root := lab.copy(), name, hinder=in_workers(die_once)).wait()
        assert name == "mcp" or "worker process was killed" in ended.log
        lab.assert_as_clean(root, name, ended)


def test_workers_that_are_killed_again_end_the_run_with_advice(lab):
    dying = in_workers(lambda: os.kill(os.getpid(), signal.SIGKILL))
    ended = lab.run(root := lab.copy(), "graph", hinder=dying, status=(1,))
    assert "`exclude`" in ended.log
    lab.assert_as_clean(root, "graph")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_their_parent(lab, tmp_path, number):
    def end_once():
        try:
            (tmp_path / "sent").touch(exist_ok=False)
        except FileExistsError:
            return
        os.kill(os.getppid() if number == signal.SIGKILL else 0, number)
        time.sleep(0.2)

    ended = lab.run(root := lab.copy(), "graph", hinder=in_workers(end_once), status=(-9, 1))
    assert ended.log.split() == ["Aborted!"] * (number == signal.SIGINT)
    lab.assert_as_clean(root, "graph")


def test_ctrl_c_while_a_worker_starts(lab):
    def hinder():
        in_workers(lambda: None)()
        start = workers._start
        workers._start = lambda work: os.kill(os.getpid(), signal.SIGINT) or start(work)

    ended = lab.start(root := lab.copy(), "graph", hinder=hinder).wait()
    assert not ended.log
    lab.assert_as_clean(root, "graph", ended)
