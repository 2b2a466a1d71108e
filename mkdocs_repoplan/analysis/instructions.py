"""Finds the authors' own instructions for installing the project and for working on it.

A section counts if its heading says so and speaks of nothing else, as "Installing from source" does and
"Installing the Acme plug-in" does not. Under any other heading, it must hold a command that installs this
very project.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, takewhile
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.passages import GuideKind, Passage, Passages
from mkdocs_repoplan.repo.model import DocumentKind, Inventory, source_lines
from mkdocs_repoplan.repo.tasks.model import Goal, Task, goal_of


class Audience(Enum):
    """Whom instructions are for."""

    USER = auto()
    DEVELOPER = auto()


@dataclass(frozen=True)
class Instructions:
    """A section of a guide, with those of its subsections that belong to it."""

    audience: Audience
    passages: Sequence[Passage]
    line: int = 0
    """That of a command, if only that belongs to the instructions and the section is on something else."""
    is_alternative: bool = False
    """True for one more way to do the same, which a link will do for."""

    @property
    def path(self) -> str:
        return self.passages[0].path


class _Topic(Enum):
    """What a heading may be about, by the words that say so. The first that fits decides."""

    DEVELOPING = r"develop(ment|ing|ers?)?|dev|hacking|devcontainers?"
    CHECKING = r"tests?|testing|lint(ing|ers?)?|formatting|debugging|releasing|migrations?"
    INSTALLING = r"install(ing|ation)?|download|deploy(ing|ment)?|requirements|prerequisites|docker|hosting"
    BUILDING = r"build(ing)?|compiling|cloning"
    STARTING = r"started|quick|quickstart|set|setting|setup|run(ning)?|start(ing)?"


_TOPICS = {topic: re.compile(topic.value) for topic in _Topic}
_NEUTRAL = re.compile(
    r"a|an|the|it|your|own|how|to|up|getting|get|local(ly)?|manual(ly)?|system|basic|initial|self|source|code"
    r"|app|application|project|sample|server|repository|environment|workflow|guide|instructions|steps"
    r"|unit|integration|e2e|all|suite|compose|image|podman|cli|backend|frontend|dependencies|step|\d+"
)
_QUALIFIER = re.compile(r"on|with|without|from|using|in|for|via|and|or|as")
"""What follows such a word says how or where, and not what."""
_FROM_CHECKOUT = re.compile(
    r"^[$> \t]*(?:pip3? install (?:-r requirements\.txt|-e \.|\.)|uv sync|npm ci|docker[ -]compose up"
    r"|(?:npm|pnpm|yarn|bun|bundle|composer|poetry) install *$)",
    re.M,
)
_FETCHES = re.compile(
    r"(?:\b(?:pip[3x]?|uv|poetry|conda|npm|pnpm|yarn|bun|deno|cargo|go|gem|bundle|brew|composer|dotnet|vcpkg)"
    r" (?:tool )?(?:install|add|i|get|require|create)|git clone|docker (?:run|pull)|<artifactId>"
    r"|\b(?:testI|i)mplementation[ (]+(?=['\"]|group:)|^ *gem )((?:.*\\\n)*[^`\n]*)",
    re.M,
)
_ARGUMENT_SEPARATOR = re.compile(r"[\s/:'\"<>@=\[`]+")
_TOOL = re.compile(
    r"(?:^[$> \t]*|`)(?:\./)?(?:make|just|task|tox|nox|pytest|python3?|pip3?|uv|poetry|hatch|pre-commit"
    r"|npmw?|npx|pnpm|yarn|bun|cargo|go|mvnw?|gradlew?|dotnet|bundle|rake|rspec|composer|phpunit|cmake|ctest"
    r"|docker|git clone|(?:vendor/)?(?:bin|scripts?)/\S+)\b[^`\n]*",
    re.M,
)
_COMMENTED_COMMAND = re.compile(
    r"[$ ]*(?P<command>(?:cd \S+ && )?(?P<tool>\w[^#`]*?))(?: +# *(?P<comment>.*))?"
    r"|[-*] `(?P<quoted>[^`]+)`[-:\u2013\u2014 ]+(?P<remark>[^`]*)"
)
_RUNS_PROGRAM = re.compile(r"(go run (\.|\./cmd/\S+)|cargo run|dotnet run)( --?\w.*)?")
_STARTS_SERVER = re.compile(
    r"((start|run|launch)s? )?(\w+ ){0,2}dev(elopment)? server\b|starts? (\w+ ){0,2}(server|app|backend)\b",
    re.I,
)
_CONTRIBUTING = re.compile(r"contribut|pull request", re.I)
_FIRST_STEPS = re.compile(r"(docs?|documentation)/([\w-]+/)?(quick-?start|getting[-_]started|index)\.\w+")
_INSTALLATION_GUIDE = re.compile(
    r"(?:(?:docs?|documentation|src|source|content|en|guides?|manual|users?|getting-started|install\w*)/)+"
    r"(?:install(?:ation|ing)?(?:[-_](?:guide|checklist)|/index)?|setup)\.\w+"
)


def find_instructions(passages: Passages, inventory: Inventory) -> list[Instructions]:
    """Return those of the README and of the guides for developers, and if need be of the first tutorial."""
    finder = _Finder(passages, inventory)
    found: list[Instructions] = []
    for path, document in passages.by_document.items():
        is_readme = path == inventory.documents.get(DocumentKind.README)
        if document and (is_readme or document[0].kind is GuideKind.CONTRIBUTING):
            found += finder.in_document(document, Audience.USER if is_readme else Audience.DEVELOPER)
    has_steps = installation_guides(passages) or any(each.audience is Audience.USER for each in found)
    for path, document in () if has_steps else passages.by_document.items():
        if document and _FIRST_STEPS.fullmatch(path.lower()):
            steps = finder.in_document(document, Audience.USER)
            found += islice((each for each in steps if each.audience is Audience.USER), 1)
    return found


def installation_guides(passages: Passages) -> list[str]:
    """Return the manual's pages on installing the project: the main ones, and those in their folders."""
    paths = [path for path, document in passages.by_document.items() if document]
    main = [path for path in paths if _INSTALLATION_GUIDE.fullmatch(path.lower())]
    folders = {PurePosixPath(path).parent for path in main}
    folders = {folder for folder in folders if folder.name.lower().startswith("install")}
    return list(dict.fromkeys([*main, *(path for path in paths if PurePosixPath(path).parent in folders)]))


def run_commands_for_agents(passages: Passages, inventory: Inventory) -> Iterator[Task]:
    """Yield the commands that start the project, from the root's instructions for coding agents."""
    for path, document in passages.by_document.items():
        if "/" in path or not document or document[0].kind is not GuideKind.AGENT:
            continue
        for number, line in enumerate(source_lines(inventory, path), 1):
            written = _COMMENTED_COMMAND.fullmatch(line.rstrip())
            if written is None:
                continue
            tool = written["tool"] or written["quoted"]
            comment = written["comment"] or written["remark"] or ""
            is_start = _STARTS_SERVER.match(comment) if comment else _RUNS_PROGRAM.fullmatch(tool)
            if is_start and _TOOL.match(tool) and goal_of(tool) in (None, Goal.RUN):
                yield Task(Goal.RUN, written["command"] or tool, path, number, number, description=comment)


def has_command(text: str) -> bool:
    """Say whether a line or a code span starts a well-known tool for building or running code."""
    return bool(_TOOL.search(text))


class _Finder:
    """Judges the sections of one repository's guides."""

    def __init__(self, passages: Passages, inventory: Inventory) -> None:
        self._passages, self._inventory = passages, inventory
        self._names = _project_names(passages, inventory)
        self._name_words = {word for name in self._names for word in _words(name)}

    def in_document(self, document: Sequence[Passage], audience: Audience) -> Iterator[Instructions]:
        """Yield a document's instructions. `audience` is that of a section that does not say."""
        lines = source_lines(self._inventory, document[0].path)
        end = 0
        for passage in document:
            if passage.start > end and (found := self._at(passage, lines, audience)):
                end = found.passages[-1].end
                yield found

    def _at(self, passage: Passage, lines: Sequence[str], audience: Audience) -> Instructions | None:
        whole = self._passages.with_subsections(passage) if passage.level else [passage]
        own_text = "\n".join(lines[passage.start - 1 : passage.end])
        whole_text = "\n".join(lines[passage.start - 1 : whole[-1].end])
        topic = self._topic(passage.title)
        has_commands = has_command(whole_text)
        if topic is _Topic.DEVELOPING and (has_commands or audience is Audience.USER):
            return Instructions(Audience.DEVELOPER, whole)
        if topic is _Topic.CHECKING and any(goal_of(each) for each in _TOOL.findall(whole_text)):
            return Instructions(Audience.DEVELOPER, whole)
        if topic is _Topic.INSTALLING and self._is_about_project(passage):
            return Instructions(audience, whole)
        if topic is _Topic.BUILDING and has_commands:
            return Instructions(Audience.DEVELOPER, whole)
        # "Getting started" may go on to teach the whole library, so each subsection is judged by itself.
        if topic is _Topic.STARTING and has_command(own_text) and self._is_about_project(passage):
            return Instructions(audience, [passage])
        if any(_CONTRIBUTING.search(title) for title in (*passage.parents, passage.title)):
            audience = Audience.DEVELOPER
        is_on_other_thing = _Topic.INSTALLING in map(_topic_of_word, _words(passage.title))
        if _FROM_CHECKOUT.search(own_text) and self._is_about_project(passage) and not is_on_other_thing:
            return Instructions(audience, [passage])
        for command in _FETCHES.finditer(own_text):
            if self._names.intersection(_ARGUMENT_SEPARATOR.split(command[1].lower().replace(".git", ""))):
                line = passage.start + own_text.count("\n", 0, command.start())
                return Instructions(audience, [passage], 0 if is_on_other_thing or topic else line)
        return None

    def _is_about_project(self, passage: Passage) -> bool:
        """False below a heading on something else, such as "Plug-ins". The first heading is the title."""
        document = self._passages.by_document[passage.path]
        titles = {each.title for each in document[:2] if each.level < 2}
        return all(each in titles or self._topic(each) or each == "Usage" for each in passage.parents)

    def _topic(self, title: str) -> _Topic | None:
        """Return what a heading is about, unless it has a word for some other thing."""
        subject = list(takewhile(lambda word: not _QUALIFIER.fullmatch(word), _words(title)))
        topics = set()
        for word in subject:
            topic = _topic_of_word(word)
            if not (topic or _NEUTRAL.fullmatch(word) or word in self._name_words):
                return None
            topics.add(topic)
        return next((topic for topic in _Topic if topic in topics), None)


def _topic_of_word(word: str) -> _Topic | None:
    return next((topic for topic, pattern in _TOPICS.items() if pattern.fullmatch(word)), None)


def _project_names(passages: Passages, inventory: Inventory) -> set[str]:
    """Return the README's title, and the names of the repository and its packages without their owners."""
    readme = passages.by_document.get(inventory.documents.get(DocumentKind.README, ""), [])
    titles = (each.title for each in readme[:2] if each.level == 1 and " " not in each.title)
    names = [inventory.remote or "", *titles, *(manifest.name for manifest in inventory.manifests)]
    return {re.split("[/:]", re.sub(r"/v\d+$", "", name))[-1].lower() for name in names if name}


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z\d]+", text.lower())
