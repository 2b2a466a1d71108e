"""Rust."""

from pathlib import Path

import tree_sitter_rust

from mkdocs_repoplan.languages.language import Language
from mkdocs_repoplan.languages.rust import imports, items, library, patterns
from mkdocs_repoplan.languages.rust.modules import RustModules
from mkdocs_repoplan.languages.rust.shapes import SHAPES
from mkdocs_repoplan.languages.rust.terms import RULES

LANGUAGE = Language(
    family="rust",
    grammar=tree_sitter_rust.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=RustModules,
    settings=("Cargo.toml",),
    shapes=SHAPES,
    patterns=patterns.PATTERNS,
    names=frozenset({"identifier", "field_identifier", "shorthand_field_identifier"}),
    statements={**imports.STATEMENTS, **items.STATEMENTS, **patterns.STATEMENTS},
    lowering=RULES,
    decorators=frozenset({"attribute_item"}),
    decorators_precede=True,
    doc=items.doc_comment,
    refine=items.refine,
    generics=library.GENERICS,
    container_methods=library.METHODS,
    folds=library.FOLDS,
    iterator_method="next",
    extends_types=True,
    wildcards_take_private=True,
    inherits_scope=False,
)
