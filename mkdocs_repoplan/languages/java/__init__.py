"""Java."""

from pathlib import Path

import tree_sitter_java

from mkdocs_repoplan.languages.java.library import CONTAINER_METHODS, FOLDS, GENERICS
from mkdocs_repoplan.languages.java.shapes import SHAPES
from mkdocs_repoplan.languages.java.statements import STATEMENTS, refine
from mkdocs_repoplan.languages.java.terms import RULES
from mkdocs_repoplan.languages.language import Language

LANGUAGE = Language(
    family="jvm",
    grammar=tree_sitter_java.language,
    queries=(Path(__file__).with_name("query.scm"),),
    shapes=SHAPES,
    statements=STATEMENTS,
    decorators=frozenset({"annotation", "marker_annotation"}),
    refine=refine,
    lowering=RULES,
    implicit_this=True,
    generics=GENERICS,
    container_methods=CONTAINER_METHODS,
    folds=FOLDS,
    iterator_method="iterator",
    extends_types=True,  # Kotlin does, and is of the same family.
)
