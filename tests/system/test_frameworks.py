"""Runs the examples in the rule files.

An example has `files`, and any of the keys of `LISTS`. Each list that it gives must be found exactly.
"""

import pytest

from mkdocs_repoplan.system.rules import bundled_frameworks
from tests.system.listings import LISTS

EXAMPLES = [
    pytest.param(example, id=f"{framework.name}-{number}")
    for framework in bundled_frameworks()
    for number, example in enumerate(framework.examples)
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_gives_what_it_lists(system_of, example):
    system = system_of(example["files"])
    expected = {key: sorted(lines) for key, lines in example.items() if key != "files"}
    assert expected
    assert {key: sorted(LISTS[key](system)) for key in expected} == expected


def test_every_framework_has_an_example():
    assert [framework.name for framework in bundled_frameworks() if not framework.examples] == []
