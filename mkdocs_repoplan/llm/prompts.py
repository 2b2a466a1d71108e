"""Renders prompts from their templates, and estimates and limits their size in tokens."""

import functools
import json
import math

from mkdocs_repoplan.llm.provider import Request
from mkdocs_repoplan.templating import make_environment

TRUNCATED = "\n[...truncated]"
# Prose has about four bytes to a token; code and paths have fewer.
_BYTES_PER_TOKEN = 3.5
_environment = functools.cache(lambda: make_environment("prompts"))


def prompt(template_name: str, /, **values: object) -> str:
    """Render a file of templates/prompts/."""
    return _environment().get_template(template_name).render(values).strip()


def system_with_schema(request: Request) -> str:
    """Return the instructions for a model that cannot be given the schema in any other way."""
    return prompt(
        "schema.jinja", system=request.system, schema=json.dumps(request.schema, ensure_ascii=False)
    )


def count_tokens(text: str) -> int:
    """Estimate a text's tokens, for any model."""
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)


def cut(text: str, tokens: int) -> str:
    """Shorten a text to `tokens`, at the end of a line if one is near, and mark the place."""
    if count_tokens(text) <= tokens:
        return text
    room = max(0, int(tokens * _BYTES_PER_TOKEN) - len(TRUNCATED))
    kept = text.encode(errors="replace")[:room].decode(errors="ignore")
    lines = kept.rpartition("\n")[0]
    return (lines if len(lines) > len(kept) / 2 else kept) + TRUNCATED
