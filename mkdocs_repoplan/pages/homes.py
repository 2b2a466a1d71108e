"""Says on which page each symbol, entry point, entity and setting is explained.

A plan gives pages their files and symbols. A symbol's *home* is the page that lists it, or a definition
around it, or else its file. So one `views.py` can serve several pages. All else follows its code.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.queries import without_tests
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.planning.features.names import key_of
from mkdocs_repoplan.planning.model import PageKind, Plan, PlannedPage
from mkdocs_repoplan.repo.model import Role, folders_above
from mkdocs_repoplan.system.model import DataEntity, EffectKind, EntryKind, EntryPoint, Place, Setting


class Homes:
    """The look-ups from code to pages, and back. Where several pages list the same thing, the first wins."""

    def __init__(self, plan: Plan, analysis: Analysis) -> None:
        self._analysis = analysis
        self._graph = analysis.graph
        last_first = [page for page in reversed(plan.pages) if page.is_component]
        self._features = [page for page in plan.pages if page.kind is PageKind.FEATURE]
        self.by_file = {path: page for page in last_first for path in page.files}
        self._by_symbol = {
            id: page for page in last_first for id in page.symbols if id in self._graph.symbols
        }
        self._shared_files = {self._graph.symbols[id].path for id in self._by_symbol}

    @cached_property
    def files_by_folder(self) -> Counter[str]:
        """How many files with a home lie in each folder, at any depth."""
        return Counter(folder for path in self.by_file for folder in folders_above(path))

    def of_symbol(self, id: str) -> PlannedPage | None:
        """Return the home of a definition or a file."""
        symbol = self._graph.symbols.get(id)
        if symbol is None:
            return self.by_file.get(id)
        holder = symbol if symbol.path in self._shared_files else None
        while holder:
            if holder.id in self._by_symbol:
                return self._by_symbol[holder.id]
            holder = self._graph.symbols.get(holder.parent or "")
        return self.by_file.get(symbol.path)

    def of_place(self, place: Place) -> PlannedPage | None:
        """Return the home of the definition that holds some lines."""
        if place.path in self._shared_files:
            return self.of_symbol(self._graph.symbol_at(place.path, place.start).id)
        return self.by_file.get(place.path)

    def of_entry_point(self, entry: EntryPoint) -> PlannedPage | None:
        """Return the home of a handler. One that a class inherits is explained with that class."""
        handler, holder = entry.handler or "", entry.handler_class or ""
        if handler in self._by_symbol:
            return self._by_symbol[handler]
        return self.of_symbol(holder) or self.of_symbol(handler) or self.of_place(entry.body or entry.place)

    def of_entity(self, name: str) -> PlannedPage | None:
        """Return the home of an entity's class or, for a bare table, its namesake or that of most writers."""
        return self._entity_homes.get(name)

    def files_of(self, page: PlannedPage) -> list[str]:
        """Return a page's own files, and then those of which it has only some symbols."""
        shared = (self._graph.symbols[id].path for id in page.symbols if id in self._graph.symbols)
        return list(dict.fromkeys([*page.files, *shared]))

    def symbols_of(self, page: PlannedPage) -> dict[str, Symbol]:
        """Return by id a page's definitions at every depth, without tests.

        A file that an earlier page lists too counts for both, as the user has asked for that.
        """
        own_files = set(page.files)
        found = {}
        for path in self.files_of(page):
            if self._analysis.inventory.files[path].role not in (Role.SOURCE, Role.EXAMPLE):
                continue
            for symbol in without_tests(self._graph, path):
                home = self.of_symbol(symbol.id)
                if home is page or (path in own_files and home is self.by_file.get(path)):
                    found[symbol.id] = symbol
        return found

    def entry_points_of(self, page: PlannedPage) -> Sequence[EntryPoint]:
        """Return the routes, jobs, commands and events whose handlers are on a page."""
        return self._entry_points.get(page.slug, ())

    def entities_of(self, page: PlannedPage) -> list[DataEntity]:
        """Return the entities that a page explains."""
        return [each for each in self._analysis.system.entities if self.of_entity(each.name) is page]

    def settings_of(self, page: PlannedPage) -> Sequence[Setting]:
        """Return the settings that a page's code reads, directly or from a variable that holds them."""
        return self._settings.get(page.slug, ())

    @cached_property
    def _entry_points(self) -> dict[str, list[EntryPoint]]:
        found = defaultdict(list)
        for entry in self._analysis.system.entry_points:
            if home := self.of_entry_point(entry):
                found[home.slug].append(entry)
        return found

    @cached_property
    def _entity_homes(self) -> dict[str, PlannedPage]:
        writers: dict[str, Counter[PlannedPage]] = defaultdict(Counter)
        system = self._analysis.system
        has_routes = bool(system.of_kind(EntryKind.ROUTE))
        for entry in system.entry_points:
            # The command that starts a server also sets up and migrates tables that are not its own.
            is_setup = has_routes and entry.kind is EntryKind.COMMAND
            if not is_setup and (home := self.of_entry_point(entry)):
                for name in entry.targets(EffectKind.WRITE):
                    writers[name][home] += 1
        homes = {}
        for entity in system.entities:
            pages = [page for page, _ in writers[entity.name].most_common()]
            pages += [page for page in self._features if key_of(page.title) == key_of(entity.name)]
            busiest = iter(sorted(pages, key=lambda page: key_of(page.title) != key_of(entity.name)))
            if home := self.of_symbol(entity.id or "") or next(busiest, None):
                homes[entity.name] = home
        return homes

    @cached_property
    def _settings(self) -> dict[str, list[Setting]]:
        found = defaultdict(list)
        for setting in self._analysis.system.settings:
            for slug in dict.fromkeys(home.slug for home in self.readers(setting) if home):
                found[slug].append(setting)
        return found

    def readers(self, setting: Setting) -> Iterator[PlannedPage | None]:
        """Yield the homes of the code that uses a setting. A variable that holds it only passes it on."""
        reads = [
            (setting.reader, setting.place),
            *((each.reader, each.place) for each in setting.other_reads),
        ]
        for reader, place in reads:
            yield from self._homes_of_users(reader) or [self.of_place(place)]

    def _homes_of_users(self, id: str | None) -> Iterable[PlannedPage | None]:
        holder = self._graph.symbols.get(id or "")
        if holder is None or holder.kind not in (Kind.VARIABLE, Kind.FIELD):
            return ()
        return [self.of_symbol(edge.source) for edge in self._graph.incoming(holder.id, Relation.USES)]
