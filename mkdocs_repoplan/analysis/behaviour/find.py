"""Runs the four searches, and caches their result."""

from collections import defaultdict

from mkdocs_repoplan.analysis.behaviour.access import find_access
from mkdocs_repoplan.analysis.behaviour.dispatch import find_tables
from mkdocs_repoplan.analysis.behaviour.model import Behaviour
from mkdocs_repoplan.analysis.behaviour.refusals import find_refusals
from mkdocs_repoplan.analysis.behaviour.states import find_states
from mkdocs_repoplan.analysis.inputs import AnalysisInputs


def find_behaviour(inputs: AnalysisInputs) -> Behaviour:
    """Return what the whole repository's code explains. It does not depend on the plan."""

    def find() -> Behaviour:
        reader, system = inputs.reader, inputs.system
        rules = defaultdict(list)
        for framework in reader.frameworks:
            if framework.access:
                rules[framework.language].append(framework.access)
        with reader.reading() as code:
            refusals = find_refusals(reader.shared, code, rules)
            return Behaviour(
                tuple(find_states(reader.shared, code, system.entities)),
                tuple(find_tables(reader.shared)),
                tuple(refusals),
                find_access(code, system.entry_points, refusals, rules),
            )

    return inputs.cached("behaviour", Behaviour, find)
