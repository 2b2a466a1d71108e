"""What describes an attribute, an enum's member or a file."""

import pytest

MEMBERS = {
    "a.py": "class S:\n    #: Above.\n    A = 1\n    B = 2  # After.\n    C = 3  # noqa: E501\n",
    "a.ts": "enum S {\n  /** Above. */\n  A = 1,\n  B = 2, // After.\n  C,\n}\n",
    "a.go": "package a\nconst (\n\t// Above.\n\tA = iota\n\tB // After.\n\tC\n)\n",
    "a.rs": "enum S {\n    /// Above.\n    A,\n    B, // After.\n    C,\n}\n",
    "S.java": "enum S {\n  /** Above. */\n  A(1),\n  B(2), // After.\n  C;\n}\n",
    "S.cs": "class S {\n  /// <summary>Above.</summary>\n  int A;\n  int B { get; } // After.\n  int C;\n}\n",
    "a.kt": "enum class S {\n  /** Above. */\n  A,\n  B, // After.\n  C,\n}\n",
    "a.php": "<?php\nenum S {\n  /** Above. */\n  case A;\n  case B; // After.\n  case C;\n}\n",
    "a.rb": "class S\n  # Above.\n  A = 1\n  attr_reader :B # After.\n  C = 3\nend\n",
    "a.cpp": "enum S {\n  /// Above.\n  A,\n  B, ///< After.\n  C\n};\n",
    "a.c": "struct S {\n  /* Above. */\n  int A;\n  int B; /**< After. */\n  int C;\n};\n",
}


def docs(mapped):
    return {symbol.name: symbol.doc for symbol in mapped.graph.symbols.values() if symbol.doc}


@pytest.mark.parametrize("path", MEMBERS)
def test_a_member_has_the_comment_above_it_or_after_it(graph_of, path):
    assert docs(graph_of({path: MEMBERS[path]})) == {"A": "Above.", "B": "After."}


def test_python_describes_attributes_in_several_ways(graph_of):
    source = '''
        class Order:
            # The sum of all its lines.
            total: int

            # These are set by the database
            id: int
            created: int
            # Relations
            lines: list

            def __init__(self):
                #: Who pays.
                self.payer = None
                self.note = ""  # type: ignore
                """For the courier."""
                self.tax = 0  #: In cents.
    '''
    assert docs(graph_of({"a.py": source})) == {
        "total": "The sum of all its lines.",
        "payer": "Who pays.",
        "note": "For the courier.",
        "tax": "In cents.",
    }


def test_a_banner_that_many_files_repeat_describes_none(graph_of):
    about = {"oven": "Bakes the loaves.", "mixer": "Kneads the dough."}
    files = {
        f"{name}.{end}": f"//\n// Bakery version 2\n//\n// {text}\n//\n\n#include <string>\n"
        for name, text in about.items()
        for end in ("h", "cpp")
    }
    assert docs(graph_of(files)) == {path: about[path.partition(".")[0]] for path in files}


def test_a_magic_comment_describes_nothing(graph_of):
    assert docs(graph_of({"a.rb": "# typed: strict\n\n# encoding: utf-8\nclass Oven\nend\n"})) == {}
