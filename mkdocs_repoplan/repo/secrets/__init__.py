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
label or a path. `syntax` knows where a file's strings and comments are.
"""

import re
from collections.abc import Iterable, Iterator

from mkdocs_repoplan.repo.secrets.assignments import find_assigned, is_secret_value
from mkdocs_repoplan.repo.secrets.commands import find_in_commands
from mkdocs_repoplan.repo.secrets.files import (
    find_in_sample_environment,
    is_sample_environment,
    is_secret_file,
)
from mkdocs_repoplan.repo.secrets.formats import find_formats
from mkdocs_repoplan.repo.secrets.kubernetes import find_in_kubernetes_secrets
from mkdocs_repoplan.repo.secrets.notebooks import find_in_notebook
from mkdocs_repoplan.repo.secrets.syntax import SourceText, Span, Syntax, source_of
from mkdocs_repoplan.repo.secrets.terraform import find_in_terraform
from mkdocs_repoplan.repo.secrets.values import MASK

__all__ = [
    "MASK",
    "find_secrets",
    "is_sample_environment",
    "is_secret_file",
    "is_secret_value",
    "mask",
    "mask_formats",
    "mask_spans",
]

_LINE_CONTENT = re.compile(r"\S(?:.*\S)?")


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
    return mask_spans(text, _tidied(text, find_formats(text)))


def find_secrets(text: str, path: str = "") -> list[Span]:
    """Return the places that `mask` replaces, in order. None overlaps another or holds a line break."""
    source = source_of(text, path)
    if source.language == "notebook":
        return _tidied(text, [*find_formats(text), *find_in_notebook(text, _find)])
    if is_sample_environment(path):
        return _tidied(text, [*_find(source), *find_in_sample_environment(text)])
    return _tidied(text, _find(source))


def _find(source: SourceText) -> Iterator[Span]:
    """Yield every finder's spans, which may overlap. A translation's `password` is only ever a label."""
    yield from find_formats(source.text)
    if source.syntax is not Syntax.TRANSLATION:
        yield from find_assigned(source)
        yield from find_in_commands(source)
        yield from find_in_kubernetes_secrets(source.text)
        yield from find_in_terraform(source)


def _tidied(text: str, spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap, then cut them at line breaks."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    lines: list[Span] = []
    for start, end in joined:
        lines += (line.span() for line in _LINE_CONTENT.finditer(text, start, end))
    return lines


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    """Put `MASK` in the place of each span. The spans are in order and do not overlap."""
    kept = []
    position = 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])
