"""PHP."""

from pathlib import Path

import tree_sitter_php

from mkdocs_repoplan.languages.language import Language
from mkdocs_repoplan.languages.php.shapes import SHAPES
from mkdocs_repoplan.languages.php.statements import STATEMENTS, PhpModules, refine, spelling
from mkdocs_repoplan.languages.php.terms import RULES

LANGUAGE = Language(
    family="php",
    grammar=tree_sitter_php.language_php,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=PhpModules,
    shapes=SHAPES,
    names=frozenset({"variable_name", "name"}),
    statements=STATEMENTS,
    spelling=spelling,
    decorators=frozenset({"attribute_list"}),
    refine=refine,
    lowering=RULES,
    infers_results=True,
    call_method="__invoke",
)
