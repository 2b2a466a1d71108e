"""Remote URLs, and links to a forge."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.forge import find_forge
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.remote import web_address

GITHUB = "git@github.com:o/r.git"
names = st.text("abc019-_", min_size=1, max_size=6)


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    for name in ("GITLAB_CI", "GITEA_ACTIONS", "FORGEJO_ACTIONS"):
        monkeypatch.delenv(name, raising=False)


def link(root, path="a.py"):
    forge = find_forge(take_inventory(root))
    return forge and forge.link(path, 1, 2)


def linked_repository(root, repo_url=None, **options):
    forge = find_forge(take_inventory(root), repo_url, Settings(**options))
    return forge and forge.web_url


@settings(derandomize=True, database=None, deadline=None)
@given(
    form=st.sampled_from(
        ["https://{}{}/{}", "HTTPS://{}{}/{}", "ssh://{}{}:22/{}", "git://{}{}/{}", "{}{}:{}"]
    ),
    login=st.just("") | st.text("XY:@/#?%!", max_size=8).map("user:X{}@".format),
    host=st.sampled_from(["github.com", "GitLab.com", "git.example.org"]),
    path=st.lists(names, min_size=2, max_size=4).map("/".join),
    tail=st.sampled_from(["", "/", ".git", ".git/"]),
)
def test_every_spelling_gives_one_address_without_credentials(form, login, host, path, tail):
    assert web_address(form.format(login, host, path + tail)) == f"https://{host.lower()}/{path}"


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("ssh://git@ssh.github.com:443/o/r", "https://github.com/o/r"),
        ("git@github.com-work:o/r", "https://github.com/o/r"),
        ("http://gitea.lan:3000/o/r?token=X", "http://gitea.lan:3000/o/r"),
        *(
            (url, None)
            for url in ("", "/srv/r.git", "../r", "C:/code/r", "file:///srv/r", "javascript:alert(1)")
        ),
    ],
)
def test_unusual_remotes(url, address):
    assert web_address(url) == address


@pytest.mark.parametrize(
    ("host", "name", "tail"),
    [
        ("github.com", "GitHub", "blob/{}/a%20%231.md?plain=1#L1-L2"),
        ("gitlab.example.org", "GitLab", "-/blob/{}/a%20%231.md?plain=1#L1-2"),
        ("codeberg.org", "Forgejo", "src/commit/{}/a%20%231.md?display=source#L1-L2"),
        ("gitea.example.org", "Gitea", "src/commit/{}/a%20%231.md?display=source#L1-L2"),
    ],
)
def test_links_show_numbered_lines_at_the_commit(make_repo, git, host, name, tail):
    root = make_repo({"a #1.md": "1\n2\n"}, remote=f"https://me:X@{host}/o/r.git")
    forge = find_forge(take_inventory(root))
    assert forge.name == name
    assert forge.link("a #1.md", 1, 2) == f"https://{host}/o/r/" + tail.format(git(root, "rev-parse", "HEAD"))


def test_bitbucket_links_to_lines_of_code_only(make_repo, git):
    root = make_repo({"a.py": "1\n2\n", "a.md": "1\n2\n"}, remote="git@bitbucket.org:o/r.git")
    assert link(root) == f"https://bitbucket.org/o/r/src/{git(root, 'rev-parse', 'HEAD')}/a.py#lines-1:2"
    assert link(root, "a.md") is None


def test_a_subfolder_keeps_its_place(make_repo, git):
    root = make_repo({"app/a.py": "1\n"}, remote=GITHUB)
    forge = find_forge(take_inventory(root / "app"), "https://github.com/o/r/tree/main/app")
    url = f"https://github.com/o/r/blob/{git(root, 'rev-parse', 'HEAD')}/app/a.py"
    assert (forge.link("a.py"), forge.link("a.py", 1, 1)) == (url, f"{url}#L1")


@pytest.mark.parametrize(
    "name", ["a.mediawiki", "a.wiki", "a.mkdn", "a.creole", "a.asc", "a.rst.txt", "A.MD"]
)
def test_every_markup_that_github_renders_is_linked_as_plain_text(make_repo, name):
    assert link(make_repo({name: "1\n2\n"}, remote=GITHUB), name).endswith("?plain=1#L1-L2")


@pytest.mark.parametrize(
    "repo_url",
    [
        "https://github.com/template/starter",
        "https://gitlab.com/o/r",
        "https://o.github.io/r/docs",
        "https://github.com/o",
        "https://github.com/o/r/issues",
        "https://www.github.com/o/r.git",
    ],
)
def test_repo_url_does_not_lead_away_from_the_remote(make_repo, repo_url):
    assert linked_repository(make_repo({}, remote=GITHUB), repo_url) == "https://github.com/o/r"


@pytest.mark.parametrize(
    ("remote", "repo_url", "expected"),
    [
        ("git@example.org:o/r", None, None),
        ("git@example.org:o/r", "https://github.com/o/r", None),
        ("https://me@dev.azure.com/o/p/_git/r", None, None),
        ("git@ssh.dev.azure.com:v3/o/p/r", None, None),
        ("git@gitlab-ssh.example.org:o/r", None, None),
        ("git@ssh.gitlab.example.org:o/r", None, None),
        ("ssh://git@gitea.example.org:2222/o/r", None, None),
        ("git@github.work:o/r", None, None),
        ("git@work.github.com:o/r", None, None),
        ("work:o/r", "https://github.com/o/other", None),
        ("work:o/r", "https://github.com/O/R", "https://github.com/O/R"),
        ("git@github.work:o/r", "https://github.com/o/r/issues", "https://github.com/o/r"),
        ("git@ssh.example.org:o/r", "https://gitlab.example.org/o/r", "https://gitlab.example.org/o/r"),
        ("git@gitlab.example.org:o/r", None, "https://gitlab.example.org/o/r"),
        ("git@gitlab.com:o/g/src/r", "https://gitlab.com/o/g/src/r", "https://gitlab.com/o/g/src/r"),
        (None, "https://gitlab.com/o/g/src/r/-/tree/main", "https://gitlab.com/o/g/src/r"),
        ("/srv/mirror.git", "https://codeberg.org/o/r/src/branch/main", "https://codeberg.org/o/r"),
        (None, "https://github.com/o/r/issues", "https://github.com/o/r"),
        (None, "https://github.com/o", None),
        (None, "https://github.com/orgs/o", None),
        (None, "https://o.gitlab.io/r/docs", None),
    ],
)
def test_only_a_sure_address_is_linked(make_repo, remote, repo_url, expected):
    assert linked_repository(make_repo({".gitlab-ci.yml": ""}, remote=remote), repo_url) == expected


def test_of_several_remotes_one_that_has_the_commit_is_linked(make_repo, git):
    fork, upstream = "https://github.com/me/r", "https://github.com/o/r"
    root = make_repo({}, remote=fork)
    git(root, "remote", "add", "upstream", upstream)
    git(root, "update-ref", "refs/remotes/upstream/main", "HEAD")
    assert linked_repository(root) == upstream
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert (linked_repository(root), linked_repository(root, upstream)) == (fork, upstream)
    git(root, "commit", "--allow-empty", "-m", "Only in the fork")
    git(root, "update-ref", "refs/remotes/origin/topic", "HEAD")
    assert linked_repository(root, upstream) == fork
    assert linked_repository(root, forge_url=upstream) is None


@pytest.mark.parametrize("target", ["", ":refs/remotes/pull/1/merge", ":external-1", ":refs/tags/v1"])
def test_a_commit_that_ci_fetched_is_linked_but_not_one_that_it_made(make_repo, git, tmp_path, target):
    server = make_repo({"a.py": "1\n2\n"})
    git(tmp_path, "clone", "--depth=1", server.as_uri(), "ci")
    git(server, "commit", "--allow-empty", "-m", "Proposed")
    git(server, "update-ref", "refs/pull/1/head", "HEAD")
    root = tmp_path / "ci"
    git(root, "fetch", "--depth=50", "origin", f"refs/pull/1/head{target}")
    git(root, "checkout", "--force", "FETCH_HEAD")
    git(root, "remote", "set-url", "origin", GITHUB)
    assert link(root)
    git(root, "checkout", "--detach", "origin/main")
    git(root, "merge", "--no-ff", "-m", "Try", "FETCH_HEAD")
    assert link(root) is None


def test_a_forges_own_ci_tells_its_kind(make_repo, monkeypatch):
    root = make_repo({"a.py": "1\n2\n"}, remote="https://gitlab-ci-token:X@git.example.org/o/r.git")
    assert link(root) is None
    monkeypatch.setenv("GITLAB_CI", "true")
    monkeypatch.setenv("CI_SERVER_URL", "https://git.example.org")
    assert link(root).startswith("https://git.example.org/o/r/-/blob/")


@pytest.mark.parametrize("url", ["o/r", "https://github.com/o", "https://git.example.org/o/r"])
def test_a_named_address_that_cannot_be_linked_is_an_error(make_repo, url):
    with pytest.raises(SettingsError, match="`forge_url` names no repository"):
        linked_repository(make_repo({}), forge_url=url)


def test_changed_and_untracked_files_have_no_link(make_repo):
    root = make_repo({"a.py": "1\n"}, remote=GITHUB)
    for name in ("a.py", "new.py"):
        (root / name).write_text("2\n")
    assert [link(root, path) for path in ("a.py", "new.py", "missing.py")] == [None] * 3


def test_a_commit_that_is_not_pushed_has_no_links(make_repo, git):
    root = make_repo({"a.py": "1\n"}, remote=GITHUB)
    assert link(root)
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert link(root)
    git(root, "commit", "--allow-empty", "-m", "Local")
    assert link(root) is None
    git(root, "checkout", "--detach")
    assert link(root) is None


def test_the_user_names_the_address(make_repo, build_site):
    root = make_repo({"shop/cart.py": "def total():\n    return 1\n"}, remote="git@vault:shop")
    site = build_site(root, {"forge_url": "https://git.example.org/team/shop/", "forge_kind": "GitLab"})
    links = [a["href"] for page in site.wiki().values() for a in page.select("a.repoplan-cite")]
    assert links and all(href.startswith("https://git.example.org/team/shop/-/blob/") for href in links)


@pytest.mark.parametrize(("remote", "is_shown"), [(GITHUB, True), ("git@ssh.example.org:o/r", False)])
def test_only_a_web_address_is_offered_for_cloning(make_repo, build_site, remote, is_shown):
    files = {
        "pyproject.toml": '[project]\nname = "shop"\n[build-system]\nrequires = []\n',
        "shop/cart.py": "def total():\n    return 1\n",
    }
    text = build_site(make_repo(files, remote=remote)).wiki()["installation"].text
    assert "pip install ." in text
    assert ("git clone https://" in text) == is_shown
