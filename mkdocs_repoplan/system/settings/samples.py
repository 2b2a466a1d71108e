"""Reads files such as `.env.example`. Their values are masked, so they give names and descriptions only."""

import re
from typing import NamedTuple

from mkdocs_repoplan.repo.model import Inventory, Role, source_lines
from mkdocs_repoplan.repo.secrets.files import is_sample_environment
from mkdocs_repoplan.system.model import Place

_ASSIGNMENT = re.compile(r"\s*(?:#+ ?)?(?:export )?([A-Z][A-Za-z\d_]*) ?=")
_RULER = re.compile(r"[-=#*~]{3}")
FACTS = re.compile(r"(?i)\W*(?:values?|defaults?|type|required|example|since|env\w*)(?: \w+)?\W{0,3}[:=]")
"""Opens a line of facts beside a setting's description, such as `Type: number`."""


class SampleVariable(NamedTuple):
    """A variable in a sample file, which may be commented out, and the comment above it."""

    name: str
    place: Place
    comment: str
    comment_place: Place
    is_set: bool
    """Whether its line gives it a value, and is not commented out."""


def sample_variables(inventory: Inventory) -> list[SampleVariable]:
    """Return the variables of all sample files, those of the shallowest file first."""
    named = sorted(filter(is_sample_environment, inventory.files), key=lambda path: path.count("/"))
    paths = [path for path in named if inventory.files[path].role in (Role.OTHER, Role.SOURCE)]
    return [variable for path in paths for variable in _variables(path, source_lines(inventory, path))]


def _variables(path: str, lines: list[str]) -> list[SampleVariable]:
    found: list[SampleVariable] = []
    comment: list[str] = []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
        if assignment := _ASSIGNMENT.match(line):
            name = assignment[1]
            text = " ".join(each for each in comment if not FACTS.match(each))
            following = _ASSIGNMENT.match(below)
            # Above several variables, a comment is the heading of them all.
            is_heading = following and following[1] != name and name not in text
            is_about_file = not found and re.search(r"(?i)\bthis file\b", text)
            if is_heading or is_about_file:
                text = ""
            place, comment_place = Place(path, number, number), Place(path, number - len(comment), number)
            is_set = not line.lstrip().startswith("#") and bool(line[assignment.end() :].strip())
            found.append(SampleVariable(name, place, text, comment_place, is_set))
            comment = []
        elif line.lstrip().startswith("#") and (not _is_divider(line) or (comment and line.strip() == "#")):
            comment.append(line.strip().lstrip("#").strip())
        else:
            comment = []
    return found


def _is_divider(line: str) -> bool:
    """True for a line without words, or a heading such as `### Mail ###`."""
    around = re.split(r"\w+", line)
    return len(around) == 1 or bool(_RULER.search(around[0]) and _RULER.search(around[-1]))
