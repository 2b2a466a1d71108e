"""The Pi package, run in the real Pi against a stand-in for its model."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

PACKAGE = Path(__file__).parents[2] / "integrations" / "pi"
PI = shutil.which("pi")
SHOP = {
    "shop/cart.py": '"""Carts."""\n\n\ndef total(items):\n    return sum(items)\n',
    "shop/tax.py": '"""Taxes."""\n\n\ndef rate():\n    return 0.2\n',
}
WORDS = "Words of the chosen model"


def example_of(schema):
    if schema["type"] == "object":
        return {name: example_of(inner) for name, inner in schema["properties"].items()}
    return [example_of(schema["items"])] if schema["type"] == "array" else WORDS


class Pi:
    """Pi with the package installed, a home of its own, and two models, of which the second is chosen."""

    def __init__(self, home, server):
        self.server, self.script, self.map_requests, self.agent_requests = server, [], [], []
        self.describe = self.fill_schema
        server.answer = self.answer
        models = [{"id": "usual"}, {"id": "chosen"}]
        provider = {"baseUrl": server.url, "api": "openai-completions", "apiKey": "stored", "models": models}
        (home / ".pi/agent").mkdir(parents=True)
        (home / ".pi/agent/models.json").write_text(json.dumps({"providers": {"local": provider}}))
        (home / "bin").mkdir()
        self.repoplan = home / "bin/repoplan"
        self.repoplan.symlink_to(Path(sys.executable).with_name("repoplan"))
        for name in ("node", "git"):
            (home / "bin" / name).symlink_to(shutil.which(name))
        path = f"{home / 'bin'}{os.pathsep}{os.defpath}"
        self.environment = {"HOME": str(home), "PATH": path, "PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1"}
        subprocess.run([PI, "install", PACKAGE], cwd=home, env=self.environment, check=True)

    def run(self, folder, *calls):
        """Have the model make these tool calls and finish. Return whether each failed, and its text."""
        self.script, self.results, self.notes = list(calls), [], []
        line = [PI, "--mode", "rpc", "--no-session", "--model", "local/chosen", "--api-key", "typed"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(line, cwd=folder, env=self.environment, **pipes) as self.process:
            watchdog = threading.Timer(120, self.process.kill)
            watchdog.start()
            self.send(type="prompt", message="Go.")
            for event in map(json.loads, self.process.stdout):
                if event["type"] == "agent_settled":
                    self.process.stdin.close()
                elif event["type"] == "tool_execution_end":
                    self.results.append((event["isError"], event["result"]["content"][0]["text"]))
                elif '"customType": "repoplan"' in json.dumps(event):
                    self.notes.append(json.dumps(event))
            watchdog.cancel()
        assert self.process.returncode == 0
        return self.results

    def send(self, **command):
        print(json.dumps(command), file=self.process.stdin, flush=True)

    def answer(self, request):
        if "tools" not in request.body:
            self.map_requests.append(request)
            return self.describe(request)
        self.agent_requests.append(request)
        if not self.script:
            return self.stream({"content": "Done."})
        name, arguments = self.script.pop(0)
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call{len(self.script)}", "type": "function", "function": function}
        return self.stream({"tool_calls": [call]}, "tool_calls")

    def fill_schema(self, request):
        schema, _ = json.JSONDecoder().raw_decode(request.system, request.system.index('{"type"'))
        return self.stream({"content": json.dumps(example_of(schema))})

    def stream(self, delta, reason="stop"):
        chunk = json.dumps({"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})
        body = f"data: {chunk}\n\ndata: [DONE]\n\n".encode()
        return self.server.raw(200, body, {"Content-Type": "text/event-stream"})


@pytest.fixture
def pi(tmp_path, model_server):
    if not PI:
        pytest.skip("Pi is not on the PATH: npm install -g @earendil-works/pi-coding-agent")
    return Pi(tmp_path / "home", model_server)


def test_the_manifest_the_skill_and_the_manual_agree_with_the_extension():
    manifest = json.loads((PACKAGE / "package.json").read_text())
    (extension,), (folder,) = manifest["pi"]["extensions"], manifest["pi"]["skills"]
    skill = (PACKAGE / folder / "SKILL.md").read_text()
    assert yaml.safe_load(skill.split("---")[1])["name"] == Path(folder).name
    tools = re.compile(r"project_map_[a-z]+")
    registered = set(tools.findall((PACKAGE / extension).read_text()))
    assert set(tools.findall(skill)) == registered
    assert set(tools.findall((PACKAGE.parents[1] / "docs/agents.md").read_text())) == registered
    source = "".join(file.read_text() for file in PACKAGE.glob("src/*.ts"))
    assert set(re.findall(r'from "(?!node:|\.)(.+)";', source)) == set(manifest["peerDependencies"])


def test_each_tool_works_with_the_model_and_key_that_pi_was_given(pi, make_repo):
    root = make_repo(SHOP | {".pi-project-map.json": '{"llmProvider": "openai", "llmModel": "other"}'})
    results = pi.run(
        root,
        ("project_map_init", {}),
        ("bash", {"command": "echo 'def odd(): pass' > '-o dd.py'; rm shop/tax.py"}),
        ("project_map_validate", {}),
        ("project_map_patch", {"files": ["-o dd.py", "@shop/tax.py"]}),
        ("project_map_validate", {}),
        ("bash", {"command": "echo 'def refund(): pass' >> shop/cart.py"}),
        ("project_map_validate", {"fix": True}),
        ("read", {"path": "shop/.pi-map.md"}),
        ("project_map_reinit", {}),
    )
    assert [failed for failed, _ in results] == [False] * 9, results
    _, _, before, _, after, _, _, shop, _ = (text for _, text in results)
    assert "-o dd.py" in before and "tax.py" in before
    assert "-o dd.py" not in after and "tax.py" not in after
    assert WORDS in shop and "refund" in shop
    used = {(request.body["model"], request.headers["authorization"]) for request in pi.map_requests}
    assert used == {("chosen", "Bearer typed")}
    assert "repoplan-maps" in pi.agent_requests[0].system


def test_edits_reach_the_maps_only_where_there_are_maps(pi, make_repo, tmp_path):
    root = make_repo(SHOP | {".pi-map.md": "# Another tool's map\n"})
    pi.run(root, ("write", {"path": "shop/stock.py", "content": "def count():\n    return 1\n"}))
    assert "<project_maps>" not in pi.agent_requests[-1].system
    assert not pi.map_requests and not (root / "shop/.pi-map.md").exists()

    (root / ".pi-map.md").unlink()
    pi.run(root, ("project_map_init", {}))
    pi.run(
        root / "shop",
        ("edit", {"path": "cart.py", "edits": [{"oldText": "total", "newText": "amount_due"}]}),
        ("write", {"path": "new/ship.py", "content": "def dispatch():\n    return 1\n"}),
        ("write", {"path": str(tmp_path / "outside.py"), "content": "x = 1\n"}),
        ("write", {"path": "scratch.py", "content": "x = 1\n"}),
        ("bash", {"command": "rm scratch.py"}),
    )
    assert "<project_maps>" in pi.agent_requests[-1].system
    assert "amount_due" in (root / "shop/.pi-map.md").read_text()
    assert WORDS in (root / "shop/new/.pi-map.md").read_text()
    assert subprocess.run([pi.repoplan, "map", "validate"], cwd=root).returncode == 0
    assert not pi.notes

    pi.describe = lambda _: pi.server.error(400, "This model is retired.")
    pi.run(root, ("write", {"path": "shop/tax.py", "content": "def levy():\n    return 1\n"}))
    assert "This model is retired." in pi.notes[0] and "/model" in pi.notes[0]


def test_a_cancelled_tool_ends_without_waiting_for_the_model(pi, make_repo):
    finished = threading.Event()

    def hang(request):
        pi.send(type="abort")
        finished.wait()
        return pi.fill_schema(request)

    pi.describe = hang
    try:
        ((failed, text),) = pi.run(make_repo({"cart.py": SHOP["shop/cart.py"]}), ("project_map_init", {}))
    finally:
        finished.set()
    assert failed and "Cancelled" in text


def test_a_busy_model_is_asked_again(pi, make_repo):
    busy = [pi.server.error(429, "Rate limit reached.")] * 2
    pi.describe = lambda request: busy.pop() if busy else pi.fill_schema(request)
    root = make_repo({"cart.py": SHOP["shop/cart.py"]})
    ((failed, text),) = pi.run(root, ("project_map_init", {}))
    assert not failed, text
    assert not busy and WORDS in (root / ".pi-map.md").read_text()


def test_a_missing_command_is_named_with_its_remedy(pi, make_repo):
    pi.repoplan.unlink()
    ((failed, text),) = pi.run(make_repo(SHOP), ("project_map_validate", {}))
    assert failed and "`repoplan` command was not found. Install" in text
