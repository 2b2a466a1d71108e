import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.llm import ModelUsage, count_tokens, open_client
from mkdocs_repoplan.llm.provider import Completion
from mkdocs_repoplan.llm.reply_cache import CachedReply, ReplyCache

GOOD = {"ids": ["E1"]}


def with_ids(reply):
    if "ids" not in reply:
        raise BadReply("It has no ids.")
    return reply["ids"]


def ask_many(client, question, count):
    return dict(client.each(lambda n: client.ask(question(str(n)), with_ids), range(count), "Asking"))


def test_a_reply_is_paid_for_once_per_model_and_request(model_server, connect, question):
    model_server.answer = GOOD
    first, second = connect(), connect()
    assert not first.is_cached(question())
    assert first.ask(question(), with_ids) == second.ask(question(), with_ids) == ["E1"]
    assert second.is_cached(question())
    assert (first.usage, second.usage) == (ModelUsage(1, 100, 10), ModelUsage())
    assert not second.is_cached(question("How?"))
    assert not connect(model="another").is_cached(question())
    second.ask(question(), with_ids, fresh=True)
    assert len(model_server.requests) == 2


def test_a_refused_reply_is_asked_for_again_with_the_reason(model_server, connect, question):
    model_server.replies += [{"other": 1}, GOOD]
    assert connect().ask(question(), with_ids) == connect().ask(question(), with_ids) == ["E1"]
    _, retry = model_server.requests
    assert retry.prompt.startswith("Why?") and "It has no ids." in retry.prompt


def test_two_refusals_are_remembered_for_a_day(model_server, connect, question):
    model_server.replies += ["No.", {"other": 1}, GOOD]
    for _ in range(2):
        with pytest.raises(BadReply, match="no ids"):
            connect().ask(question(), with_ids)
    assert len(model_server.requests) == 2
    tomorrow = connect()
    tomorrow.now = lambda: time.time() + 25 * 3600
    assert tomorrow.ask(question(), with_ids) == ["E1"]


def test_a_cut_off_reply_is_never_used_and_gets_more_room(model_server, connect, question):
    model_server.answer = model_server.completion('{"ids": ["E1"]}', "length")
    with pytest.raises(BadReply, match="cut off"):
        connect().ask(question(), with_ids)
    assert [request.body["max_tokens"] for request in model_server.requests] == [25_100, 25_200]


@pytest.mark.parametrize("status", [0, 408, 429, 500, 503, 529])
def test_transient_failures_are_retried_after_one_two_and_four_seconds(
    model_server, connect, question, waits, status
):
    model_server.replies += [model_server.error(status, retry_after=None)] * 3 + [GOOD]
    assert connect().ask(question(), with_ids) == ["E1"]
    assert waits == [1, 2, 4]


def test_a_call_whose_retries_run_out_fails_alone(model_server, connect, question):
    model_server.replies += [model_server.error(500, "Oops")] * 4 + [GOOD]
    client = connect()
    with pytest.raises(CallFailed, match=r"500: Oops\. Run again later"):
        client.ask(question(), with_ids)
    assert client.ask(question(), with_ids) == ["E1"]


def test_an_unexplained_refusal_costs_one_call_unless_all_get_it(model_server, connect, question):
    model_server.answer = lambda request: model_server.error(400) if request.prompt == "0" else GOOD
    results = ask_many(connect(concurrency=1), question, 3)
    assert isinstance(results[0], CallFailed) and results[1] == results[2] == ["E1"]

    model_server.answer = model_server.error(400)
    client = connect(concurrency=1, model="another")
    ask_many(client, question, 30)
    assert client.has_stopped and client.usage.calls == 4


def test_a_server_that_is_down_is_not_tried_for_every_item(model_server, connect, question):
    model_server.answer = model_server.error(503)
    results = ask_many(connect(concurrency=1), question, 30)
    assert [type(result) for result in results.values()] == [CallFailed] * 30
    assert len(model_server.requests) == 16


def test_a_wait_of_an_hour_ends_the_calls_at_once(model_server, connect, question, waits):
    model_server.answer = model_server.error(429, retry_after="3600")
    results = ask_many(connect(concurrency=1), question, 3)
    assert all("again in 3600 s" in str(result) for result in results.values())
    assert (waits, len(model_server.requests)) == ([], 1)


def test_a_permanent_error_stops_all_calls_and_keeps_the_finished(model_server, connect, question):
    model_server.replies += [GOOD, GOOD, model_server.error(401, "Bad key")]
    client = connect(concurrency=1)
    results = ask_many(client, question, 20)
    assert len(model_server.requests) == 3
    assert len({str(result) for result in results.values() if isinstance(result, ModelError)}) == 1
    assert client.ask(question("1"), with_ids) == ["E1"]


def test_a_permanent_error_wakes_calls_that_wait(model_server, state, question):
    both = threading.Barrier(2)

    def answer(request):
        both.wait(10)
        return (
            model_server.error(429, retry_after="200") if request.prompt == "0" else model_server.error(401)
        )

    model_server.answer = answer
    assert {type(result) for result in ask_many(model_server.client(state), question, 2).values()} == {
        ModelError
    }
    assert len(model_server.requests) == 2


def test_four_calls_run_at_once(model_server, connect, question):
    four, client, threads = threading.Barrier(4), connect(), set()
    model_server.answer = lambda _: {"ids": [four.wait(10)]}

    def work(n):
        threads.add(threading.get_ident())
        return client.ask(question(str(n)), with_ids)[0]

    assert sorted(result for _, result in client.each(work, range(8), "")) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert len(threads) == 4


@pytest.mark.parametrize("cap", [{"max_calls": 3}, {"max_tokens": 340, "concurrency": 1}])
def test_a_cap_is_never_passed_and_the_next_run_goes_on(model_server, connect, question, cap):
    model_server.answer = GOOD
    for spent in (3, 6):
        results = ask_many(connect(**cap), question, 10)
        assert len(model_server.requests) == spent
        assert sum(isinstance(result, BudgetSpent) for result in results.values()) == 10 - spent


def test_a_dry_run_needs_no_key_and_makes_no_call(model_server, state, question):
    client = open_client(LlmSettings(**model_server.options, api_key_env="UNSET_KEY"), state, dry_run=True)
    with pytest.raises(BudgetSpent):
        client.ask(question(), with_ids)
    assert not model_server.requests


def test_a_huge_prompt_is_cut_to_the_budget(model_server, connect, question):
    model_server.answer = GOOD
    connect(max_input_tokens=500).ask(question("var é=1;" * 100_000), with_ids)
    (sent,) = model_server.requests
    assert sent.prompt.endswith("[...truncated]")
    assert 490 < count_tokens(sent.system + sent.prompt) <= 500


def test_secrets_reach_no_prompt_cache_log_or_error(
    model_server, connect, question, state, monkeypatch, caplog
):
    key, token = "CANARY-own-key", "ghp_" + "CANARY" * 6
    monkeypatch.setenv("REPOPLAN_LLM_API_KEY", key)
    caplog.set_level("DEBUG")
    model_server.replies += [
        model_server.error(500, key),
        {"ids": [key]},
        model_server.error(401, f"Bad: {key}"),
    ]
    client = connect()
    assert client.ask(question(f"{token} {key} \udcff"), with_ids) == ["REDACTED"]
    with pytest.raises(ModelError) as failure:
        client.ask(question(), with_ids)
    (stored,) = state.folder.rglob("*.json")
    assert (
        "CANARY" not in f"{failure.value} {caplog.text} {stored.read_text()} {model_server.requests[0].body}"
    )


@pytest.mark.parametrize("damage", [b"", b'{"completion": {"te', b"\xff\xfe", b"[1]"])
def test_a_damaged_cache_costs_only_a_call(model_server, connect, question, state, damage):
    model_server.answer = GOOD
    connect().ask(question(), with_ids)
    (stored,) = state.folder.rglob("*.json")
    stored.write_bytes(damage)
    assert connect().ask(question(), with_ids) == ["E1"]
    assert len(model_server.requests) == 2


def test_the_cache_drops_the_reply_that_lay_unused_longest(state):
    cache, entry = ReplyCache(state, limit=2), CachedReply(Completion("{}"), 0)
    for age, key in enumerate("ab"):
        cache.put(key, entry)
        os.utime(next(state.folder.rglob(f"{key}.json")), (age, age))
    cache.get("a")
    cache.put("c", entry)
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


def test_a_cache_that_cannot_be_written_fails_no_call(model_server, connect, question, state):
    state.folder.write_text("A file is in the way.")
    model_server.answer = GOOD
    assert connect().ask(question(), with_ids) == ["E1"]


RUN = """
import pathlib, signal, sys
from mkdocs_repoplan import config, llm, state
signal.signal(signal.SIGINT, signal.default_int_handler)
settings = config.LlmSettings(model="m", base_url=sys.argv[1], concurrency=1)
client = llm.open_client(settings, state.State(pathlib.Path(sys.argv[2])))
list(client.each(lambda n: client.ask(llm.Request("s", n, {}, "n", 9), dict), "abcd", ""))
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_ends_at_once_and_resumes(model_server, state, ending):
    reached, ended = threading.Event(), threading.Event()
    model_server.replies += [GOOD, GOOD, lambda _: (reached.set(), ended.wait(60), GOOD)[-1]]
    model_server.answer = GOOD
    line = [sys.executable, "-c", RUN, model_server.url, state.folder]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        assert reached.wait(30)
        process.send_signal(ending)
        assert process.wait(20) != 0
    ended.set()
    subprocess.run(line, check=True)
    assert "".join(request.prompt for request in model_server.requests) == "abccd"


@pytest.mark.parametrize(("readable", "calls"), [((), 16), ((7,), 23)])
def test_a_model_that_gives_no_json_is_not_paid_for_long(model_server, connect, question, readable, calls):
    model_server.answer = lambda request: {"a": 1} if len(model_server.requests) in readable else "Hello"
    client = connect(concurrency=1)
    outcomes = [*client.each(lambda n: client.ask(question(f"{n}?"), dict), range(20), "Asking")]
    assert len(model_server.requests) == calls
    assert "another `llm.model`" in str(outcomes[-1][1])
