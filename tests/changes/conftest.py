"""A stand-in for GitHub's REST API on loopback, with the fields and failures of its OpenAPI description."""

import itertools
import json
import os
import re
import subprocess
import sysconfig
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Call:
    """What the stand-in was sent."""

    method: str
    path: str
    query: dict
    headers: dict
    body: object


@dataclass
class Fault:
    """A response in place of the true one. Status 0 drops the connection; `done` does the work first."""

    status: int
    message: str = "It failed."
    headers: dict = field(default_factory=dict)
    method: str = "GET"
    path: str = ""
    done: bool = False


class GitHubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        status, reply, extra = self.server.respond(call)
        if status:
            content = json.dumps({"message": reply} if isinstance(reply, str) else reply).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **extra}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class GitHub(ThreadingHTTPServer):
    """The public repository acme/shop: maya and omar may write, tess triages, and all others read.

    The token of a login is `token-LOGIN`. Each event takes one second.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), GitHubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.roles = {"maya": "admin", "omar": "maintain", "tess": "triage"}
        self.issues, self.comments, self.reactions, self.pulls = {}, [], [], []
        self.calls, self.faults = [], []
        self._clock = itertools.count(1_700_000_000)

    def issue(self, number, title, body, by="rita", **fields):
        self.issues[number] = {
            "number": number,
            "title": title,
            "body": body,
            "user": self._user(by),
            "repository_url": f"{self.url}/repos/acme/shop",
            "html_url": f"https://github.com/acme/shop/issues/{number}",
        } | fields

    def comment(self, number, body, by="maya"):
        id, now = len(self.comments) + 1, self._now()
        comment = {
            "id": id,
            "body": body,
            "user": self._user(by),
            "author_association": "COLLABORATOR" if by in self.roles else "NONE",
            "created_at": now,
            "updated_at": now,
            "issue_url": f"{self.url}/repos/acme/shop/issues/{number}",
            "html_url": f"https://github.com/acme/shop/issues/{number}#issuecomment-{id}",
        }
        self.comments.append(comment)
        return comment

    def edit(self, comment, body):
        comment.update(body=body, updated_at=self._now())
        return comment

    def react(self, comment, content="+1", by="maya"):
        reaction = {"id": len(self.reactions) + 1, "content": content, "user": self._user(by)}
        self.reactions.append((comment["id"], reaction | {"created_at": self._now()}))

    def fail(self, *arguments, times=1, **options):
        """Queue a Fault for the next calls that have its method and whose path ends in its path."""
        self.faults += [Fault(*arguments, **options)] * times

    def writes(self):
        return [call.method for call in self.calls if call.method != "GET"]

    def respond(self, call):
        self.calls.append(call)
        fault = next((f for f in self.faults if f.method == call.method and call.path.endswith(f.path)), None)
        if fault:
            self.faults.remove(fault)
            if fault.done:
                self._answer(call)
            return fault.status, fault.message, fault.headers
        status, reply = self._answer(call)
        if not isinstance(reply, list):
            return status, reply, {}
        size, page = min(int(call.query.get("per_page", 30)), 100), int(call.query.get("page", 1))
        path = call.path.replace("/repos/acme/shop", "/repositories/1")
        link = {"Link": f'<{self.url}{path}?per_page={size}&page={page + 1}>; rel="next"'}
        return status, reply[(page - 1) * size : page * size], link if len(reply) > page * size else {}

    def _answer(self, call):
        token = call.headers.get("authorization")
        login = token and token.removeprefix("Bearer token-")
        if token and login == token:
            return 401, "Bad credentials"
        if not token and (call.method != "GET" or call.path.endswith(("/user", "/permission"))):
            return 401, "Requires authentication"
        if call.method != "GET" and len(call.body["body"]) > 65536:
            errors = [{"code": "unprocessable", "message": "Body is too long (maximum is 65536 characters)"}]
            return 422, {"message": "Validation Failed", "errors": errors}
        path = re.sub(r"(?i)^/(repos/acme/shop|repositories/1)/", "repo/", call.path)
        match call.method, *(int(part) if part.isdigit() else part for part in path.split("/")):
            case "GET", "", "user":
                if login.endswith("[bot]"):
                    return 403, "Resource not accessible by integration"
                return 200, self._user(login)
            case "GET", "repo", "issues", number if number in self.issues:
                return 200, self.issues[number]
            case "GET", "repo", "issues", number, "comments" if number in self.issues:
                return 200, [c for c in self.comments if c["issue_url"].endswith(f"/{number}")]
            case "POST", "repo", "issues", number, "comments" if number in self.issues:
                return 201, self.comment(number, call.body["body"], login)
            case "PATCH", "repo", "issues", "comments", id:
                return 200, self.edit(self.comments[id - 1], call.body["body"])
            case "GET", "repo", "issues", "comments", id, "reactions":
                return 200, [reaction for on, reaction in self.reactions if on == id]
            case "GET", "repo", "collaborators", name, "permission":
                if not login.endswith("[bot]") and self._permission(login) == "read":
                    return 403, "Must have push access to view collaborator permission."
                role = self.roles.get(name, "read")
                return 200, {
                    "permission": self._permission(name),
                    "role_name": role,
                    "user": self._user(name),
                }
            case "POST", "repo", "pulls":
                self.pulls.append(call.body)
                return 201, {"html_url": f"https://github.com/acme/shop/pull/{100 + len(self.pulls)}"}
        return 404, "Not Found"

    def _permission(self, login):
        role = self.roles.get(login, "read")
        return {"maintain": "write", "triage": "read"}.get(role, role)

    def _now(self):
        return datetime.fromtimestamp(next(self._clock), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    @staticmethod
    def _user(login):
        return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@pytest.fixture(autouse=True)
def no_real_github(monkeypatch):
    """Keep the developer's token, and the variables of a CI run, out of every test."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_")):
            monkeypatch.delenv(name)


@pytest.fixture
def github(no_real_github, monkeypatch):
    """Serve the stand-in and point the environment at it, with maya's token."""
    with GitHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.002,), daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", "acme/shop")
        monkeypatch.setenv("GITHUB_TOKEN", "token-maya")
        yield server
        server.shutdown()


@pytest.fixture
def run_step(tmp_path):
    """Run a workflow's shell step as a runner of Actions does. Programs in `tmp_path/bin` come first."""
    runner = {
        "PATH": os.pathsep.join([str(tmp_path / "bin"), sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "CI": "true",
        "no_proxy": "127.0.0.1",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_TOKEN": "",
        "GITHUB_WORKSPACE": str(tmp_path / "workspace"),
        "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "GITHUB_SERVER_URL": "https://github.com",
        "GITHUB_REF_NAME": "main",
        "GITHUB_RUN_ID": "99",
        "GITHUB_RUN_NUMBER": "3",
        "GITHUB_RUN_ATTEMPT": "1",
    }

    def run(workflow, job, step, folder, context):
        """`context` has the value of each expression, such as `github.token`."""
        assert "${{" not in step["run"]
        environment = os.environ | runner
        for scope in (workflow, job, step):
            for name, value in scope.get("env", {}).items():
                environment[name] = re.sub(r"\$\{\{ (\S+) }}", lambda found: context.get(found[1], ""), value)
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    return run
