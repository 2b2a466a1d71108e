"""Infers from a reply's token counts what servers do not say: that a model thinks, or a prompt was cut."""

import re

from mkdocs_repoplan.llm.prompts import count_tokens
from mkdocs_repoplan.llm.provider import Completion, Request, StopReason

_STARTS_AS_JSON = re.compile(r"\s*(?:```|\{|\[(?!THINK\]))")
_COUNTING_ERROR = 2
"""How many times our estimate a text may really count."""

# Tokenizers split a text about like this first, and then split the parts further.
_TOKEN_PARTS = re.compile(r"(?:[^\w\s]|_)?[^\W\d_]{1,12}|\d{1,3}|[^\w\s]+")
_SMALLEST_CONTEXT = 500
"""A lower count is a placeholder, or leaves out what the server had cached."""
_SMALLEST_USUAL_CONTEXT = 2000
_LEAST_SHARE_OF_ESTIMATE = 0.8


def shows_thinking(completion: Completion, output_limit: int) -> bool:
    """Say whether most of the output went into something other than the answer, hidden or in think tags."""
    if not _STARTS_AS_JSON.match(completion.text):
        return True
    spent = output_limit if completion.ending is StopReason.CUT_OFF else completion.output_tokens or 0
    return spent > _COUNTING_ERROR * count_tokens(completion.text)


def prompt_was_cut(request: Request, completion: Completion) -> bool:
    """Say whether the server counted fewer input tokens than any tokenizer would make of the prompt.

    Ollama drops the start of a prompt that does not fit its context, and answers as usual. That count is
    the only sign.
    """
    read = completion.input_tokens or 0
    if read < _SMALLEST_CONTEXT:
        return False
    text = f"{request.system}\n{request.prompt}"
    return read < min(len(_TOKEN_PARTS.findall(text)), _LEAST_SHARE_OF_ESTIMATE * count_tokens(text))


def may_fill_context(completion: Completion) -> bool:
    """Say whether the count of input tokens is a usual context's size, give or take a few marker tokens.

    A prompt that lost only a little shows no other sign, but a whole one can have that size by chance.
    """
    read = completion.input_tokens or 0
    return read >= _SMALLEST_USUAL_CONTEXT and (read % 1000 == 0 or read % 1024 in (1023, 0, 1, 2, 3))
