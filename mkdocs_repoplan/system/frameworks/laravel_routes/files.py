"""Finds the file of routes that a path in a Laravel application names."""

import fnmatch
import posixpath

from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.values import OutsideValue
from mkdocs_repoplan.system.model import UNKNOWN
from mkdocs_repoplan.system.routes.blocks import shared_depth

_MAX_CALLS = 4


def included_files(path: Expression) -> list[CodeFile]:
    """Return the files that `__DIR__ . '/a.php'`, `base_path('routes/a.php')` or a `glob` of one names."""
    for _ in range(_MAX_CALLS):
        sources = [value for each in path.outside for value in each.chain()]
        calls = [each.call for each in sources if type(each) is OutsideValue and each.call]
        call = path.site or next(iter(calls), None)
        if path.texts or call is None:
            break
        path = call.argument(0 if call.name == "glob" else -1)
    files = path.file.code.files
    return [files[each] for text in path.texts for each in _fitting(text, list(files), path.file.path)]


def _fitting(written: str, paths: list[str], includer: str) -> list[str]:
    """Return the paths that end as the known part of a text does: beside the includer, or else nearest it."""
    tail = written.rpartition(UNKNOWN)[2]
    if not tail or (UNKNOWN in written and not tail.startswith("/")):
        return []
    tail = tail.lstrip("/")
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), tail))
    if UNKNOWN in written and (fitting := _globbed(paths, beside)):
        return [each for each in fitting if each != includer]
    # The path starts at the root of an application or of a module.
    fitting = _globbed(paths, tail) + fnmatch.filter(paths, f"*/{tail}")
    roots = {each: each.split("/")[: -tail.count("/") - 1] for each in fitting}
    nearest = max(fitting, key=lambda each: (shared_depth(each, includer), -len(roots[each])), default="")
    return [each for each in fitting if roots[each] == roots[nearest]]


def _globbed(paths: list[str], pattern: str) -> list[str]:
    return [each for each in fnmatch.filter(paths, pattern) if each.count("/") == pattern.count("/")]
