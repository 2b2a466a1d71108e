import json
import sys

import pytest

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply, CallFailed, ModelError, SettingsError
from mkdocs_repoplan.llm import ModelUsage, open_client
from mkdocs_repoplan.llm.programs import command_line

REPORT = """
seen = {"arguments": sys.argv[1:], "input": sys.stdin.read(), "files": os.listdir()}
seen["attachments"] = not os.environ.get("CLAUDE_CODE_DISABLE_ATTACHMENTS")
reply = json.dumps(seen)
"""
RESULT = {
    "is_error": False,
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 2, "cache_read_input_tokens": 5, "output_tokens": 3},
}


@pytest.fixture
def program(tmp_path, monkeypatch, state, waits):
    """Open a client of a script that stands in for a program, and is alone on the PATH."""

    def install(provider, source, **settings):
        script = tmp_path / provider
        script.write_text(f"#!{sys.executable} -S\nimport json, os, sys, time\n{source}")
        script.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex-home"))
        client = open_client(LlmSettings(provider, **settings), state)
        client.sleep = waits.append
        return client

    return install


@pytest.mark.parametrize(("provider", "flags"), [("codex", "--disable shell_tool"), ("pi", "--no-tools")])
def test_an_agent_runs_without_tools_in_an_empty_folder(program, question, provider, flags):
    seen = program(provider, REPORT + "print(reply)", model="m").ask(question(), dict)
    assert flags in " ".join(seen["arguments"]) and seen["arguments"][-2:] == ["--model", "m"]
    assert seen["input"].startswith("Be brief.") and seen["input"].endswith("Why?")
    assert '"maxItems": 3' in seen["input"]
    assert seen["files"] == []


def test_claude_reads_no_file_and_reports_its_tokens(program, question):
    client = program("claude", REPORT + f"print(json.dumps({RESULT} | dict(result=reply)))")
    seen = client.ask(question(), dict)
    assert {"--tools=", "--safe-mode", "--strict-mcp-config"} < set(seen["arguments"])
    assert not seen["attachments"]
    assert client.usage == ModelUsage(1, 7, 3)


@pytest.mark.parametrize(
    ("result", "kind", "retries"),
    [
        ({"is_error": True, "api_error_status": 404, "result": "No such model"}, ModelError, 0),
        ({"is_error": True, "api_error_status": 529, "result": "Busy"}, CallFailed, 3),
        ({"is_error": True, "api_error_status": 400, "result": "Prompt is too long"}, CallFailed, 0),
        ({"stop_reason": "max_tokens", "result": "{}"}, BadReply, 0),
        ({"is_error": True, "result": "API Error: It exceeded the 500 output token maximum."}, BadReply, 0),
        ({"is_error": True, "result": "Not logged in · Please run /login"}, ModelError, 0),
    ],
)
def test_claudes_failures_are_read_from_its_result(program, question, waits, result, kind, retries):
    with pytest.raises(kind):
        program("claude", f"print({json.dumps(RESULT | result)!r})").ask(question(), dict)
    assert len(waits) == retries


def test_a_command_gets_its_words_with_no_shell(program, question):
    client = program("command", REPORT + "print(reply)", command=("command 'a b' $HOME ;",))
    assert client.ask(question(), dict)["arguments"] == ["a b", "$HOME", ";"]


def test_a_command_for_windows_keeps_its_backslashes_and_loses_its_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    settings = LlmSettings(command=(r'"C:\Program Files\ask.exe" --key-file D:\my\key',))
    assert command_line(settings) == [r"C:\Program Files\ask.exe", "--key-file", r"D:\my\key"]


def test_a_models_name_can_be_no_flag_and_no_command():
    for name in ("opus[1m]", "openrouter/~vendor/name:high", "name@20260101"):
        assert command_line(LlmSettings("pi", name))[-1] == name
    for name in ("--tools=default", "@file", "a&calc", 'a"b', "%PATH%"):
        with pytest.raises(SettingsError, match=r"llm\.model"):
            command_line(LlmSettings("pi", name))


def test_a_bare_name_never_runs_a_file_of_the_current_folder(program, state, tmp_path, monkeypatch):
    program("pi", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")  # As Windows has it, whatever the PATH says.
    with pytest.raises(SettingsError, match="repository's own file"):
        open_client(LlmSettings("pi"), state)
    assert open_client(LlmSettings(command=("./pi",)), state)


def test_a_failing_program_is_quoted_by_its_last_line(program, question):
    with pytest.raises(ModelError, match=r"^`codex` failed: Not signed in\. Run it by hand"):
        program("codex", "sys.exit(sys.stdin.read() + '\\nNot signed in')").ask(question("rate limit"), dict)


def test_a_program_that_hangs_is_ended(program, question, waits):
    with pytest.raises(CallFailed, match=r"llm\.timeout"):
        program("pi", "time.sleep(600)", timeout=0.05).ask(question(), dict)
    assert waits == [1, 2, 4]


@pytest.mark.parametrize(
    ("reason", "kind", "retries", "stops"),
    [
        ("We're currently experiencing high demand, which may cause temporary errors.", CallFailed, 3, False),
        ("Selected model is at capacity. Please try a different model.", CallFailed, 3, False),
        ("Codex ran out of room in the model's context window.", CallFailed, 0, False),
        ('{\n  "message": "Something new"\n}', CallFailed, 0, False),
        ("unexpected status 401 Unauthorized", ModelError, 0, True),
        ("You've hit your usage limit.", ModelError, 0, True),
    ],
)
def test_codex_gives_its_reason_before_its_tokens(program, question, waits, reason, kind, retries, stops):
    errors = f"\nERROR: Reconnecting... 1/5\nERROR: {reason}\ntokens used\n1,500\n"
    client = program("codex", f"sys.exit(sys.stdin.read() + {errors!r})")
    with pytest.raises(kind) as failure:
        client.ask(question("ERROR: rate limit"), dict)
    assert " ".join(reason.split()).rstrip(".") in str(failure.value) and "1,500" not in str(failure.value)
    assert (len(waits), client.has_stopped) == (retries, stops)


def test_a_reply_that_pi_cut_off_is_asked_for_again(program, question):
    source = """
if "cut off" not in sys.stdin.read():
    print('{"a": 1}')
    sys.exit("Response was truncated: the model reached its output token limit.")
print('{"a": 2}')
"""
    assert program("pi", source).ask(question(), dict) == {"a": 2}


@pytest.mark.parametrize(
    ("provider", "variable"), [("claude", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY")]
)
def test_a_key_is_billed_only_if_it_is_named(program, question, monkeypatch, provider, variable):
    monkeypatch.setenv(variable, "made-up")
    source = f"reply = json.dumps(dict(has_key={variable!r} in os.environ))\n"
    source += f"print(json.dumps({RESULT} | dict(result=reply)))" if provider == "claude" else "print(reply)"
    assert program(provider, source).ask(question(), dict) == {"has_key": False}
    assert program(provider, source, api_key_env=variable).ask(question("How?"), dict) == {"has_key": True}


def test_codex_keeps_its_sign_in_but_not_the_users_instructions(program, question, tmp_path):
    home = tmp_path / "codex-home"
    home.mkdir()
    (home / "AGENTS.md").write_text("Answer in verse.")
    (home / "auth.json").write_text("old")
    source = """
os.chdir(os.environ["CODEX_HOME"])
print(json.dumps({name: open(name).read() for name in os.listdir()}))
with open("auth.json", "w") as file:
    file.write("renewed")
"""
    assert program("codex", source).ask(question(), dict) == {"auth.json": "old"}
    assert (home / "auth.json").read_text() == "renewed"


def test_pi_is_given_an_empty_addition_in_place_of_the_users(program, question):
    assert program("pi", REPORT + "print(reply)").ask(question(), dict)["arguments"][-2:] == [
        "--append-system-prompt",
        "",
    ]
