"""Finds which code sets, returns and tests each state.

One pass over the code gathers the *spellings* that could be a state: names and texts that stand where a value
is stored, returned or compared. Only those are then resolved.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from itertools import compress
from typing import NamedTuple

from mkdocs_repoplan.analysis.behaviour.model import Conditions, StateMember, StateSet, StateUse
from mkdocs_repoplan.analysis.behaviour.state_sets import CandidateMember, CandidateSet, find_candidate_sets
from mkdocs_repoplan.analysis.behaviour.written import NAMES, conditions_at, returned_in
from mkdocs_repoplan.graph.model import Relation
from mkdocs_repoplan.graph.queries import is_test_code
from mkdocs_repoplan.graph.words import squashed
from mkdocs_repoplan.languages.kinds import CALLABLES
from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.languages.lowering.terms import SiteKind, Term
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.files import CodeFile
from mkdocs_repoplan.system.code.reuse import find_each
from mkdocs_repoplan.system.code.shared import SharedCode
from mkdocs_repoplan.system.entities.members import is_migration
from mkdocs_repoplan.system.model import DataEntity, Place

_STORING_CALL = re.compile(r"(create|update|update_columns?|update_all|new|build|replace|copy)!?")
"""The calls whose keywords give fields their values, unlike those of `filter(status=...)`."""
_WITHOUT_NEW = ("python", "jvm")
"""Where a call of a capitalised name makes an object: Python and Kotlin."""
_SETTER = re.compile(r"[sS]et_?(\w+)")
_DEFAULT_KEYWORD = "default"


class _Role(Enum):
    SET = "set"
    DEFAULT = "default"
    RETURN = "return"
    TEST = "test"


class _Spelling(NamedTuple):
    """A name or a text where a state could stand."""

    role: _Role
    value: Expression
    subject: Expression
    """What it is stored in or compared with, where that is an expression."""
    field: str
    """The name of that."""
    body: int | None = None
    branch: int | None = None


def find_states(shared: SharedCode, code: SourceCode, entities: Sequence[DataEntity]) -> list[StateSet]:
    """Return the sets of which the code sets or tests at least two members."""
    candidates = find_candidate_sets(shared, code, entities)
    wanted = {spelled for each in candidates for m in each.members for spelled in (m.name, m.text) if spelled}
    spellings = defaultdict(list)
    paths = list(code.files) if wanted else []
    for path in compress(
        paths, find_each(shared, "states", _spells_any, paths, dict.fromkeys(sorted(wanted)))
    ):
        for spelled, spelling in _Spellings(code.files[path], wanted).all():
            spellings[spelled].append(spelling)
    # A text proves nothing if two sets keep it in fields of the same name.
    claims = Counter((squashed(f), m.text) for each in candidates for f in each.fields for m in each.members)
    found = []
    for candidate in candidates:
        uses = []
        for member in candidate.members:
            spelled_alike = (
                s for key in dict.fromkeys([member.name, member.text or member.name]) for s in spellings[key]
            )
            uses.append([each for each in spelled_alike if _means(each, member, candidate, claims)])
        if state_set := _state_set(code, candidate, uses):
            found.append(state_set)
    return found


def _spells_any(code: SourceCode, path: str, wanted: Collection[str]) -> bool:
    return any(_Spellings(code.files[path], wanted).all())


class _Spellings:
    """The places in one file where one of the `wanted` names or texts is stored, returned or compared."""

    def __init__(self, file: CodeFile, wanted: Collection[str]) -> None:
        self._file, self._wanted = file, wanted
        self._nothing = Expression(file, None)

    def all(self) -> Iterator[tuple[str, _Spelling]]:
        facts = self._file.facts
        for assignment in facts.assignments:
            role = _Role.SET if assignment.around.body is not None else _Role.DEFAULT
            for spelled, value in self._among(assignment.value):
                target, around = self._nothing.part(assignment.target), assignment.around
                yield spelled, _Spelling(role, value, target, target.last_name, around.body, around.branch)
        for index, site in enumerate(facts.sites):
            if site.keywords or site.arguments or self._file.unit.family == "ruby":
                yield from self._in_call(CallSite(self._file, index))
        for index, body in enumerate(facts.bodies):
            if any(any(self._among(self._first(result))) for result in body.results):
                for result, branch in returned_in(self._file, index):
                    for spelled, value in self._among(self._first(result.term)):
                        yield spelled, _Spelling(_Role.RETURN, value, self._nothing, "", index, branch)
        for fact in facts.branches:
            pairs = [(fact.test, fact.label)] if fact.label else _comparisons(fact.test) if fact.holds else []
            for subject, label in pairs:
                for spelled, value in self._among(label):
                    other = self._nothing.part(subject)
                    yield spelled, _Spelling(_Role.TEST, value, other, other.last_name)

    def _first(self, result: Term | None) -> Term | None:
        """Return the `state` of Go's `return state, err`."""
        is_go = self._file.unit.family == "go"
        return result.items[0] if is_go and type(result) is terms.ListTerm and result.items else result

    def _in_call(self, site: CallSite) -> Iterator[tuple[str, _Spelling]]:
        around, callee = site.fact.around, site.fact.callee
        name = callee.name if isinstance(callee, NAMES) else ""
        is_new = site.kind is SiteKind.NEW or (name[:1].isupper() and self._file.unit.family in _WITHOUT_NEW)
        given = _fields_given(site) if is_new or _STORING_CALL.fullmatch(name) else {}
        role = _Role.SET
        if around.body is None:
            role, given = (
                _Role.DEFAULT,
                {k: v for k, v in site.fact.keywords.items() if k == _DEFAULT_KEYWORD},
            )
        elif len(site.fact.arguments) == 1 and (setter := _SETTER.fullmatch(name)):
            given[setter[1]] = site.fact.arguments[0]
        elif name.endswith(("!", "?")) and name[:-1] in self._wanted:  # Rails gives an enum these methods.
            role = _Role.SET if name.endswith("!") else _Role.TEST
            yield name[:-1], _Spelling(role, site.callee, site.callee, "", around.body, around.branch)
        for keyword, term in given.items():
            for spelled, value in self._among(term):
                subject = site.result if is_new else site.receiver
                yield spelled, _Spelling(role, value, subject, keyword, around.body, around.branch)

    def _among(self, term: Term | None) -> Iterator[tuple[str, Expression]]:
        """Yield the wanted names and texts that a value may be."""
        match term:
            case terms.LiteralTerm(value=str(text)) if text in self._wanted:
                yield text, Expression(self._file, term)
            case terms.NameTerm() | terms.AttributeTerm() | terms.VariableTerm() if term.name in self._wanted:
                yield term.name, Expression(self._file, term)
            case terms.AttributeTerm(name="value"):
                yield from self._among(term.of)
            case terms.ChoiceTerm():
                for option in term.options:
                    yield from self._among(option)


def _fields_given(site: CallSite) -> dict[str, Term]:
    """Return a call's keywords, and the entries of a map that it is given, also under Prisma's `data`."""
    given = dict(site.fact.keywords)
    maps = list(site.fact.arguments) if site.file.unit.family != "go" else []
    for term in maps:
        for key, value in term.pairs if type(term) is terms.MapTerm else ():
            if type(key) is terms.LiteralTerm and isinstance(key.value, str):
                given[key.value] = value
                maps += [value] if key.value == "data" else []
    return given


def _comparisons(test: Term | None) -> Iterator[tuple[Term, Term]]:
    """Yield both sides of each `==` and `!=` in a test, in both orders."""
    if type(test) is terms.UnknownTerm and test.operator in ("==", "!="):
        left, right = test.operands
        yield from ((left, right), (right, left))
    elif isinstance(test, terms.UnknownTerm | terms.ChoiceTerm):
        for part in test.operands if isinstance(test, terms.UnknownTerm) else test.options:
            yield from _comparisons(part)


def _means(
    spelling: _Spelling,
    member: CandidateMember,
    candidate: CandidateSet,
    claims: Counter[tuple[str, str | None]],
) -> bool:
    """Say whether a name or a text stands for a member of this set."""
    value = spelling.value
    if value.last_name.endswith(("!", "?")):
        holder = value.holder
        classes = holder.classes if holder else [value.file.code.declared(_owner(spelling) or "")]
        entity = candidate.entity
        return bool(entity and any(c and entity.id in (c.id, c.symbol.parent) for c in classes))
    if type(value.term) is not terms.LiteralTerm:
        if member.declared is None or value.last_name != member.name:
            return False
        is_key = member.declared.name != member.name
        named = (value.holder if is_key else value).named
        # The labels of Java's `switch` are bare names, which belong to the type of its subject.
        is_label = (
            spelling.role is _Role.TEST and not named and member.declared.parent in spelling.subject.classes
        )
        return member.declared in named or is_label
    field = squashed(spelling.field)
    if value.term.value != member.text or field not in map(squashed, candidate.fields):
        return False
    if is_migration(value.file.path):
        return False
    subject = spelling.subject
    holders = subject.holder.classes if subject.last_name == spelling.field else subject.classes
    if candidate.entity and candidate.entity.id and holders:
        return any(
            candidate.entity.id in (each.id, *(base.id for base in each.ancestors)) for each in holders
        )
    return claims[field, member.text] == 1


def _owner(spelling: _Spelling) -> str | None:
    """Return the id of the function in which a spelling stands."""
    place = spelling.value.place
    code = spelling.value.file.code
    around = [
        each for each in code.graph.definitions_around(place.path, place.start) if each.kind in CALLABLES
    ]
    return around[-1].id if around and not is_test_code(code.graph, code.inventory, around[-1]) else None


def _state_set(code: SourceCode, candidate: CandidateSet, uses: Sequence[list[_Spelling]]) -> StateSet | None:
    """Return the record, if the members are used as alternatives: for mere constants, in the same field."""
    fields = Counter(field for each in uses for field in {s.field for s in each if _is_in_field(s)})
    if not candidate.is_enum and not any(field and count > 1 for field, count in fields.items()):
        return None
    members = []
    for member, spellings in zip(candidate.members, uses, strict=True):
        defaults = [s for s in spellings if s.role is _Role.DEFAULT and _is_default(s, candidate)]
        testers = _uses(spellings, _Role.TEST) or (_named_in_tests(code, member) if candidate.is_enum else ())
        members.append(
            StateMember(
                member.text if candidate.entity and member.text else member.name,
                member.place,
                member.comment,
                defaults[0].value.place if defaults else None,
                _uses(spellings, _Role.SET),
                _uses(spellings, _Role.RETURN),
                testers,
                _other_users(code, member, spellings),
            )
        )
    if sum(bool(each.setters or each.returners or each.testers) for each in members) < 2:
        return None
    entity = candidate.entity.name if candidate.entity else None
    return StateSet(candidate.name, candidate.place, tuple(members), candidate.id, entity)


def _is_in_field(spelling: _Spelling) -> bool:
    """True where a function stores a value in an object, or compares it with one that is stored there."""
    subject = spelling.subject
    is_variable = type(subject.term) is not terms.AttributeTerm and subject.last_name == spelling.field
    return spelling.role is not _Role.DEFAULT and not is_variable


def _is_default(spelling: _Spelling, candidate: CandidateSet) -> bool:
    """True for the value in the declaration of the entity's own field."""
    place = spelling.value.place
    fields = candidate.entity.fields if candidate.entity else ()
    own = (each.place for each in fields if each.name in candidate.fields)
    return any(each.path == place.path and each.start <= place.start <= each.end for each in own)


def _uses(spellings: Sequence[_Spelling], role: _Role) -> tuple[StateUse, ...]:
    found = []
    for spelling in spellings:
        value = spelling.value
        if spelling.role is role and value.term and (owner := _owner(spelling)):
            conditions: Conditions = ()
            if role is not _Role.TEST and not _is_one_option(spelling):
                conditions = conditions_at(value.file, spelling.body, value.term.span, spelling.branch)
            found.append(StateUse(owner, value.place, conditions))
    return tuple(found)


def _is_one_option(spelling: _Spelling) -> bool:
    """True for an arm of `a if test else b`, whose own test is not among the conditions of its statement."""
    file, term = spelling.value.file, spelling.value.term
    assert term
    facts = file.facts
    values = [each.value for each in facts.assignments if each.around.body == spelling.body]
    values += facts.bodies[spelling.body].results if spelling.body is not None else []
    for index in file.sites_of_body.get(spelling.body, ()):
        values += [*_fields_given(CallSite(file, index)).values(), *facts.sites[index].arguments]
    return any(type(each) is terms.ChoiceTerm and contains(each.span, term.span) for each in values)


def _other_users(
    code: SourceCode, member: CandidateMember, known: Sequence[_Spelling]
) -> tuple[StateUse, ...]:
    """Return the functions that name a member in another way, such as in an argument."""
    owners = set(map(_owner, known))
    return tuple(StateUse(user.id, place) for user, place in _users(code, member) if user.id not in owners)


def _users(code: SourceCode, member: CandidateMember) -> Iterator[tuple[Declared, Place]]:
    """Yield the functions that the graph knows to name a member. It does not know the keys of a map."""
    if member.declared and member.declared.name == member.name:
        for edge in code.graph.incoming(member.declared.id, Relation.USES, Relation.CALLS):
            if (user := code.declared(edge.source)) and user.kind in CALLABLES:
                yield user, Place(user.file.path, edge.line, edge.line)


def _named_in_tests(code: SourceCode, member: CandidateMember) -> tuple[StateUse, ...]:
    """Find the tests that lowering keeps no parts of, such as `in (A, B)` and the patterns of a `match`."""
    found = []
    word = re.compile(rf"\b{re.escape(member.name)}\b")
    for user, _ in _users(code, member):
        file, lines = user.file, range(user.place.start - 1, user.place.end)
        for branch in file.facts.branches:
            test = branch.label or branch.test
            if test and test.span[0] in lines and word.search(file.source(test.span)):
                found.append(StateUse(user.id, file.place(test.span)))
                break
    return tuple(found)
