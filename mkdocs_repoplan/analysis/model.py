"""The record that the planner and the page writers get."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial

from msgspec import structs

from mkdocs_repoplan.analysis.behaviour.find import find_behaviour
from mkdocs_repoplan.analysis.behaviour.model import Behaviour
from mkdocs_repoplan.analysis.dependency_uses import UsedDependency, find_used_dependencies
from mkdocs_repoplan.analysis.deprecations import Deprecation, find_deprecations
from mkdocs_repoplan.analysis.examples import Example, ExampleIndex, find_first_example
from mkdocs_repoplan.analysis.exports import PublicInterface, find_public_interface
from mkdocs_repoplan.analysis.extension.additions import AdditionHistory
from mkdocs_repoplan.analysis.extension.families import find_families
from mkdocs_repoplan.analysis.extension.model import SiblingFamily
from mkdocs_repoplan.analysis.flows.main_flows import find_main_flows
from mkdocs_repoplan.analysis.flows.model import Flow
from mkdocs_repoplan.analysis.flows.starts import is_application
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.instructions import Instructions, find_instructions
from mkdocs_repoplan.analysis.named_code import NamedCode
from mkdocs_repoplan.analysis.passages import Passages
from mkdocs_repoplan.analysis.promises import TestedCode, find_tested_code
from mkdocs_repoplan.analysis.reasons import Reasons
from mkdocs_repoplan.analysis.symbols import edges_to_other_files, outermost
from mkdocs_repoplan.graph.model import Edge, Symbol
from mkdocs_repoplan.repo.history import read_history
from mkdocs_repoplan.system.model import Effect, EffectKind


class Analysis(AnalysisInputs):
    """What is known about a repository before it is divided into pages.

    Making one costs nothing. Each result is worked out on first use, and kept as long as the record.
    """

    @cached_property
    def is_application(self) -> bool:
        """Whether the code is run by its own routes and jobs, unlike a library or a tool."""
        return is_application(self.system)

    @cached_property
    def examples(self) -> ExampleIndex:
        return ExampleIndex(self.graph, self.inventory)

    @cached_property
    def first_example(self) -> Example | None:
        """The use of the project that a newcomer should see first."""
        return find_first_example(self, self.examples)

    @cached_property
    def main_flows(self) -> list[Flow]:
        """The few flows that show what the repository does. `context.flows` says on which pages they are."""
        return find_main_flows(self, self.first_example)

    @cached_property
    def behaviour(self) -> Behaviour:
        """The code's states, dispatch tables, refusals and access checks."""
        return find_behaviour(self)

    @cached_property
    def passages(self) -> Passages:
        """The sections of every README, guide, design note and decision record."""
        return Passages(self)

    @cached_property
    def instructions(self) -> list[Instructions]:
        """Those sections that say how to install the project, or how to work on it."""
        return find_instructions(self.passages, self.inventory)

    @cached_property
    def named_code(self) -> NamedCode:
        """What the names in those sections stand for."""
        return NamedCode(self, self.passages)

    @cached_property
    def reasons(self) -> Reasons:
        """What the authors say on why the project is built as it is."""
        return Reasons(self, self.passages)

    @cached_property
    def families(self) -> list[SiblingFamily]:
        """The sets of siblings to which one more can be added, largest first."""
        return find_families(self)

    @cached_property
    def additions(self) -> AdditionHistory:
        """What the commits that added a sibling changed. It hangs on the commit, unlike all else here."""
        return AdditionHistory(self.inventory.ask(read_history), self.inventory)

    @cached_property
    def tested_code(self) -> list[TestedCode]:
        return find_tested_code(self)

    @cached_property
    def deprecations(self) -> list[Deprecation]:
        return find_deprecations(self)

    @cached_property
    def public_interface(self) -> PublicInterface | None:
        """What a library offers. An application has none."""
        return None if self.is_application else find_public_interface(self)

    @cached_property
    def used_dependencies(self) -> list[UsedDependency]:
        return find_used_dependencies(self)

    @cached_property
    def outermost(self) -> Callable[[str], Symbol]:
        """Given an id, the class or function around it that no other holds, or the symbol itself."""
        return cache(partial(outermost, self.graph))

    @cached_property
    def dependencies_of(self) -> Callable[[str], list[Edge]]:
        """Given a file's path, the edges by which it depends on other files."""
        return cache(partial(edges_to_other_files, self.graph, self.inventory))

    @cached_property
    def effects_by_symbol(self) -> dict[str, list[Effect]]:
        """By id, what each function on the way from an entry point goes on to do. Chains start at it."""
        found: dict[str, dict[tuple[EffectKind, str], Effect]] = defaultdict(dict)
        for entry in self.system.entry_points:
            for effect in entry.effects:
                on_the_way = [entry.handler or "", *(call.name for call in effect.chain)]
                for index, id in enumerate(on_the_way):
                    rest = structs.replace(effect, chain=effect.chain[index:])
                    found[id].setdefault((effect.kind, effect.target), rest)
        return {id: list(effects.values()) for id, effects in found.items()}
