"""Finds secrets by their own look: vendors' tokens, private keys, and credentials inside addresses."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.patterns import RarePattern
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span
from mkdocs_repoplan.repo.secrets.values import is_placeholder, looks_generated

# Each format is a fixed start and a pattern for the rest.
_TOKENS = (
    *((f"gh{kind}_", r"[A-Za-z0-9]{30,}") for kind in "pousr"),
    ("github_pat_", r"\w{30,}"),
    *((f"gl{kind}-", r"[\w.-]{19,}\w") for kind in ("pat", "rt", "dt")),
    ("AKIA", r"[A-Z0-9]{16}\b"),
    ("ASIA", r"[A-Z0-9]{16}\b"),
    ("AIza", r"[\w-]{35}"),
    ("GOCSPX-", r"[\w-]{24,}"),
    ("ya29.", r"[\w-]{30,}"),
    ("xox", r"[abeprs]-\d[\w-]{9,}"),
    ("sk-", r"(?=[\w-]{0,200}[A-Z\d]{2}|[a-f\d]{32})[\w-]{20,}"),
    ("sk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
    ("rk_live_", r"[A-Za-z0-9]{16,}"),
    ("whsec_", r"[A-Za-z0-9]{24,}"),
    ("gsk_", r"[A-Za-z0-9]{40,}"),
    ("npm_", r"[A-Za-z0-9]{36,}"),
    ("pypi-Ag", r"[\w-]{40,}"),
    ("hf_", r"[A-Za-z0-9]{34,}"),
    ("dop_v1_", r"[a-f0-9]{64}"),
    ("shpat_", r"[a-f0-9]{32}"),
    ("SG.", r"[\w-]{20,}\.[\w-]{40,}"),
    ("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
    ("eyJ", r"[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
)
# A token starts a word, though that may follow an escape: "first\nghp_...".
_TOKEN_PATTERNS = [
    RarePattern(start, rf"(?<!(?<!\\)[A-Za-z0-9]{re.escape(start)}){rest}") for start, rest in _TOKENS
]
# The group is the secret.
_AFTER_MARKER = (
    RarePattern(
        "hooks.",
        r"(?:slack\.com|(?<=//hooks\.)[\w.-]{1,80})/(?:services|workflows|triggers|hooks)/([\w/-]{8,})",
    ),
    RarePattern("discord", r"(?:app)?\.com/api/(?:v\d+/)?webhooks/(\d+/[\w-]+)"),
    RarePattern(".office.com/webhook", r"(?:b2)?/([\w@/-]{20,})"),
    RarePattern("://", r"(\w+)@[\w.-]{0,80}sentry\."),
    RarePattern("api.telegram.org/bot", r"(\d+:[\w-]+)"),
    RarePattern("AccountKey=", r"([A-Za-z0-9+/]{40,}=*)"),
    RarePattern("jdbc:oracle:", r"\w+:\w+/(\w[^\s\"'`\\@]{0,200})@"),
)
_WEBHOOK_PATH = re.compile(r"hooks?(?:\.[\w.-]{1,80})?/([\w/-]{16,400})(?![\w.])")
_URL_START = re.compile(r"://([^\s/:\"'`<>\[\\]{0,200}):")
_URL_USER = re.compile(r"://([\w-]{20,200})@")
_BEFORE_HOST = r"(?=@[\w\[{$%/#<])"
_WEB_PASSWORD = re.compile(rf"[^\s/\"'`\\]{{1,200}}{_BEFORE_HOST}")
_SERVICE_PASSWORD = re.compile(rf"(?:(?!://|[?&;]\w+=)[^\s\"'`\\]){{1,200}}{_BEFORE_HOST}")
_PORT_AND_PATH = re.compile(r"(?:\d{1,5}|port|PORT|[$%{<#:][^/]*)?[/?#,)\]]")
_WEB_SCHEMES = ("http", "https", "ws", "wss", "ssh", "git", "file", "docker", "oci")
_GO_DATABASE = re.compile(r"(?<![\w.-])[\w.-]+:([^\s\"'`\\]+)\Z")
_GO_NETWORK = re.compile(r"@(?:tcp|unix)\(")

# The body may be spread over string literals, so only its runs of base64 are replaced.
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?P<body>(?:(?!-----)[\s\S]){0,20000})(?P<end>-----END)?"
)
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/]{40,}=*")
_LAST_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/]{2,39}=*(?=(?:\\[rn]|[\s\"'`,+#*])*\Z)")


def find_formats(source: SourceText) -> Iterator[Span]:
    """Yield the secrets that need no name beside them to be recognised."""
    text, vocabulary = source.text, source.vocabulary
    for pattern in _TOKEN_PATTERNS:
        for token in pattern.finditer(text, vocabulary):
            yield token.span()
    for pattern in _AFTER_MARKER:
        for found in pattern.finditer(text, vocabulary):
            yield found.span(1)
    yield from _private_keys(text)
    yield from _go_database_passwords(text)
    if "://" in text:
        yield from _url_passwords(text)
        yield from _url_tokens(text)


def _private_keys(text: str) -> Iterator[Span]:
    """Yield the lines of base64 in each PEM block of a private key. The last of them may be short."""
    for block in _KEY_BLOCK.finditer(text):
        lines = [line.span() for line in _KEY_LINE.finditer(text, *block.span("body"))]
        yield from lines
        if lines and block["end"] and (last := _LAST_KEY_LINE.search(text, lines[-1][1], block.end("body"))):
            yield last.span()


def _url_passwords(text: str) -> Iterator[Span]:
    """Yield what stands between `user:` and `@host`.

    People paste passwords without escaping `/`, `#` or `@`. In a web address such text is more often a port
    and a path (`http://localhost:80/@me`), so there the stricter reading comes first.
    """
    for start in _URL_START.finditer(text):
        password = _SERVICE_PASSWORD.match(text, start.end())
        strict = _WEB_PASSWORD.match(text, start.end())
        if not password or text.endswith(_WEB_SCHEMES, 0, start.start()):
            is_path = "@" in start[1] or _PORT_AND_PATH.match(text, start.end())
            password = strict or (None if is_path else password)
        if password and not is_placeholder(password[0]) and not text.startswith("@sha256:", password.end()):
            yield password.span()


def _url_tokens(text: str) -> Iterator[Span]:
    """Yield a token that stands for the user, as in a Sentry DSN, or that ends the address of a webhook."""
    for user in _URL_USER.finditer(text):
        if looks_generated(user[1]):
            yield user.span(1)
    for path in _WEBHOOK_PATH.finditer(text):
        word = text[max(0, path.start() - 200) : path.start() + 1].split()[-1]
        if "://" in word and looks_generated(path[1]):
            yield path.span(1)


def _go_database_passwords(text: str) -> Iterator[Span]:
    """Yield the password of `user:password@tcp(host)/name`, which has no scheme."""
    for network in _GO_NETWORK.finditer(text):
        found = _GO_DATABASE.search(text, max(0, network.start() - 200), network.start())
        if found and not found[1].startswith("//") and not is_placeholder(found[1]):
            yield found.span(1)
