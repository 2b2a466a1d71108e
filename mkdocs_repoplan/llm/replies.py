"""Finds the JSON in a model's reply."""

import json
import re

from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.llm.provider import Completion, Ending

_THOUGHT_START = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]", re.IGNORECASE)
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]", re.IGNORECASE)
_LANDMARK = re.compile(
    rf'{_THOUGHT_START.pattern}|{_THOUGHT_END.pattern}|\{{\s*["}}]|\[\s*[{{"]', re.IGNORECASE
)
# Models put raw line breaks into strings.
_DECODER = json.JSONDecoder(strict=False)


def read_reply(completion: Completion) -> object:
    """Return a finished reply's data."""
    if completion.ending is Ending.CUT_OFF:
        raise BadReply("The reply was cut off at the token limit. It must be shorter.")
    if completion.ending is Ending.DECLINED:
        raise BadReply("The model, or its provider's filter, declined to answer.")
    return extract_json(completion.text)


def extract_json(text: str) -> object:
    """Return the longest JSON object or list outside the model's thoughts, whatever fences or chat surround it."""
    found: list[tuple[int, object]] = []
    position = 0
    while mark := _LANDMARK.search(text, position):
        position = mark.end()
        if _THOUGHT_START.match(mark[0]):
            end = _THOUGHT_END.search(text, position)
            position = end.end() if end else len(text)
        elif _THOUGHT_END.match(mark[0]):
            # Some chat templates open the thought themselves, so all until here was a draft.
            found.clear()
        else:
            try:
                value, position = _DECODER.raw_decode(text, mark.start())
                # Half of a surrogate pair could be stored nowhere.
                json.dumps(value, ensure_ascii=False).encode()
                found.append((position - mark.start(), value))
            except (ValueError, RecursionError) as error:
                # A sound part of a broken answer must not pass for the whole.
                found.append((len(text), BadReply(f"The reply is not valid JSON: {error}.")))
    best = max(
        reversed(found), key=lambda pair: pair[0], default=(0, BadReply("The reply holds no JSON object."))
    )[1]
    if isinstance(best, BadReply):
        raise best
    return best
