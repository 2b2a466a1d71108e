"""Prints the settings of a Python application: what it asks the environment for, and pydantic's fields.

    python python_settings.py MODULE...

Only what runs while the modules are imported is seen, so a variable that a function reads later must be added
by hand. A default that is no plain value is not judged.
"""

import os
import sys
from collections.abc import Iterator
from typing import Any

from key_parts import Item, defaults, is_own, is_own_file, key_text, load

PLUMBING = ("os", "collections.abc", __name__)
"""The modules between a call of `os.getenv` or `os.environ.get` and the lookup itself."""


def record_reads(reads: dict[str, list[object]]) -> None:
    """Collect in `reads` the defaults of each variable that the application's own files look up."""
    environment = type(os.environ)
    look_up = environment.__getitem__

    def look_up_and_record(self: Any, name: str) -> str:
        frame, default = sys._getframe(1), None
        while frame.f_globals["__name__"] in PLUMBING and frame.f_back:
            default = frame.f_locals.get("default", default)
            frame = frame.f_back
        if is_own_file(frame.f_code.co_filename):
            known = reads.setdefault(name, [])
            known.extend(value for value in defaults(default) if value not in known)
        return look_up(self, name)

    environment.__getitem__ = look_up_and_record


def subclasses(base: type) -> Iterator[type]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from subclasses(subclass)


def pydantic_fields() -> Iterator[Item]:
    """Yield the fields of the application's settings classes, by the names that pydantic looks up."""
    library = sys.modules.get("pydantic_settings")
    if library is None:
        return
    for settings in filter(is_own, subclasses(library.BaseSettings)):
        source = library.EnvSettingsSource(settings)
        for field_name, field in settings.model_fields.items():
            lookups = source._extract_field_info(field, field_name)
            names = [name for _, name, _ in lookups]
            if not source.case_sensitive:
                names = [name.upper() for name in names] + names
            default = [None] if field.is_required() else defaults(field.default)
            # A field that holds an object can be set as JSON, but its own fields are what an operator types.
            holds_object = source.field_is_complex(field) and is_own(field.annotation)
            owed = "optional" if holds_object else "declared"
            yield {"name": names[0], "aliases": names[1:], "defaults": default, "standing": owed}


def main() -> None:
    reads: dict[str, list[object]] = {}
    record_reads(reads)
    for module in sys.argv[1:]:
        load(module)
    settings = {setting["name"]: setting for setting in pydantic_fields()}
    for name, values in reads.items():
        settings.setdefault(name, {"name": name, "defaults": []})["defaults"].extend(values)
    origin = "Lookups in os.environ during import, and the fields of pydantic's settings classes"
    print(key_text(origin, settings=list(settings.values())))


if __name__ == "__main__":
    main()
