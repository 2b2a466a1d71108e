"""Takes the settings from conf.py, and hands our log and errors to Sphinx."""

import logging
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from msgspec import structs
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.console import reported_to
from mkdocs_repoplan.llm import with_environment
from mkdocs_repoplan.project import Project, open_project
from mkdocs_repoplan.repo.site_config.sphinx_file import PREFIX, keeps_state_beside, parse_sphinx_settings
from mkdocs_repoplan.repo.site_config.unpublished import left_out_by_sphinx

log = getLogger(__name__)


def declare_settings(app: Sphinx) -> None:
    """Give each setting a name in conf.py. None forces a rebuild: a page is read again if it differs."""
    for field in structs.fields(Settings):
        app.add_config_value(PREFIX + field.name, None, "")


def open_sphinx_project(app: Sphinx) -> Project:
    """Open the repository around conf.py. Its state is where the commands look for it."""
    # Sphinx passes over a name that nobody has declared, so a mistyped one is only in the raw values.
    values = app.config._raw_config | {option.name: option.value for option in app.config}
    values = {name: str(value) if isinstance(value, PurePath) else value for name, value in values.items()}
    settings = parse_sphinx_settings(values, "conf.py")
    settings = structs.replace(settings, llm=with_environment(settings.llm))
    base, out = Path(app.confdir), Path(app.outdir)
    # `make html` and `make latex` build into folders side by side, each named after its builder.
    siblings = [out.with_name(name) for name in app.registry.builders] if out.name == app.builder.name else []
    outputs = [out, Path(app.doctreedir), *siblings]
    project = open_project(base, settings, has_config=keeps_state_beside(base), outputs=outputs)
    source, config = Path(app.srcdir).resolve(), app.config
    unpublished = left_out_by_sphinx(project.root, source, config.exclude_patterns, config.include_patterns)
    return replace(project, unpublished=tuple(unpublished))


def reported() -> AbstractContextManager[None]:
    """Make what the enclosed work logs Sphinx's own, so that a warning fails `-W`."""
    # Sphinx answers any other exception, its own kinds too, with a traceback and a plea to report a bug.
    return reported_to(partial(log.log, type="repoplan"), logging.INFO, SystemExit)
