"""Masks secrets in text, by their format and by their context.

A file is masked once, as it is read, so that pages, search, exports, maps and prompts all agree. Only the
characters of a value are replaced: quotes, names and line breaks stay, and code parses as it did before.
The work is done by patterns with a bounded reach, not by parsers, because it covers every kind of file,
code inside strings and documents, and pasted text. Its time grows in step with the text.

| Known by | Example | Module |
|---|---|---|
| Its format | `ghp_...`, `amqp://user:x@host` | `formats` |
| The name beside it | `DB_PASSWORD = "x"` | `assignments` |
| The program that takes it | `sshpass -p x` | `commands` |
| What the file says of it | `sensitive = true` | `terraform`, `kubernetes`, `notebooks` |

Most of the package serves the second row. `mentions` finds the names that `names` holds suspect. `quoted` and
`unquoted` propose the text that may be each name's value, and `values` tells a secret from a placeholder, a
label or a path. `syntax` knows where a file's strings and comments are, and `patterns` spares most searches.

`finders` puts them together. It is imported at its first use: its patterns are slow to compile, and a run
that finds the places of the secrets in the cache needs none.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mkdocs_repoplan.repo.secrets.files import is_sample_environment, is_secret_file

if TYPE_CHECKING:
    from mkdocs_repoplan.repo.secrets.syntax import Span

__all__ = [
    "MASK",
    "find_secrets",
    "is_sample_environment",
    "is_secret_file",
    "mask",
    "mask_formats",
    "mask_spans",
]

MASK = "REDACTED"
"""Stands for a secret. Being a plain word, it leaves strings, URLs and identifiers well formed."""


def mask(text: str, path: str = "") -> str:
    """Replace each secret with `MASK`. Every line keeps its number.

    The file's `path` tells a value from a variable in `password = x`. Text with no path is read as prose.
    """
    return mask_spans(text, find_secrets(text, path))


def mask_formats(text: str) -> str:
    """Replace only the secrets that are known by their own look.

    This is for what a model is sent and what it answers. A prompt's parts were masked by their own syntax,
    and a password that a model makes up for a test is no secret.
    """
    from mkdocs_repoplan.repo.secrets.finders import find_by_format

    return mask_spans(text, find_by_format(text))


def find_secrets(text: str, path: str = "") -> list[Span]:
    """Return the places that `mask` replaces, in order. None overlaps another or holds a line break."""
    from mkdocs_repoplan.repo.secrets.finders import find_all

    return find_all(text, path)


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    """Put `MASK` in the place of each span. The spans are in order and do not overlap."""
    kept = []
    position = 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])
