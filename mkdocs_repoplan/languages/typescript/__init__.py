"""TypeScript, and all that it shares with JavaScript."""

from pathlib import Path

import tree_sitter_typescript

from mkdocs_repoplan.languages.language import Gives, Language
from mkdocs_repoplan.languages.typescript.modules import NodeModules
from mkdocs_repoplan.languages.typescript.shapes import GENERICS, SHAPES
from mkdocs_repoplan.languages.typescript.statements import PATTERNS, STATEMENTS, WRAPPERS, refine
from mkdocs_repoplan.languages.typescript.terms import RULES

LANGUAGE = Language(
    family="javascript",
    grammar=tree_sitter_typescript.language_typescript,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=NodeModules,
    settings=("*.json",),  # A tsconfig.json can extend a file of any name.
    shapes=SHAPES,
    patterns=PATTERNS,
    names=frozenset(
        {"identifier", "property_identifier", "private_property_identifier"}
        | {"shorthand_property_identifier_pattern", "this", "default"}
    ),
    statements=STATEMENTS,
    lowering=RULES,
    wrappers=WRAPPERS,
    decorators=frozenset({"decorator"}),
    decorators_precede=True,
    refine=refine,
    hoists_variables=True,
    infers_results=True,
    generics=GENERICS,
    container_methods={
        **dict.fromkeys(("get", "at", "find", "findLast", "pop", "shift", "deref"), Gives.ELEMENT),
        **dict.fromkeys(
            ("filter", "slice", "splice", "concat", "sort", "reverse", "toSorted", "toReversed"), Gives.SAME
        ),
        "keys": Gives.KEYS,
        "values": Gives.VALUES,
        "entries": Gives.PAIRS,
    },
    folds=frozenset({"reduce", "reduceRight", "push", "unshift", "add"}),
    functions_construct=True,
    calls_variables=True,
    extends_types=True,
    explicit_exports=True,
)
