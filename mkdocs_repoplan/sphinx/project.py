"""Takes the settings from conf.py, and hands our log and errors to Sphinx."""

import logging
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePath

from msgspec import structs
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from mkdocs_repoplan.config import Settings, parse_settings
from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.llm import with_environment
from mkdocs_repoplan.pipeline import Project, open_project, reported_to

log = getLogger(__name__)

_PREFIX = "repoplan_"


def declare_settings(app: Sphinx) -> None:
    """Give each setting a name in conf.py. None forces a rebuild: a page is read again if it differs."""
    for field in structs.fields(Settings):
        app.add_config_value(_PREFIX + field.name, None, "")


def open_sphinx_project(app: Sphinx) -> Project:
    """Open the repository around conf.py. Its state is where the commands look for it."""
    # Sphinx passes over a name that nobody has declared, so a mistyped one is only in the raw values.
    values = app.config._raw_config | {option.name: option.value for option in app.config}
    ours = {
        name.removeprefix(_PREFIX): str(value) if isinstance(value, PurePath) else value
        for name, value in values.items()
        if name.startswith(_PREFIX)
    }
    try:
        settings = parse_settings(ours, "conf.py")
    except SettingsError as error:
        raise SettingsError(str(error).replace("`repoplan.", f"`{_PREFIX}")) from None
    settings = structs.replace(settings, llm=with_environment(settings.llm))
    base, out = Path(app.confdir), Path(app.outdir)
    # `make html` and `make latex` build into folders side by side, each named after its builder.
    siblings = [out.with_name(name) for name in app.registry.builders] if out.name == app.builder.name else []
    has_config = any(base.glob("mkdocs.y*ml"))
    return open_project(base, settings, has_config=has_config, outputs=[out, Path(app.doctreedir), *siblings])


def reported() -> AbstractContextManager[None]:
    """Make what the enclosed work logs Sphinx's own, so that a warning fails `-W`."""
    # Sphinx answers any other exception, its own kinds too, with a traceback and a plea to report a bug.
    return reported_to(partial(log.log, type="repoplan"), logging.INFO, SystemExit)
