"""Kotlin. It shares packages and the standard library with Java."""

from pathlib import Path

import tree_sitter_kotlin

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.java.library import CONTAINER_METHODS, FOLDS, GENERICS
from mkdocs_repoplan.languages.kotlin.shapes import PATTERNS, SHAPES
from mkdocs_repoplan.languages.kotlin.statements import STATEMENTS, refine
from mkdocs_repoplan.languages.kotlin.terms import RULES
from mkdocs_repoplan.languages.language import Gives, Language

_SEQUENCES = ("Array", "Sequence", "MutableList", "MutableSet", "MutableCollection")

LANGUAGE = Language(
    family="jvm",
    grammar=tree_sitter_kotlin.language,
    queries=(Path(__file__).with_name("query.scm"),),
    shapes=SHAPES,
    patterns=PATTERNS,
    statements=STATEMENTS,
    decorators=frozenset({"annotation"}),
    refine=refine,
    lowering=RULES,
    implicit_this=True,
    infers_results=True,
    generics={**GENERICS, **dict.fromkeys(_SEQUENCES, Form.SEQUENCE), "MutableMap": Form.MAPPING},
    container_methods={
        **CONTAINER_METHODS,
        **dict.fromkeys(("find", "single", "firstOrNull", "lastOrNull", "getOrNull"), Gives.ELEMENT),
        **dict.fromkeys(("filterNot", "sortedBy", "asSequence", "drop", "take"), Gives.SAME),
    },
    folds=FOLDS | {"fold", "forEachIndexed", "mapIndexed", "filterIndexed", "flatMapIndexed", "getOrElse"},
    item_method="get",
    iterator_method="iterator",
    extends_types=True,
)
