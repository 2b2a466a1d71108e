"""Tells which application of a repository some configuration belongs to."""

import functools
import posixpath
from collections.abc import Iterable

from mkdocs_repoplan.system.code.call_site import CallSite


class Applications:
    """The applications of one framework, each known by the folder of the file that starts it.

    A file belongs to those with which it shares the longest path. So a library beside several applications
    belongs to them all.
    """

    def __init__(self, starts: Iterable[CallSite]) -> None:
        self._folders = {posixpath.dirname(site.file.path) for site in starts}
        self._nearest = functools.cache(self._find_nearest)

    def reaches(self, configuration: str, controller: str) -> bool:
        """Say whether one file configures every application to which another file belongs."""
        return self._nearest(posixpath.dirname(controller)) <= self._nearest(posixpath.dirname(configuration))

    def sites_for(self, controller: str, sites: Iterable[CallSite]) -> list[CallSite]:
        """Return those of some configuring calls that apply to the controllers in a file."""
        return [site for site in sites if self.reaches(site.file.path, controller)]

    def _find_nearest(self, folder: str) -> frozenset[str]:
        shared = {each: len(posixpath.commonpath([folder, each])) for each in self._folders}
        longest = max(shared.values(), default=0)
        return frozenset(each for each, length in shared.items() if length == longest)
