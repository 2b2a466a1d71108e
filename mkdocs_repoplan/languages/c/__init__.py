"""C. C++ builds on it, and the two are one family."""

from pathlib import Path

import tree_sitter_c

from mkdocs_repoplan.languages.c.declarations import expand, refine, spelling
from mkdocs_repoplan.languages.c.preprocessor import Headers, include, preprocessed
from mkdocs_repoplan.languages.c.shapes import SHAPES
from mkdocs_repoplan.languages.c.terms import RULES
from mkdocs_repoplan.languages.language import Language

LANGUAGE: Language = Language(
    family="c",
    grammar=tree_sitter_c.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=Headers,
    extract=lambda text: (preprocessed(text), LANGUAGE),
    shapes=SHAPES,
    lowering=RULES,
    names=frozenset({"identifier", "field_identifier"}),
    statements={"preproc_include": include},
    expand=expand,
    spelling=spelling,
    wrappers=frozenset({"template_declaration", "type_definition", "field_declaration"}),
    refine=refine,
    extends_types=True,
    private_to_file=True,
    includes_text=True,
)
