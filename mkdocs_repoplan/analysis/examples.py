"""Chooses real uses of the code to show: from the README, the manual, doc comments and example programs.

`find_first_example` picks the overview's example, and `example_for` one for given definitions. Both search
an `ExampleIndex`, which reads each document and resolves each snippet once. A test is never an
example: it shows an edge case or an assertion, and seldom how the code is meant to be used.
"""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain

from mkdocs_repoplan.analysis.inputs import AnalysisInputs
from mkdocs_repoplan.analysis.snippets import Snippet, SnippetResolver, snippets_about, snippets_in
from mkdocs_repoplan.graph.mentions import guides
from mkdocs_repoplan.graph.model import Edge, Graph, Relation, Symbol
from mkdocs_repoplan.languages.kinds import CALLABLES, Kind
from mkdocs_repoplan.markup import BlockKind, Document
from mkdocs_repoplan.repo.model import Inventory, Role, source_lines

MAX_LINES = 25
MAX_FIRST_LINES = 70
_IDEAL_LINES = 7
_LINE_LENGTH = 70
_MAX_GUIDES = 150
_RANKED_GUIDES, _SEARCHED_GUIDES = 60, 8
"""So many guides are ranked by their names for a first example, and so many of the best are read."""
_DOCUMENTED_CONCEPTS, _USED_CONCEPTS = 3, 5
"""Failing that, so many concepts are looked up in their doc comments, and then in example programs."""
_MAX_TRIED = 12
"""How many of each kind of use are looked at for one definition."""
_SHELLS = frozenset({"", "sh", "bash", "zsh", "shell", "console", "shell-session", "text", "powershell"})
_DATA = re.compile(
    r"json\w?|ya?ml|toml|xml|ini|html|s?css|markdown|md|liquid|diff|sql|groovy|gradle|cmake|bib(tex)?|(la)?tex"
    r"|https?|te?xt|plain(text)?|none|log|output|pytb|mermaid|docker(file)?|nginx|properties|env|csv"
)
_NO_USE = re.compile(r"\A\s*(@\w+\s*\{|Traceback |(GET|POST|PUT|PATCH|DELETE) /)")
"""A BibTeX entry, a traceback or a request, in a block that names no language."""
_DOES_SOMETHING = re.compile(r"[(={]|<[A-Z]\w* |\w\.\w|::|\w :\w")
_TEST_DOUBLE = re.compile(
    r"mock|stub|\bspy|fake|dummy|patch\b|prophe[cs]|\bdouble\(|sinon|fixture|@Autowired", re.I
)
_FIRST_STEPS = ("quick", "overview", "started", "usage", "tutorial", "intro", "guide")
_SETUP = re.compile(r"install|build|contribut|develop|licen[cs]e|benchmark|compar|\btest|upgrad", re.I)
_USAGE = re.compile(r"usage|example|quick|start|hello,? world|how to use", re.I)
_OLD_VERSION = re.compile(r"upgrad|migrat|versions|changes|changelog", re.I)
_RUNNER = re.compile(r"^(npx|uvx|sudo|(\S+[ /])?(run|exec)) +")
_IDLE = re.compile(r"-*(version|help|[hvV])")
_EXECUTABLE = re.compile(r"(?:bin|exe)/([\w-]+)")
_SCRIPT = re.compile(r"^[$%> ]*(?:python3?|node|ruby|php) +(?:\./)?([\w/-]+\.\w+)", re.M)
_TYPE_DEFINITION = re.compile(r"(?:pub |export )?(?:enum|struct|interface|type|trait) (\w+)[^{}]*\{[^{}]*}")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Example:
    """Code that uses the project."""

    snippet: Snippet
    symbols: tuple[Symbol, ...]
    """The repository's definitions that it calls or names, in order. A command line has none."""


def find_first_example(inputs: AnalysisInputs, index: "ExampleIndex") -> Example | None:
    """Return the first real use in the README, else in the first guides, else among the examples."""
    for snippet in _first_snippets(inputs, index):
        if snippet.code.count("\n") < MAX_FIRST_LINES:
            example = index.example(snippet)
            is_user = snippet.code.count("\n") > 1 and index.names.imports_project(snippet.code)
            is_use = example.symbols or is_user or index.runs_program(snippet)
            if is_use and not _TEST_DOUBLE.search(snippet.code) and not _restates_type(example):
                return example
    uses = (index.uses(concept) for concept in inputs.importance.concepts[:_USED_CONCEPTS])
    return next(chain(*uses), None)


def _first_snippets(inputs: AnalysisInputs, index: "ExampleIndex") -> Iterator[Snippet]:
    """Yield the listings of the README, of the guides for beginners, and of the main concepts' docs."""
    readme = inputs.readme
    if readme:
        yield from _in_readme(readme, index.snippets(readme.path))
    paths = index.guides[:_RANKED_GUIDES]
    paths.sort(key=lambda path: [word not in path.lower() for word in _FIRST_STEPS])
    for path in paths[:_SEARCHED_GUIDES]:
        if not _SETUP.search(path) and not (readme and path == readme.path):
            yield from index.snippets(path)
    for concept in inputs.importance.concepts[:_DOCUMENTED_CONCEPTS]:
        yield from index.documented(concept)


def _restates_type(example: Example) -> bool:
    """True for a listing that shows how one of the project's types is defined, and not how it is used."""
    defined = _TYPE_DEFINITION.fullmatch(example.snippet.code.strip())
    return defined is not None and any(each.name == defined[1] for each in example.symbols)


def _in_readme(readme: Document, fenced: Sequence[Snippet]) -> list[Snippet]:
    """Return the code blocks, also those of `fenced` that stand inside a list.

    Those of the opening, or under a heading such as "Usage", come first. Those in a subsection on installing
    and the like come last, as they only prove that it worked.
    """
    announced: list[Snippet] = []
    uses: list[Snippet] = []
    checks: list[Snippet] = []
    # The level of the heading on setting up, or on usage, that the part lies under. 0 for none.
    setup_level = usage_level = 0
    for part in readme.parts:
        if part.level <= usage_level or not usage_level:
            usage_level = part.level if _USAGE.search(part.title) else 0
        is_setup = part.level > 1 and _SETUP.search(part.title)
        if part.level <= setup_level or not setup_level:
            setup_level = part.level if is_setup else 0
        if is_setup and not _USAGE.search(part.title):
            continue
        is_opening = part.level < 2 and not setup_level
        found = announced if is_opening or usage_level else checks if setup_level else uses
        for block in part.blocks:
            if block.kind is BlockKind.CODE:
                code, language = block.text.rstrip(), block.language.lower()
                found.append(Snippet(code, language, readme.path, block.start, block.end))
            elif block.kind is BlockKind.LIST:
                found += (each for each in fenced if block.start <= each.start <= block.end)
    return announced + uses + checks


def example_for(symbols: Sequence[Symbol], index: "ExampleIndex") -> Example | None:
    """Return the shortest clear use of these definitions or their members. Earlier ones count for more."""
    worth = {symbol.id: 1 / place for place, symbol in enumerate(symbols, 1)}

    def merit(example: Example) -> float:
        shown = {id for symbol in example.symbols for id in (symbol.id, symbol.parent or "") if id in worth}
        code = example.snippet.code
        length = max(code.count("\n") + 1, len(code) / _LINE_LENGTH)
        clarity = math.sqrt(min(length / _IDEAL_LINES, _IDEAL_LINES / length))
        return clarity * sum(worth[id] for id in sorted(shown))

    found: list[Example] = []
    for symbol in symbols:
        for snippet in (*index.documented(symbol), *index.naming(symbol)[:_MAX_TRIED]):
            if _is_plain_use(snippet) and not _is_only_a_type_in(snippet.code, symbol):
                found.append(index.example(snippet))
        found += index.uses(symbol)
    return max(filter(merit, found), key=merit, default=None)


def _is_plain_use(snippet: Snippet) -> bool:
    """False for a long listing, and for one about testing or an older version."""
    is_short = snippet.code.count("\n") < MAX_LINES
    return is_short and not (_TEST_DOUBLE.search(snippet.code) or _OLD_VERSION.search(snippet.path))


def _is_only_a_type_in(code: str, symbol: Symbol) -> bool:
    """True if a listing names a definition only as the type of something, and never uses it."""
    others = re.sub(rf"(: |-> )([\w.]+\.)?{re.escape(symbol.name)}\b(?![.(])", "", code)
    return symbol.name in code and symbol.name not in others


def scripts_run_by(text: str, inventory: Inventory) -> list[str]:
    """Return the source files that lines such as `python train.py` run."""
    files = (inventory.files.get(path) for path in dict.fromkeys(_SCRIPT.findall(text)))
    return [file.path for file in files if file and file.role is Role.SOURCE and not _SETUP.search(file.path)]


class ExampleIndex:
    """A repository's snippets, each read and resolved once."""

    def __init__(self, graph: Graph, inventory: Inventory) -> None:
        self.graph, self.inventory = graph, inventory
        self.guides = [file.path for file in guides(inventory)][:_MAX_GUIDES]
        self.names = SnippetResolver(graph, inventory)
        self.lines = cache(lambda path: source_lines(inventory, path))
        self.snippets = cache(self._snippets_in)
        self.example = cache(self._resolve)

    def _snippets_in(self, path: str) -> list[Snippet]:
        inventory = self.inventory
        key = "snippets", path, inventory.files[path].digest
        known = inventory.cache.get(key, list[Snippet])
        if known is not None:
            return known
        return inventory.cache.put(key, list(snippets_in(inventory.text(path), path)))

    def runs_program(self, snippet: Snippet) -> bool:
        """Say whether a line starts one of the project's commands, and gives it something to do."""
        if snippet.language not in _SHELLS:
            return False
        for line in snippet.code.split("\n"):
            first, *piped = (command.split() for command in _RUNNER.sub("", line.lstrip("$%> ")).split("|"))
            if any(words and words[0] in self._programs for words in piped):
                return True
            if len(first) > 1 and first[0] in self._programs and not _IDLE.fullmatch(first[1]):
                return True
        return bool(scripts_run_by(snippet.code, self.inventory))

    def documented(self, symbol: Symbol) -> Iterator[Snippet]:
        """Yield the code in the documentation of a definition and of its members."""
        for inner in (symbol, *self.graph.members(symbol.id)):
            if any(mark in inner.doc for mark in ("```", "::", ">>>")):
                yield from snippets_about(inner, self.lines(inner.path))

    def naming(self, symbol: Symbol) -> Sequence[Snippet]:
        """Return the snippets of the manual that hold a definition's name."""
        return self._by_word.get(symbol.name, [])

    def uses(self, symbol: Symbol) -> Iterator[Example]:
        """Yield the short parts of example programs that call or extend a definition, or call its members."""
        ids = [symbol.id, *(member.id for member in self.graph.members(symbol.id))]
        edges = [edge for id in ids for edge in self.graph.incoming(id, Relation.CALLS, Relation.INHERITS)]

        def rank(edge: Edge) -> tuple[bool, int]:
            user = self.graph.symbols[edge.source]
            return edge.target != symbol.id, min(abs(user.end - user.start - _IDEAL_LINES), MAX_LINES)

        in_examples = sorted((edge for edge in edges if self._is_in_example(edge.source)), key=rank)
        return filter(None, map(self._around, in_examples[:_MAX_TRIED]))

    def _is_in_example(self, id: str) -> bool:
        return self.inventory.files[self.graph.symbols[id].path].role is Role.EXAMPLE

    def _around(self, edge: Edge) -> Example | None:
        """Return the definition that makes a call or, if that is long, the block around the call."""
        user = self.graph.symbols[edge.source]
        if user.kind is Kind.VARIABLE:
            user = self.graph.symbols[user.parent or user.path]
        lines, start, end = self.lines(user.path), user.start, user.end
        if end - start >= MAX_LINES and user.kind not in CALLABLES:
            start, end = _block_around(lines, edge.line)
        if not 0 < end - start < MAX_LINES:
            return None
        inner = [user, *self.graph.members(user.id)]
        edges = [e for s in inner for e in self.graph.outgoing(s.id, Relation.CALLS, Relation.INHERITS)]
        used = dict.fromkeys(e.target for e in sorted(edges, key=lambda e: e.line) if start <= e.line <= end)
        symbols = tuple(self.graph.symbols[id] for id in used if not self._is_in_example(id))
        code = textwrap.dedent("\n".join(lines[start - 1 : end])).rstrip()
        language = self.inventory.files[user.path].language
        return Example(Snippet(code, language, user.path, start, end), symbols)

    def _resolve(self, snippet: Snippet) -> Example:
        is_session = snippet.code.startswith(">>>")
        is_shell = snippet.code.startswith("$ ") or snippet.language in _SHELLS - {""}
        is_data = _DATA.fullmatch(snippet.language) or _NO_USE.match(snippet.code)
        is_code = is_session or not (is_shell or is_data or self.runs_program(snippet))
        is_code = is_code and bool(_DOES_SOMETHING.search(snippet.code))
        symbols = self.names.used_by(snippet.code) if is_code else ()
        code, language = snippet.code, "pycon" if is_session else snippet.language
        if symbols and (own := self.inventory.files[symbols[0].path].language) == "rust":
            # Rustdoc hides these lines, and its fences hold flags in place of a language.
            code, language = re.sub(r"(?m)^[ \t]*#( .*)?(\n|\Z)", "", code).strip(), own
        language = language or (own if symbols else "console" if not is_code else "")
        return Example(replace(snippet, code=code, language=language), symbols)

    @cached_property
    def _programs(self) -> set[str]:
        manifests = self.inventory.manifests
        scripts = (_EXECUTABLE.fullmatch(file.path) for file in self.inventory.with_role(Role.SOURCE))
        return {
            *(program.name for manifest in manifests for program in manifest.programs),
            *(manifest.name.rpartition("/")[2] for manifest in manifests if manifest.ecosystem == "go"),
            *(script[1] for script in scripts if script),
        }

    @cached_property
    def _by_word(self) -> dict[str, list[Snippet]]:
        by_word = defaultdict(list)
        for snippet in (snippet for path in self.guides for snippet in self.snippets(path)):
            for word in set(_WORD.findall(snippet.code)):
                by_word[word].append(snippet)
        return by_word


def _block_around(lines: Sequence[str], line: int) -> tuple[int, int]:
    """Return the first and last line of the bracketed block that holds a line, going by indentation."""
    depths = {n: len(text) - len(text.lstrip()) for n, text in enumerate(lines, 1) if text.strip()}
    depth = depths.get(line, 0)
    start = next((n for n in range(line, 0, -1) if depths.get(n, depth) < depth), line)
    end = next((n for n in range(line, len(lines) + 1) if depths.get(n, depth) < depth), line)
    is_whole = (
        start < line and lines[start - 1].rstrip().endswith("{") and lines[start - 1].lstrip()[0].isalpha()
    )
    return (start, end) if is_whole and lines[end - 1].strip() in ("}", "})", "});") else (line, line)
