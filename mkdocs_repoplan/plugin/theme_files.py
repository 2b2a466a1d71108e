"""Spares MkDocs a look at each of a theme's hidden files, such as Material's 14,000 icons."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from jinja2 import Environment
from mkdocs.theme import Theme


def skip_hidden_folders(theme: Theme) -> None:
    """Shorten the next listing of the theme's files, by which MkDocs finds those to copy.

    It copies no hidden file, but would list them all first. Templates can still include them.
    """

    def get_env() -> Environment:
        del vars(theme)["get_env"]
        env = theme.get_env()

        def list_templates(
            extensions: Collection[str] | None = None, filter_func: Callable[[str], bool] | None = None
        ) -> list[str]:
            del vars(env)["list_templates"]
            if not filter_func:  # It is not MkDocs that asks.
                return env.list_templates(extensions)
            names = {name for folder in theme.dirs for name in _outside_hidden_folders(folder)}
            return sorted(filter(filter_func, names))

        vars(env)["list_templates"] = list_templates
        return env

    # Another plugin may have its own idea of the theme.
    if type(theme) is Theme:
        vars(theme).setdefault("get_env", get_env)


def _outside_hidden_folders(top: str) -> Iterator[str]:
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not name.startswith(".")]
        for name in names:
            yield Path(folder, name).relative_to(top).as_posix()
