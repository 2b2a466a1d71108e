"""Python."""

from pathlib import Path

import tree_sitter_python

from mkdocs_repoplan.languages.language import Gives, Language
from mkdocs_repoplan.languages.python.definitions import docstring, refine
from mkdocs_repoplan.languages.python.modules import PROJECT_FILES, PythonModules
from mkdocs_repoplan.languages.python.shapes import GENERICS, PATTERNS, SHAPES
from mkdocs_repoplan.languages.python.statements import STATEMENTS
from mkdocs_repoplan.languages.python.terms import RULES

LANGUAGE = Language(
    family="python",
    grammar=tree_sitter_python.language,
    queries=(Path(__file__).with_name("query.scm"),),
    modules=PythonModules,
    layout_suffixes=(".py", ".pyi", *PROJECT_FILES),
    shapes=SHAPES,
    patterns=PATTERNS,
    statements=STATEMENTS,
    lowering=RULES,
    wrappers=frozenset({"decorated_definition"}),
    decorators=frozenset({"decorator"}),
    doc=docstring,
    refine=refine,
    class_body_scope=True,
    hoists_variables=True,
    implicit_fields=True,
    infers_results=True,
    generics=GENERICS,
    container_methods={
        **dict.fromkeys(("get", "pop", "popleft", "setdefault", "get_nowait", "result"), Gives.ELEMENT),
        **dict.fromkeys(("__enter__", "__aenter__", "__next__", "__anext__", "send", "asend"), Gives.ELEMENT),
        "copy": Gives.SAME,
        "keys": Gives.KEYS,
        "values": Gives.VALUES,
        "items": Gives.PAIRS,
    },
    loops_over_keys=True,
    call_method="__call__",
    item_method="__getitem__",
    iterator_method="__iter__",
)
