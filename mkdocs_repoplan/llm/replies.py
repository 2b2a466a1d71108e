"""Finds the JSON in a model's reply."""

import json
import re
from typing import Any

from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.llm.provider import Completion, StopReason

_THOUGHT_START = r"<(?:think|thinking|thought|reasoning)>|\[THINK\]"
_THOUGHT_END = r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]"
_THOUGHT_OR_JSON = re.compile(
    rf'(?P<start>{_THOUGHT_START})|(?P<end>{_THOUGHT_END})|\{{\s*["}}]|\[\s*[{{"]', re.I
)
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*+"?|(?P<end>{_THOUGHT_END})|[][{{}}]', re.I | re.S)


def read_reply(completion: Completion) -> object:
    """Return a finished reply's data."""
    if completion.ending is StopReason.CUT_OFF:
        raise BadReply("The reply was cut off at the token limit. It must be shorter.")
    if completion.ending is StopReason.DECLINED:
        raise BadReply("The model, or its provider's filter, declined to answer.")
    return extract_json(completion.text)


def match_enums(value: object, schema: dict[str, Any]) -> object:
    """Spell each enum's value as the schema does. Anthropic, for one, does not guarantee its letter case."""
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {
            name: match_enums(item, properties[name]) if name in properties else item
            for name, item in value.items()
        }
    if isinstance(value, list) and "items" in schema:
        return [match_enums(item, schema["items"]) for item in value]
    if isinstance(value, str):
        choices = [choice for choice in schema.get("enum", ()) if choice.casefold() == value.casefold()]
        if len(choices) == 1:
            return choices[0]
    return value


def extract_json(text: str) -> object:
    """Return the longest JSON object or list outside the model's `<think>` tags, in a code fence or not."""
    best, position = "", 0
    while mark := _THOUGHT_OR_JSON.search(text, position):
        position = mark.end()
        if mark["start"]:
            end = re.compile(_THOUGHT_END, re.I).search(text, position)
            position = end.end() if end else len(text)
        elif mark["end"]:
            # Some chat templates open the thought themselves, so all until here was a draft.
            best = ""
        else:
            position = _end_of_brackets(text, mark.start())
            best = max(text[mark.start() : position], best, key=len)
    if not best:
        raise BadReply("The reply holds no JSON object.")
    try:
        # Models put raw line breaks into strings, and half of a surrogate pair could be stored nowhere.
        value = json.loads(best, strict=False)
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise BadReply(f"The reply is not valid JSON: {error}.") from None
    return value


def _end_of_brackets(text: str, start: int) -> int:
    """Return where the bracket at `start` is closed, or else where a thought or the text ends.

    It counts brackets instead of parsing, so that a valid part inside a broken value is not taken for the
    reply.
    """
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token["end"]:
            return token.start()
        if token[0] in ("{", "["):
            depth += 1
        elif token[0] in ("}", "]"):
            depth -= 1
        if not depth:
            return token.end()
    return len(text)
