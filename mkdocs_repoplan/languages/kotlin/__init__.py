"""Kotlin. It shares packages and the standard library with Java."""

import re
from pathlib import Path

import tree_sitter_kotlin

from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.java.library import CONTAINER_METHODS, FOLDS, GENERICS
from mkdocs_repoplan.languages.kotlin.shapes import PATTERNS, SHAPES
from mkdocs_repoplan.languages.kotlin.statements import STATEMENTS, refine
from mkdocs_repoplan.languages.kotlin.terms import RULES
from mkdocs_repoplan.languages.language import Gives, Language

_SEQUENCES = ("Array", "Sequence", "MutableList", "MutableSet", "MutableCollection")
_OPENS_CLASS = re.compile(r"(?<!::)\b(?:class|interface|object)\b")
_CLOSES_BODY = re.compile(r"(?<=[^\s;{]) ?\}$")


def _with_ended_members(text: str) -> str:
    """Put a `;` after the last member of a class that is written on one line.

    The grammar demands one, and without it takes the class's annotation, or all of it, for an expression.
    """
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if line.endswith("}") and (opening := _OPENS_CLASS.search(line)) and "{" in line[opening.end() :]:
            lines[number] = _CLOSES_BODY.sub(";}", line)
    return "\n".join(lines)


LANGUAGE = Language(
    family="jvm",
    grammar=tree_sitter_kotlin.language,
    queries=(Path(__file__).with_name("query.scm"),),
    shapes=SHAPES,
    patterns=PATTERNS,
    statements=STATEMENTS,
    decorators=frozenset({"annotation"}),
    refine=refine,
    prepare=_with_ended_members,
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
