"""Checks on the text of an edit: whether callers may notice it, it goes in a circle, or it weakens a test.

They match patterns, for all languages at once, and so miss an assertion that is weakened but not removed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mkdocs_repoplan.changes.edit_loop.journal import JournalStep, Obligation, Outcome, Priority
from mkdocs_repoplan.errors import BadReply

MAX_EDITS_OF_A_BLOCK = 6

_LOGGING = re.compile(
    r"(?:(?:self|this)\.)?_?(?:log(?:ger|ging)?|slog|console)\.(?:trace|debug|info|log|print|warn|error)\w*\(.*\);?"
    r"|(?:\w+::)?(?:trace|debug|info|warn|error)!\(.*\);",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:# |//).*|")
# Rust's `#[...]` and Go's `//go:` are no comments.
_COMMENT_LINE = re.compile(r"^[ \t]*(?:#(?!\[)|//(?!go:)).*", re.M)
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


def may_affect_callers(before: str, after: str, *, is_claimed: bool) -> bool:
    """Say whether callers may notice an edit of a function's body.

    If the edit `is_claimed` to affect them, any changed line counts but comments and logging. Otherwise only
    a changed line that raises or yields does.
    """
    old, new = (Counter(map(str.rstrip, text.split("\n"))) for text in (before, after))
    changed = [line.strip() for line in (old - new) + (new - old)]
    effective = [line for line in changed if not (_LOGGING.fullmatch(line) or _COMMENT.fullmatch(line))]
    if is_claimed:
        # If no line differs, their order does.
        return bool(effective) or not changed
    return any(map(_RAISING.search, effective))


def has_skip(code: str) -> bool:
    """True for test code that may skip a test, or expects it to fail."""
    return bool(_SKIP.search(code))


def may_stop_tests(before: str, after: str) -> bool:
    """True for an edit that adds a skip, or that changes a test with several cases."""
    return len(_SKIP.findall(after)) > len(_SKIP.findall(before)) or bool(_CASES.search(before))


def refuse_endless_edits(block: Obligation, steps: Sequence[JournalStep]) -> None:
    """Raise `BadReply` if a definition has been edited too often. Top-level statements share an id."""
    edits = [step for step in steps if step.is_edit and step.id == block.id]
    if block.id != block.path and len(edits) >= MAX_EDITS_OF_A_BLOCK:
        raise BadReply(f"The block has been edited {len(edits)} times, which looks like a loop.")


def refuse_reversal(id: str, after: str, steps: Sequence[JournalStep]) -> None:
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
    """Yield what a reviewer must know of an edit. Raise `BadReply` if it weakens a test unasked."""
    answers_failure = obligation.priority is Priority.FAILURE
    weakening = _weakening(before, after) if is_test else None
    if weakening:
        # A new test may have its reasons to be skipped, unless it is the answer to a failure.
        if not obligation.may_drop_tests and (before or answers_failure):
            raise BadReply(
                f"The edit {weakening}. Adapt the test, or keep it and mend the code that it tests."
            )
        yield weakening
    elif is_test and before and answers_failure:
        yield "changes a test that failed"
    if len(_SILENCE.findall(after)) > len(_SILENCE.findall(before)):
        yield "silences a check"


def _weakening(before: str, after: str) -> str | None:
    """Say how an edit makes test code check less, if it does. Commenting out counts as removing."""
    old, new = _COMMENT_LINE.sub("", before), _COMMENT_LINE.sub("", after)
    if len(_TEST.findall(new)) < len(_TEST.findall(old)):
        return "removes a test"
    if len(_ASSERTION.findall(new)) < len(_ASSERTION.findall(old)):
        return "removes an assertion"
    if len(_SKIP.findall(new)) > len(_SKIP.findall(old)):
        return "skips a test"
    return None
