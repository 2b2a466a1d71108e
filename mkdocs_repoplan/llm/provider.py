"""The interface between the client and a provider: requests, replies and kinds of failure."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from mkdocs_repoplan.errors import CallFailed
from mkdocs_repoplan.repo.secrets import MASK, mask, mask_formats


@dataclass(frozen=True)
class Request:
    """One question, whose answer is JSON that follows `schema`. Its objects are made by `object_schema`."""

    system: str
    prompt: str
    schema: dict[str, Any]
    name: str
    max_output_tokens: int
    shared_schema: dict[str, Any] | None = None
    """Set where many requests start with the same `system`, which a provider may then cache.

    The large services put the schema before it, so they get this one, with the ids of all such requests.
    """


def object_schema(**properties: object) -> dict[str, Any]:
    """Return the schema of an object as OpenAI's strict mode wants it: closed, with every field required."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def list_schema(items: object, most: int) -> dict[str, Any]:
    """Return the schema of a list. Without a bound, a small model repeats itself until it is cut off."""
    return {"type": "array", "items": items, "minItems": 1, "maxItems": most}


class StopReason(StrEnum):
    """Why a model stopped writing."""

    COMPLETE = "complete"
    CUT_OFF = "cut off"
    DECLINED = "declined"


STOP_REASONS = {
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded"), StopReason.CUT_OFF),
    **dict.fromkeys(("content_filter", "refusal", "schema_enforcement_failed"), StopReason.DECLINED),
}
"""OpenAI's and Anthropic's reasons to stop. Any other counts as complete."""
TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|is too long|input token count|max(?:imum)?[ _]model[ _]len", re.I
)
FILTERED = re.compile(r"content[ _]filter|invalid_prompt|flagged|usage policy", re.I)
UNKNOWN_MODEL = re.compile(
    r"\bmodel\b.{0,80}(?:not found|not exist|retired|decommissioned)"
    r"|(?:unknown|invalid|not a valid|no such) model",
    re.I,
)


@dataclass(frozen=True)
class Completion:
    """A model's raw reply. A count is None where the provider gives none."""

    text: str
    ending: StopReason = StopReason.COMPLETE
    input_tokens: int | None = None
    output_tokens: int | None = None


class TransientFailure(CallFailed):
    """A failure that may pass. `wait` is the seconds that the server asked for."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class UnexplainedFailure(CallFailed):
    """A failure that may lie with this one request or with all. Only the next calls can tell."""


class Provider(Protocol):
    """A server or a program that answers requests."""

    @property
    def thinking_room(self) -> int:
        """The output tokens that the next call should have for thinking, beside those for its answer."""

    def __call__(self, request: Request, thinking_room: int) -> Completion:
        """Make one attempt, from any thread. Raises CallFailed, one of its subclasses, or ModelError."""


def anthropic_input_tokens(usage: dict[str, Any]) -> int:
    """Return a prompt's whole size. Anthropic reports its cached and uncached parts in separate fields."""
    return sum(count or 0 for name, count in usage.items() if name.endswith("input_tokens"))


def conceal(text: str, key: str | None) -> str:
    """Mask secrets in known formats, such as a cloud provider's tokens, and our own key.

    A key of under eight characters is left alone: it is a local server's placeholder, and may be a plain
    word.
    """
    return mask_formats(text.replace(key, MASK) if key and len(key) >= 8 else text)


def quote(text: str, key: str | None = None) -> str:
    """Mask and shorten what a server or program said, so that it fits into one line of a log."""
    words = "".join(c if c.isprintable() else " " for c in mask(conceal(text, key))[:2000]).split()
    return " ".join(words)[:400].rstrip(".") or "no reason given"
