"""Finds the files that earlier commits on the same subject changed.

Authors describe a change in the words of the product, as an issue does, even where the code has other words.
Only the checked-out commit and its ancestors are read, and a shallow clone gives no leads.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import ParsedIssue
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.query import Query, count_terms, query_of
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.repo.history import read_commits

_SHORT_ID = 7


def history_leads(
    issue: ParsedIssue, files: SearchedFiles, query: Query, exact: Sequence[Lead]
) -> Iterator[Lead]:
    """Yield the files of the commits whose subjects fit the title.

    This is a guess, so it counts for less the more the body says, and the stronger the `exact` leads are.
    `query` is that of the whole issue.
    """
    commits, memo = read_commits(files.inventory), files.inventory.cache.memo
    subjects = {commit: memo.call(count_terms, commit.subject) for commit in commits}
    votes: dict[str, dict[str, float]] = defaultdict(dict)  # For each file, by commit.
    for commit, fit in query_of(replace(issue, text=issue.title), subjects).scores(subjects).items():
        paths = (*commit.added, *commit.modified)
        for path in paths:
            # One close fit says more than several loose ones, and a wide commit says little of each file.
            votes[path][commit.id] = fit**2 / len(paths) ** 0.5
    strongest = max((lead.weight * files.weight(lead.path) for lead in exact), default=0)
    trust = max(1 - strongest, 0) * query.share_of(count_terms(issue.title))
    for path, by_commit in votes.items():
        total = sum(by_commit.values())
        strength = trust * total / (1 + total)
        if path in files.texts and strength >= LocalizationWeights.MIN_HISTORY:
            best = max(by_commit, key=by_commit.__getitem__)[:_SHORT_ID]
            said = f"Commit `{best}`, whose subject is like the title, changed this file."
            yield Lead(LeadKind.HISTORY, strength, path, None, said)
