"""Recognises the setting by which an operator serves a whole application below a folder.

Such a base path belongs to a deployment, like the host, and is empty unless someone sets it. Only its name
tells it from a prefix that the application needs, such as `API_PREFIX`, which stays unknown.
"""

import re

from mkdocs_repoplan.languages.lowering.terms import JoinedTerm
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import UNKNOWN, Cited
from mkdocs_repoplan.system.routes.traces import is_parameter

_NAME = re.compile(r"(?<!api)(?:(?:base|sub|context)(?:path|url)|urlbase|scriptname)$")
"""In lower case and without underscores."""
_MAX_STEPS = 12


def base_path_of(path: Expression) -> Cited | None:
    """Return the base path that a path starts with, unless the code gives that a text."""
    for _ in range(_MAX_STEPS):
        site, sources = path.site, path.file.code.evaluator.sources(path)
        name = (site and site.argument(0).text) or path.last_name
        if not is_parameter(path) and _NAME.search(name.replace("_", "").lower()):
            has_text = any(text.strip(f"/{UNKNOWN}") for text in path.texts)
            return None if has_text else Cited(name, path.place)
        if type(path.term) is JoinedTerm:
            path = next(
                (each for each in map(path.part, path.term.parts) if each.text not in ("", "/")), path
            )
        elif site and site.name.lower() in ("join", "concat"):
            path = (site.receiver.items if site.receiver.entries else site.argument(0).items or [path])[0]
        elif len(sources) == 1:
            path = sources[0]
        else:
            break
    return None
