import pytest

from mkdocs_repoplan.config import LlmSettings, parse_settings
from mkdocs_repoplan.errors import ModelUnavailable, SettingsError
from mkdocs_repoplan.llm import needs_trust, open_client, with_environment
from mkdocs_repoplan.llm.endpoint import find_endpoint


def typed(**llm):
    return parse_settings({"llm": llm}, "mkdocs.yml").llm


def test_a_key_alone_turns_nothing_on(state, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("REPOPLAN_LLM_API_KEY", "key")
    assert open_client(with_environment(typed(language="German")), state) is None


def test_the_environment_overrides_the_file(monkeypatch):
    monkeypatch.setenv("REPOPLAN_LLM_PROVIDER", " Anthropic ")
    monkeypatch.setenv("REPOPLAN_LLM_MODEL", "")
    assert with_environment(typed(provider="OpenAI", model="m")) == LlmSettings("anthropic", "m")
    monkeypatch.setenv("REPOPLAN_LLM_PROVIDER", "ollama")
    with pytest.raises(SettingsError, match=r"REPOPLAN_LLM_PROVIDER.*Choose from: .*openai"):
        with_environment(typed())


@pytest.mark.parametrize(
    ("llm", "kind", "words"),
    [
        ({"model": "m"}, ModelUnavailable, "Set OPENAI_API_KEY"),
        ({"provider": "anthropic", "model": "m"}, ModelUnavailable, "Set ANTHROPIC_API_KEY"),
        ({"base_url": "http://localhost/v1", "api_key_env": "MY_KEY"}, ModelUnavailable, "Set MY_KEY"),
        ({"command": "no-such-program --flag"}, ModelUnavailable, "`no-such-program` was not found"),
        ({"provider": "command"}, SettingsError, "needs `llm.command`"),
        ({"command": "ask 'it"}, SettingsError, "cannot be read"),
        ({"base_url": "localhost:11434"}, SettingsError, "must be like"),
        ({"base_url": "http://localhost:port"}, SettingsError, "must be like"),
        ({"base_url": "https://me:CANARY@example.com"}, SettingsError, "no user name"),
        ({"model": "m", "api_key_env": "sk-CANARY"}, SettingsError, "not a key"),
        ({"concurrency": 0}, SettingsError, "repoplan.llm.concurrency"),
        ({"max_calls": -1}, SettingsError, "repoplan.llm.max_calls"),
    ],
)
def test_what_is_missing_or_wrong_is_named(state, llm, kind, words):
    with pytest.raises(kind) as failure:
        open_client(typed(**llm), state)
    assert words in str(failure.value) and "CANARY" not in str(failure.value)


@pytest.mark.parametrize(
    ("base_url", "path", "variable"),
    [
        (None, "/v1", "OPENAI_API_KEY"),
        ("https://x.openai.azure.com/", "/openai/v1", "AZURE_OPENAI_API_KEY"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "/v1beta/openai", "GEMINI_API_KEY"),
        ("https://openrouter.ai/api/v1/chat/completions", "/api/v1", "OPENROUTER_API_KEY"),
        ("http://[::1]:11434", "/v1", "OPENAI_API_KEY"),
        ("http://gpu.example:8000/v1", "/v1", "REPOPLAN_LLM_API_KEY"),
    ],
)
def test_each_service_has_its_path_and_variable(base_url, path, variable):
    endpoint = find_endpoint(typed(base_url=base_url))
    assert endpoint.url.endswith(f"{endpoint.host}{path}/chat/completions")
    assert endpoint.key_variable == variable


@pytest.mark.parametrize(
    ("llm", "risk"),
    [
        ({}, None),
        ({"model": "m"}, None),
        ({"base_url": "http://127.0.0.1:8080"}, None),
        ({"base_url": "https://localhost.example"}, "send the key in OPENAI_API_KEY to localhost.example"),
        (
            {"base_url": "http://api.openai.com", "api_key_env": "OPENAI_API_KEY"},
            "send the key in OPENAI_API_KEY to api.openai.com",
        ),
        ({"base_url": "http://gpu.example:8000"}, "send your source to gpu.example:8000"),
        ({"base_url": "https://gpu.example", "api_key_env": "UNSET_KEY"}, None),
        ({"provider": "claude"}, "run `claude`"),
        ({"command": ["./ask", "-q"]}, "run `./ask`"),
    ],
)
def test_programs_and_foreign_addresses_need_trust(monkeypatch, llm, risk):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    assert needs_trust(typed(**llm)) == risk
