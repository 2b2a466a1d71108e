"""The providers that are reached over HTTP: OpenAI-compatible servers and Anthropic.

"Compatible" servers differ in what they accept, and none says so beforehand. So a provider asks in the best
way first, and steps down when a refusal blames something: from a JSON schema to JSON mode to plain text, from
one name of the output limit to the other, and from a high limit to a lower one. It remembers what worked for
the rest of the run. Servers share no error codes, so their messages have to be matched by patterns.
"""

import logging
import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx
import msgspec

from mkdocs_repoplan import http
from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import CallFailed, ModelError
from mkdocs_repoplan.llm.endpoint import Endpoint
from mkdocs_repoplan.llm.prompts import system_with_schema
from mkdocs_repoplan.llm.provider import (
    FILTERED,
    STOP_REASONS,
    TOO_LONG,
    UNKNOWN_MODEL,
    Completion,
    Request,
    StopReason,
    TransientFailure,
    UnexplainedFailure,
    anthropic_input_tokens,
    quote,
)
from mkdocs_repoplan.llm.tokens import shows_thinking

log = logging.getLogger(__name__)

Json = dict[str, Any]

_NO_QUOTA = re.compile(
    r"insufficient_quota|billing_(?:error|hard)|spend_limit|credit balance|usage limits|PerDayPer", re.I
)
_BAD_SCHEMA = re.compile(r"response[_ ]?format|schema|output_(?:config|format)|grammar|json[ _]mode", re.I)
_UNKNOWN_FIELD = re.compile(r"unsupported|not (?:supported|permitted)|unknown|unrecognized", re.I)
_OUTPUT_LIMIT = re.compile(r"(?:max|completion|output|new)[ _]?tokens", re.I)
_THINKING_TOKENS = 25_000
"""What OpenAI advises to leave for a model's reasoning, which counts toward the limit on output."""
_LOWEST_OUTPUT_LIMIT = 2048
"""Every server takes this much, so a lower limit would cure no refusal."""
_SIZE_KEYWORDS = ("maxItems", "maxLength", "pattern")


class HttpProvider:
    """What the two protocols share: posting, sorting failures, and learning what a server refuses."""

    forms: tuple[str, ...]
    """The ways to ask for JSON, best first."""

    def __init__(self, settings: LlmSettings, endpoint: Endpoint) -> None:
        self.model = settings.model
        self.endpoint = endpoint
        self._refused: set[str] = set()
        """The forms and fields that this server has refused, which later requests leave out."""
        self._highest_limit: int | None = None
        """A limit on output that the server took after it had refused a higher one."""
        self._thinks: bool | None = None
        """Whether any reply has shown reasoning tokens. None before the first reply."""
        self._timeout = settings.timeout

    @property
    def thinking_room(self) -> int:
        """The output tokens to add for reasoning. Every model gets them until a reply shows that it has none.

        Unused room has a price: it counts against rate limits, and a small model that repeats itself would
        fill it.
        """
        return 0 if self._thinks is False else _THINKING_TOKENS

    def __call__(self, request: Request, thinking_room: int) -> Completion:
        """Post the request, and again without what the server refuses. A refusal costs no tokens."""
        limit = request.max_output_tokens + thinking_room
        limit = min(limit, self._highest_limit or limit)
        limit_was_refused = False
        while True:
            refused = frozenset(self._refused)
            form = next((form for form in self.forms if form not in refused), None)
            system = request.system if form == "json_schema" else system_with_schema(request)
            body = self.body(request, system, form, limit, refused)
            response = self._post(body)
            if (completion := self._completion(response)) is not None:
                self._thinks = shows_thinking(completion, limit) or bool(self._thinks)
                if limit_was_refused:
                    self._highest_limit = limit
                return completion

            if feature := _refused_feature(response, body, form):
                if feature not in self._refused:
                    self._refused.add(feature)
                    log.info("%s does not take `%s`; going on without.", self.endpoint.host, feature)
                continue
            failure = self._failure(response)
            blames_limit = _blames_output_limit(response, limit)
            if blames_limit and limit > _LOWEST_OUTPUT_LIMIT:
                limit = _power_of_two_below(limit)
                # What fits into the context depends on the prompt, so it says nothing about other calls.
                limit_was_refused = not TOO_LONG.search(response.text)
            elif limit > request.max_output_tokens and (
                blames_limit or isinstance(failure, UnexplainedFailure)
            ):
                # The last try has no room for thinking. Some gateways do not say what they refuse.
                limit = request.max_output_tokens
            else:
                raise failure

    def body(
        self, request: Request, system: str, form: str | None, limit: int, refused: frozenset[str]
    ) -> Json:
        """Return the JSON to post. `form` is one of `forms`, or None to ask for JSON in the prompt alone."""
        raise NotImplementedError

    def read(self, reply: Json) -> Json:
        """Return the fields of a Completion, taken from a successful response's JSON."""
        raise NotImplementedError

    def _schema(self, request: Request) -> Json:
        return (self.endpoint.is_known and request.shared_schema) or request.schema

    def _post(self, body: Json) -> httpx.Response:
        endpoint = self.endpoint
        try:
            return http.send(
                "POST",
                endpoint.url,
                headers=endpoint.headers,
                json=body,
                timeout=self._timeout,
                is_loopback=endpoint.is_loopback,
            )
        except http.NoReplyInTime:
            raise TransientFailure(
                f"{endpoint.host} sent no reply within `llm.timeout` ({self._timeout:g} s)."
            ) from None
        except http.Unreachable as error:
            raise TransientFailure(
                f"{endpoint.host} cannot be reached: {quote(str(error), endpoint.key)}."
            ) from None
        except http.CannotSend as error:
            cause = quote(str(error), endpoint.key)
            raise ModelError(
                f"{endpoint.host}: {cause}. Check `llm.base_url`, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None

    def _completion(self, response: httpx.Response) -> Completion | None:
        """Return the reply in a response, or None if it is a failure or has an unexpected shape."""
        with suppress(ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError):
            if response.is_success:
                return msgspec.convert(self.read(response.json()), Completion, strict=False)
        return None

    def _failure(self, response: httpx.Response) -> CallFailed | ModelError:
        """Return the error for a failed response. Its type says: retry, skip this call, or stop all."""
        status, text = response.status_code, response.text
        error = _error_in(response)
        if response.is_success and (error or '"choices"' in text):
            # A gateway that has already sent its status reports a failure in the body.
            status = code if isinstance(code := error.get("code"), int) else 502
        said = f"{self.endpoint.host} answered {status}: {quote(_reason_in(response), self.endpoint.key)}."
        if status == 402 or _NO_QUOTA.search(text):
            return ModelError(f"{said} Add credit to the account, or use another key.")
        # OpenAI's 429 for one request above the allowance of a whole minute would never pass.
        if status == 413 or ("Request too large" in text if status == 429 else TOO_LONG.search(text)):
            return CallFailed(f"{said} Lower `llm.max_input_tokens`, or give the model a larger context.")
        if status in (408, 409, 429) or status >= 500:
            return TransientFailure(said, _retry_after(response))
        if FILTERED.search(text):
            return CallFailed(f"{said} To leave the file out, add it to `exclude`.")
        if status in (401, 403) or re.search(r"api[ _-]?key", text, re.I):
            return ModelError(f"{said} Set {self.endpoint.key_variable} to a key that may use this model.")
        if status in (400, 422) and not UNKNOWN_MODEL.search(text):
            return UnexplainedFailure(f"{said} If every call fails, check `llm.model` and `llm.base_url`.")
        return ModelError(f"{said} Check `llm.model` and `llm.base_url`, which usually ends in /v1.")


class OpenAI(HttpProvider):
    """Chat completions."""

    forms = ("json_schema", "json_object")

    def body(
        self, request: Request, system: str, form: str | None, limit: int, refused: frozenset[str]
    ) -> Json:
        # OpenAI's newer models refuse the old name, and many other servers silently ignore the new one.
        names = ["max_tokens", "max_completion_tokens"]
        if self.endpoint.is_openai:
            names.reverse()
        body: Json = {"model": self.model} if self.model else {}
        body["messages"] = [
            {"role": "system", "content": system},
            {"role": "user", "content": request.prompt},
        ]
        if name := next((name for name in names if name not in refused), None):
            body[name] = limit
        if form:
            body["response_format"] = {"type": form}
        if form == "json_schema":
            name = re.sub(r"[^\w-]", "_", request.name, flags=re.ASCII)[:64]
            schema = self._schema(request)
            if self.endpoint.is_known:
                # Azure supports none of these, and Gemini finds nested ones too costly.
                schema = _move_to_descriptions(schema, ("minItems", *_SIZE_KEYWORDS))
            body["response_format"][form] = {"name": name, "schema": schema, "strict": True}
        return body

    def read(self, reply: Json) -> Json:
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        if choice.get("finish_reason") == "error":
            raise ValueError
        message = choice.get("message") or {}
        content = message.get("content") or ""
        return {
            "text": content if isinstance(content, str) else _text_of(content),
            "ending": STOP_REASONS.get(
                "refusal" if message.get("refusal") else choice.get("finish_reason"), StopReason.COMPLETE
            ),
            "input_tokens": usage.get("prompt_tokens"),
            "output_tokens": usage.get("completion_tokens"),
        }


class Anthropic(HttpProvider):
    """The Messages API."""

    forms = ("json_schema",)

    def body(
        self, request: Request, system: str, form: str | None, limit: int, refused: frozenset[str]
    ) -> Json:
        messages = [{"role": "user", "content": request.prompt}]
        body: Json = {
            "model": self.model,
            "max_tokens": limit,
            "system": system,
            "messages": messages,
        }
        if request.shared_schema:
            # Anthropic caches only what is marked.
            body["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        if form:
            schema = _move_to_descriptions(self._schema(request), _SIZE_KEYWORDS)
            body["output_config"] = {"format": {"type": form, "schema": schema}}
        return body

    def read(self, reply: Json) -> Json:
        usage = reply.get("usage") or {}
        return {
            "text": _text_of(reply["content"]),
            "ending": STOP_REASONS.get(reply.get("stop_reason") or "", StopReason.COMPLETE),
            "input_tokens": anthropic_input_tokens(usage),
            "output_tokens": usage.get("output_tokens"),
        }


def _text_of(blocks: list[Json]) -> str:
    """Join the text blocks of a message, leaving out the model's thinking."""
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _move_to_descriptions(schema: Json, keywords: tuple[str, ...]) -> Json:
    """Move keywords that a server refuses into descriptions, where the model still reads them."""
    node = dict(schema)
    if moved := {name: node.pop(name) for name in keywords if name in node}:
        node["description"] = str(moved)
    if "items" in node:
        node["items"] = _move_to_descriptions(node["items"], keywords)
    if "properties" in node:
        node["properties"] = {
            name: _move_to_descriptions(inner, keywords) for name, inner in node["properties"].items()
        }
    return node


def _refused_feature(response: httpx.Response, body: Json, form: str | None) -> str | None:
    """Return the form or field that a failure blames, if the request can do without it."""
    text = response.text
    if response.status_code not in (400, 404, 415, 422, 500, 501) or TOO_LONG.search(text):
        return None
    if form and _BAD_SCHEMA.search(text):
        return form
    # Anthropic, whose requests have a `system`, cannot do without a limit.
    if "system" in body:
        return None
    for name in ("max_tokens", "max_completion_tokens"):
        if name in body and name in text:
            is_about_size = body[name] > _LOWEST_OUTPUT_LIMIT and not _UNKNOWN_FIELD.search(
                _reason_in(response)
            )
            return None if is_about_size else name
    return None


def _blames_output_limit(response: httpx.Response, limit: int) -> bool:
    """Say whether a refusal names the limit on output, or a number of tokens that may include it."""
    text = response.text
    if response.status_code == 429 and "Request too large" not in text:
        return False
    if _OUTPUT_LIMIT.search(text):
        return True
    numbers = re.findall(r"\b\d{4,6}\b", text)
    return "token" in text.lower() and any(int(number) >= limit for number in numbers)


def _power_of_two_below(limit: int) -> int:
    """Return the next limit to try. Models' own limits are mostly powers of two."""
    return 1 << ((limit - 1).bit_length() - 1)


def _reason_in(response: httpx.Response) -> str:
    """Return the server's most specific explanation of a failure."""
    match _error_in(response):
        # OpenRouter's own message says only that the provider behind it failed.
        case {"metadata": {"raw": cause}} | {"message": cause} if cause:
            return str(cause)
    return response.text


def _error_in(response: httpx.Response) -> Json:
    """Return the error object in a response, wherever this kind of server puts it. Empty if there is none."""
    with suppress(ValueError):
        match response.json():
            case {"error": dict(error)} | [{"error": dict(error)}] | {"choices": [{"error": dict(error)}]}:
                return error
            case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
                return {"message": message}
    return {}


def _retry_after(response: httpx.Response) -> float | None:
    """Return the seconds for which the server asks us to wait, if it does."""
    for name, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := response.headers.get(name, "")):
            return float(value) / unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(response.headers.get("retry-after", "")):
            return max(0, mktime_tz(date) - time.time())
    # Gemini names its wait in the body.
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)
    return float(delay[1]) if delay else None
