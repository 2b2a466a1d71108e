"""C++."""

import dataclasses
from pathlib import Path

import tree_sitter_cpp

from mkdocs_repoplan.languages import c
from mkdocs_repoplan.languages.c.preprocessor import preprocessed
from mkdocs_repoplan.languages.cpp.shapes import GENERICS, SHAPES, STATEMENTS
from mkdocs_repoplan.languages.language import Gives, Language

LANGUAGE: Language = dataclasses.replace(
    c.LANGUAGE,
    grammar=tree_sitter_cpp.language,
    queries=(*c.LANGUAGE.queries, Path(__file__).with_name("query.scm")),
    extract=lambda text: (preprocessed(text), LANGUAGE),
    shapes={**c.LANGUAGE.shapes, **SHAPES},
    statements={**c.LANGUAGE.statements, **STATEMENTS},
    implicit_this=True,
    generics=GENERICS,
    container_methods=dict.fromkeys(("at", "front", "back", "top", "get", "value"), Gives.ELEMENT),
    item_method="operator[]",
)
