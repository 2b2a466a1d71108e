"""What the makers of keys for `system.py` share.

They run in the application's own environment, from the root of a copy of it, and import its code. Each prints
some parts of a key. They need only the standard library and the framework that they ask.
"""

import importlib
import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

Item = dict[str, Any]

REGEX_GROUP = re.compile(r"\((?:\?P<(\w+)>|(?!\?))(?:[^()\\]|\\.|\([^()]*\))*\)")
"""A capturing group, which may hold one more level of groups."""


def load(name: str) -> Any:
    """Return what `package.module:attribute` or `package.module` names in the current folder."""
    sys.path.insert(0, str(Path.cwd()))
    module_name, _, attribute = name.partition(":")
    with redirect_stdout(sys.stderr):  # the application's log must stay out of the key
        module = importlib.import_module(module_name)
    return getattr(module, attribute) if attribute else module


def is_own_file(file: str | None) -> bool:
    """True for a file of the application, false for one of an installed package."""
    if not file or file.startswith("<"):
        return False
    path = Path(file).resolve()
    return path.is_relative_to(Path.cwd()) and "site-packages" not in path.parts


def is_own(definition: Any) -> bool:
    """True for a class or function that the application defines."""
    module = sys.modules.get(getattr(definition, "__module__", ""))
    return is_own_file(getattr(module, "__file__", None))


def standing(is_declared: bool) -> str:
    return "declared" if is_declared else "library"


def defaults(value: object) -> list[object]:
    """Return the `defaults` of a setting: none to be judged, unless the value is a plain one."""
    return [value] if value is None or isinstance(value, (str, int, float)) else []


def django_path(route: str) -> str:
    """Return Django's route, made of `<int:name>` and regular expressions, with `{name}` for parameters."""
    route = REGEX_GROUP.sub(lambda group: f"{{{group[1] or ''}}}", route)
    route = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route)
    return "/" + re.sub(r"\\Z|[\^$\\]|(?<=/)\?", "", route)


def starlette_path(path: str) -> str:
    """Return Starlette's path without the converters of its parameters."""
    return re.sub(r"\{(\w+):\w+\}", r"{\1}", path)


def key_text(origin: str, **parts: list[Item]) -> str:
    """Return the JSON of some parts of a key, in a fixed order and without repeats."""
    key: dict[str, object] = {"origins": dict.fromkeys(parts, origin)}
    for part, items in parts.items():
        key[part] = [json.loads(text) for text in sorted({json.dumps(item) for item in items})]
    return json.dumps(key, indent=1)
