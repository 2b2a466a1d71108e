"""Leaves out what looks like a variable in the code, but is replaced by a bundler with a value of its own."""

from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.settings.readings import Authority, Reading
from mkdocs_repoplan.system.settings.rules import InlinedValues


def without_inlined(code: SourceCode, rule: InlinedValues, readings: list[Reading]) -> list[Reading]:
    """Drop the reads of a map's keys. A key that the configuration itself reads is a real variable."""
    for file in code.files.values():
        folder, _, name = file.path.rpartition("/")
        if patterns.matches([name], rule.files):
            inlined = _keys(file, rule.key) - {each.name for each in readings if each.place.path == file.path}
            readings = [each for each in readings if not _is_replaced(each, inlined, folder)]
    return readings


def _keys(file: CodeFile, option: str) -> set[str | None]:
    """Return the keys under an option, in any map that a file assigns or passes on."""
    written = [each.value for each in file.facts.assignments]
    written += [argument for site in file.facts.sites for argument in site.arguments]
    return {key.text for term in written for key, _ in Expression(file, term).get(option).pairs}


def _is_replaced(reading: Reading, names: set[str | None], folder: str) -> bool:
    is_inside = not folder or reading.place.path.startswith(f"{folder}/")
    return reading.name in names and reading.authority is Authority.CODE and is_inside
