"""Ruby."""

from pathlib import Path

import tree_sitter_ruby

from mkdocs_repoplan.languages.language import Language
from mkdocs_repoplan.languages.ruby.definitions import STATEMENTS, doc, expand, refine, spelling
from mkdocs_repoplan.languages.ruby.modules import LoadPath
from mkdocs_repoplan.languages.ruby.shapes import SHAPES
from mkdocs_repoplan.languages.ruby.terms import RULES
from mkdocs_repoplan.languages.shapes import unpack

LANGUAGE = Language(
    family="ruby",
    grammar=tree_sitter_ruby.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=LoadPath,
    shapes=SHAPES,
    patterns={"left_assignment_list": unpack},
    names=frozenset({"identifier", "constant"}),
    statements=STATEMENTS,
    expand=expand,
    spelling=spelling,
    doc=doc,
    refine=refine,
    lowering=RULES,
    calls_bare_names=True,
    loops_over_pairs=True,
    implicit_this=True,
    implicit_fields=True,
    infers_results=True,
    reopens_classes=True,
)
