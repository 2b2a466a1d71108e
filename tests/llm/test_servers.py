import threading
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply, CallFailed, ModelError
from mkdocs_repoplan.llm.endpoint import find_endpoint
from mkdocs_repoplan.llm.servers import OpenAI

GOOD = {"ids": ["E1"]}


def message(server, stop_reason="end_turn"):
    content = [
        {"type": "thinking", "thinking": '{"a": "much longer draft"}'},
        {"type": "text", "text": '{"ids": ["E1"]}'},
    ]
    usage = {"input_tokens": 7, "output_tokens": 3}
    return server.raw(
        200, {"type": "message", "content": content, "stop_reason": stop_reason, "usage": usage}
    )


def test_openai_gets_a_strict_schema_and_a_bearer_token(model_server, connect, question, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-key\r\n")
    model_server.answer = GOOD
    assert connect().ask(question(), dict) == GOOD
    (sent,) = model_server.requests
    assert (sent.path, sent.headers["authorization"]) == ("/v1/chat/completions", "Bearer the-key")
    assert sent.body == {
        "model": "stand-in",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
        "max_tokens": 25_100,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "a_reply", "schema": question().schema, "strict": True},
        },
    }


def test_a_local_server_needs_no_key_model_or_proxy(model_server, connect, question, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "unknown://proxy")
    model_server.answer = model_server.raw(200, {"choices": [{"message": {"content": '{"a": 1}'}}]})
    client = connect(model=None, provider=None)
    assert client.ask(question(), dict) == {"a": 1}
    assert "authorization" not in model_server.requests[0].headers
    assert client.usage.output_tokens == 3


def test_azure_gets_its_own_header_and_the_newer_limit(model_server, connect, question, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "the-key")
    model_server.answer = GOOD
    connect(base_url=model_server.url.replace("v1", "openai/deployments/d?api-version=1")).ask(
        question(), dict
    )
    (sent,) = model_server.requests
    assert sent.path == "/openai/deployments/d/chat/completions?api-version=1"
    assert (sent.headers["api-key"], sent.body["max_completion_tokens"]) == ("the-key", 25_100)
    assert "max_tokens" not in sent.body
    assert not {"minItems", "maxItems"} & sent.schema["properties"]["ids"].keys()


def test_anthropic_gets_a_schema_without_sizes(model_server, connect, question, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-key")
    model_server.answer = message(model_server)
    client, request = connect(provider="anthropic"), question()
    assert client.ask(request, dict) == GOOD
    (sent,) = model_server.requests
    assert (sent.path, sent.headers["authorization"]) == ("/v1/messages", "Bearer the-key")
    assert sent.headers["anthropic-version"]
    assert (sent.system, sent.prompt, sent.body["max_tokens"]) == ("Be brief.", "Why?", 25_100)
    ids = sent.body["output_config"]["format"]["schema"]["properties"]["ids"]
    assert ids == {
        "type": "array",
        "items": {"type": "string"},
        "minItems": 1,
        "description": "{'maxItems': 3}",
    }
    assert request == question()
    assert (client.usage.input_tokens, client.usage.output_tokens) == (7, 3)


@pytest.mark.parametrize(
    ("reason", "complaint"),
    [("max_tokens", "cut off"), ("model_context_window_exceeded", "cut off"), ("refusal", "declined")],
)
def test_anthropic_replies_that_end_badly_are_refused(model_server, connect, question, reason, complaint):
    model_server.answer = message(model_server, reason)
    with pytest.raises(BadReply, match=complaint):
        connect(provider="anthropic").ask(question(), dict)


@pytest.mark.parametrize("ending", [{"refusal": "I cannot."}, {"finish_reason": "content_filter"}])
def test_openai_refusals_are_named(model_server, connect, question, ending):
    model_server.answer = model_server.completion(None, **ending)
    with pytest.raises(BadReply, match="declined"):
        connect().ask(question(), dict)


def test_a_refused_schema_is_learned_once_and_moves_into_the_prompt(model_server, connect, question):
    refusal = model_server.error(400, "This response_format type is unavailable now")
    model_server.answer = lambda request: refusal if "response_format" in request.body else GOOD
    client = connect()
    assert client.ask(question(), dict) == client.ask(question("How?"), dict) == GOOD
    forms = [request.body.get("response_format", {}).get("type") for request in model_server.requests]
    assert forms == ["json_schema", "json_object", None, None]
    assert '"maxItems": 3' in model_server.requests[-1].system
    assert client.usage.calls == 2


def test_an_anthropic_model_without_schemas_is_asked_in_words(model_server, connect, question):
    model_server.replies += [
        model_server.error(400, "output_config.format: unsupported"),
        message(model_server),
    ]
    assert connect(provider="anthropic").ask(question(), dict) == GOOD
    assert "output_config" not in model_server.requests[1].body


def test_the_limits_other_name_is_learned(model_server, connect, question):
    refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    model_server.replies += [model_server.error(400, refusal), GOOD]
    assert connect().ask(question(), dict) == GOOD
    assert model_server.requests[1].body["max_completion_tokens"] == 25_100


@pytest.mark.parametrize(
    ("status", "body", "kind", "advice"),
    [
        (401, {"error": {"message": "Incorrect key"}}, ModelError, "Incorrect key. Set OPENAI_API_KEY"),
        (400, [{"error": {"message": "API key not valid"}}], ModelError, "not valid. Set OPENAI_API_KEY"),
        (429, {"error": {"message": "Quota", "code": "insufficient_quota"}}, ModelError, "Add credit"),
        (429, {"error": {"code": "enforced_spend_limit_reached"}}, ModelError, "Add credit"),
        (400, {"error": {"message": "Your credit balance is too low"}}, ModelError, "Add credit"),
        (200, {"error": {"message": "Pay", "code": 402}}, ModelError, "402: Pay. Add credit"),
        (404, {"error": "model 'x' not found"}, ModelError, "not found. Check `llm.model`"),
        (200, b"<html>\x1b[2J Welcome", ModelError, "usually ends in /v1"),
        (301, b"", ModelError, "`llm.base_url`"),
        (400, {"error": {"message": "exceeds the available context size"}}, CallFailed, "max_input_tokens"),
        (400, {"message": "is longer than the maximum model length of 8"}, CallFailed, "max_input_tokens"),
        (429, {"error": {"message": "Request too large for x on tokens"}}, CallFailed, "max_input_tokens"),
        (429, [{"error": {"details": [{"quotaId": "RequestsPerDayPerProject"}]}}], ModelError, "Add credit"),
        (400, {"error": {"message": "x is not a valid model ID"}}, ModelError, "Check `llm.model`"),
        (404, {"error": {"message": "Failed", "metadata": {"raw": "No region"}}}, ModelError, "No region"),
        (413, b"Too large", CallFailed, "max_input_tokens"),
        (400, {"error": {"message": "Filtered", "code": "content_filter"}}, CallFailed, "`exclude`"),
    ],
)
def test_failures_that_will_not_pass_say_what_to_do(
    model_server, connect, question, status, body, kind, advice
):
    model_server.answer = model_server.raw(status, body)
    with pytest.raises(kind) as failure:
        connect().ask(question(), dict)
    assert advice in str(failure.value) and str(failure.value).isprintable()
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("status", "body", "headers", "wait"),
    [
        (429, {}, {"Retry-After": "7"}, 7),
        (429, {}, {"Retry-After": "1", "Retry-After-Ms": "250"}, 0.25),
        (429, {}, {"Retry-After": "soon"}, 1),
        (429, [{"error": {"details": [{"retryDelay": "31s"}]}}], {}, 31),
        (504, b"It took too long", {}, 1),
        (200, {"choices": []}, {}, 1),
        (200, {"choices": [{"finish_reason": "error", "error": {"code": 502}}]}, {}, 1),
        (200, b'{"cho', {"Content-Length": 99}, 1),
    ],
)
def test_the_wait_is_the_servers(model_server, connect, question, waits, status, body, headers, wait):
    model_server.replies += [model_server.raw(status, body, headers), GOOD]
    assert connect().ask(question(), dict) == GOOD
    assert waits == [wait]


def test_retry_after_may_be_a_date(model_server, connect, question, waits):
    model_server.replies += [
        model_server.error(503, retry_after=formatdate(time.time() + 90, usegmt=True)),
        GOOD,
    ]
    connect().ask(question(), dict)
    assert waits == [pytest.approx(80, abs=10)]


def test_a_silent_server_times_out(model_server, connect, question, waits):
    ended = threading.Event()
    model_server.answer = lambda _: ended.wait(30)
    with pytest.raises(CallFailed, match=r"llm\.timeout"):
        connect(timeout=0.05).ask(question(), dict)
    ended.set()
    assert waits == [1, 2, 4]


def test_a_shared_start_is_marked_for_anthropics_cache(model_server, connect, question, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-key")
    model_server.answer = message(model_server)
    connect(provider="anthropic").ask(replace(question(), shared_schema={"type": "object"}), dict)
    marked = {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}
    assert model_server.requests[0].system == [marked]


@pytest.mark.parametrize(
    ("url", "is_shared"), [("https://api.openai.com/v1", True), ("http://localhost/v1", False)]
)
def test_only_a_large_service_gets_the_shared_schema(question, monkeypatch, url, is_shared):
    monkeypatch.setenv("OPENAI_API_KEY", "the-key")
    settings = LlmSettings(provider="openai", model="any", base_url=url)
    request = replace(question(), shared_schema={"type": "object"})
    body = OpenAI(settings, find_endpoint(settings)).body(request, "", "json_schema", 100, frozenset())
    assert (body["response_format"]["json_schema"]["schema"] == {"type": "object"}) is is_shared
