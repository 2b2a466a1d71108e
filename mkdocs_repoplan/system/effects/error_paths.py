"""Recognises the code that runs only after a failure, whose effects are not what an entry point is for.

An export that shows the settings page when it fails does not "write the settings". Two things do count:
a write that the `except` or `catch` makes itself, and all that is done because a row was not found.
"""

import re

from mkdocs_repoplan.languages.lowering.terms import RegionKind
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.exits import contains

OWN_WRITE_DEPTH = 1
"""The calls through which a write still counts as that of the `except` itself, as in `job.mark_failed()`."""
_MISSING_ROW = re.compile(r"NotFound|NotExist|NoResult|NoEntry|NoSuchElement")


def is_on_error_path(site: CallSite) -> bool:
    """Say whether a call stands in an exception handler of its function, other than one for a missing row."""
    body = site.fact.around.body
    return body is not None and any(
        region.kind is RegionKind.HANDLER
        and contains(region.span, site.fact.span)
        and not _MISSING_ROW.search(site.file.source(region.head))
        for region in site.file.facts.bodies[body].regions
    )
