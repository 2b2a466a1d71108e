"""Sends HTTP requests, for the model providers and for GitHub.

Each caller has its own rules for retries and its own advice, so this module only makes one request and sorts
what can go wrong into three errors. Their messages come from httpx, and may hold a key: mask them before
showing them. Redirects are never followed, as that could take a key to another server.
"""

import functools
from collections.abc import Mapping

import httpx

_CONNECT_SECONDS = 10
_ssl_context = functools.cache(httpx.create_ssl_context)
"""Loading the certificates takes longer than a request to a local server."""


class Unreachable(Exception):
    """No response came. Another try may get one."""


class NoReplyInTime(Unreachable):
    """The server took the request, and did not answer within the timeout."""


class CannotSend(Exception):
    """The address, the proxy or the certificates are set up wrongly, so no try can succeed."""


def send(
    method: str,
    url: str | httpx.URL,
    *,
    headers: Mapping[str, str],
    json: object,
    timeout: float,
    is_loopback: bool,
) -> httpx.Response:
    """Make one request, and return the response whatever its status. `timeout` is in seconds."""
    limits = httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
    try:
        # A proxy could not reach a server on this machine, and must not see its keys.
        with httpx.Client(verify=_ssl_context(), trust_env=not is_loopback, timeout=limits) as client:
            return client.request(method, url, headers=headers, json=json)
    except httpx.ReadTimeout as error:
        raise NoReplyInTime(str(error)) from None
    except httpx.RequestError as error:
        raise Unreachable(str(error)) from None
    except (httpx.InvalidURL, ImportError, OSError, ValueError) as error:
        raise CannotSend(str(error)) from None
