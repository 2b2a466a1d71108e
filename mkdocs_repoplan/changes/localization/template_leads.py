"""Carries leads between a template and the code that renders it, which the graph does not connect."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.resources import ResourceKind
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights

_STRING = re.compile(r"""["'`]([\w./-]{3,200}+)["'`]""")
_RENDERS = re.compile(r"render|template|view", re.I)


def template_leads(leads: Sequence[Lead], files: SearchedFiles) -> Iterator[Lead]:
    """Yield the code that names a template with a lead, and the templates that a URL's handler names."""
    by_name = _templates_by_name(files)
    for lead in leads:
        if files.resources.get(lead.path) is ResourceKind.TEMPLATE:
            yield from _renderers(lead, by_name, files)
        elif lead.kind is LeadKind.URL and lead.line and by_name and lead.path in files.graph.symbols:
            handler = files.graph.symbol_at(lead.path, lead.line)
            lines = [] if handler.id == lead.path else files.lines(lead.path)[handler.start - 1 : handler.end]
            for number, line in enumerate(lines, handler.start):
                for template in _named_in(line, by_name):
                    said = f"`{handler.qualname}` names this template at `{lead.path}:{number}`."
                    yield Lead(LeadKind.GRAPH, lead.strength, template, None, said)


def _renderers(lead: Lead, by_name: dict[str, str], files: SearchedFiles) -> Iterator[Lead]:
    """Yield the files that name the template which a lead points at."""
    stem = lead.path.rpartition("/")[2].partition(".")[0]
    found: dict[str, int] = {}
    for path, text in files.texts.items():
        for number, line in enumerate(text.split("\n") if stem in text else (), 1):
            if stem in line and path != lead.path and lead.path in _named_in(line, by_name):
                found.setdefault(path, number)
    if len(found) <= LocalizationWeights.MAX_FILES_PER_LEAD:
        for path, number in found.items():
            said = f"`{lead.path}` is named at `{path}:{number}`."
            yield Lead(LeadKind.GRAPH, lead.strength / len(found), path, number, said)


def _templates_by_name(files: SearchedFiles) -> dict[str, str]:
    """Return the templates by each end of their path, with and without extensions, that no other has."""
    holders = defaultdict(set)
    for path, kind in files.resources.items():
        if kind is ResourceKind.TEMPLATE:
            *folders, name = path.split("/")
            for start in range(len(folders) + 1):
                for last in (name, name.partition(".")[0]):
                    holders["/".join([*folders[start:], last])].add(path)
    return {name: min(paths) for name, paths in holders.items() if len(paths) == 1}


def _named_in(line: str, by_name: dict[str, str]) -> list[str]:
    """Return the templates that a line names. A plain word counts only in a line that speaks of rendering."""
    names = [name for name in _STRING.findall(line) if name in by_name]
    return [by_name[name] for name in names if "." in name or "/" in name or _RENDERS.search(line)]
