from mkdocs_repoplan.llm import Request
from mkdocs_repoplan.state import State


def test_a_reply_is_paid_for_once(model_server, tmp_path):
    model_server.replies += [model_server.error(500), "no", {"a": 1}]
    for _ in range(2):
        client = model_server.client(State(tmp_path / "s"))
        assert list(client.each(lambda r: client.ask(Request("s", r, {}, "n", 9), dict), ["p"], "x")) == [
            ("p", {"a": 1})
        ]
    assert len(model_server.requests) == 3
