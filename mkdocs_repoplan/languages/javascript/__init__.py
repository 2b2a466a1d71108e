"""JavaScript. The TSX grammar reads it too, with JSX and most of Flow's annotations."""

from dataclasses import replace

from mkdocs_repoplan.languages import tsx

LANGUAGE = replace(tsx.LANGUAGE, implicit_fields=True)
