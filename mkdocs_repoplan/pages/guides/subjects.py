"""Tells from a heading which page it is about."""

import re
from collections import defaultdict
from functools import cache, cached_property
from pathlib import PurePosixPath

from mkdocs_repoplan.analysis.model import Analysis
from mkdocs_repoplan.analysis.passages import Passage
from mkdocs_repoplan.graph.conventions import is_error_like
from mkdocs_repoplan.graph.mentions import project_names
from mkdocs_repoplan.graph.words import lower_words, singular
from mkdocs_repoplan.pages.homes import Homes
from mkdocs_repoplan.planning.model import PageKind, Plan, PlannedPage

_FILLER = re.compile(
    r"a|an|the|and|of|to|in|with|for|your|about|how|what|is|are|use|using|usage|working|work|understanding|"
    r"objects?|class(es)?|modules?|packages?|code|overview|introduction|basics?|guides?|reference|\d+"
)
_VAGUE = re.compile(
    r"api|app|application|base|common|component|core|data|example|feature|helper|index|internal|lib|main|"
    r"misc|other|readme|script|server|service|source|src|test|tool|type|util|utilitie|view|web"
)
_SHORT_FORMS = {"authentication": "auth", "configuration": "config", "administration": "admin"}
_TOPICS = {
    PageKind.ARCHITECTURE: r"architecture|(project|code|directory|folder|repository) (structure|layout)",
    PageKind.JOBS: r"background (jobs?|tasks?|work\w*|process\w*)|cron\w*|schedul(er|ing|ed \w+)"
    r"|(job|task) (queues?|workers?)|celery|sidekiq|delayed ?job|^(jobs|queues?|workers?)$",
    PageKind.ROUTES: r"(rest|http|web) api|^api( usage| reference| documentation)?$|api (keys?|tokens?)"
    r"|endpoints|authenticat\w+|authori[sz]ation|permissions|access control",
    PageKind.CONFIGURATION: r"configuration|config|environment variables?|env vars?|^(settings|options)$",
    PageKind.SYSTEM: r"deploy\w*|reverse prox\w+|(in|for) production|self-host\w+|kubernetes|scaling"
    r"|docker images?",
    PageKind.DATA_MODEL: r"data(base)? (model|schema|changes|migrations)|domain model",
}
_TOPIC_PATTERNS = {kind: re.compile(rf"\b(?:{pattern})\b", re.I) for kind, pattern in _TOPICS.items()}
_BACKUPS = re.compile(r"\b(backups?|backing up|disaster recovery)\b", re.I)
_LONGEST_HEADING = 4
"""In telling words. A longer heading that holds a page's title is about something else."""
_LONGEST_COMPOUND = 2


class Subjects:
    """The words by which each page may be called: its title, and the names of its entities."""

    def __init__(self, plan: Plan, analysis: Analysis, homes: Homes) -> None:
        self._analysis, self._homes = analysis, homes
        self._project = project_names(analysis.inventory)
        self._standard = {page.kind: page for page in plan.pages if not page.is_component}
        self._pages: dict[frozenset[str], list[PlannedPage]] = defaultdict(list)
        for page in plan.pages:
            if page.is_component and page.kind is not PageKind.REMAINDER:
                self._add(subject_of(page), page)
        for entity in analysis.system.entities:
            home = homes.of_entity(entity.name)
            if home and self._words(entity.name) not in self._pages:
                self._add(entity.name, home)

    def named_by(self, heading: str) -> list[PlannedPage]:
        """Return the pages whose subject is all that a heading says, or is the class that it names."""
        if pages := self._pages.get(self._words(heading)):
            return pages
        name = "".join(word for word in heading.split() if not _FILLER.fullmatch(word.lower()))
        if not self._is_telling(self._words(name)):
            return []
        named_code = self._analysis.named_code
        # A section on timeouts is about more than the error `Timeout`.
        in_singular = [each for each in named_code.classes_called(singular(name)) if not is_error_like(each)]
        classes = named_code.classes_called(name) or in_singular
        homes = {self._homes.of_symbol(each.id) for each in classes}
        return list(filter(None, homes)) if len(homes) == 1 else []

    def page_of_namesake_file(self, heading: str) -> PlannedPage | None:
        """Return the page of the source files that are named as a heading is, if they are on one."""
        words = self._words(heading)
        homes = self._homes_by_file_name.get(words, ())
        return next(iter(homes)) if len(homes) == 1 and self._is_telling(words) else None

    def page_of_last_word(self, heading: str) -> PlannedPage | None:
        """Return the page of `hooks.py` for a short heading in a library's guide, such as `Event hooks`."""
        if self._analysis.is_application or not 0 < len(heading.split()) <= _LONGEST_COMPOUND:
            return None
        return self.page_of_namesake_file(heading.split()[-1])

    def passages_on(self, title: str) -> list[Passage]:
        """Return the passages whose heading says the same as a title."""
        subject = self._words(title)
        return self._passages.get(subject, []) if self._is_telling(subject) else []

    def mentioned_in(self, heading: str) -> list[PlannedPage]:
        """Return the pages whose subject is a part of a short heading. The longest subject wins."""
        words = self._words(heading)
        subjects = [each for each in self._pages if each < words and len(words) <= _LONGEST_HEADING]
        longest = max(map(len, subjects), default=0)
        return [page for subject in subjects if len(subject) == longest for page in self._pages[subject]]

    def standard_page(self, heading: str) -> PlannedPage | None:
        """Return the standard page on a heading's topic, if the wiki has it. Backups may have their own."""
        if len(self._words(heading)) > _LONGEST_HEADING:
            return None
        if _BACKUPS.search(heading):
            return next(iter(self.named_by("Backups")), self._standard.get(PageKind.SYSTEM))
        kinds = (kind for kind, pattern in _TOPIC_PATTERNS.items() if pattern.search(heading))
        return next((self._standard[kind] for kind in kinds if kind in self._standard), None)

    @cached_property
    def _passages(self) -> dict[frozenset[str], list[Passage]]:
        found = defaultdict(list)
        for passage in self._analysis.passages.of_kind():
            found[self._words(passage.title)].append(passage)
        return found

    @cached_property
    def _homes_by_file_name(self) -> dict[frozenset[str], set[PlannedPage]]:
        found = defaultdict(set)
        for path, page in self._homes.by_file.items():
            found[telling_words(PurePosixPath(path).stem)].add(page)
        return found

    def _add(self, name: str, page: PlannedPage) -> None:
        if self._is_telling(words := self._words(name)):
            self._pages[words].append(page)

    def _words(self, text: str) -> frozenset[str]:
        """Return a title's telling words, without the name of the project where that stands alone."""
        return telling_words(" ".join(word for word in text.split() if word.lower() not in self._project))

    @staticmethod
    def _is_telling(words: frozenset[str]) -> bool:
        return not all(map(_VAGUE.fullmatch, words))


def subject_of(page: PlannedPage) -> str:
    """Return `Routing` for a page with the title `Core: Routing (api)`."""
    return page.title.rpartition(": ")[2].partition(" (")[0]


@cache
def telling_words(text: str) -> frozenset[str]:
    """Return the words of a title in the singular, without such as `the`, `using` and `overview`."""
    words = (word for word in lower_words(text) if not _FILLER.fullmatch(word))
    return frozenset(singular(_SHORT_FORMS.get(word, word)) for word in words)
