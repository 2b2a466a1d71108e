"""Recognises the files that exist to hold secrets. They are never read or edited.

Only a sample such as `.env.example` is read, for its names and comments. People do leave real values in one,
so all of its values are masked.
"""

import re
from collections.abc import Iterator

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
_SAMPLE = r"(?:example|sample|template|dist)"
_SAMPLE_ENVIRONMENT = re.compile(
    rf"(?:[\w-]*\.)?env(?:[._-][\w-]+)?[._-]{_SAMPLE}(?:\.(?:complete|docker|full))?|\.?{_SAMPLE}\.env",
    re.IGNORECASE,
)
_SAMPLE_LINE = re.compile(
    r"^[ \t#]*+(?:export )?[A-Za-z_][\w.]*+ ?=(?!=)[ \t]*+(?P<value>.*)|^[ \t]*+(?P<rest>[^#\s].*)",
    re.MULTILINE,
)


def is_sample_environment(path: str) -> bool:
    """Say whether a file shows which variables an operator can set, as `.env.example` does."""
    return bool(_SAMPLE_ENVIRONMENT.fullmatch(path.rpartition("/")[2]))


def find_in_sample_environment(text: str) -> Iterator[tuple[int, int]]:
    """Yield each value, even if it is commented out, and each line that continues one."""
    for line in _SAMPLE_LINE.finditer(text):
        yield line.span("rest" if line["rest"] else "value")


def is_secret_file(path: str) -> bool:
    """Say whether a path is of a kind that exists to hold secrets. Code about secrets is not."""
    name = path.rpartition("/")[2]
    return bool(_SECRET_FILE.fullmatch(name)) or path.endswith((".kube/config", ".docker/config.json"))
