"""Calls GitHub's REST API: its address and token, paging, redirects, rate limits and failures."""

import logging
import os
import re
import time
from contextlib import suppress
from typing import TypeVar

import httpx
import msgspec

from mkdocs_repoplan import http
from mkdocs_repoplan.changes.github.model import GitHubError
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.llm.provider import quote

log = logging.getLogger(__name__)

T = TypeVar("T")

_HEADERS = {
    "Accept": "application/vnd.github+json",
    "X-GitHub-Api-Version": "2022-11-28",
    "User-Agent": "mkdocs-repoplan",
}
_ATTEMPTS = 4
_TIMEOUT = 30
_LONGEST_WAIT = 120
_MOST_PAGES = 100
_ADVICE = {
    401: "Set GITHUB_TOKEN or GH_TOKEN to a valid token.",
    403: "The token must belong to someone with write access, and have the permission Issues.",
    404: "Check the repository and the number. A private one needs GITHUB_TOKEN or GH_TOKEN with access.",
    410: "The issue was deleted, or the repository has turned issues off.",
    422: "GitHub does not take this comment. Leave out --post to read the plan here.",
}


class Api:
    """The one server that gets the token: api.github.com, or the one that GITHUB_API_URL names."""

    def __init__(self) -> None:
        self._url = _address("GITHUB_API_URL", "https://api.github.com")
        self._is_local = self._url.host in ("localhost", "127.0.0.1", "::1")
        self.base = str(self._url).rstrip("/")
        tokens = (os.environ.get(name, "").strip() for name in ("GITHUB_TOKEN", "GH_TOKEN"))
        self._token = next(filter(None, tokens), None)
        if self._token and not re.fullmatch(r"[!-~]+", self._token):
            raise SettingsError("GITHUB_TOKEN or GH_TOKEN holds a character that no token has. Copy it anew.")

    def check_serves(self, host: str) -> None:
        """Refuse an issue of another site, whose namesake on this server would be a different one."""
        # Behind a tunnel, the API's address says nothing of the site's.
        site = _address("GITHUB_SERVER_URL", "https://github.com" if self._is_local else self.base)
        if host.partition(":")[0] not in (site.host, self._url.host.removeprefix("api.")):
            raise SettingsError(
                f"The issue is on {host}, but the API is that of {self._url.host}. For GitHub Enterprise, "
                "set GITHUB_API_URL and GITHUB_SERVER_URL. From another tracker, save the issue as a file."
            )

    def require_token(self, purpose: str) -> None:
        """Stop before a call that cannot work without a token."""
        if not self._token:
            raise GitHubError(f"{purpose} needs a token. Set GITHUB_TOKEN or GH_TOKEN.", 401)

    def call(self, method: str, url: str, shape: type[T], body: str | None = None) -> T:
        """Return the record that an endpoint answers with."""
        return self._read(self._request(method, url, body), shape)

    def every(self, url: str, shape: type[list[T]]) -> list[T]:
        """Return all pages of a list."""
        items: list[T] = []
        page = f"{url}?per_page=100"
        for _ in range(_MOST_PAGES):
            response = self._request("GET", page, None)
            items += self._read(response, shape)
            if "next" not in response.links:
                return items
            page = response.links["next"]["url"]
        raise GitHubError(f"{httpx.URL(url).path} has over {_MOST_PAGES} pages. Go on in a new issue.")

    def _request(self, method: str, url: str, body: str | None) -> httpx.Response:
        """Return a successful response, after any redirects, short rate limits and retries."""
        # A POST that failed may have been carried out all the same. One that was turned away was not.
        retries = 0 if method == "POST" else 2
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                response = self._send(method, url, body)
            except http.Unreachable as error:
                if attempt > retries:
                    raise GitHubError(
                        f"{self._url.host} cannot be reached: {quote(str(error), self._token)}. "
                        "Check the network, HTTPS_PROXY and GITHUB_API_URL."
                    ) from None
                time.sleep(attempt / 2)
                continue
            if response.is_success:
                return response
            if response.has_redirect_location:
                url = response.headers["location"]
            elif (wait := _rate_limit(response, attempt)) is not None:
                if wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
                    hint = "" if self._token else ", or set GITHUB_TOKEN for a higher limit"
                    raise GitHubError(
                        f"GitHub's rate limit is reached. Try again in {wait // 60 + 1} min{hint}.", 429
                    )
                log.info("GitHub's rate limit is reached; waiting %d s.", wait)
                time.sleep(wait)
            elif response.is_server_error and attempt <= retries:
                time.sleep(attempt / 2)
            else:
                break
        advice = _ADVICE.get(response.status_code, "Try again later.")
        raise GitHubError(
            f"{self._url.host} answered {response.status_code} to {method} {response.url.path}: "
            f"{quote(_error_message(response), self._token)}. {advice}",
            response.status_code,
        )

    def _send(self, method: str, url: str, body: str | None) -> httpx.Response:
        """Make one request. Any server but our own is refused, so that it never sees the token."""
        own = self._url
        headers = _HEADERS | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
        try:
            target = own.join(url)
            if (target.scheme, target.netloc) != (own.scheme, own.netloc):
                raise SettingsError(
                    f"{own.host} pointed to another server, {quote(target.host, self._token)}, "
                    "which was not called. If that is your GitHub's API, set GITHUB_API_URL to it."
                )
            json = body and {"body": body}
            return http.send(
                method, target, headers=headers, json=json, timeout=_TIMEOUT, is_loopback=self._is_local
            )
        except (http.CannotSend, httpx.InvalidURL, ValueError) as error:
            cause = quote(str(error), self._token)
            raise SettingsError(f"{own.host}: {cause}. Check HTTPS_PROXY and SSL_CERT_FILE.") from None

    def _read(self, response: httpx.Response, shape: type[T]) -> T:
        """Convert a response to the expected record."""
        try:
            return msgspec.convert(response.json(), shape)
        except (ValueError, msgspec.ValidationError):
            raise GitHubError(
                f"{self._url.host} does not answer {response.url.path} as GitHub does. Check GITHUB_API_URL."
            ) from None


def _address(variable: str, default: str) -> httpx.URL:
    """Return the URL in an environment variable, or the default. One with credentials is refused."""
    with suppress(httpx.InvalidURL):
        url = httpx.URL(os.environ.get(variable, "").strip() or default)
        if url.scheme in ("http", "https") and url.host and not url.userinfo:
            return url
    raise SettingsError(f"{variable} must be an address such as {default}, without credentials.")


def _rate_limit(response: httpx.Response, attempt: int) -> int | None:
    """Return the seconds for which GitHub asks us to wait, if it does."""
    headers = response.headers
    if response.status_code not in (403, 429):
        return None
    with suppress(KeyError, ValueError):
        return max(0, int(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        if headers["x-ratelimit-remaining"] == "0":
            return max(0, int(headers["x-ratelimit-reset"]) - int(time.time())) + 1
    return 30 << attempt if response.status_code == 429 or "rate limit" in response.text else None


def _error_message(response: httpx.Response) -> str:
    """Return GitHub's own explanation of an error, else the text of the HTTP status."""
    with suppress(ValueError):
        match response.json():
            case {"errors": [{"message": str(message)} | str(message), *_]} | {"message": str(message)}:
                return message
    return response.reason_phrase
