"""Collects the names that could become features, and says which of them a file or a definition is about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from posixpath import dirname

from mkdocs_repoplan.graph.conventions import INDEX_STEMS
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.planning.features import names
from mkdocs_repoplan.planning.features.names import key_of, key_words
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.planning.parts import module_name
from mkdocs_repoplan.planning.survey import Survey
from mkdocs_repoplan.system.model import EntryKind

_PROJECT_FOLDER_SHARE = 0.6
"""A folder with this share of the handlers and entities is the project itself, whatever it is called."""
_USUAL_SHARE = 0.2
"""A rarer spelling is one class's whim, such as `CookBook`."""
_MANY_ROUTES = 4
_AMBIGUOUS_KEYS = frozenset({"password", "register", "registration"})
"""Inside a longer name these are seldom about users: `register_handler`."""


class Topics:
    """The candidates, by key: entities, resources in URLs, handlers' files, subcommands and folders."""

    def __init__(self, paths: Sequence[str], survey: Survey, *, is_application: bool) -> None:
        self._survey = survey
        self._is_application = is_application
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._project_folders = _project_folders(paths, survey)
        self._project_keys = names.project_keys(survey.project_names)
        self._add_offered_names(set(paths))
        self.offered = frozenset(self._spellings)
        """The keys that the system names. The others are only folders."""
        if is_application:
            self._add_folders(paths)
        for path in paths:
            if key_of(name := names.subject_of(module_name(path))) in self:
                self._add(name)
        self._mentions = Counter(key for path in paths for key in self._keys_in_path(path))

    def __contains__(self, key: str) -> bool:
        return key in self._spellings

    def name(self, key: str) -> str:
        """Return how the project writes a topic: as several words and in the plural, if it often does."""
        if key == names.AUTH:
            return "authentication"
        spellings = self._spellings[key]
        in_words = Counter({name: count for name, count in spellings.items() if " " in name})
        if in_words.total() >= _USUAL_SHARE * spellings.total():
            spellings = in_words
        name = max(spellings, key=lambda name: (name.endswith("s"), spellings[name], name))
        is_entity = any(key_of(entity.name) == key for entity in self._survey.stored)
        plural = names.plural_of(name)
        return plural if is_entity and plural.rpartition(" ")[2] in self._words_in_use else name

    @cached_property
    def _words_in_use(self) -> set[str]:
        sources = self._survey.sources
        definitions = (each.name for source in sources.values() for each in source.definitions)
        entry_points = (entry.name for entry in self._survey.entry_points)
        return set(lower_words(" ".join([*sources, *definitions, *entry_points, *self._survey.topics])))

    def of_name(self, name: str, context: Sequence[str] = ()) -> list[str]:
        """Return the topics that a name is about, best first, with those of its `context` among them.

        `RecipeComments` in a folder of recipes is about comments. But `RecipeUserRating` only mentions
        users, so its folder comes first.
        """
        words = key_words(name)
        whole, partial = [], []
        for key, start, end in names.runs(words):
            if topic := self._topic(key):
                others = (*words[:start], *words[end:])
                is_whole = all(word in context or not names.is_telling(word) for word in others)
                if is_whole or end - start > 1:
                    whole.append(topic)
                elif key not in _AMBIGUOUS_KEYS:
                    partial.append(topic)
        # The rarer of two topics says more: `BookmarkAsset` is an asset before it is a bookmark.
        partial.sort(key=lambda key: self._mentions[key])
        return self._with_broader([*whole, *context, *partial])

    def of_file(self, path: str) -> list[str]:
        """Return the topics of a file's name and of its folders, best first."""
        name = module_name(path)
        return self.of_name("" if name in INDEX_STEMS else name, self.of_folders(path))

    def of_folders(self, path: str) -> list[str]:
        """Return the topics of the folders above a file, innermost first."""
        folders = self._folders_above(path)
        return [key for folder in folders for key in self.of_name(folder.rpartition("/")[2])]

    def of_entry_name(self, kind: EntryKind, name: str) -> list[str]:
        """Return the topics of a URL or a command, the most specific first."""
        parts = names.url_segments(name) if kind is EntryKind.ROUTE else name.split()
        return [key for part in reversed(parts) for key in self.of_name(part)]

    def _add_offered_names(self, paths: set[str]) -> None:
        entries = [entry for entry in self._survey.entry_points if path_of(entry.handler) in paths]
        segments = [
            segment
            for entry in entries
            if entry.kind is EntryKind.ROUTE
            for segment in names.url_segments(entry.name)
        ]
        segment_keys = set(map(key_of, segments))
        for entity in self._survey.stored:
            # A word such as "page" or "client" is a topic where the application both stores and serves it.
            if key_of(entity.name) in segment_keys:
                self._add(entity.name, is_proved=True)
        # Without known entities, a type of that name and several routes prove as much.
        types = {key_of(name) for path in paths for name in self._survey.sources[path].types}
        mentions = Counter(word for name in {each.name for each in entries} for word in set(key_words(name)))
        for segment in segments:
            key = key_of(segment)
            is_resource = not self._survey.stored and key in types and mentions[key] >= _MANY_ROUTES
            self._add(segment, is_proved=is_resource or key in self)
        for word in _subcommands([entry.name for entry in entries if entry.kind is EntryKind.COMMAND]):
            # A tool's features are its subcommands, even `list`. An application's are its resources.
            self._add(word, is_proved=not self._is_application and key_of(word) not in self._project_keys)
        for entry in entries:
            if entry.kind is EntryKind.ROUTE:
                self._add(names.subject_of(module_name(path_of(entry.handler))))
        for path in sorted(paths):
            for definition in self._survey.sources[path].definitions:
                if definition.is_state_machine:
                    words = lower_words(definition.name.removesuffix("Machine"))
                    self._add(" ".join(words[:-1]))
        for name in [names.subject_of(entity.name) for entity in self._survey.stored]:
            # `BookmarkAsset` needs no topic of its own beside bookmarks and assets.
            if " " not in name or key_of(name) in self or not all(word in self for word in key_words(name)):
                self._add(name)
        if not names.LOGIN_METHOD_KEYS.isdisjoint(self._spellings) and names.AUTH not in self:
            self._add("authentication")

    def _add_folders(self, paths: Sequence[str]) -> None:
        """Add the outermost folders with a name of their own: `editor`, but not `editor/nodes`."""
        folders = {folder for path in paths for folder in self._folders_above(path)}
        added: set[str] = set()
        # A package is a whole product or tier, which the partition by folders deals with.
        for folder in sorted(folders.difference(map(dirname, self._survey.manifests))):
            words = names.subject_of(folder.rpartition("/")[2]).split()
            subject = " ".join(word for word in words if word not in self._project_keys)
            is_new = subject and names.root_of(key_of(subject)) not in self.offered
            if is_new and added.isdisjoint(self._folders_above(folder)):
                added.add(folder)
                self._add(subject)

    def _add(self, name: str, *, is_proved: bool = False) -> None:
        key = key_of(name)
        is_telling = any(map(names.is_telling, key_words(name))) and key not in self._project_keys
        if len(key) > 1 and (is_proved or is_telling):
            self._spellings[names.AUTH if key in names.LOGIN_KEYS else key][" ".join(lower_words(name))] += 1

    def _topic(self, key: str) -> str | None:
        if key in self:
            return key
        broader = names.AUTH if key in names.LOGIN_KEYS | names.LOGIN_METHOD_KEYS else names.root_of(key)
        return broader if broader in self else None

    def _with_broader(self, keys: Iterable[str]) -> list[str]:
        """Follow each way of signing in with the topic of them all, and leave out repeats."""
        found = []
        for key in keys:
            found += [key, names.AUTH] if key in names.LOGIN_METHOD_KEYS and names.AUTH in self else [key]
        return list(dict.fromkeys(found))

    def _folders_above(self, path: str) -> list[str]:
        """Return the folders around a file, innermost first, but for the project's own and for parameters."""
        found = []
        while (path := dirname(path)) and path not in self._project_folders:
            if not path.rpartition("/")[2].startswith(("[", "(", "_")):
                found.append(path)
        return found

    def _keys_in_path(self, path: str) -> set[str]:
        parts = [module_name(path), *(folder.rpartition("/")[2] for folder in self._folders_above(path))]
        return {key for part in parts for key, _, _ in names.runs(key_words(part)) if key in self}


def _subcommands(commands: Sequence[str]) -> list[str]:
    """Return the first word of each command, after that of a program which has several."""
    split = [command.split() for command in commands if command.strip()]
    first_words = Counter(words[0] for words in split)
    found = []
    for first, *others in split:
        is_program = first_words[first] > 1 and first_words[first] * 2 > len(split)
        found += others[:1] if is_program else [first]
    return found


def _project_folders(paths: Sequence[str], survey: Survey) -> set[str]:
    """Return the folders that hold most of the code, or most of what the system knows."""
    known = {path_of(entry.handler) for entry in survey.entry_points}
    known |= {path_of(entity.id) for entity in survey.stored if entity.id}
    folders = set()
    for files in (paths, known):
        counts: Counter[str] = Counter()
        for path in files:
            while path := dirname(path):
                counts[path] += 1
        folders |= {folder for folder, count in counts.items() if count > _PROJECT_FOLDER_SHARE * len(files)}
    return folders
