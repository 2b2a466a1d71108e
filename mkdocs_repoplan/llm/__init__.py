"""Asks a language model for JSON, through any provider, without paying twice for the same reply.

A caller opens a `Client`, and gives it a `Request` with a function that checks the reply:

    client = open_client(settings.llm, state)  # None where no model is configured.
    request = Request(system, prompt("map.jinja", ...), object_schema(role=...), "map_folder", 300)
    role = client.ask(request, accept)  # `accept` raises BadReply to have the model asked again.

The client (`client.py`) masks secrets, looks in the reply cache, keeps to the budget and retries. Below it,
a provider makes one attempt: over HTTP (`servers.py`), or by running a program (`programs.py`).
"""

from mkdocs_repoplan.llm.client import Client, ModelUsage
from mkdocs_repoplan.llm.factory import needs_trust, open_client, with_environment, with_setting
from mkdocs_repoplan.llm.prompts import count_tokens, cut, prompt
from mkdocs_repoplan.llm.provider import Request, list_schema, object_schema

__all__ = [
    "Client",
    "ModelUsage",
    "Request",
    "count_tokens",
    "cut",
    "list_schema",
    "needs_trust",
    "object_schema",
    "open_client",
    "prompt",
    "with_environment",
    "with_setting",
]
