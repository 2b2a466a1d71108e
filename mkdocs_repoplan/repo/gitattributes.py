"""Reads what .gitattributes files say about vendored, generated and documentation files."""

import logging
import re
from collections.abc import Callable, Mapping

from mkdocs_repoplan.repo.model import Role

log = logging.getLogger(__name__)

MAX_STARS = 6
"""The most wildcards in a pattern, as the time to match one grows exponentially with their number."""
_ROLES = {"vendored": Role.VENDORED, "generated": Role.GENERATED, "documentation": Role.DOC}
_ATTRIBUTE = re.compile(rf"(?<=\s)([-!]?)linguist-({'|'.join(_ROLES)})(?:=(\w+))?(?!\S)")


def attribute_files(paths: list[str], read: Callable[[str], str]) -> dict[str, str]:
    """Return the text of each .gitattributes among the paths."""
    return {path: read(path) for path in paths if path.endswith(".gitattributes")}


def stated_roles(texts: Mapping[str, str], paths: list[str]) -> dict[str, dict[Role, bool]]:
    """Return the roles that are affirmed or denied for each path, given the text of each .gitattributes."""
    stated: dict[str, dict[Role, bool]] = {}
    # As in git, a deeper file overrules those above it, and a later line overrules an earlier one.
    for file in sorted(texts, key=len):
        folder = file.removesuffix(".gitattributes")
        for line in texts[file].split("\n"):
            for sign, name, value in _ATTRIBUTE.findall(line):
                for path in _matching(line.split()[0], folder, paths):
                    stated.setdefault(path, {})[_ROLES[name]] = not sign and value.lower() != "false"
    return stated


def _matching(pattern: str, folder: str, paths: list[str]) -> list[str]:
    """Return the paths that a pattern in this folder's .gitattributes matches. A bad one matches none."""
    from pathspec import GitIgnoreSpec

    if len(re.findall(r"\*+", pattern)) > MAX_STARS:
        log.info("%s.gitattributes: %r has over %d wildcards, so it is ignored.", folder, pattern, MAX_STARS)
        return []
    try:
        spec = GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return []
    return [path for path in paths if path.startswith(folder) and spec.match_file(path[len(folder) :])]
