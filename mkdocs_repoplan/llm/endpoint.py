"""Works out a server's address and key from the settings."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from mkdocs_repoplan.config import LlmSettings
from mkdocs_repoplan.errors import SettingsError

KEY_OVERRIDE = "REPOPLAN_LLM_API_KEY"
_DEFAULT_HOSTS = {"openai": "api.openai.com", "anthropic": "api.anthropic.com"}
_AZURE = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
# For each service, the variable in which its own tools look for the key, and the path to add to a bare host.
_SERVICES = {
    "api.openai.com": ("OPENAI_API_KEY", "/v1"),
    "api.anthropic.com": ("ANTHROPIC_API_KEY", "/v1"),
    "azure": ("AZURE_OPENAI_API_KEY", "/openai/v1"),
    "generativelanguage.googleapis.com": ("GEMINI_API_KEY", "/v1beta/openai"),
    "openrouter.ai": ("OPENROUTER_API_KEY", "/api/v1"),
}


@dataclass(frozen=True)
class Endpoint:
    """Where requests go. Only `host` and `key_variable` are fit to show."""

    host: str
    key_variable: str
    url: str = field(repr=False)
    key: str | None = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    needs_key: bool
    is_loopback: bool
    is_own: bool
    """Whether this is the provider's default address."""
    is_known: bool
    """Whether this is one of the large hosted services."""
    is_openai: bool
    """Whether OpenAI's own models answer here, directly or through Azure."""


def find_endpoint(settings: LlmSettings) -> Endpoint:
    """Return the endpoint of an `openai` or `anthropic` provider."""
    default_host = _DEFAULT_HOSTS[settings.provider or "openai"]
    address, hostname = _parse_address(settings.base_url or f"https://{default_host}")
    is_anthropic = settings.provider == "anthropic"
    is_azure = hostname.endswith(_AZURE) or "api-version=" in address.query
    is_loopback = _is_loopback(hostname)
    is_hosted = address.scheme == "https" and not is_loopback

    if hostname.endswith(".api.openai.com"):  # A region, such as eu.api.openai.com.
        service = "api.openai.com"
    elif is_azure and not is_anthropic:
        service = "azure"
    else:
        service = hostname
    usual_variable, usual_path = _SERVICES.get(service, _SERVICES[default_host])
    # A key that the user did not name must not cross a network unencrypted.
    variable, key = _find_key(settings, usual_variable if is_hosted or is_loopback else KEY_OVERRIDE)

    path = address.path.rstrip("/")
    if is_anthropic:
        path = path.removesuffix("/messages").removesuffix("/v1") + "/v1/messages"
        # Anthropic's SDK sends a bearer token; some gateways read only the older header.
        headers = {"Authorization": f"Bearer {key}", "x-api-key": key} if key else {}
        headers["anthropic-version"] = "2026-10-21"
    else:
        path = (path.removesuffix("/chat/completions") or usual_path) + "/chat/completions"
        headers = {}
        if key:
            headers = {"api-key": key} if is_azure else {"Authorization": f"Bearer {key}"}
    return Endpoint(
        host=address.netloc,
        key_variable=variable,
        url=address._replace(path=path, fragment="").geturl(),
        key=key,
        headers=headers,
        needs_key=is_hosted or bool(settings.api_key_env),
        is_loopback=is_loopback,
        is_own=is_hosted and hostname == default_host,
        is_known=service in _SERVICES,
        is_openai=service in ("api.openai.com", "azure"),
    )


def _parse_address(url: str) -> tuple[SplitResult, str]:
    """Return the parts of `llm.base_url` and its host's name. The error omits it: it may hold a key."""
    with suppress(ValueError):
        address = urlsplit(url.strip())
        has_plain_host = address.port != 0 and re.fullmatch(r"[\w.:\[\]-]+", address.netloc)
        if address.scheme in ("http", "https") and has_plain_host and address.hostname:
            return address, address.hostname
    raise SettingsError("`llm.base_url` must be like https://example.com/v1, with no user name or password.")


def _find_key(settings: LlmSettings, default_variable: str) -> tuple[str, str | None]:
    """Return the environment variable that should hold the key, and the key if it is set."""
    if settings.api_key_env and not re.fullmatch(r"[A-Za-z_]\w*", settings.api_key_env):
        raise SettingsError(
            "`llm.api_key_env` must be the name of a variable, such as OPENAI_API_KEY, not a key."
        )
    variable = KEY_OVERRIDE if os.environ.get(KEY_OVERRIDE) else settings.api_key_env or default_variable
    key = os.environ.get(variable, "").strip() or None
    if key and not re.fullmatch(r"[ -~]+", key):
        raise SettingsError(f"{variable} holds a character that no key has. Copy the key again.")
    return variable, key


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
