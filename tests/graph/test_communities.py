from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.graph.communities import communities

NAMES = st.sampled_from("abcdefghij")


def test_two_knots_with_one_link_between_them_stay_two():
    needs = {"a": "bc", "b": "c", "c": "x", "x": "yz", "y": "z", "z": "", "m": ""}
    assert communities(needs) == [["a", "b", "c"], ["x", "y", "z"], ["m"]]


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(NAMES, st.lists(NAMES, unique=True)), st.sets(NAMES, max_size=3))
def test_groups_are_a_partition_that_keeps_some_apart_and_ignores_order(needs, apart):
    groups = communities(needs, apart)
    assert sorted(name for group in groups for name in group) == sorted(needs)
    assert all(len(apart.intersection(group)) <= 1 for group in groups)
    assert communities({name: needs[name][::-1] for name in reversed(needs)}, apart) == groups
