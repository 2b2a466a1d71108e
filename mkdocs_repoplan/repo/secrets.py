"""Recognises files that hold secrets, and masks secrets inside other files."""

import re

from mkdocs_repoplan.memo import remembered

MASK = "REDACTED"
"""Stands for a secret. Being a plain word, it leaves strings, URLs and identifiers well formed."""

_SECRET_FILE = re.compile(
    r"""(?:
        \.env(?:rc|[._-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|ovpn)
      | .*\.tf(?:state\.backup|vars\.json) | id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?
      | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|dev\.vars|vault[-_]pass\w*)
      | \.?(?:secrets?|credentials?)(?:(?:[._-][\w-]+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml))?
      | (?:client_secret|service[-_]?account).*\.json | kubeconfig | [._]netrc
    )""",
    re.IGNORECASE | re.VERBOSE,
)

# Each format is a fixed start, which a plain search finds quickly, and a pattern for the rest.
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
# What follows the first group is secret.
_AFTER_MARKER = [
    # A password, unless it is a placeholder that code fills in: {name}, ${NAME}, %s, <password>.
    re.compile(r"""(://[^\s/:"'`<>\[\\]{0,200}:)(?![{$<*]|%[s(v]|#\{)[^\s/"'`\\{}]{1,200}(?=@[\w\[{$%])"""),
    re.compile(r"(hooks\.slack\.com/services/)T\w+/B\w+/\w+"),
    re.compile(r"(AccountKey=)[A-Za-z0-9+/]{40,}=*"),
]
# The body may be spread over string literals, so only its runs of base64 are replaced.
_KEY_BLOCK = re.compile(
    r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----)((?:(?!-----)[\s\S]){0,20000})(-----END)?"
)
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/]{40,}=*")
_LAST_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/]{2,39}=*(?=(?:\\[rn]|[\s\"'`,+#*])*\Z)")


def is_secret_file(path: str) -> bool:
    """Say whether a path is of a kind that exists to hold secrets. Code about secrets is not."""
    name = path.rpartition("/")[2]
    return bool(_SECRET_FILE.fullmatch(name)) or path.endswith((".kube/config", ".docker/config.json"))


@remembered
def mask(text: str) -> str:
    """Replace known token formats, private keys and passwords in URLs. Every line keeps its number."""
    text = _KEY_BLOCK.sub(_mask_key, text)
    for start, rest in _TOKENS:
        if start in text:
            # A token starts a word, though that may follow an escape: "first\nghp_...".
            text = re.sub(rf"{re.escape(start)}(?<!(?<!\\)[A-Za-z0-9]{re.escape(start)}){rest}", MASK, text)
    for pattern in _AFTER_MARKER:
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def _mask_key(block: re.Match[str]) -> str:
    body, count = _KEY_LINE.subn(MASK, block[2])
    if count and block[3]:
        body = _LAST_KEY_LINE.sub(MASK, body)
    return block[1] + body + (block[3] or "")
