"""Git URLs as REPO, against local bare repositories and a server on loopback."""

import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from mkdocs_repoplan.cli.clone import CloneUrl, local_copy, parse_remote
from mkdocs_repoplan.errors import RepositoryError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("mkdocs_repoplan.cli.clone.user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def bare(shop, git, tmp_path):
    git(shop(), "commit", "-qm", "Second", "--allow-empty")
    git(tmp_path, "clone", "-q", "--bare", "repo", "shop.git")
    return tmp_path / "shop.git"


@pytest.fixture
def private_host(bare):
    """Serve the repository to ann, whose password is `CANARY@/x`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            if self.headers["Authorization"] != f"Basic {base64.b64encode(b'ann:CANARY@/x').decode()}":
                self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
                return
            path, _, query = self.path.partition("?")
            request = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command}
            request |= {"GIT_PROJECT_ROOT": str(bare.parent), "GIT_HTTP_EXPORT_ALL": "1"}
            request |= {"CONTENT_TYPE": self.headers["Content-Type"] or ""}
            reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_is_cloned_shallowly_then_updated_and_works_offline(bare, repoplan, git, tmp_path, cache):
    result = repoplan(tmp_path, "build", bare.as_uri())
    assert result.exit_code == 0, result.stderr
    home = Path(result.stdout.strip())
    assert home.is_relative_to(cache) and "Sells things" in (home.parent / "wiki/index.html").read_text()

    git(tmp_path / "repo", "mv", "shop/cart.py", "shop/basket.py")
    git(tmp_path / "repo", "commit", "-qm", "Rewritten", "--amend")
    git(tmp_path / "repo", "push", "-qf", bare, "main")
    copy = local_copy(parse_remote(f"{bare.as_uri()}/"))
    assert home.is_relative_to(copy) and git(copy, "log", "--format=%s") == "Rewritten"
    assert (copy / "shop/basket.py").exists() and not (copy / "shop/cart.py").exists()

    bare.rename(tmp_path / "gone")
    assert local_copy(parse_remote(bare.as_uri())) == copy


def test_a_password_is_used_but_neither_stored_nor_logged(private_host, git, tmp_path, monkeypatch, caplog):
    (tmp_path / "gitconfig").write_text(f"[credential]\nhelper = store --file {tmp_path}/stored\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    caplog.set_level("INFO", "mkdocs_repoplan")
    for password in ("CANARY@/x", "CANARY%40%2Fx"):
        copy = local_copy(parse_remote(f"http://ann:{password}@{private_host}/shop.git"))
    assert (copy / "shop/cart.py").exists() and (copy / ".git/FETCH_HEAD").read_text()
    assert "Updating" in caplog.text and "failed" not in caplog.text and "CANARY" not in caplog.text
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"CANARY" in file.read_bytes()]


@pytest.mark.parametrize("login", ["", "CANARY@", "ann:CANARY@"])
def test_a_refused_login_is_an_error_and_no_prompt(private_host, repoplan, tmp_path, cache, login):
    result = repoplan(tmp_path, "build", f"http://{login}{private_host}/shop.git")
    assert result.exit_code == 1 and f"Cannot clone http://{private_host}/shop.git" in result.stderr
    assert "CANARY" not in result.output and not list(cache.glob("*/*"))


@pytest.mark.parametrize("form", ["git@host.invalid:{}", "ssh://git@host.invalid{}"])
def test_ssh_goes_through_the_users_own_command(bare, monkeypatch, form):
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    monkeypatch.setenv("GIT_SSH_COMMAND", """sh -c 'eval "$2"' ssh""")
    assert (local_copy(parse_remote(form.format(bare))) / "shop/cart.py").exists()
    with pytest.raises(RepositoryError, match="Cannot clone"):
        local_copy(parse_remote(form.format(bare.with_name("missing"))))


@pytest.mark.parametrize(
    ("typed", "remote"),
    [
        (" HTTPS://host.invalid/a/b/?token=x#readme\n", CloneUrl("https://host.invalid/a/b")),
        (
            "git+https://token@host.invalid:8443/a/b.git",
            CloneUrl("https://host.invalid:8443/a/b.git", "token"),
        ),
        ("https://host.invalid:8443/@team/b", CloneUrl("https://host.invalid:8443/@team/b")),
        ("ssh://git:password@host.invalid:22/a", CloneUrl("ssh://git@host.invalid:22/a")),
        ("alias:a/b", CloneUrl("alias:a/b")),
        *((text, None) for text in ("ext::true", "--upload-pack=true:x", "ssh://-oOption/a", "host:-option")),
        *((text, None) for text in ("ftp://host.invalid/a", "C:\\code", "C:/code", "../a:b", "shop")),
    ],
)
def test_what_counts_as_a_url(typed, remote):
    assert parse_remote(typed) == remote


def test_another_kind_of_url_is_refused_without_its_password(repoplan, tmp_path):
    result = repoplan(tmp_path, "build", "ftp://ann:CANARY@host.invalid/a")
    assert result.exit_code == 2 and "no git URL" in result.stderr and "CANARY" not in result.output
