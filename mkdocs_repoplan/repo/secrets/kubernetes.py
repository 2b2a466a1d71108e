"""Finds the values of a Kubernetes Secret, which are secret whatever their keys are called."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.syntax import Span
from mkdocs_repoplan.repo.secrets.values import is_placeholder

_DOCUMENT = re.compile(r"(?:^(?!---).*\n?)+", re.M)
_KIND = re.compile(r"""^kind: ["']?Secret["']? *$""", re.M)
_DATA = re.compile(r"^(?:data|stringData): *\n(?P<entries>(?: .*\n?|\n)++)", re.M)
_ENTRY = re.compile(
    r"""^(?P<indent>[ ]+)[\w.-]+:[ ]+
        (?: [|>][+-]?(?P<block>(?:\n(?P=indent)[ ].*)+)
          | (?P<quote>["']?)(?P<scalar>[^\s"'#&*!].*?)(?P=quote)(?:[ ][#].*)?$ )""",
    re.M | re.VERBOSE,
)


def find_in_kubernetes_secrets(text: str) -> Iterator[Span]:
    """Yield each value under `data` or `stringData`, in the YAML documents of the kind `Secret`."""
    if "kind: " not in text:
        return
    for document in _DOCUMENT.finditer(text):
        if not _KIND.search(text, *document.span()):
            continue
        for data in _DATA.finditer(text, *document.span()):
            for entry in _ENTRY.finditer(text, *data.span("entries")):
                part = "block" if entry["block"] else "scalar"
                if not is_placeholder(entry[part][:200]):
                    yield entry.span(part)
