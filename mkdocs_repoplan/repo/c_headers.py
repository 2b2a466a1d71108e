"""Tells the language of a `.h` file, which may be C, C++ or Objective-C."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

_CPP_SOURCES = (".cc", ".cpp", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ino")
# Both start at a line break, which a search finds far sooner than the start of a line.
_OBJECTIVE_C = re.compile(rb"\n[ \t]*@(?:interface|protocol)\s")
_CPP = re.compile(
    rb"""\n[ \t]*+(?:
        class\s++[\w ]++\s*+[:{;]
      | namespace\s*(?:[\w:]+\s*)?\{
      | template\s*<
      | (?:public|protected|private)\s*:
      | enum\s+(?:class|struct)\s
      | struct\s+\w+\s*(?:final\b|:\s*[A-Za-z_])
      | using\s+(?:namespace\s+[\w:]+;|\w+\s*=|\w+::)
      | \#include\s*<[a-z_]+>
      | (?:\w+[ \t]+){0,2}std::
      | (?:\w+[ \t*&]+){1,4}\w+\([^()\n]*\)\s*(?:const|override|noexcept)\b
    )""",
    re.VERBOSE,
)


def language_by_syntax(content: bytes) -> str:
    """Return `cpp` or `objective-c` for a header that has syntax which C lacks, and otherwise `c`."""
    lines = b"\n" + content
    if b"@end" in content and _OBJECTIVE_C.search(lines):
        return "objective-c"
    return "cpp" if _CPP.search(lines) else "c"


class CppFolders:
    """Knows where a repository's code is C++ rather than C.

    Much of C++ looks like C at a glance, such as a struct with methods or a parameter with a default.
    So a header that shows no sign of C++ goes with most of the sources in the nearest folder that has any.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self._cpp_lead: Counter[PurePosixPath] = Counter()
        """For each folder with sources at any depth, how many more of them are C++ than C."""
        for path in paths:
            if path.endswith((".c", *_CPP_SOURCES)):
                for folder in PurePosixPath(path).parents:
                    self._cpp_lead[folder] += -1 if path.endswith(".c") else 1

    def is_cpp_header(self, path: str) -> bool:
        """True if this is a `.h` file among C++ sources."""
        if not path.endswith((".h", ".H")):
            return False
        for folder in PurePosixPath(path).parents:
            if folder in self._cpp_lead:
                return self._cpp_lead[folder] > 0
        return False
