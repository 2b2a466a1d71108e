"""Reads the conditions by which one handler tells HTTP methods apart, such as `request.method == "POST"`.

Without these, the GET of a form would write what its POST does.
"""

import re

from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering.terms import AttributeTerm, BranchFact, Term
from mkdocs_repoplan.system.code.exits import contains
from mkdocs_repoplan.system.code.files import CodeFile

_ALL = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_METHOD = r"\$?(?:\w+(?:\.|->))*(?:request|req|r)(?:\.|->)(?:request_|get)?method(?:\(\))?"
_SWITCH = re.compile(_METHOD, re.IGNORECASE)
_COMPARISON = re.compile(rf"{_METHOD}\s*(===?|!==?|in|not in)\s(?!.*\b(?:or|and)\b)([^|&]+)", re.IGNORECASE)
_QUESTION = re.compile(r"request\.(\w+)\?|\$request->isMethod\((\S+)\)")
_NAME = re.compile(rf"(?:['\"]|Method|^)({'|'.join(sorted(_ALL))})\b", re.IGNORECASE)
_SUBMITTED = re.compile(r"\w+\.validate_on_submit\(\)")
_VARIABLE = re.compile(r"(?<![\w.$>])\$?\w*(?:method|verb)\b(?![.(])", re.IGNORECASE)
_AND = re.compile(r" (?:and|&&) ")
_OR = re.compile(r" (?:or|\|\|) ")


def excluded_methods(file: CodeFile, branch: int | None) -> frozenset[str]:
    """Return the HTTP methods for which the code in a branch does not run."""
    excluded: frozenset[str] = frozenset()
    while branch is not None:
        fact = file.facts.branches[branch]
        excluded |= _excluded_by(fact, file)
        branch = fact.outer
    return excluded


def is_taken_for(method: str, branch: BranchFact, file: CodeFile) -> bool | None:
    """Say whether a request enters a branch that it reaches. None if its HTTP method does not decide that."""
    if method in _excluded_by(branch, file):
        return False
    if branch.label is None and method in _excluded_by(replace(branch, holds=not branch.holds), file):
        return True
    return None


def _excluded_by(branch: BranchFact, file: CodeFile) -> frozenset[str]:
    test = _spelled_out(branch.test, file) if branch.test else ""
    if branch.label is not None:
        named = _named(file.source(branch.label.span)) if _SWITCH.fullmatch(test) else None
        return _ALL - named if named else frozenset()
    if not branch.holds:
        return _passing(test) or frozenset()
    if _SUBMITTED.fullmatch(test):
        return frozenset({"GET", "HEAD", "OPTIONS"})
    for part in () if _OR.search(test) else _AND.split(test):
        if passing := _passing(part):
            return _ALL - passing
    return frozenset()


def _spelled_out(test: Term, file: CodeFile) -> str:
    """Return a test's code, with `request.method` in place of a local variable that holds just that."""
    return _VARIABLE.sub(
        lambda name: "request.method" if _holds_method(name[0], test, file) else name[0],
        file.source(test.span),
    )


def _holds_method(name: str, test: Term, file: CodeFile) -> bool:
    """True after `method = req.method` or `{ method } = req`, unless the variable is given anything else."""
    sources = []
    for fact in file.facts.assignments:
        body, value = fact.around.body, fact.value
        is_in_scope = body is not None and contains(file.facts.bodies[body].span, test.span)
        if not is_in_scope or file.source(fact.target.span) != name:
            continue
        if type(value) is AttributeTerm:
            sources.append(f"{file.source(value.of.span)}.{value.name}")
        else:
            sources.append(file.source(value.span) if value else "")
    return bool(sources) and all(map(_SWITCH.fullmatch, sources))


def _passing(test: str) -> frozenset[str] | None:
    """Return the methods for which a test holds, if it asks for nothing but the method."""
    if question := _QUESTION.fullmatch(test):
        return _named(question[1] or question[2]) or None
    if (comparison := _COMPARISON.fullmatch(test)) and (named := _named(comparison[2])):
        return _ALL - named if comparison[1].startswith(("!", "not")) else named
    return None


def _named(source: str) -> frozenset[str]:
    return frozenset(name.upper() for name in _NAME.findall(source))
