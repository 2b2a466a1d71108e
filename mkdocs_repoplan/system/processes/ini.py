"""INI files with their lines. systemd and uWSGI repeat keys, which `configparser` does not allow."""

import re
from dataclasses import dataclass, field

from mkdocs_repoplan.repo.model import Inventory, source_lines
from mkdocs_repoplan.system.model import Cited, Place

_HEADING = re.compile(r"\[([^\]]+)\]")
_OPTION = re.compile(r"([\w.-]+)\s*[=:]\s*(.*)")
_COMMENT = re.compile(r"^\s*[#;].*|\s;[\s\w].*|\s#\s.*")


@dataclass
class IniSection:
    """A section, with each key's values in order."""

    place: Place
    options: dict[str, list[Cited]] = field(default_factory=dict)

    def all(self, *keys: str) -> list[Cited]:
        """Return the values of these keys."""
        return [value for key in keys for value in self.options.get(key, ()) if value.name]

    def get(self, *keys: str) -> str:
        """Return the last value of these keys, or an empty string."""
        values = self.all(*keys)
        return values[-1].name if values else ""


def read_ini(inventory: Inventory, path: str) -> dict[str, IniSection]:
    """Return a file's sections. A value goes on after a backslash, or on a line that is indented further."""
    sections: dict[str, IniSection] = {}
    section = IniSection(Place(path, 1, 1))
    values: list[Cited] = []
    key_indent = 0
    for number, raw in enumerate(source_lines(inventory, path), 1):
        line, place = _COMMENT.sub("", raw).strip(), Place(path, number, number)
        indent = len(raw) - len(raw.lstrip())
        if not line:
            continue
        if values and (values[-1].name.endswith("\\") or indent > key_indent):
            joined = values[-1].name.removesuffix("\\").strip() + " " + line
            values[-1] = Cited(joined.strip(), values[-1].place.through(place))
        elif heading := _HEADING.match(line):
            section, values = sections.setdefault(heading[1], IniSection(place)), []
        elif option := _OPTION.match(line):
            values, key_indent = section.options.setdefault(option[1], []), indent
            values.append(Cited(option[2], place))
        section.place = section.place.through(place)
    return sections
