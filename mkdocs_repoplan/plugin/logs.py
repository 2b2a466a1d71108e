"""Makes our log and errors MkDocs' own, so that warnings fail `--strict` and errors have no traceback."""

import logging
from contextlib import AbstractContextManager

from mkdocs.exceptions import PluginError

from mkdocs_repoplan.console import reported_to

log = logging.getLogger("mkdocs.plugins.repoplan")


def reported() -> AbstractContextManager[None]:
    """Hand what the enclosed work logs or raises to MkDocs."""
    return reported_to(log.log, log.getEffectiveLevel(), PluginError)
