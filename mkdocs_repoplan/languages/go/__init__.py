"""Go."""

from pathlib import Path

import tree_sitter_go

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.go.definitions import doc_comment, refine
from mkdocs_repoplan.languages.go.modules import GoModules
from mkdocs_repoplan.languages.go.shapes import PATTERNS, SHAPES
from mkdocs_repoplan.languages.go.statements import STATEMENTS
from mkdocs_repoplan.languages.go.terms import RULES
from mkdocs_repoplan.languages.language import Gives, Language

LANGUAGE = Language(
    family="go",
    grammar=tree_sitter_go.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=GoModules,
    settings=("go.mod",),
    shapes=SHAPES,
    patterns=PATTERNS,
    names=frozenset({"identifier", "field_identifier"}),
    statements=STATEMENTS,
    lowering=RULES,
    wrappers=frozenset({"type_declaration", "var_declaration", "const_declaration"}),
    doc=doc_comment,
    refine=refine,
    generics={"Seq": Form.SEQUENCE, "Seq2": Form.MAPPING, "Pointer": Form.SEQUENCE},
    container_methods={"Load": Gives.ELEMENT, "Swap": Gives.ELEMENT},
    loops_over_keys=True,
    types_convert=True,
    extends_types=True,
    structural=True,
)
