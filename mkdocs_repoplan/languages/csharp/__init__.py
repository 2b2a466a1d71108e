"""C#."""

from pathlib import Path

import tree_sitter_c_sharp

from mkdocs_repoplan.languages.csharp.modules import USING_FILES, CSharpModules
from mkdocs_repoplan.languages.csharp.shapes import CONTAINER_METHODS, GENERICS, SHAPES
from mkdocs_repoplan.languages.csharp.statements import STATEMENTS, refine
from mkdocs_repoplan.languages.csharp.terms import RULES
from mkdocs_repoplan.languages.language import Language

LANGUAGE = Language(
    family="csharp",
    grammar=tree_sitter_c_sharp.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=CSharpModules,
    settings=USING_FILES,
    shapes=SHAPES,
    names=frozenset({"identifier", "implicit_parameter"}),
    statements=STATEMENTS,
    decorators=frozenset({"attribute_list"}),
    refine=refine,
    lowering=RULES,
    implicit_this=True,
    generics=GENERICS,
    container_methods=CONTAINER_METHODS,
    folds=frozenset({"Aggregate"}),
    iterator_method="GetEnumerator",
    extends_types=True,
    reopens_classes=True,
)
