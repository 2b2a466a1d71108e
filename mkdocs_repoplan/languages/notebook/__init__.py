"""Jupyter notebooks: the Python of their code cells, on the lines of the .ipynb file."""

import dataclasses
import re

import msgspec

from mkdocs_repoplan.languages import python
from mkdocs_repoplan.languages.language import ExtractionError, Language

_LONE_STRING = re.compile(r'\s*("[^"\\]*(?:\\.[^"\\]*)*")(,?)\s*')
_MAGIC = re.compile(r"^(\s*+)(?:[\w, ]+=\s*)?(?:%[a-z]|![^=]|\?).*|^(\s*+)[\w.]+\?\??$")
_OTHER_LANGUAGE = re.compile(r"%%(?!time|capture|prun|debug)")


class _Cell(msgspec.Struct):
    cell_type: str
    source: list[tuple[int, str] | str] | str = ""


class _Named(msgspec.Struct):
    name: str = ""
    language: str = ""


class _Metadata(msgspec.Struct):
    kernelspec: _Named = msgspec.field(default_factory=_Named)
    language_info: _Named = msgspec.field(default_factory=_Named)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def _code(text: str) -> tuple[str, Language]:
    """Return Python with each line of a code cell at its line in the file. Magics become `pass`."""
    lines = text.split("\n")
    # Jupyter saves each line of a cell on a line of its own. Pairing it with its number outlasts decoding.
    numbered = (
        f"[{number},{found[1]}]{found[2]}" if (found := _LONE_STRING.fullmatch(line)) else line
        for number, line in enumerate(lines)
    )
    try:
        notebook = msgspec.json.decode("\n".join(numbered), type=_Notebook)
    except msgspec.DecodeError as error:
        raise ExtractionError("not a notebook in format 4") from error
    kernel = notebook.metadata.language_info.name or notebook.metadata.kernelspec.language or "python"
    if "python" not in kernel.lower():
        raise ExtractionError(f"no parser for {kernel} notebooks")
    code = [""] * len(lines)
    for cell in notebook.cells:
        for number, line in _lines(cell) if cell.cell_type == "code" else ():
            code[number] = "" if line.startswith("%%") else _MAGIC.sub(r"\1\2pass", line)
    return "\n".join(code), python.LANGUAGE


def _lines(cell: _Cell) -> list[tuple[int, str]]:
    """Return a code cell's lines with their numbers, or none if a magic names another language."""
    lines = [(item[0], item[1].rstrip("\r\n")) for item in cell.source if isinstance(item, tuple)]
    if len(lines) < len(cell.source) or any("\n" in line for _, line in lines):
        raise ExtractionError("its code is not saved line by line, so no line of it can be cited")
    return [] if lines and _OTHER_LANGUAGE.match(lines[0][1]) else lines


LANGUAGE = dataclasses.replace(python.LANGUAGE, extract=_code)
