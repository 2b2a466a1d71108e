"""Where our Jinja templates are, and the options that all of them are written for."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import BaseLoader, Environment

_PACKAGE = Path(__file__).parent
# A wheel has the folder inside the package, a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


def make_environment(
    source: str | BaseLoader,
    *,
    autoescape: bool = False,
    sandboxed: bool = False,
    finalize: Callable[..., Any] | None = None,
) -> Environment:
    """Return an environment in which an undefined name is an error and a block tag leaves no blank line.

    `source` is a loader, or the name of a folder in `TEMPLATES`. The sandbox doubles the time of rendering,
    so it is only for templates that are not ours.
    """
    # Commands that render nothing need not wait for Jinja to load.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    kind = ImmutableSandboxedEnvironment if sandboxed else Environment
    return kind(
        loader=FileSystemLoader(TEMPLATES / source) if isinstance(source, str) else source,
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=finalize,
    )
