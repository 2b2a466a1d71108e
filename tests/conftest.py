"""Fixtures for all tests: small real repositories, and real builds of them."""

import json
import logging
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote, urlsplit

import httpx
import jinja2
import pytest
from bs4 import BeautifulSoup


def run_git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


@pytest.fixture
def git():
    """Run git in a folder and return what it prints."""
    return run_git


@pytest.fixture
def make_repo(tmp_path):
    """Write `{path: text or bytes}` into a new folder and commit it."""

    def make(files, *, name="repo", remote=None, commit=True):
        root = tmp_path / name
        root.mkdir(parents=True)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        if commit:
            run_git(root, "init", "-q", "-b", "main")
            run_git(root, "add", "-A")
            run_git(root, "commit", "-q", "--allow-empty", "-m", "Start")
        if remote:
            run_git(root, "remote", "add", "origin", remote)
        return root

    return make


@dataclass
class BuiltSite:
    """What a build left behind."""

    folder: Path
    log: str

    def page(self, name):
        """Read an HTML file, or the index.html of a folder."""
        file = self.folder / name
        return BeautifulSoup((file / "index.html" if file.is_dir() else file).read_bytes(), "html.parser")

    def wiki(self):
        """Return the content of every generated page, by slug."""
        found = (self.page(file).select_one(".repoplan-page") for file in sorted(self.folder.rglob("*.html")))
        return {page["data-slug"]: page for page in found if page}

    def search_index(self):
        """Read the wiki's own search index."""
        script = (self.folder / "assets/repoplan/search-index.js").read_text("utf-8")
        return json.loads(script[script.index("(") + 1 : script.rindex(")")])

    def search_places(self):
        """Return by `path::name` where each hit leads: to a page and a passage's text, or to an address."""
        index = self.search_index()
        passages = [(page["url"], text) for page in index["pages"] for text in page["passages"]]
        return {
            f"{path}::{name}": passages[place]
            if isinstance(place, int)
            else index["urls"][place[0]] + place[1]
            for path, names in index["files"]
            for name, _, _, place, *_ in names
        }

    def follow(self, name, link):
        """Return the file that a relative link in the HTML file `name` leads to."""
        file = (self.folder / name).parent.joinpath(unquote(urlsplit(link).path)).resolve()
        return file / "index.html" if file.is_dir() else file


@pytest.fixture
def build_site(caplog):
    """Build a repository strictly. `options` are the plugin's, `config` the rest of mkdocs.yml."""

    def build(root, options=None, *, fails=False, **config):
        from mkdocs.commands.build import build
        from mkdocs.config import load_config
        from mkdocs.exceptions import Abort

        (root / "docs").mkdir(exist_ok=True)
        plugins = ["search", {"repoplan": options or {}}]
        settings = {"site_name": "Shop", "strict": True, "plugins": plugins} | config
        (root / "mkdocs.yml").write_text(json.dumps(settings))
        caplog.clear()
        failed = False
        with caplog.at_level(logging.INFO, "mkdocs"):
            try:
                build(load_config(str(root / "mkdocs.yml")))
            except Abort:
                failed = True
        assert failed == fails, caplog.text
        return BuiltSite(root / "site", caplog.text)

    return build


class Mapped:
    """A repository's graph, asked by the unambiguous tails of ids."""

    def __init__(self, graph):
        self.graph = graph

    def symbol(self, tail):
        return self.graph.find(tail)

    def lines(self, tail):
        return self.symbol(tail).start, self.symbol(tail).end

    def targets(self, tail, relation="calls", *, certain=True):
        """Return the qualified names (for files, the paths) that a symbol's edges of one relation reach."""
        return {self.graph.symbols[id].qualname for id in self.ids(tail, relation, certain=certain)}

    def ids(self, tail, relation="calls", *, certain=True):
        wanted = (self.symbol(tail).id, relation, certain)
        return {e.target for e in self.graph.edges if (e.source, e.relation, e.certain) == wanted}


@pytest.fixture
def graph_of(make_repo, tmp_path):
    """Build the graph of `{path: text}`. Each text is dedented and loses its first, empty line."""

    def build(files):
        from mkdocs_repoplan.cache import Cache
        from mkdocs_repoplan.graph.build import build_graph
        from mkdocs_repoplan.repo.inventory import take_inventory
        from mkdocs_repoplan.state import State

        tidy = {p: dedent(t).removeprefix("\n") if isinstance(t, str) else t for p, t in files.items()}
        graph = build_graph(take_inventory(make_repo(tidy, commit=False)), Cache(State(tmp_path / "state")))
        assert not [reason for reason in graph.unparsed.values() if reason.startswith("unexpected")]
        return Mapped(graph)

    return build


def _user_cache_folder(tmp_path_factory):
    """Make a user's cache folder. All have one secret, so a test can use what a shared fixture cached."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "repoplan").mkdir()
    (folder / "repoplan/cache-secret").write_bytes(bytes(32))
    return str(folder)


@pytest.fixture(autouse=True, scope="session")
def own_cache_folder(tmp_path_factory):
    """Keep the developer's cache folder out of the fixtures that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", _user_cache_folder(tmp_path_factory))
        yield


@pytest.fixture(autouse=True, scope="session")
def templates_compiled_once():
    """Let all builds share the code of each template, as compiling it is much of a small site's build."""
    compile_template, compiled = jinja2.Environment.compile, {}

    def compile_once(env, source, name=None, filename=None, *arguments, **options):
        if filename is None or arguments or options:
            return compile_template(env, source, name, filename, *arguments, **options)
        dialect = type(env), env.autoescape, env.finalize, frozenset(env.extensions), frozenset(env.filters)
        key = source, name, filename, dialect
        if key not in compiled:
            compiled[key] = compile_template(env, source, name, filename)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """Keep the developer's own model, keys, forge and cache folder out of every test."""
    monkeypatch.setenv("XDG_CACHE_HOME", _user_cache_folder(tmp_path_factory))
    for name in list(os.environ):
        if name.startswith(("REPOPLAN_LLM_", "GITHUB_", "GH_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)


@dataclass
class ModelRequest:
    """What the stand-in for a model was sent."""

    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def system(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def name(self):
        return self.body["response_format"]["json_schema"]["name"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def evidence(self):
        """The title of each numbered item, by its id."""
        return dict(re.findall(r"^\[(E\d+)\] (.+)", self.prompt, re.M))

    @property
    def claims(self):
        """The text of each claim that is to be judged or mended, by its id."""
        return dict(re.findall(r"^\[(C\d+)\] (.+) \(cites ", self.prompt, re.M))

    def prose(self, text):
        """Answer any request for prose: a page is one claim that cites the first items, and it holds."""
        claim = {"text": text, "evidence": list(self.evidence)[:6]}
        if self.name == "verdicts":
            return {"doubts": [], "holds": dict.fromkeys(self.claims, True)}
        if self.name == "mended":
            return {"claims": [{"claim": id, **claim} for id in self.claims]}
        return {"sections": [{"heading": "", "blocks": [{"kind": "paragraph", "claims": [claim]}]}]}


@dataclass
class HttpReply:
    """A whole response. Status 0 drops the connection."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


class ModelHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.respond(ModelRequest(self.path, headers, body))
        if not reply.status:
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(content), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """A stand-in for an OpenAI-compatible server.

    It sends what is queued in `replies`, then `answer`. A reply is text, data to send as JSON, what `error`,
    `completion` or `raw` returns, or a function from the request to one of these.
    """

    raw = HttpReply
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = {"provider": "openai", "model": "stand-in", "base_url": self.url}
        self.requests = []
        self.replies = []
        self.answer = self.error(400, "The test scripted no reply.")

    @staticmethod
    def error(status, message="It failed.", code=None, retry_after="0"):
        """Return a failure, which by default is retried without a wait."""
        body = {"error": {"message": message, "type": "error", "param": None, "code": code}}
        return HttpReply(status, body, {"Retry-After": retry_after} if retry_after else {})

    @staticmethod
    def completion(content, finish_reason="stop", refusal=None):
        message = {"role": "assistant", "content": content, "refusal": refusal}
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        return HttpReply(200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})

    def respond(self, request):
        self.requests.append(request)
        try:
            reply = self.replies.pop(0)
        except IndexError:
            reply = self.answer
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, HttpReply):
            return reply
        return self.completion(reply if isinstance(reply, str) else json.dumps(reply))

    def client(self, state, **settings):
        """Open a client of this server."""
        from mkdocs_repoplan.config import LlmSettings
        from mkdocs_repoplan.llm import open_client

        return open_client(LlmSettings(**self.options | settings), state)


@pytest.fixture
def model_server():
    """Serve a stand-in for a model on loopback. Its `options` are the plugin's `llm` setting."""
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class LiveSite:
    """A running `serve` command."""

    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = self.wait(lambda: re.search(r"Serving on (\S+)", self.log))[1]

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path=""):
        """Return a file of the site, less the script that reloads it."""
        text = httpx.get(self.url + path, timeout=60, trust_env=False).text
        return re.sub(r"(?s)<script>\nvar livereload.*?</script>", "", text)

    def wait(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            assert time.monotonic() < deadline and self.process.poll() is None, self.log
            time.sleep(0.05)
        return result

    def save(self, file, text):
        """Write a file as an editor would, and wait for the build that follows."""
        builds = self.log.count("Reloading browsers")
        self._log.with_name("draft").write_text(text)
        self._log.with_name("draft").replace(file)
        self.wait(lambda: self.log.count("Reloading browsers") > builds)


@pytest.fixture
def serve(tmp_path):
    """Start `python -m MODULE serve` in a folder, on a free port of loopback."""
    started = []

    def start(folder, module, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        command = [sys.executable, "-m", module, "serve", "-a", address, *map(str, arguments)]
        log = tmp_path / f"serve-{len(started)}.log"
        with log.open("w") as output:
            environment = os.environ | {"TMPDIR": str(tmp_path)}
            started.append(subprocess.Popen(command, cwd=folder, stderr=output, env=environment))
        return LiveSite(started[-1], log)

    yield start
    for process in started:
        process.kill()
        process.wait()
