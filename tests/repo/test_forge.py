"""Remote URLs, and links to a forge."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.repo.forge import find_forge
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.remote import web_address

GITHUB = "git@github.com:o/r.git"
names = st.text("abc019-_", min_size=1, max_size=6)


def link(root, path="a.py"):
    return find_forge(take_inventory(root)).link(path, 1, 2)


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
        ("git.example.org", "Gitea", "src/commit/{}/a%20%231.md?display=source#L1-L2"),
    ],
)
def test_links_show_numbered_lines_at_the_commit(make_repo, git, host, name, tail):
    root = make_repo(
        {"a #1.md": "1\n2\n", ".gitea/workflows/a.yml": ""}, remote=f"https://me:X@{host}/o/r.git"
    )
    forge = find_forge(take_inventory(root))
    assert forge.name == name
    assert forge.link("a #1.md", 1, 2) == f"https://{host}/o/r/" + tail.format(git(root, "rev-parse", "HEAD"))


def test_bitbucket_links_to_lines_of_code_only(make_repo, git):
    root = make_repo({"a.py": "1\n2\n", "a.md": "1\n2\n"}, remote="git@bitbucket.org:o/r.git")
    assert link(root) == f"https://bitbucket.org/o/r/src/{git(root, 'rev-parse', 'HEAD')}/a.py#lines-1:2"
    assert link(root, "a.md") is None


def test_repo_url_wins_and_a_subfolder_keeps_its_place(make_repo, git):
    root = make_repo({"app/a.py": "1\n"}, remote=GITHUB)
    forge = find_forge(take_inventory(root / "app"), "https://github.com/new/name/tree/main/app")
    url = f"https://github.com/new/name/blob/{git(root, 'rev-parse', 'HEAD')}/app/a.py"
    assert (forge.link("a.py"), forge.link("a.py", 1, 1)) == (url, f"{url}#L1")


def test_an_unknown_host_is_no_forge(make_repo):
    assert find_forge(take_inventory(make_repo({}, remote="git@example.org:o/r"))) is None


def test_changed_and_untracked_files_have_no_link(make_repo):
    root = make_repo({"a.py": "1\n"}, remote=GITHUB)
    for name in ("a.py", "new.py"):
        (root / name).write_text("2\n")
    assert [link(root, path) for path in ("a.py", "new.py", "missing.py")] == [None] * 3


def test_only_a_branch_ahead_of_its_remote_loses_its_links(make_repo, git):
    root = make_repo({"a.py": "1\n"}, remote=GITHUB)
    assert link(root)
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert link(root)
    git(root, "commit", "--allow-empty", "-m", "Local")
    assert link(root) is None
    git(root, "checkout", "--detach")
    assert link(root)
