"""Keeps what git does not track out of a site that `mkdocs gh-deploy` makes public."""

import logging
import re
from dataclasses import replace

from msgspec import structs

from mkdocs_repoplan.pipeline import Project
from mkdocs_repoplan.repo.listing import take_listing
from mkdocs_repoplan.wiki.plural import count

log = logging.getLogger(__name__)


def without_untracked(project: Project) -> Project:
    """Exclude untracked files before anything is read, so that no name or docstring of theirs is shown."""
    settings = project.settings
    listing = take_listing(project.root, settings.exclude, project.outputs)
    if not listing.work_tree:
        log.info("Git knows nothing of %s, so all of its files are deployed.", project.root)
        return project
    if listing.untracked:
        log.info("Deploying without %s. See `git status`.", count(len(listing.untracked), "untracked file"))
    patterns = ("/" + re.sub(r"([\\*?\[\s])", r"\\\1", path) for path in sorted(listing.untracked))
    return replace(project, settings=structs.replace(settings, exclude=(*settings.exclude, *patterns)))
