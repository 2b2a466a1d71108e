"""The script blocks of Vue components."""

import re
from dataclasses import replace

from mkdocs_repoplan.languages import javascript, tsx, typescript
from mkdocs_repoplan.languages.language import Language

# An attribute may hold a `>`, as in generic="T extends Map<K, V>". What is left open runs to the end.
_BLOCK = re.compile(
    r"""<!--.*?(?:-->|\Z)|^[ \t]*<script\b((?:"[^"]*"|'[^']*'|[^<>"'])*)>(.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_DIALECT = re.compile(r"""\blang\s*=\s*["']?(tsx?|typescript)\b""", re.IGNORECASE)
_DATA = re.compile(r"""\btype\s*=\s*["']?[\w/+]*(?:json|template|importmap)""", re.IGNORECASE)


def _scripts(text: str) -> tuple[str, Language]:
    """Return the code of the `<script>` blocks at its own lines, and the language that it is in."""
    code, end, language = [], 0, javascript.LANGUAGE
    for block in _BLOCK.finditer(text):
        if block[2] and not _DATA.search(block[1]):
            code += ["\n" * text.count("\n", end, block.start(2)), block[2]]
            end = block.end(2)
            if dialect := _DIALECT.search(block[1]):
                language = tsx.LANGUAGE if dialect[1].lower() == "tsx" else typescript.LANGUAGE
    return "".join(code), language


LANGUAGE = replace(javascript.LANGUAGE, extract=_scripts)
