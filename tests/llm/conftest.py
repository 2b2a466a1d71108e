import pytest

from mkdocs_repoplan.llm import Request
from mkdocs_repoplan.state import State


@pytest.fixture
def state(tmp_path):
    return State(tmp_path / ".repoplan")


@pytest.fixture
def question():
    def make(prompt="Why?"):
        ids = {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 3}
        schema = {
            "type": "object",
            "properties": {"ids": ids},
            "required": ["ids"],
            "additionalProperties": False,
        }
        return Request("Be brief.", prompt, schema, "a reply", 100)

    return make


@pytest.fixture
def waits():
    return []


@pytest.fixture
def connect(model_server, state, waits):
    """Open a client of the stand-in, which notes its waits instead of sleeping."""

    def open_one(**settings):
        client = model_server.client(state, **settings)
        client.sleep = waits.append
        return client

    return open_one
