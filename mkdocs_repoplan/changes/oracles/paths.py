"""Turns the paths that tools print into paths of the project."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mkdocs_repoplan.repo.text import read_text

Frame = tuple[str, int]

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_INSTALLED = re.compile(r"(?:^|/)(?:site-packages|dist-packages|node_modules|rustc|pkg/mod|python3[.\d]*)/")
_FRAME = re.compile(
    r"""File\ "([^"\n]+)",\ line\ (\d+)
      | (?:^|[(']|file://)[ \t]*((?:[A-Za-z]:)?[^:('\n]{1,300}\.\w+):(\d+)""",
    re.VERBOSE | re.MULTILINE,
)


class ProjectPaths:
    """Finds the project's files by the paths that tools print: absolute, relative or just a name."""

    def __init__(self, folder: Path, paths: Iterable[str]) -> None:
        self._folder = folder
        self._prefix = folder.as_posix().lower() + "/"
        self._by_name = defaultdict(list)
        for path in paths:
            self._by_name[posixpath.basename(path)].append(path)
        self._lines: dict[str, list[str]] = {}

    def find(self, printed: str, package: str = "") -> str | None:
        """Return the file that a printed path means. Words before the path are skipped.

        `package` is a Go package, which decides between files of one name.
        """
        words = printed.strip().replace("\\", "/").split(" ")
        for first in range(len(words)):
            path = posixpath.normpath(" ".join(words[first:]))
            if (found := self._find(path, package)) or _ABSOLUTE.match(path):
                return found
        return None

    def within(self, text: str, package: str = "") -> list[Frame]:
        """Return the file and line of each of the project's stack frames in a text, in the text's order."""
        found = ((self.find(m[1] or m[3], package), int((m[2] or m[4])[:9])) for m in _FRAME.finditer(text))
        return [(path, line) for path, line in found if path]

    def lines(self, path: str) -> list[str]:
        """Return a file's lines, without secrets."""
        if path not in self._lines:
            file = self._folder / path
            self._lines[path] = (
                read_text(file).split("\n") if file.is_file() and not file.is_symlink() else []
            )
        return self._lines[path]

    def _find(self, path: str, package: str) -> str | None:
        """Return the one project file that fits a normalised path. Installed packages never do."""
        named = self._by_name.get(posixpath.basename(path), [])
        if path.lower().startswith(self._prefix):
            return next((one for one in named if one == path[len(self._prefix) :]), None)
        if path in named and not package:
            return path
        if not named or _INSTALLED.search(path):
            return None
        if _ABSOLUTE.match(path):
            # A container or another system has the project elsewhere.
            tails = [] if len(path) > 1000 or Path(path).exists() else named
            return max((one for one in tails if path.endswith(f"/{one}")), key=len, default=None)
        # The tool ran in a folder below, or gives the bare name.
        fitting = [one for one in named if f"/{one}".endswith(f"/{path}")]
        if len(fitting) > 1 and package:
            inside = [one for one in fitting if f"/{package}/{path}".endswith(f"/{one}")]
            return max(inside, key=len, default=None)
        return fitting[0] if len(fitting) == 1 else None
