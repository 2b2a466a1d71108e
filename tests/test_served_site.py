"""A server puts work off until browsers have reloaded, and always has a whole site to fall back on."""

import pytest

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.plugin import served_site
from mkdocs_repoplan.plugin.served_site import ServedSite


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(served_site, "_RELOAD_SECONDS", 3600)
    (tmp_path / "site").mkdir()
    for name in ("page", "index"):
        (tmp_path / "site" / name).write_text("first")
    return tmp_path / "site"


def fail():
    raise RepoplanError("Broken.")


def save(site, folder, text, *later):
    def build():
        (folder / "page").write_text(text)
        for step in later or [lambda: (folder / "index").write_text(text)]:
            site.put_off(step)

    site.rebuild(build)


def served(site, folder):
    site.complete()
    return [(folder / name).read_text() for name in ("page", "index")]


def test_a_save_does_not_wait_for_what_the_last_one_put_off(folder):
    site, done = ServedSite(folder, dirty=False), []
    save(site, folder, "second", lambda: done.append("second"))
    save(site, folder, "third")
    assert served(site, folder) == ["third", "third"] and not done
    site.close()
    assert list(folder.parent.iterdir()) == [folder]


def test_that_work_is_done_after_all_if_the_next_builds_fail(folder):
    site = ServedSite(folder, dirty=False)
    save(site, folder, "second")
    site.rebuild(fail)
    site.rebuild(fail)
    assert served(site, folder) == ["second", "second"]


@pytest.mark.parametrize(("steps", "good"), [([], "second"), ([fail], "first")])
def test_the_last_good_site_comes_back_if_such_work_fails(folder, steps, good):
    site = ServedSite(folder, dirty=False)
    save(site, folder, "second", *steps)
    save(site, folder, "third", fail)
    assert served(site, folder) == [good, good]
