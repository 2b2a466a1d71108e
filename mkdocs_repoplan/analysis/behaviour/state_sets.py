"""Finds the sets of values that may be states. `states.py` keeps those that the code treats as such."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby, takewhile

from mkdocs_repoplan.graph.model import Relation, Symbol
from mkdocs_repoplan.graph.words import split_words
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.entities.members import is_case, is_enum, is_migration
from mkdocs_repoplan.system.model import DataEntity, Place

SIZES = range(2, 13)
"""More values than these are a list of codes."""
_TYPED = "type "
"""The start of the key of constants that share a type or an `iota`, and not only a word."""
_TEXT = r"""(?:"[^"]*"|'[^']*')"""
_TEXT_UNION = re.compile(rf"=\s*(?:(?:\w+\.)?Literal\[[^\]]*\]|\|?\s*{_TEXT}(?:\s*\|\s*{_TEXT})+\s*;?\s*$)")
_TRAILING_COMMENT = re.compile(r"""[^"'#/]*(?:(?:"[^"]*"|'[^']*')[^"'#/]*)*(?:#|//)[/<:]*\s*(.+)""")
_DIRECTIVE = re.compile(r"noqa|type:|nosec|nolint|pragma|eslint|pylint|pyright")


@dataclass(frozen=True)
class CandidateMember:
    """A value, which code spells by its name, by its text, or either way."""

    name: str
    place: Place
    comment: str = ""
    declared: Declared | None = None
    """Its own definition, or that of the map whose key it is."""
    text: str | None = None


@dataclass
class CandidateSet:
    """Some values that are declared together."""

    name: str
    place: Place
    members: list[CandidateMember]
    id: str | None = None
    is_enum: bool = False
    """Whether the language says that they are alternatives. Of mere constants, only their use can."""
    fields: set[str] = field(default_factory=set)
    """The names of the fields and parameters that are declared to hold one."""
    entity: DataEntity | None = None


def find_candidate_sets(
    shared: SharedCode, code: SourceCode, entities: Sequence[DataEntity]
) -> list[CandidateSet]:
    """Return enums, groups of constants, unions of texts and the enumerated fields of entities."""
    found: list[CandidateSet] = []
    paths = [path for path in code.files if not is_migration(path)]
    for path in compress(paths, find_each(shared, "state-sets", _has_candidates, paths)):
        found += _candidates_in(code.files[path])
    for entity in entities:
        for stored in entity.fields:
            if len(stored.states) not in SIZES:
                continue
            name = f"{entity.name}.{stored.name}"
            same = [each for each in found if _has_values(each, stored.states) and not each.entity]
            near = [e for e in same if e.place.path == entity.place.path or e.name in stored.type]
            namesakes = [each for each in near if _is_named_after(each, stored.name)]
            if chosen := namesakes or near or [each for each in same if each.is_enum]:
                chosen[0].name, chosen[0].entity, chosen[0].is_enum = name, entity, True
                chosen[0].fields.add(stored.name)
            else:
                members = [CandidateMember(text, stored.place, text=text) for text in stored.states]
                found.append(CandidateSet(name, stored.place, members, None, True, {stored.name}, entity))
    return found


def _has_candidates(code: SourceCode, path: str) -> bool:
    """Few files have any. The sets themselves cannot be cached, as they hold a reading's definitions."""
    return bool(_candidates_in(code.files[path]))


def _candidates_in(file: CodeFile) -> list[CandidateSet]:
    return [each for each in _declared_in(file) if len(each.members) in SIZES]


def _has_values(candidate: CandidateSet, states: Sequence[str]) -> bool:
    return set(states) in ({m.text for m in candidate.members}, {m.name for m in candidate.members})


def _is_named_after(candidate: CandidateSet, name: str) -> bool:
    return name.lower() in candidate.name.lower()


def _declared_in(file: CodeFile) -> Iterator[CandidateSet]:
    code = file.code
    yield from _constant_groups(code, code.graph.members(file.path))
    for symbol in code.graph.defined_in(file.path):
        declared = code.declared(symbol.id)
        if declared is None:
            continue
        if symbol.kind in (Kind.TYPE, Kind.VARIABLE):
            yield from _text_union(declared)
            yield from _constant_map(declared)
        elif symbol.kind is Kind.ENUM or (_may_be_enum(symbol) and is_enum(declared)):
            members = [_member(each) for each in declared.members if is_case(each)]
            yield CandidateSet(symbol.name, declared.place, members, symbol.id, is_enum=True)
        elif symbol.kind in CLASSES or symbol.kind is Kind.MODULE:
            yield from _constant_groups(code, code.graph.members(symbol.id), symbol.name)


def _may_be_enum(symbol: Symbol) -> bool:
    """A cheap test that saves resolving the bases of every class."""
    return symbol.kind is Kind.CLASS and bool(re.search("Enum|Choices|Flag", symbol.signature))


def _member(declared: Declared) -> CandidateMember:
    term = declared.value.term
    first = term.items[0] if type(term) is terms.ListTerm and term.items else term
    text = first.value if type(first) is terms.LiteralTerm and isinstance(first.value, str) else None
    place = declared.place
    comment = declared.symbol.doc or _trailing_comment(declared.file, place.end)
    return CandidateMember(declared.name, place, comment, declared, text)


def _trailing_comment(file: CodeFile, line: int) -> str:
    found = _TRAILING_COMMENT.fullmatch("".join(file.lines[line - 1 : line]))
    return found[1] if found and not _DIRECTIVE.match(found[1]) else ""


def _constant_groups(
    code: SourceCode, siblings: Sequence[Symbol], holder: str = ""
) -> Iterator[CandidateSet]:
    """Yield each run of constants that share a type of the repository's, Go's `iota`, or their first word."""
    declarations = [code.declared(each.id) for each in siblings]
    for key, run in groupby(declarations, _GroupKeys().of):
        constants = [each for each in run if each]
        if not key or len(constants) < SIZES.start:
            continue
        for group in [constants] if key.startswith(_TYPED) else _split_by_prefix(constants):
            yield _constant_set(group, holder, is_typed=key.startswith(_TYPED))


class _GroupKeys:
    """Gives the same key to neighbouring constants that belong together, and none to anything else."""

    def __init__(self) -> None:
        self._last = ""

    def of(self, declared: Declared | None) -> str:
        self._last = self._key(declared) if declared else ""
        return self._last

    def _key(self, declared: Declared) -> str:
        if declared.kind in CALLABLES or declared.kind in CLASSES or declared.kind is Kind.TYPE:
            return ""
        is_go = declared.file.unit.family == "go"
        if not (declared.kind is Kind.VARIABLE if is_go else declared.name[:1].isupper()):
            return ""
        value, written_type = declared.value, declared.written_type
        if is_go and not value:
            return self._last if self._last.startswith(f"{_TYPED}iota") and not written_type else ""
        if is_go and value.source.startswith("iota"):
            return f"{_TYPED}iota {declared.id}"
        if type(value.term) is not terms.LiteralTerm or isinstance(value.term.value, bool | None):
            return ""
        if is_go and written_type.named:
            return f"{_TYPED}{written_type.source}"
        return next(iter(split_words(declared.name)), "")


def _shared_words(constants: Sequence[Declared]) -> list[str]:
    columns = zip(*(split_words(each.name) for each in constants), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def _split_by_prefix(constants: list[Declared]) -> list[list[Declared]]:
    """Divide `SORT_BY_A, SORT_BY_B, SORT_ORDER_A, SORT_ORDER_B` at the first word in which they differ."""
    shared = len(_shared_words(constants))
    parts = [list(run) for _, run in groupby(constants, lambda each: split_words(each.name)[: shared + 1])]
    return parts if len(parts) > 1 and all(len(each) > 1 for each in parts) else [constants]


def _constant_set(constants: list[Declared], holder: str, *, is_typed: bool) -> CandidateSet:
    first = constants[0]
    place = first.place.through(constants[-1].place)
    members = [_member(each) for each in constants]
    if is_typed and (types := first.written_type.named):
        return CandidateSet(types[0].name, place, members, types[0].id, is_enum=True)
    words = _shared_words(constants)
    prefix = re.match(rf"_*{'_*'.join(map(re.escape, words))}_*", first.name)
    name = f"{prefix[0]}*" if prefix and words else first.name
    return CandidateSet(f"{holder}.{name}" if holder else name, place, members, is_enum=is_typed)


def _text_union(alias: Declared) -> Iterator[CandidateSet]:
    """Yield `type Mode = "a" | "b"`, or Python's `Mode = Literal["a", "b"]`."""
    if alias.kind is Kind.VARIABLE and "Literal[" not in alias.symbol.signature:
        return
    file, place = alias.file, alias.place
    union = _TEXT_UNION.search(" ".join(file.lines[place.start - 1 : place.end]))
    if union is None:
        return
    texts = [each[1:-1] for each in re.findall(_TEXT, union[0])]
    members = [CandidateMember(text, place, text=text) for text in texts]
    yield CandidateSet(alias.name, place, members, alias.id, True, _names_with_type(alias))


def _names_with_type(alias: Declared) -> set[str]:
    """Return the fields and parameters that are declared as `name: Alias`."""
    graph = alias.file.code.graph
    declaration = re.compile(rf"(\w+)\??\s*:\s*{re.escape(alias.name)}\b(?!\[)")
    users = (graph.symbols[edge.source] for edge in graph.incoming(alias.id, Relation.USES))
    return {name for user in users for name in declaration.findall(user.signature)}


def _constant_map(variable: Declared) -> Iterator[CandidateSet]:
    """Yield JavaScript's usual stand-in for an enum: `const ROLES = {admin: "admin", user: "user"}`."""
    term = variable.value.term
    if variable.file.unit.family != "javascript" or type(term) is not terms.MapTerm:
        return
    members = []
    for key, value in term.pairs:
        if type(key) is not terms.LiteralTerm or type(value) is not terms.LiteralTerm:
            return
        place = variable.file.place(key.span)
        comment = _trailing_comment(variable.file, place.start)
        members.append(CandidateMember(str(key.value), place, comment, variable))
    yield CandidateSet(variable.name, variable.place, members, variable.id)
