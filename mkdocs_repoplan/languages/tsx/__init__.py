"""TypeScript with JSX."""

from dataclasses import replace
from pathlib import Path

import tree_sitter_typescript

from mkdocs_repoplan.languages import typescript

LANGUAGE = replace(
    typescript.LANGUAGE,
    grammar=tree_sitter_typescript.language_tsx,
    queries=(*typescript.LANGUAGE.queries, Path(__file__).with_name("query.scm")),
)
