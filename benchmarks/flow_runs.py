"""Runs one project's main example or request, and prints the calls that it made as JSON.

Usage: PYTHON benchmarks/flow_runs.py PROJECT CLONE

`flows.py` starts this with an interpreter that has the project's dependencies. It needs nothing of ours. The
only socket is a server on the loopback address, and applications are called in the same process.
"""

import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import FrameType
from typing import Any

Recorder = Callable[[], AbstractContextManager[None]]


class _Greeting(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", "5")
        self.end_headers()
        self.wfile.write(b"hello")


@contextmanager
def _loopback_server() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), _Greeting) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"


def _http_client(package: str, recording: Recorder) -> bool:
    client = __import__(package)
    with _loopback_server() as url, recording():
        response = client.get(url)
    return bool(response.text == "hello")


def _click(recording: Recorder) -> bool:
    click = __import__("click")
    greeted = []
    command = click.command("hello")(click.option("--name")(lambda name: greeted.append(name)))
    try:
        with recording():
            command(["--name", "Ada"])
    except SystemExit:
        pass
    return greeted == ["Ada"]


def _flask(recording: Recorder) -> bool:
    app = __import__("flask").Flask("hello")
    app.add_url_rule("/", "index", lambda: "hello")
    client = app.test_client()
    with recording():
        response = client.get("/")
    return bool(response.text == "hello")


def _microblog(recording: Recorder) -> bool:
    settings = {"TESTING": True, "SQLALCHEMY_DATABASE_URI": "sqlite://", "ELASTICSEARCH_URL": None}
    package = __import__("app")
    app = package.create_app(type("Trial", (__import__("config").Config,), settings))
    with app.app_context():
        package.db.create_all()
        user = {"username": "ada", "email": "ada@example.com", "password": "trial"}
        with recording():
            app.test_client().post("/api/users", json=user)
        return package.db.session.get(package.models.User, 1) is not None


RUNS: dict[str, Callable[[Recorder], bool]] = {
    "requests": lambda recording: _http_client("requests", recording),
    "httpx": lambda recording: _http_client("httpx", recording),
    "click": _click,
    "flask": _flask,
    "microblog": _microblog,
}
"""Each returns whether the effect took place: the server answered, the callback ran, or the row is stored."""


def main(project: str, clone: Path) -> None:
    """Print `{happened, calls}`. A call is the file, line and name of the callee, and the caller's lines."""
    sys.path[:0] = [str(clone / "src"), str(clone)]
    prefix, calls = f"{clone}/", []

    def inside(frame: FrameType | None) -> str | None:
        name = frame.f_code.co_filename if frame else ""
        return name.removeprefix(prefix) if name.startswith(prefix) else None

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event not in ("call", "c_call"):
            return
        callee, caller = (frame, frame.f_back) if event == "call" else (None, frame)
        if inside(callee) or inside(caller):
            code = frame.f_code
            at = [inside(caller), caller.f_lineno if caller else 0]
            calls.append([inside(callee), code.co_firstlineno, code.co_name, *at])

    @contextmanager
    def recording() -> Iterator[None]:
        sys.setprofile(note)
        try:
            yield
        finally:
            sys.setprofile(None)

    happened = RUNS[project](recording)
    print(json.dumps({"happened": happened, "calls": calls}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
