"""Follows what users see of a system to the code behind it: a URL, a command, a job, a setting or a table."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mkdocs_repoplan.changes.localization.files import SearchedFiles
from mkdocs_repoplan.changes.localization.issue import ParsedIssue
from mkdocs_repoplan.changes.localization.model import Lead, LeadKind
from mkdocs_repoplan.changes.localization.name_leads import neighbour_leads
from mkdocs_repoplan.changes.localization.weights import LocalizationWeights
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.system.clients.addresses import RequestAddress, segments_of
from mkdocs_repoplan.system.clients.mentions import requests_in
from mkdocs_repoplan.system.clients.route_table import RouteTable
from mkdocs_repoplan.system.model import EffectKind, EntryKind, EntryPoint, Place, System

_MAX_URLS = 20
_NAME = re.compile(r"\w++(?:[.:-]++\w++)*+")
_LOOKS_LIKE_CODE = re.compile(r"[_.:]|[a-z][A-Z]")
_BEFORE_TABLE = "[Tt]able|relation|FROM|INTO|UPDATE|JOIN"


def system_leads(issue: ParsedIssue, files: SearchedFiles, system: System) -> Iterator[Lead]:
    """Yield the code behind the entry points, the settings and the tables that the issue names.

    `apply` searches the last commit with the system of the working tree, whose new files are left out.
    """
    names = set(_NAME.findall(issue.text))
    leads: list[Lead] = []
    for entries, strength in (*_routes(issue, system), *_commands_and_jobs(issue, names, system)):
        leads += _entry_leads(entries, strength, files)
    leads += _setting_leads(issue, names, files, system)
    leads += _table_leads(issue, names, system)
    return (lead for lead in leads if lead.path in files.inventory.files)


def _strength(name: str, issue: ParsedIssue, of_its_kind: int) -> float:
    """Rate a mention. A pasted log or configuration names many things, of which few are meant."""
    return 1 if name in issue.title else LocalizationWeights.NAME_IN_BODY / of_its_kind**0.5


def _routes(issue: ParsedIssue, system: System) -> list[tuple[list[EntryPoint], float]]:
    """Return the routes that each URL may mean, and the strength of the mention. Any host will do."""
    table = RouteTable(system.of_kind(EntryKind.ROUTE))
    typed_as: dict[tuple[EntryPoint, ...], str] = {}
    # A slash alone is more often punctuation than the home page.
    requests = [each for each in requests_in(issue.text) if each.path != "/"]
    for methods, path in requests[:_MAX_URLS]:
        address = RequestAddress(segments_of(path), is_rooted=False)
        found = [table.candidates(method, address) for method in methods]
        # People leave out a start such as `/api/v1`. The less is left out, the better the fit.
        bases = [base for by_base in found for base in by_base]
        if bases:
            base = min(bases, key=len)
            routes = dict.fromkeys(route for by_base in found for route in by_base.get(base, ()))
            typed_as.setdefault(tuple(routes), path)
    return [(list(routes), _strength(path, issue, len(typed_as))) for routes, path in typed_as.items()]


def _commands_and_jobs(
    issue: ParsedIssue, names: set[str], system: System
) -> list[tuple[list[EntryPoint], float]]:
    """Return the commands and jobs that the issue names, each with the strength of the mention."""
    named = [
        entry
        for entry in (*system.of_kind(EntryKind.COMMAND), *system.of_kind(EntryKind.JOB))
        if entry.name.rpartition(" ")[2] in names and _is_meant(entry.name, issue, "command|job|task")
    ]
    return [([entry], _strength(entry.name, issue, len(named))) for entry in named]


def _is_meant(name: str, issue: ParsedIssue, after: str, before: str = "") -> bool:
    """Say whether a name stands in the issue as more than an English word.

    It does if it looks like code, is in backticks, or follows one of `before` or precedes one of `after`.
    """
    if _LOOKS_LIKE_CODE.search(name):
        return name in issue.text
    word = re.escape(name)
    marked = rf"`{word}[` ]|\b{word}[\"']? (?i:{after})\b"
    if before:
        marked += rf"|\b(?:{before}):? [\"']?{word}\b"
    return bool(re.search(marked, issue.text))


def _entry_leads(entries: Sequence[EntryPoint], strength: float, files: SearchedFiles) -> Iterator[Lead]:
    """Yield the handlers of the entry points that one mention may mean, what they call and who calls them."""
    share = strength / len(entries)
    for entry in entries:
        handler = files.graph.symbols.get(entry.handler or "")
        code = Place(handler.path, handler.start, handler.end) if handler else entry.body or entry.place
        said = f"The issue names `{entry.label}`, which is declared at `{_cited(entry.place)}`."
        kind = LeadKind.URL if entry.kind is EntryKind.ROUTE else LeadKind.SYSTEM
        lead = Lead(kind, share, code.path, code.start, said)
        yield lead
        if handler:
            yield from neighbour_leads([(handler.id, lead)], files)
        yield from _spread((caller.place for caller in entry.callers), share, f"`{entry.label}` is called")


def _setting_leads(
    issue: ParsedIssue, names: set[str], files: SearchedFiles, system: System
) -> Iterator[Lead]:
    """Yield where each named setting is read, and where the value that was read is used."""
    named = {}
    for setting in system.settings:
        for name in (setting.name, *setting.aliases):
            if name in names and _is_meant(name, issue, "setting|option|variable|env"):
                named[setting] = name
    for setting, name in named.items():
        strength = _strength(name, issue, len(named)) * LocalizationWeights.NAME_OF_VALUE
        reads = _one_per_file([setting.place, *(read.place for read in setting.other_reads)])
        for place in reads:
            said = f"The issue names the setting `{name}`, which is at `{_cited(place)}`."
            yield Lead(LeadKind.SYSTEM, strength / len(reads), place.path, place.start, said)
        yield from _spread(_uses_of_holders(reads, files), strength, f"What reads `{name}` is used")


def _uses_of_holders(reads: Sequence[Place], files: SearchedFiles) -> Iterator[Place]:
    """Yield where the searched files use the variable, field or function that has one of these lines."""
    graph = files.graph
    holders = [graph.symbol_at(read.path, read.start) for read in reads if read.path in graph.symbols]
    uses = [use for holder in holders for use in graph.incoming(holder.id, Relation.USES, Relation.CALLS)]
    # A use outside any definition is mostly an import, so it comes last.
    for use in sorted(uses, key=lambda use: use.source in files.texts):
        if (path := graph.symbols[use.source].path) in files.texts:
            yield Place(path, use.line, use.line)


def _table_leads(issue: ParsedIssue, names: set[str], system: System) -> Iterator[Lead]:
    """Yield the entity of each named table, and the code that reads or writes it."""
    named = {}
    in_names = {part for name in names for part in name.split(".")}  # `no such column: orders.total`
    for entity in system.entities:
        table = entity.table
        if table and table in in_names and _is_meant(table, issue, "table", before=_BEFORE_TABLE):
            named[entity] = table
    for entity, table in named.items():
        strength = _strength(table, issue, len(named))
        said = f"The issue names the table `{table}`, which is declared at `{_cited(entity.place)}`."
        declared = strength * LocalizationWeights.NAME_OF_VALUE
        yield Lead(LeadKind.SYSTEM, declared, entity.place.path, entity.place.start, said)
        effects = [
            each for entry in system.entry_points for each in entry.effects if each.target == entity.name
        ]
        for kind, verb in ((EffectKind.WRITE, "written"), (EffectKind.READ, "read")):
            places = sorted({effect.place for effect in effects if effect.kind is kind})
            yield from _spread(places, strength, f"The table `{table}` is {verb}")


def _spread(places: Iterable[Place], strength: float, what: str) -> Iterator[Lead]:
    """Yield indirect leads to places that are one step from what the issue names."""
    kept = _one_per_file(places)
    for place in kept:
        said = f"{what} at `{_cited(place)}`."
        yield Lead(LeadKind.GRAPH, strength / len(kept) ** 0.5, place.path, place.start, said)


def _one_per_file(places: Iterable[Place]) -> list[Place]:
    first: dict[str, Place] = {}
    for place in places:
        first.setdefault(place.path, place)
    return list(first.values())


def _cited(place: Place) -> str:
    return f"{place.path}:{place.start}"
