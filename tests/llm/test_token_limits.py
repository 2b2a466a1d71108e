"""Room for thinking, servers' limits on output, the user's caps, and prompts that a server cuts."""

import json

import pytest

from mkdocs_repoplan.errors import BudgetSpent, CallFailed

GOOD = {"ids": ["E1"]}
CODE = "def total(cart):\n    return sum(item.price * item.count for item in cart.items)\n"


@pytest.fixture
def reply(model_server):
    def make(text, *, ending="stop", read=100, written=10):
        response = model_server.completion(text, ending)
        response.body["usage"] = {"prompt_tokens": read, "completion_tokens": written}
        return response

    return make


@pytest.fixture
def thinker(reply):
    """Return a model that thinks for so many hidden tokens before it answers."""

    def make(thoughts):
        def answer(request):
            limit = request.body["max_tokens"]
            if limit < thoughts + 10:
                return reply("", ending="length", read=3, written=limit)
            return reply(json.dumps(GOOD), read=3, written=thoughts + 10)

        return answer

    return make


def limits(server):
    return [request.body["max_tokens"] for request in server.requests]


def test_a_thinking_model_has_room_on_any_host(model_server, connect, question, thinker):
    model_server.answer = thinker(20_000)
    client = connect()
    assert client.ask(question(), dict) == client.ask(question("How?"), dict) == GOOD
    assert client.usage.calls == 2


def test_a_model_that_does_not_think_has_no_room_until_it_does(model_server, connect, question, thinker):
    model_server.replies += [thinker(0), thinker(0), thinker(900), thinker(900), thinker(0), thinker(0)]
    client = connect()
    assert [client.ask(question(str(n)), dict) for n in range(5)] == [GOOD] * 5
    assert limits(model_server) == [25_100, 100, 100, 25_100, 25_100, 25_100]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "max_tokens is too large: {}. This model supports at most 8192 completion tokens."),
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
        (402, "This request requires more credits, or fewer max_tokens."),
        (413, "Request too large on tokens per minute (TPM): Limit 9000, Requested {}"),
    ],
)
def test_a_servers_highest_limit_is_learned(model_server, connect, question, thinker, status, message):
    def answer(request):
        limit = request.body["max_tokens"]
        return model_server.error(status, message.format(limit)) if limit > 8192 else thinker(5000)(request)

    model_server.answer = answer
    client = connect()
    assert client.ask(question(), dict) == client.ask(question("How?"), dict) == GOOD
    assert limits(model_server) == [25_100, 16_384, 8192, 8192]


@pytest.mark.parametrize(
    "message", ["The maximum context length is 1024 tokens, but you requested {}.", "No."]
)
def test_a_server_with_no_room_to_spare_still_answers(model_server, connect, question, message):
    def answer(request):
        limit = request.body["max_tokens"]
        return model_server.error(400, message.format(limit)) if limit > 1000 else GOOD

    model_server.answer = answer
    assert connect().ask(question(), dict) == GOOD


def test_thinking_stays_within_the_cap_and_uses_it_up(model_server, connect, question, thinker):
    model_server.answer = thinker(3000)
    client = connect(max_tokens=10_000)
    results = [result for _, result in client.each(lambda n: client.ask(question(n), dict), "abcdef", "")]
    assert results.count(GOOD) == sum(isinstance(result, BudgetSpent) for result in results) == 3
    assert client.usage.input_tokens + client.usage.output_tokens <= 10_000

    next_run = connect()
    assert [next_run.ask(question(n), dict) for n in "abcdef"] == [GOOD] * 6
    assert next_run.usage.calls == 3


@pytest.mark.parametrize(("lines", "kept"), [(400, 2050), (400, 4096), (210, 4096), (210, 4095), (210, 4000)])
def test_the_answer_to_a_cut_prompt_is_neither_used_nor_kept(
    model_server, connect, question, reply, lines, kept
):
    model_server.answer = reply('{"ids": ["guess"]}', read=kept)
    client = connect()
    with pytest.raises(CallFailed, match="OLLAMA_CONTEXT_LENGTH"):
        client.ask(question(CODE * lines), dict)
    assert not client.has_stopped

    model_server.answer = reply(json.dumps(GOOD), read=lines * 21)
    assert connect().ask(question(CODE * lines), dict) == GOOD


def test_a_whole_prompt_may_have_the_size_of_a_context(model_server, connect, question, reply):
    model_server.replies += [reply(json.dumps(GOOD), read=4096), reply(json.dumps(GOOD), read=4106)]
    assert connect().ask(question(CODE * 210), dict) == GOOD


def test_text_that_makes_few_tokens_is_not_taken_for_cut(model_server, connect, question, reply):
    model_server.answer = reply(json.dumps(GOOD), read=1210)
    assert connect().ask(question(f"{' ' * 40}# {'-' * 64}\n" * 300), dict) == GOOD
