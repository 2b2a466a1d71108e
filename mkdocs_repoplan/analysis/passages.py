"""Indexes what the authors wrote outside the code: READMEs, guides, design notes and decision records.

A `Passage` is a heading with its text, up to the next heading of any level. The index knows its lines and
the names that it writes as code. That much is cached for each document, and the text is rendered only when
a page shows it. Translations, changelogs, licences and a forge's templates are left out.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property, partial
from itertools import takewhile
from pathlib import PurePosixPath

from msgspec import Struct

from mkdocs_repoplan import markup
from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.repo.documents import document_kind
from mkdocs_repoplan.repo.model import DocumentKind, File, Role

MAX_BYTES = 1_500_000
"""How much is indexed. Of a larger manual, the reference and the deepest guides are left out."""


class GuideKind(StrEnum):
    """What a document is for. They are in the order in which the index lists them."""

    README = "readme"
    """That of the project, which comes first, or of any folder."""
    INSTALLATION = "installation"
    CONTRIBUTING = "contributing"
    """Also any other guide for the project's own developers."""
    DESIGN = "design"
    """A note on architecture, internals or philosophy."""
    DECISION = "decision"
    """One decision record, RFC or proposal."""
    AGENT = "agent"
    """Instructions for a coding agent. Only what they say about the code is of use to a reader."""
    GUIDE = "guide"


class Passage(Struct, frozen=True):
    """A heading and what follows it, up to the next heading of any level."""

    path: str
    kind: GuideKind
    title: str
    """Plain text. What precedes the first heading has the title of the front matter, if any, and level 0."""
    level: int
    start: int
    end: int
    parents: tuple[str, ...] = ()
    """The titles of the headings above it, outermost first."""
    names: tuple[str, ...] = ()
    """What its heading and prose write as code, as they write it."""
    listed_names: tuple[str, ...] = ()
    """What its code blocks call, and the settings and paths in them."""
    word_count: int = 0
    """Of its prose, without the heading and code blocks."""
    has_compose_file: bool = False
    """Whether it lists a file for Docker Compose, for the reader to copy."""

    @property
    def is_history(self) -> bool:
        """True below a heading such as `Migrating to 2.x`, whose `now` and `new` may be long past."""
        return any(map(_HISTORY_TITLE.search, (*self.parents, self.title)))


_MARKUPS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc")
_MANUAL = re.compile(r"(^|/)(docs?|documentation|guides?|manual)/")
_REFERENCE_FOLDER = re.compile(r"/(ref|reference|api)/", re.I)
_SITE_FILES = ("package.json", "conf.py", "mkdocs.yml", "Gemfile")
_LANGUAGES = "ar|bn|cn|de|es|fa|fr|he|hi|hu|it|ja|jp|ko|kr|nl|pl|pt|ru|th|tr|tw|uk|vi|zh"
_TRANSLATED = re.compile(
    rf"(^|[/.]|readme[-_])({_LANGUAGES})([-_][a-z]{{2,4}})?[/.]|(^|/)(i18n|l10n|locales?|translations?)/"
)
_NO_GUIDE = re.compile(
    r"(^|/)(_?blog|_?posts|news|releases?|release[-_]?notes?|change(log|set)?s?(\.d)?|whats-?new|fragments"
    r"|versioned_docs|archived?|_?templates?|_?includes?|_?snippets|_?partials|_?static|assets)/"
    r"|(^|/)(licen[cs]e|copying|notice|authors|contributors|maintainers|sponsors|backers|credits|thanks"
    r"|code[-_]of[-_]conduct|governance|roadmap|todo|third[-_]party|requirements[^/]*\.txt)[^/]*$"
    r"|template[^/]*$|(^|/)\.(?!github/[^/]+$)"
)
_ABOUT_OLD_VERSIONS = re.compile(r"upgrad|migrat(ing|ion)[-_](guide|to|from)|deprecation|breaking")
_HISTORY_TITLE = re.compile(
    r"\b(migrat|upgrad)\w+ (guide|notes|(from|to) (\w+ )?v?\d)|\b(api|breaking|incompatible) changes\b"
    r"|what.s new|\b(new|changes|changed) in (\w+ )?v?\d",
    re.I,
)
_COMPOSE_FILE = re.compile(r"^ *services: *\n(?:.*\n){1,12}? +image:", re.M)
_KINDS_BY_PATH = {
    GuideKind.AGENT: re.compile(r"(^|/)(agents?|claude|gemini|copilot-instructions)\.md$"),
    GuideKind.DECISION: re.compile(
        r"(^|/)(adrs?|(architecture[-_])?decisions?([-_]records?|[-_]log)?|rfcs?|proposals)/(?!readme|index)"
        r"|(^|/)adr[-_]?\d"
    ),
    GuideKind.DESIGN: re.compile(
        r"(^|[/_-])(architecture|design(?![-_]system)|internals|philosoph(y|ies)|rationale|principles|why"
        r"|motivation|decisions)([-_][^/]*)?(\.\w+|/[^/]+)$"
    ),
    GuideKind.CONTRIBUTING: re.compile(r"(^|/)(contribut(ing|ors?|e)|develop(ment|ing|ers?)|dev|hacking)\b"),
    GuideKind.INSTALLATION: re.compile(r"(^|/)install(ation|ing)?\b"),
}
_FRONT_MATTER_TITLE = re.compile(
    r"\A(?:---|\+\+\+) *\n(?:(?!---|\+\+\+).*\n)*?title *[:=] *[\"']?(.*?)[\"']? *\n"
)
_LISTING = re.compile(
    r"^ *(```+|~~~(?!~)|----$).*\n(?:.*\n)*?(?: *\1 *$|\Z)"
    r"|(?:^ *\.\. (?:code|code-block|sourcecode|console)::.*|(?<=[\w ])::)\n\n(?: +\S.*\n+)+",
    re.M,
)
_DIRECTIVE_LINE = re.compile(r"^ *(\.\. |:[\w-]+:(?!`)).*", re.M)
_CONSTANT = r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b"
_NAME_IN_PROSE = re.compile(
    # A link to a section or a site is matched only to be passed over.
    r"[:{](?:ref|doc|term)[:}]`[^`]*`|`[^`]*`_|`+[~!]?([^`\n]{2,100})`+"
    r"|^ *(?:\.\. (?:auto|py:)?(?:class|function|method|exception|module|setting)::|:::) +([\w.]+)"
    r"|\]\((?![a-z]+:|#)([^)\s#]+\.\w+)[^)\s]*\)"
    rf"|({_CONSTANT})",
    re.M,
)
_NAME_IN_LISTING = re.compile(
    rf"\b(?:GET|POST|PUT|PATCH|DELETE) /[^\s?]*|{_CONSTANT}|(?<![\w.])[A-Za-z_][\w.]*+(?=\()"
)


class Passages:
    """The passages of every guide, by kind of document and then shallowest document first."""

    def __init__(self, inputs: AnalysisInputs) -> None:
        self._inputs = inputs
        self._cache = inputs.inventory.cache

    @cached_property
    def by_document(self) -> dict[str, list[Passage]]:
        """The passages of each indexed document, in their order."""
        inventory = self._inputs.inventory
        documents = (file for file in inventory.with_role(Role.DOC) if not self._is_about_site(file.path))
        guides = [(kind, file) for file in documents if (kind := guide_kind(file))]
        readme = inventory.documents.get(DocumentKind.README)
        order = list(GuideKind)
        guides.sort(key=lambda each: (each[1].path != readme, order.index(each[0]), _lateness(each[1].path)))
        found, room = {}, MAX_BYTES
        for kind, file in guides:
            if file.size <= room:
                room -= file.size
                found[file.path] = self._indexed(file, kind)
        return found

    def of_kind(self, *kinds: GuideKind) -> Iterator[Passage]:
        """Yield the passages of the documents of these kinds, or of all if none is given."""
        for passages in self.by_document.values():
            if passages and (not kinds or passages[0].kind in kinds):
                yield from passages

    def with_subsections(self, top: Passage) -> list[Passage]:
        """Return a passage and those below its heading."""
        later = (each for each in self.by_document[top.path] if each.start > top.start)
        return [top, *takewhile(lambda each: each.level > top.level, later)]

    def blocks(self, passage: Passage) -> Sequence[markup.Block]:
        """Render the text of a passage."""
        parts = self._inputs.document(passage.path).parts
        return next((part.blocks for part in parts if part.start == passage.start), ())

    def parts(self, top: Passage) -> list[markup.Part]:
        """Return a passage and its subsections as the parts of a document, which render when asked."""
        return [
            markup.Part(each.title, each.level, each.start, each.end, partial(self.blocks, each))
            for each in self.with_subsections(top)
        ]

    def _is_about_site(self, path: str) -> bool:
        """True for the README of a folder that builds the manual as a site."""
        folder, _, name = path.rpartition("/")
        is_readme = document_kind(name) is DocumentKind.README and bool(_MANUAL.search(path))
        return is_readme and any(f"{folder}/{each}" in self._inputs.inventory.files for each in _SITE_FILES)

    def _indexed(self, file: File, kind: GuideKind) -> list[Passage]:
        key = "passages", file.path, file.digest
        known = self._cache.get(key, list[Passage])
        if known is not None:
            return known
        text = self._inputs.inventory.text(file.path)
        return self._cache.put(key, list(_passages(self._inputs.document(file.path), text, kind)))


def guide_kind(file: File) -> GuideKind | None:
    """Return what a document is for, or None if it does not explain the project as it is today."""
    path = PurePosixPath(file.path.lower())
    place, usual_kind = str(path), document_kind(path.name)
    is_in_manual = bool(_MANUAL.search(place))
    is_markup = path.suffix in _MARKUPS or usual_kind or (path.suffix == ".txt" and is_in_manual)
    if not is_markup or not file.lines or usual_kind is DocumentKind.CHANGELOG:
        return None
    if _TRANSLATED.search(place) or _NO_GUIDE.search(place) or _ABOUT_OLD_VERSIONS.search(place):
        return None
    if usual_kind is DocumentKind.SECURITY and _depth(place) <= 1:
        return None
    if usual_kind is DocumentKind.README and not is_in_manual:
        return GuideKind.README
    if usual_kind is DocumentKind.CONTRIBUTING or "contributing/" in place:
        return GuideKind.CONTRIBUTING
    return next((kind for kind, pattern in _KINDS_BY_PATH.items() if pattern.search(place)), GuideKind.GUIDE)


def _lateness(path: str) -> tuple[bool, int]:
    """Order documents so that guides come before a reference, and then the shallowest first."""
    return bool(_REFERENCE_FOLDER.search(path)), _depth(path)


def _depth(path: str) -> int:
    return path.count("/")


def _passages(document: markup.Document, text: str, kind: GuideKind) -> Iterator[Passage]:
    lines = text.split("\n")
    stated_title = _FRONT_MATTER_TITLE.match(text)
    document_title = stated_title[1] if stated_title else ""
    above: list[markup.Part] = []
    for part in document.parts:
        above = [each for each in above if each.level < part.level]
        source = "\n".join(lines[part.start - 1 : part.end]) + "\n"
        prose = _LISTING.sub("\n", source)
        listings = "\n".join(listing[0] for listing in _LISTING.finditer(source))
        titles = [document_title if part.level else "", *(each.title for each in above)]
        yield Passage(
            document.path,
            kind,
            part.title if part.level else document_title,
            part.level,
            part.start,
            part.end,
            parents=tuple(filter(None, titles)),
            names=tuple(dict.fromkeys(filter(None, map("".join, _NAME_IN_PROSE.findall(prose))))),
            listed_names=tuple(dict.fromkeys(_NAME_IN_LISTING.findall(listings))),
            word_count=max(
                0, len(_DIRECTIVE_LINE.sub("", prose).split()) - len(part.title.split()) - bool(part.level)
            ),
            has_compose_file="services:" in listings and bool(_COMPOSE_FILE.search(listings)),
        )
        above.append(part)
