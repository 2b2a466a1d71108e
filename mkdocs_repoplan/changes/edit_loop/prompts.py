"""Builds the request about one block, and reads the model's reply.

With the block go the earlier edits that led to it, the file's imports, its class's outline and related code.
Each of these parts is cut to a fixed share of the model's input limit.
"""

import itertools
import re
from collections.abc import Sequence
from enum import StrEnum

import msgspec

from mkdocs_repoplan.changes.edit_loop.journal import JournalStep, Obligation, Priority
from mkdocs_repoplan.changes.edit_loop.obligations import DEPENDENCE, is_test, text_of
from mkdocs_repoplan.changes.impact import Version
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.graph.queries import callers, reachable_from
from mkdocs_repoplan.languages.kinds import CALLABLES, CLASSES, Kind
from mkdocs_repoplan.llm import Request, count_tokens, cut, object_schema, prompt

_MAX_EARLIER, _MAX_RELATED, _MAX_CALLERS = 6, 10, 3
_LONG_CLASS = 60
_CONTEXT_LINES = 10
"""A line of a file that has no blocks, such as one of settings, is shown with so many on each side."""
_NO_NEXT_EDIT = "none"
"""Gemini refuses an empty string in an enum."""


class Action(StrEnum):
    """What happens to the block."""

    REPLACE = "replace"
    KEEP = "keep"
    DELETE = "delete"


class EditReply(msgspec.Struct, frozen=True):
    """The model's answer about one block."""

    action: Action
    reason: str = ""
    code: str = ""
    summary: str = ""
    imports: str = ""
    affects_callers: bool = True
    new_file_path: str = ""
    new_file_code: str = ""
    edit_next: str = ""


def read_reply(data: object) -> EditReply:
    """Return the answer. Models that are not held to the schema write null or a list where text is due."""
    if isinstance(data, dict):
        data = {
            key: "\n".join(map(str, value)) if isinstance(value, list) else value
            for key, value in data.items()
            if value is not None
        }
    try:
        reply = msgspec.convert(data, EditReply, strict=False)
    except msgspec.ValidationError as error:
        raise BadReply(f"{error}.") from None
    if reply.action is Action.REPLACE and not reply.code.strip():
        raise BadReply('"replace" needs the whole new block in "code".')
    if bool(reply.new_file_path) != bool(reply.new_file_code):
        raise BadReply('Give both "new_file_path" and "new_file_code", or neither.')
    if reply.edit_next == _NO_NEXT_EDIT:
        return msgspec.structs.replace(reply, edit_next="")
    return reply


def fit_to_limit(obligation: Obligation, version: Version, limit: int) -> Obligation:
    """Narrow a block to what the model can be shown whole, and can write back.

    A long class is cut off at the first method after the line that matters. Whatever is still too long
    shrinks towards that line. A single line of an unparsed file gets some context instead.
    """
    start, end, line = obligation.start, obligation.end, obligation.line
    symbol = version.graph.symbols.get(obligation.id)
    if symbol and symbol.kind in CLASSES and end - start > _LONG_CLASS:
        methods = (each for each in version.graph.members(symbol.id) if each.kind in CALLABLES)
        end = min([end, *(m.start - 1 for m in methods if m.path == symbol.path and m.start > line)])
    elif start == end and not version.is_parsed(obligation.path):
        lines = version.inventory.files[obligation.path].lines
        start, end = max(1, start - _CONTEXT_LINES), min(lines, end + _CONTEXT_LINES)
    while start < end and count_tokens(text_of(version, obligation.path, start, end)) > limit // 3:
        step = (end - start) // 10 + 1
        start, end = (start + step, end) if line - start > end - line else (start, end - step)
    return msgspec.structs.replace(obligation, start=start, end=end)


def request_for(
    task: str, block: Obligation, version: Version, steps: Sequence[JournalStep], limit: int
) -> Request:
    """Return the question about a block, for a model that takes `limit` tokens."""
    text = text_of(version, block.path, block.start, block.end)
    if count_tokens(text) > limit // 3:
        raise BadReply("The block is too long for the model. Raise `llm.max_input_tokens`.")
    is_failing_test = block.priority is Priority.FAILURE and is_test(version, block)
    earlier = _earlier_edits(block, steps)
    related = _related_symbols(block, text, version, earlier, is_failing_test)
    question = prompt(
        "apply.jinja",
        task=cut(task, limit // 5),
        block=block,
        text=text,
        is_failing_test=is_failing_test,
        earlier=[(step, *_excerpts(step, limit // 25)) for step in earlier],
        imports=cut(_imports(block.path, version), limit // 20),
        outline=cut(_class_outline(block, version), limit // 20),
        related={s.id: cut(text_of(version, s.path, s.start, s.end), limit // 40) for s in related},
        fenced=_fenced,
    )
    string = {"type": "string"}
    schema = object_schema(
        reason=string,
        action=string | {"enum": [action.value for action in Action]},
        code=string,
        summary=string,
        imports=string,
        affects_callers={"type": "boolean"},
        new_file_path=string,
        new_file_code=string,
        edit_next=string | {"enum": [_NO_NEXT_EDIT, *(symbol.id for symbol in related)]},
    )
    return Request(prompt("apply_system.jinja"), question, schema, "edit", 2 * count_tokens(text) + 2000)


def _earlier_edits(block: Obligation, steps: Sequence[JournalStep]) -> list[JournalStep]:
    """Return the edits that led to a block, and its own. Of a long chain, the nearest are kept."""
    own = [step.number for step in steps if step.id == block.id and step.is_edit][-2:]
    # The places of one task are edited to fit each other.
    seeds = []
    if block.priority is Priority.SEED:
        seeds = [step.number for step in steps if step.is_edit and step.obligation.priority is Priority.SEED]
    chain = list(dict.fromkeys([*reversed(block.causes), *own, *reversed(seeds)]))
    for number in chain:  # The list grows while it is read, so the nearest causes come first.
        chain += [cause for cause in steps[number - 1].obligation.causes if cause not in chain]
    edits = [number for number in chain if steps[number - 1].is_edit]
    return [steps[number - 1] for number in sorted(edits[:_MAX_EARLIER])]


def _excerpts(step: JournalStep, tokens: int) -> tuple[str, str]:
    """Return a step's before and after. Long ones lose what lies between their head and the first change."""
    old, new = step.before.split("\n"), step.after.split("\n")
    same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    if same > 10 and count_tokens(step.after) > tokens:
        old[3 : same - 3] = new[3 : same - 3] = ["[...]"]
    return cut("\n".join(old), tokens), cut("\n".join(new), tokens)


def _related_symbols(
    block: Obligation, text: str, version: Version, earlier: list[JournalStep], deep: bool
) -> list[Symbol]:
    """Return what a block uses, what was edited before it, and some of its callers.

    With `deep`, it also gets what the block reaches in several calls, since the cause of a failing test is
    there.
    """
    graph = version.graph
    if block.id not in graph.symbols:
        return []
    words = set(re.findall(r"\w+", text))
    used = [e.target for e in graph.outgoing(block.id, *DEPENDENCE) if graph.symbols[e.target].name in words]
    reachable = itertools.islice(reachable_from(graph, block.id), _MAX_RELATED) if deep else ()
    reached = [each.id for each in reachable]
    calling = [edge.source for edge in callers(graph, block.id)[:_MAX_CALLERS]]
    ids = dict.fromkeys([*used[: _MAX_RELATED // 2], *(s.id for s in earlier), *used, *reached, *calling])
    found = (graph.symbols[id] for id in ids if id in graph.symbols and id != block.id)
    return [symbol for symbol in found if symbol.kind is not Kind.FILE][:_MAX_RELATED]


def _imports(path: str, version: Version) -> str:
    statements = version.code(path).statements if version.is_parsed(path) else ()
    return "\n".join(text_of(version, path, each.start, each.end) for each in statements if each.is_import)


def _class_outline(block: Obligation, version: Version) -> str:
    """Return the declarations of the class that a block is, or is in."""
    symbol = version.graph.symbols.get(block.id)
    if symbol is None:
        return ""
    for cls in (symbol, version.graph.symbols.get(symbol.parent or "")):
        if cls and cls.kind in CLASSES:
            members = (f"    {each.signature or each.name}" for each in version.graph.members(cls.id))
            return "\n".join([cls.signature, *members])
    return ""


def _fenced(code: str) -> str:
    """Put code in a Markdown fence that is longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"
