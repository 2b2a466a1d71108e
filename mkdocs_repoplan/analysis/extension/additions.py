"""Works out what the past commits that added a member to a family have in common."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from mkdocs_repoplan.analysis.extension.model import Additions, Sibling
from mkdocs_repoplan.repo.history import Commit
from mkdocs_repoplan.repo.kept_back import kept_back_among
from mkdocs_repoplan.repo.model import Inventory

_MIN_COMMITS = 3
"""Fewer show no habit."""
_RECENT_COMMITS = 25
"""Older ones may follow a layout that has changed since."""
_MAX_ADDED_MEMBERS = 2
_FILE_NAME = re.compile(r"\w[\w/.-]*\.\w+")


class AdditionHistory:
    """The commits that added files, indexed by those files."""

    def __init__(self, commits: Sequence[Commit], inventory: Inventory) -> None:
        self._commits, self._inventory = commits, inventory
        self._adding = {path: index for index, commit in enumerate(commits) for path in commit.added}

    def of(self, members: Sequence[Sibling]) -> Additions | None:
        """Return what is known of the commits that added these, or None if there is none to show."""
        own = Counter(path for member in members for path in member.paths)
        added_by = defaultdict(list)
        for member in members:
            # A file with several members may be older than any of them.
            path = member.id.partition("::")[0]
            if path in self._adding and own[path] == 1 and member.is_direct:
                added_by[self._adding[path]].append(member)
        indexes = sorted(index for index, added in added_by.items() if len(added) <= _MAX_ADDED_MEMBERS)
        commits = [self._commits[index] for index in indexes[:_RECENT_COMMITS]]
        latest = next((index for index in indexes if self._may_be_quoted(self._commits[index])), None)
        if latest is None or len(commits) < _MIN_COMMITS:
            return None

        files = self._inventory.files
        changed = Counter(path for commit in commits for path in commit.modified if path in files)
        extended: Counter[str] = Counter()
        for commit in commits:
            extended.update({posixpath.dirname(p) for p in commit.added if p in files and p not in own})
        return Additions(
            len(commits),
            _agreed(changed, len(commits)),
            _agreed(extended, len(commits)),
            self._commits[latest].id,
            self._commits[latest].subject,
            added_by[latest][0],
        )

    def _may_be_quoted(self, commit: Commit) -> bool:
        """Say whether a commit neither names what is kept back nor touches it, as its subject might tell."""
        named = _FILE_NAME.findall(commit.subject)
        if any(map(self._inventory.is_excluded, named)):
            return False
        return not kept_back_among((*commit.added, *commit.modified), self._inventory)


def _agreed(counts: Counter[str], total: int) -> tuple[str, ...]:
    needed = max(total // 2 + 1, _MIN_COMMITS)
    return tuple(sorted(path for path, count in counts.items() if path and count >= needed))
