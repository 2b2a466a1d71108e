"""What names say."""

import pytest

from mkdocs_repoplan.graph.conventions import is_memory_helper
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.languages.kinds import Kind


@pytest.mark.parametrize(
    ("name", "expected"),
    [("value_free", True), ("listDestroy", True), ("copy", False), ("free_port", False), ("carefree", False)],
)
def test_a_function_that_ends_in_freeing_or_copying_is_plumbing(name, expected):
    assert is_memory_helper(Symbol(f"a.c::{name}", Kind.FUNCTION, name, "a.c", 1, 1)) is expected
