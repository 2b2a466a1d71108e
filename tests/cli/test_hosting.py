"""`repoplan init` prepares a project for its host, and what the host then builds has right links."""

import json
import os
import subprocess
import sys
import sysconfig
from importlib import metadata
from urllib.parse import unquote, urljoin, urlsplit

import pytest
import yaml
from bs4 import BeautifulSoup

FLAGS = ("init", "--readthedocs", "--github-pages")
FORGE = "https://github.com/acme/shop"
GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    """Put an installer's record of where the package came from in front of the real one."""

    def record(origin):
        folder = tmp_path / "packages/mkdocs_repoplan-0.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text("Name: mkdocs-repoplan\nVersion: 0\n")
        if origin:
            (folder / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.syspath_prepend(folder.parent)
        assert metadata.version("mkdocs-repoplan") == "0"

    return record


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (GIT | {"url": "https://me:p@ss@x.test/a.git"}, "git+https://x.test/a.git@abc123"),
        (GIT | {"url": "https://token@x.test/a"}, "git+https://x.test/a@abc123"),
        (
            GIT | {"url": "ssh://git@x.test/a", "subdirectory": "b"},
            "git+ssh://git@x.test/a@abc123#subdirectory=b",
        ),
        (
            {"url": "https://x.test/a.whl?token=1", "archive_info": {"hashes": {"sha256": "ff"}}},
            "https://x.test/a.whl#sha256=ff",
        ),
    ],
)
def test_the_host_installs_the_same_version_without_credentials(
    repoplan, shop, installed_from, origin, address
):
    installed_from(origin)
    root = shop(commit=False)
    assert "FILL-IN" not in repoplan(root, *FLAGS).output
    assert (root / "requirements-docs.txt").read_text().splitlines()[1:] == [f"mkdocs-repoplan @ {address}"]


@pytest.mark.parametrize("origin", [None, {"url": "file:///a", "dir_info": {}}, GIT | {"url": "file:///a"}])
def test_a_local_install_names_the_line_to_fill_in(repoplan, shop, installed_from, origin):
    installed_from(origin)
    root = shop(commit=False)
    for _ in range(2):
        assert "requirements-docs.txt:3: replace FILL-IN" in repoplan(root, *FLAGS).stdout
    assert (
        (root / "requirements-docs.txt").read_text().splitlines()[2].startswith("mkdocs-repoplan @ FILL-IN")
    )


@pytest.mark.parametrize(
    "theirs",
    [
        {".readthedocs.yaml": "a: 1", ".github/workflows/pages.yml": "a: 1"},
        {"readthedocs.yml": "a: 1", ".github/workflows/docs.yaml": "run: mkdocs gh-deploy"},
    ],
)
def test_their_files_are_neither_changed_nor_doubled(repoplan, make_repo, theirs):
    files = theirs | {
        "requirements-docs.txt": "mkdocs\n",
        "mkdocs.yml": "plugins: [repoplan]",
        "docs/a.md": "",
    }
    root = make_repo(files, commit=False)
    said = repoplan(root, *FLAGS).stdout
    assert contents(root) == {name: text.encode() for name, text in files.items()}
    assert said.count("Left ") == 3
    assert "Add this line to it: mkdocs-repoplan @ " in said and "site_url: !ENV" in said


def test_the_workflow_builds_the_named_site_from_the_main_branch(repoplan, shop, git, tmp_path):
    source = shop({"my: site/mkdocs.yml": "site_name: Shop\n"}, name="source")
    git(source, "branch", "-m", "trunk")
    git(tmp_path, "clone", "-q", "source", "clone")
    root = tmp_path / "clone"
    git(root, "switch", "-qc", "feature")
    repoplan(root / "my: site", "init", "--github-pages")
    assert not (root / ".readthedocs.yaml").exists()
    workflow = yaml.load((root / ".github/workflows/pages.yml").read_text(), yaml.BaseLoader)
    assert workflow["on"]["push"]["branches"] == ["trunk"]
    job = workflow["jobs"]["build"]
    assert (root / job["env"]["REQUIREMENTS"]).is_file()
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    variables = os.environ | job["env"] | {"PATH": path, "RUNNER_TEMP": str(tmp_path)}
    subprocess.run(job["steps"][-2]["run"], shell=True, cwd=root, env=variables, check=True)
    assert job["steps"][-1]["with"]["path"] == "${{ runner.temp }}/site"
    kept = next(step["with"] for step in job["steps"] if step.get("uses", "").startswith("actions/cache@"))
    assert (root / kept["path"] / "graph.msgpack").is_file() and kept["key"].startswith(kept["restore-keys"])
    assert "shop/cart.py" in (tmp_path / "site/wiki/index.html").read_text()


@pytest.mark.parametrize(
    ("version", "refspec", "settings"),
    [
        ("latest", "refs/heads/main:refs/remotes/origin/main", ""),
        ("7", "pull/7/head:external-7", "use_directory_urls: false\n"),
    ],
    ids=["branch", "pull request"],
)
def test_read_the_docs_builds_links_to_its_commit(repoplan, shop, git, tmp_path, version, refspec, settings):
    source = shop(name="source")
    repoplan(source, "init", "--readthedocs")
    with (source / "mkdocs.yml").open("a") as file:
        file.write(settings)
    git(source, "add", "-A")
    git(source, "commit", "-m", "Add docs")
    git(
        source, "update-ref", "refs/pull/7/head", git(source, "commit-tree", "-pHEAD", "-mNew", "HEAD^{tree}")
    )
    commit = git(source, "rev-parse", refspec.partition(":")[0])

    root = tmp_path / version
    git(tmp_path, "clone", "--depth", "1", source.as_uri(), version)
    git(root, "fetch", "origin", "--force", "--prune", "--prune-tags", "--depth", "50", refspec)
    git(root, "checkout", "--force", commit)
    git(root, "remote", "set-url", "origin", "https://x-access-token:hunter2@github.com/acme/shop.git")
    home = f"https://shop.test/en/{version}/"
    variables = os.environ | {
        "SOURCE_DATE_EPOCH": "1700000000",  # MkDocs dates its sitemap.
        "READTHEDOCS": "True",
        "READTHEDOCS_VERSION": version,
        "READTHEDOCS_VERSION_TYPE": "external" if version.isdigit() else "branch",
        "READTHEDOCS_GIT_IDENTIFIER": version if version.isdigit() else "main",
        "READTHEDOCS_GIT_COMMIT_HASH": commit,
        "READTHEDOCS_CANONICAL_URL": home,
        "READTHEDOCS_OUTPUT": str(root / "_readthedocs"),
    }
    config = yaml.safe_load((root / ".readthedocs.yaml").read_text())
    assert (root / config["python"]["install"][0]["requirements"]).is_file()
    site = root / "_readthedocs/html"
    command = [sys.executable, "-m", "mkdocs", "build", "--clean", "--strict", "--site-dir", site]
    command += ["--config-file", config["mkdocs"]["configuration"]]

    def build():
        subprocess.run(command, cwd=root, env=variables, check=True)
        return contents(site)

    built = build()
    assert build() == built
    assert not any(b"hunter2" in content for content in built.values())
    assert f"{home}wiki/".encode() in built["sitemap.xml"]
    assert_links(built, home, f"{FORGE}/blob/{commit}/")
    if settings:
        assert_links(built, f"{site.as_uri()}/", f"{FORGE}/blob/{commit}/")


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def assert_links(files, home, pinned):
    """Resolve every link as a browser would with the site at `home`. From disk, a folder is no page."""
    cited = []
    for name in ["index.html", *(name for name in files if name.startswith("wiki/"))]:
        page = BeautifulSoup(files[name], "html.parser")
        cited += (link["href"] for link in page.select(".repoplan-cite"))
        for tag in page.select("a[href], link[rel=stylesheet], script[src]"):
            link = tag.get("href") or tag["src"]
            if not urlsplit(link).scheme:
                url = urljoin(home + name, urlsplit(link).path)
                index = "index.html" if url.endswith("/") and not home.startswith("file:") else ""
                assert unquote(url.removeprefix(home)) + index in files, f"{name}: {link}"
    assert cited and all(link.startswith(pinned) for link in cited)
