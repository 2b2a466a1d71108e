"""Change impact analysis: what an edit changed, and what else may have to change with it.

It compares two `Version`s of a repository, each an inventory of files with its code graph, in four steps:

1. `history` rebuilds the earlier version from git's objects. Only the files that differ are parsed.
2. `classifier` compares the definitions in those files token by token, so that comments and layout do not
   count, and gives each difference a `ChangeKind`. `renames` first pairs deleted with added definitions.
3. `propagation` follows each change through the graph. The first step depends on the kind of change, by the
   table in `rules`. Further steps go from each affected block to its own users.
4. `affected_tests` picks the tests that can run the changed code.

For example, if `price` gains a parameter, `total` calls `price`, and `invoice` calls `total`:

    Change    price    SIGNATURE
    Impacted  total    DIRECT     it has to pass the argument
    Impacted  invoice  INDIRECT   it has to change only if `total` does

Had only the body of `price` changed, `total` would be INDIRECT and `invoice` POTENTIAL. Each `Impacted`
carries the chain of graph edges that leads to it, which is the proof. The rules follow CodePlan (Bairi and
others, 2024).

The edit loop asks only for the first step, after each edit. `repoplan impact` prints all of this through
`report`, which adds what the change means to the system:

- `system_changes` compares the system models of both versions. `earlier_system` builds the old one.
- `entry_points` finds the routes, jobs and commands that run the changed code, and their screens.
- `route_tests` adds the tests that request those routes, which `http_tests` and `route_names` find.
- `runner_commands` writes the commands that run the tests.
- `unresolved` and `undefined_calls` find the calls that have no target after the edit.

`history` is not imported here, as a question about one symbol need not wait for the parsers and the resolver.
"""

from mkdocs_repoplan.changes.impact.affected_tests import tests_for
from mkdocs_repoplan.changes.impact.classifier import assumed_change, classify
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind, Impacted, Level, ReachedTest, SourceBlock
from mkdocs_repoplan.changes.impact.propagation import impacted_by
from mkdocs_repoplan.changes.impact.version import Version, block_at

__all__ = [
    "Change",
    "ChangeKind",
    "Impacted",
    "Level",
    "ReachedTest",
    "SourceBlock",
    "Version",
    "assumed_change",
    "block_at",
    "classify",
    "impacted_by",
    "tests_for",
]
