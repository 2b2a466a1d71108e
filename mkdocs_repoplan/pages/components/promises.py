"""What the tests of a page's code promise, in the words of their names."""

import html
import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from mkdocs_repoplan.analysis.promises import Promise, TestedCode
from mkdocs_repoplan.analysis.symbols import short_name
from mkdocs_repoplan.graph.words import lower_words
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.pages.citations import cite_file, cite_place, cite_symbol
from mkdocs_repoplan.pages.components.model import Component
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Block, Bullets, Citation, Code, Line, Prose, Section
from mkdocs_repoplan.pages.sections import MAX_SOURCES, first_sentence
from mkdocs_repoplan.repo.secrets import MASK
from mkdocs_repoplan.system.model import ANY_METHOD

MAX_PROMISES = 6
_MAX_FILES = 5
_REPEAT_COST = 1.5
"""What a promise loses for each chosen one about the same subject, in words of `Promise.weight`."""
_IMPORTANCE_BONUS = 4
"""What the page's most important subject gains over its least important."""
_MAX_OVERLAP = 0.6
"""A sentence that shares more of its words with a chosen one is only another case of that rule."""
_TEST_WORD = re.compile(r" (tests?|specs?)\b", re.I)


def promises(component: Component) -> list[Section]:
    """Return the most telling names of tests."""
    context, wording = component.context, component.wording
    tested = _tested_code(component)
    files = context.citable(_test_paths(tested)[:_MAX_FILES])
    if not files:
        return []
    rows = tuple(
        wording.line("promises.promise", sentence=_sentence(code, promise, context), test=_test(promise))
        for code, promise in _chosen(tested, component)
        if _has_no_secret(promise, context)
    )
    sources = tuple(map(cite_file, files[:MAX_SOURCES]))
    return [Section("tests", wording.heading("promises.heading"), (Bullets(rows),), sources)] if rows else []


def where_tested(component: Component) -> list[Block]:
    """Name the files that hold most of the tests."""
    paths = _test_paths(_tested_code(component))
    files = component.context.citable(paths[:_MAX_FILES])
    if not files:
        return []
    listed = component.wording.listed(cite_file(file, file.path) for file in files)
    sentence = "files" if len(paths) == len(files) else "main_files"
    return [component.wording.paragraph(f"promises.{sentence}", files=listed)]


def _tested_code(component: Component) -> list[TestedCode]:
    context = component.context
    paths = {file.path for file in component.files}
    at_home = context.tested_code.get(component.page.slug, ())
    return [each for each in at_home if each.id.partition("::")[0] in paths]


def _test_paths(tested: Sequence[TestedCode]) -> list[str]:
    """Return the files of some tests, the one with most of them first."""
    counts: Counter[str] = Counter()
    for each in tested:
        counts[each.test_path] += each.count
    return [path for path, _ in counts.most_common()]


def _chosen(tested: Sequence[TestedCode], component: Component) -> list[tuple[TestedCode, Promise]]:
    """Return the weightiest promises, spread over the subjects and in the order of their lines."""
    symbols = component.context.graph.symbols
    scores = {each.id: component.score(symbols[each.id]) if each.id in symbols else 0 for each in tested}
    highest = max(scores.values()) or 1
    candidates = []
    for code in tested:
        bonus = _IMPORTANCE_BONUS * (1 if code.route else scores[code.id] / highest)
        for rank, promise in enumerate(sorted(code.promises, key=lambda each: -each.weight)):
            candidates.append((promise.weight + bonus - rank * _REPEAT_COST, code, promise))
    chosen: dict[frozenset[str], tuple[TestedCode, Promise]] = {}
    for _, code, promise in sorted(candidates, key=lambda each: -each[0]):
        words = frozenset(promise.sentence.lower().split())
        if all(len(words & other) <= _MAX_OVERLAP * min(len(words), len(other)) for other in chosen):
            chosen[words] = code, promise
        if len(chosen) == MAX_PROMISES:
            break
    return sorted(chosen.values(), key=lambda pair: (pair[0].route, pair[0].id, pair[1].place))


def _sentence(code: TestedCode, promise: Promise, context: PageContext) -> Line:
    """Return a promise after its route, or with the name of its subject as code if it opens with that."""
    group = _TEST_WORD.sub("", promise.group)
    text = f"{group}: {promise.sentence}" if group else promise.sentence
    text = f"{text.rstrip('.')}."
    lead: Line = ()
    symbol = context.graph.symbols.get(code.id)
    if code.route:
        lead = (Code(code.route.removeprefix(f"{ANY_METHOD} ")), ": ")
    elif symbol and symbol.kind in (Kind.FUNCTION, Kind.METHOD) and not promise.is_documented:
        name = cite_symbol(symbol, short_name(context.graph, symbol))
        rest = text.removeprefix(" ".join(lower_words(symbol.name)) + " ")
        lead, text = ((name, ": "), rest) if rest != text else ((), text)
    first = text.partition(" ")[0].rstrip(":")
    # A word with capitals or signs inside is a name, and keeps its spelling.
    if not lead and first.isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    path = promise.place.path
    if promise.is_documented:
        return (*lead, *first_sentence(text, path, context.inventory.files[path].language))
    return (*lead, Prose(html.escape(text, quote=False), path, cite_place(promise.place)))


def _test(promise: Promise) -> Citation:
    return cite_place(promise.place, posixpath.basename(promise.place.path))


def _has_no_secret(promise: Promise, context: PageContext) -> bool:
    """Say whether masking leaves the titles of a test and its groups as they are."""
    text = context.inventory.text(promise.place.path)
    if MASK not in text:
        return True
    text = text.lower()
    return all(word in text for word in f"{promise.group} {promise.sentence}".lower().split())
