"""What each pass of the partition asks about files: their weight, their ties and their place in the order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from mkdocs_repoplan.planning.parts import CORE_NAMES, CodePart, terms
from mkdocs_repoplan.planning.survey import Survey


class _OrderWeights:
    """What puts a part early in the table of contents, besides its weight."""

    USERS_PER_DEPENDENCY = 6
    """So many files that use a part count as one that it uses: a reader starts at the top, not the base."""
    IN_README = 4
    """The factor for a part that the README's listings use."""


class FileMetrics:
    """The weights and dependencies of the files that are being partitioned, which `paths` are."""

    def __init__(self, paths: Sequence[str], survey: Survey) -> None:
        self.survey = survey
        self.weight = survey.weight
        self._users = defaultdict(list)
        for path in paths:
            for needed in survey.sources[path].needs:
                self._users[needed].append(path)
        self._taken_users = defaultdict(list)
        for path in survey.sources.keys() - paths:
            for needed in survey.sources[path].needs:
                self._taken_users[needed].append(path)

    def has_project_name(self, part: CodePart) -> bool:
        """True for a module that is named after the project, which is where its authors start."""
        project = terms("".join(self.survey.project_names[:1])) - CORE_NAMES
        return bool(project) and part.is_module and terms(part.name) - CORE_NAMES == project

    def is_used_in_readme(self, paths: Iterable[str]) -> bool:
        """True if the README's listings use one of these files."""
        return any(self.survey.sources[path].is_used_in_readme for path in paths)

    def needs(self, paths: Collection[str]) -> set[str]:
        """Return the other files that these depend on."""
        return {need for path in paths for need in self.survey.sources[path].needs}.difference(paths)

    def users(self, paths: Collection[str]) -> set[str]:
        """Return the other files that depend on these."""
        return {user for path in paths for user in self._users.get(path, ())}.difference(paths)

    def is_shared(self, paths: Collection[str]) -> bool:
        """True if the files that features have taken use these at least as much as the others do."""
        taken = {user for path in paths for user in self._taken_users.get(path, ())}
        return bool(taken) and len(taken) >= len(self.users(paths))

    def reading_order(self, part: CodePart) -> tuple[bool, float, str]:
        """Sort first what is substantial and brings much together, as a reader starts from there."""
        files = set(part.all_files)
        links = 1 + len(self.needs(files)) + len(self.users(files)) / _OrderWeights.USERS_PER_DEPENDENCY
        score = self.weight(files) * links
        if self.is_used_in_readme(files):
            score *= _OrderWeights.IN_README
        return part.is_peripheral, -score, part.path
