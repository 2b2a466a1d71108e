"""The providers that are reached over HTTP: OpenAI-compatible servers and Anthropic."""

import functools
import logging
import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx
import msgspec

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import CallFailed, ModelError
from mkdocs_repoplan.llm.endpoint import Endpoint
from mkdocs_repoplan.llm.prompts import system_with_schema
from mkdocs_repoplan.llm.provider import ENDINGS, TOO_LONG, Completion, Ending, Request, Transient, quote

log = logging.getLogger(__name__)

Json = dict[str, Any]

_NO_QUOTA = re.compile(
    r"insufficient_quota|billing_(?:error|hard)|spend_limit|credit balance|usage limits|PerDayPer", re.I
)
_BAD_SCHEMA = re.compile(r"response[_ ]?format|schema|output_(?:config|format)|grammar|json[ _]mode", re.I)
_THINKING_TOKENS = 8000
_certificates = functools.cache(httpx.create_ssl_context)


class Server:
    """What the two protocols share: posting, sorting failures, and learning what a server refuses."""

    forms: tuple[str, ...]
    """The ways to ask for JSON, best first."""

    def __init__(self, settings: LlmSettings, endpoint: Endpoint) -> None:
        self.model = settings.model
        self.endpoint = endpoint
        self._refused: set[str] = set()
        self._timeout = httpx.Timeout(settings.timeout, connect=min(settings.timeout, 10))

    def __call__(self, request: Request) -> Completion:
        while True:
            refused = frozenset(self._refused)
            form = next((form for form in self.forms if form not in refused), None)
            system = request.system if form == "json_schema" else system_with_schema(request)
            body = self.body(request, system, form, refused)
            response = self._post(body)
            if (completion := self._completion(response)) is not None:
                return completion
            if not (feature := _refused_feature(response, body, form)) or feature in refused:
                raise self._failure(response)
            if feature not in self._refused:
                self._refused.add(feature)
                log.info("%s does not take `%s`; going on without.", self.endpoint.host, feature)

    def body(self, request: Request, system: str, form: str | None, refused: frozenset[str]) -> Json:
        """Return what to post."""
        raise NotImplementedError

    def read(self, reply: Json) -> Json:
        """Return the fields of a Completion."""
        raise NotImplementedError

    def limit(self, request: Request) -> int:
        """Return the limit on output. Hosted models count their hidden thinking against it."""
        wanted = request.max_output_tokens
        return max(wanted, min(wanted + _THINKING_TOKENS, 16_000)) if self.endpoint.is_known else wanted

    def _post(self, body: Json) -> httpx.Response:
        endpoint = self.endpoint
        try:
            # A proxy could not reach this machine, and must not see its keys.
            with httpx.Client(verify=_certificates(), trust_env=not endpoint.is_loopback) as client:
                return client.post(endpoint.url, json=body, headers=endpoint.headers, timeout=self._timeout)
        except httpx.ReadTimeout:
            raise Transient(
                f"{endpoint.host} sent no reply within `llm.timeout` ({self._timeout.read:g} s)."
            ) from None
        except httpx.RequestError as error:
            raise Transient(
                f"{endpoint.host} cannot be reached: {quote(str(error), endpoint.key)}."
            ) from None
        except (httpx.InvalidURL, ImportError, OSError, ValueError) as error:
            cause = quote(str(error), endpoint.key)
            raise ModelError(
                f"{endpoint.host}: {cause}. Check `llm.base_url`, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None

    def _completion(self, response: httpx.Response) -> Completion | None:
        with suppress(ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError):
            if response.is_success:
                return msgspec.convert(self.read(response.json()), Completion, strict=False)
        return None

    def _failure(self, response: httpx.Response) -> CallFailed | ModelError:
        status, text = response.status_code, response.text
        error = _error_in(response)
        if response.is_success and (error or '"choices"' in text):
            # A gateway that has already sent its status reports a failure in the body.
            status = code if isinstance(code := error.get("code"), int) else 502
        match error:
            # OpenRouter's own message says only that the provider behind it failed.
            case {"metadata": {"raw": cause}} | {"message": cause} if cause:
                reason = quote(str(cause), self.endpoint.key)
            case _:
                reason = quote(text, self.endpoint.key)
        said = f"{self.endpoint.host} answered {status}: {reason}."
        if status == 402 or _NO_QUOTA.search(text):
            return ModelError(f"{said} Add credit to the account, or use another key.")
        # OpenAI's 429 for one request above the allowance of a whole minute would never pass.
        if status == 413 or ("Request too large" in text if status == 429 else TOO_LONG.search(text)):
            return CallFailed(f"{said} Lower `llm.max_input_tokens`, or give the model a larger context.")
        if status in (408, 409, 429) or status >= 500:
            return Transient(said, _retry_after(response))
        if re.search(r"content_filter|invalid_prompt|flagged", text):
            return CallFailed(f"{said} To leave the file out, add it to `exclude`.")
        if status in (401, 403) or re.search(r"api[ _-]?key", text, re.I):
            return ModelError(f"{said} Set {self.endpoint.key_variable} to a key that may use this model.")
        return ModelError(f"{said} Check `llm.model` and `llm.base_url`, which usually ends in /v1.")


class OpenAI(Server):
    """Chat completions."""

    forms = ("json_schema", "json_object")

    def body(self, request: Request, system: str, form: str | None, refused: frozenset[str]) -> Json:
        # OpenAI's newer models refuse the old name, and many other servers silently ignore the new one.
        names = ["max_tokens", "max_completion_tokens"][:: -1 if self.endpoint.is_openai else 1]
        body: Json = {"model": self.model} if self.model else {}
        body["messages"] = [
            {"role": "system", "content": system},
            {"role": "user", "content": request.prompt},
        ]
        if name := next((name for name in names if name not in refused), None):
            body[name] = self.limit(request)
        if form:
            body["response_format"] = {"type": form}
        if form == "json_schema":
            name = re.sub(r"[^\w-]", "_", request.name, flags=re.ASCII)[:64]
            schema = _without_limits(request.schema) if self.endpoint.is_known else request.schema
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
            "ending": ENDINGS.get(
                "refusal" if message.get("refusal") else choice.get("finish_reason"), Ending.COMPLETE
            ),
            "input_tokens": usage.get("prompt_tokens"),
            "output_tokens": usage.get("completion_tokens"),
        }


class Anthropic(Server):
    """The Messages API."""

    forms = ("json_schema",)

    def body(self, request: Request, system: str, form: str | None, refused: frozenset[str]) -> Json:
        messages = [{"role": "user", "content": request.prompt}]
        body: Json = {
            "model": self.model,
            "max_tokens": self.limit(request),
            "system": system,
            "messages": messages,
        }
        if form:
            body["output_config"] = {"format": {"type": form, "schema": _without_limits(request.schema)}}
        return body

    def read(self, reply: Json) -> Json:
        usage = reply.get("usage") or {}
        return {
            "text": _text_of(reply["content"]),
            "ending": ENDINGS.get(reply.get("stop_reason") or "", Ending.COMPLETE),
            "input_tokens": usage.get("input_tokens"),
            "output_tokens": usage.get("output_tokens"),
        }


def _text_of(blocks: list[Json]) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _without_limits(schema: Json) -> Json:
    """Put sizes and patterns into words: Anthropic refuses sizes, and Gemini finds nested ones too costly."""
    node = dict(schema)
    if limits := {name: node.pop(name) for name in ("maxItems", "maxLength", "pattern") if name in node}:
        node["description"] = str(limits)
    if "items" in node:
        node["items"] = _without_limits(node["items"])
    if "properties" in node:
        node["properties"] = {name: _without_limits(inner) for name, inner in node["properties"].items()}
    return node


def _refused_feature(response: httpx.Response, body: Json, form: str | None) -> str | None:
    """Name the optional part of a request that a failure blames."""
    text = response.text
    if response.status_code not in (400, 404, 415, 422, 500, 501) or TOO_LONG.search(text):
        return None
    if form and _BAD_SCHEMA.search(text):
        return form
    # Anthropic, whose requests have a `system`, cannot do without a limit.
    limits = () if "system" in body else ("max_tokens", "max_completion_tokens")
    return next((name for name in limits if name in body and name in text), None)


def _error_in(response: httpx.Response) -> Json:
    with suppress(ValueError):
        match response.json():
            case {"error": dict(error)} | [{"error": dict(error)}] | {"choices": [{"error": dict(error)}]}:
                return error
            case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
                return {"message": message}
    return {}


def _retry_after(response: httpx.Response) -> float | None:
    for name, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := response.headers.get(name, "")):
            return float(value) / unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return max(0, mktime_tz(date) - time.time())
    # Gemini names its wait in the body.
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)
    return float(delay[1]) if delay else None
