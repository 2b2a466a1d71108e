"""Judges an edit by its text: whether it can get out of its block, goes in a circle or blunts a check."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.edit_loop.journal import Obligation, Outcome, Priority, Step
from mkdocs_repoplan.errors import BadReply

_LOGGING = re.compile(
    r"(?:(?:self|this)\.)?_?(?:log(?:ger|ging)?|slog|console)\.(?:trace|debug|info|log|print|warn|error)\w*\(.*\);?"
    r"|(?:\w+::)?(?:trace|debug|info|warn|error)!\(.*\);",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:# |//).*|")
_RAISING = re.compile(r"\b(?:raise|throw|panic|yield)\b")
_TEST = re.compile(
    r"\b(?:def test|func Test)|\b(?:it|test)(?:\.each)?\s*\(|[@\[](?:\w+::)?(?:[Tt]est|Fact)\b"
)
_ASSERTION = re.compile(
    r"\b(?:[Aa]ssert\w*+(?! (?:True|1)\s*$)|expect\s*\(|require\.\w|t\.(?:Error|Fatal|Fail)|raises\b)", re.M
)
_SKIP = re.compile(
    r"[.@](?:[Ss]kip\w*|xfail|only|todo|importorskip|expectedFailure|Disabled|Ignore)\b"
    r"|\b(?:xit|xtest|xdescribe|SkipTest|collect_ignore\w*|pytest_collection_modifyitems|__test__)\b"
    r"|#\[ignore|go:build ignore|^\s*return;?\s*$",
    re.M,
)
_CASES = re.compile(r"\bparametrize\b|\.each\b|\bt\.Run\(|@ParameterizedTest\b")
_SILENCE = re.compile(
    r"(?:type|pyright|mypy): *ignore|noqa|nolint|@ts-(?:ignore|nocheck|expect-error)|eslint-disable"
    r"|#!?\[allow|@SuppressWarnings"
)


def may_escape(before: str, after: str, *, is_claimed: bool) -> bool:
    """Say whether callers may notice an edit of a body. Unless claimed, only what it raises counts."""
    old, new = (Counter(map(str.rstrip, text.split("\n"))) for text in (before, after))
    changed = [line.strip() for line in (old - new) + (new - old)]
    acting = [line for line in changed if not (_LOGGING.fullmatch(line) or _COMMENT.fullmatch(line))]
    # Where no line differs, their order does.
    return bool(acting or not changed) if is_claimed else any(map(_RAISING.search, acting))


def has_skip(code: str) -> bool:
    """True for test code that may skip a test, or expects it to fail."""
    return bool(_SKIP.search(code))


def may_stop_tests(before: str, after: str) -> bool:
    """True for an edit that adds a skip, or that changes a test with several cases."""
    return len(_SKIP.findall(after)) > len(_SKIP.findall(before)) or bool(_CASES.search(before))


def refuse_circle(id: str, after: str, steps: Sequence[Step]) -> None:
    """Refuse an earlier state of a block. Only an edit that merely followed another may be undone, once."""
    for step in steps:
        if step.is_edit and step.id == id:
            is_seed = step.outcome is Outcome.BY_HAND or step.obligation.priority is Priority.SEED
            # All statements of a file share an id, and two of them may well come to read the same.
            is_definition = id != step.obligation.path
            if is_seed and after.split() == step.before.split() and (is_definition or after):
                raise BadReply(f"This undoes edit {step.number}, which is the change itself.")
            if is_definition and after.split() == step.after.split():
                raise BadReply(f"This returns the block to its state after edit {step.number}: a loop.")


def cautions(obligation: Obligation, before: str, after: str, *, is_test: bool) -> Iterator[str]:
    """Yield what a reviewer must know of an edit, and refuse a weaker test that nobody asked for."""

    def growth(pattern: re.Pattern[str]) -> int:
        texts = (re.sub(r"(?m)^[ \t]*(?:#(?!\[)|//(?!go:)).*", "", text) for text in (before, after))
        old, new = (len(pattern.findall(text)) for text in texts)
        return new - old

    weakenings = {"removes a test": -growth(_TEST), "removes an assertion": -growth(_ASSERTION)}
    weakenings["skips a test"] = growth(_SKIP)
    if is_test and (what := next((what for what, count in weakenings.items() if count > 0), None)):
        # A new test may have its reasons to be skipped, unless it is the answer to a failure.
        if not obligation.may_drop_tests and (before or obligation.priority is Priority.FAILURE):
            raise BadReply(f"The edit {what}. Adapt the test, or keep it and mend the code that it tests.")
        yield what
    elif is_test and before and obligation.priority is Priority.FAILURE:
        yield "changes a test that failed"
    if len(_SILENCE.findall(after)) > len(_SILENCE.findall(before)):
        yield "silences a check"
