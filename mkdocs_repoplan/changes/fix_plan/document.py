"""Writes a plan as Markdown, and reads that or the JSON form back."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import structs

from mkdocs_repoplan.changes.fix_plan.model import VERSION, FixPlan, PlannedFile, PlanStep
from mkdocs_repoplan.changes.fix_plan.safe_text import inert
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.templating import make_environment

if TYPE_CHECKING:
    from jinja2 import Template
    from markdown_it.token import Token

_MAX_PLAN = 200_000
_SECTIONS = {
    "rootcauseanalysis": "root_cause",
    "whatwelldo": "will_do",
    "whatwewontdo": "wont_do",
    "filestochange": "files",
    "testingapproach": "testing",
    "risksconsiderations": "risks",
}
_FIELDS = {"summary": "summary", "estimated scope": "scope", "confidence": "confidence"}
_VERSION = re.compile(r"^<!-- fix plan, version (\d{1,9}) -->", re.M)
_LINES = r":L?(?P<start>\d{1,9})(?:-L?(?P<end>\d{1,9}))?"
_PLACE_AT_END = re.compile(rf" \((?:`(?P<name>[^`]+)` in )?`(?P<path>[^`]+?)(?:{_LINES}|(?<=\w)\.\w+)`\)$")
_ANY_PLACE = re.compile(rf"`(?P<path>[^`\s]+?){_LINES}`")
_FILE = re.compile(rf"`(?P<path>[^`]+?)(?:{_LINES})?`(?: - |: | |$)(?P<reason>.*)")


@functools.cache
def _template() -> "Template":
    return make_environment("fixing").get_template("plan.md.jinja")


def cite(path: str, start: int | None = None, end: int | None = None) -> str:
    """Return a place as a code span: `path`, `path:3` or `path:3-9`."""
    if not start:
        return f"`{path}`"
    if not end or end == start:
        return f"`{path}:{start}`"
    return f"`{path}:{start}-{end}`"


def render(plan: FixPlan) -> str:
    """Return the Markdown for a terminal, a file or a comment."""
    return _template().render(plan=plan, cite=cite) + "\n"


def read_plan(text: str, where: str) -> FixPlan:
    """Read a plan from Markdown or JSON. `where` names the source in error messages.

    Of Markdown, only what a reader sees counts, so that nothing can be hidden from the person who approves
    it.
    """
    if len(text) > _MAX_PLAN:
        raise RepoplanError(f"{where} is too long for a plan: it has over {_MAX_PLAN:,} characters.")
    text = text.strip()
    try:
        fields = msgspec.json.decode(text, type=dict) if text.startswith("{") else _markdown_fields(text)
        if isinstance(version := fields.get("version"), int) and version > VERSION:
            raise RepoplanError(
                f"{where} is a plan of version {version}, and this repoplan reads version {VERSION}. "
                "Upgrade it, or make the plan again with `repoplan fix-plan`."
            )
        if isinstance(level := fields.get("confidence"), str):
            fields["confidence"] = level.partition(" ")[0].rstrip(".,").title()
        plan = msgspec.convert(fields, FixPlan)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise RepoplanError(
            f"{where} is not a fix plan: {error}. Give what `repoplan fix-plan` printed, as Markdown or JSON."
        ) from error
    for step in plan.will_do:
        if step.start is not None and not 1 <= step.start <= (step.end or step.start):
            raise RepoplanError(
                f"{where}: lines {step.start}-{step.end} of {step.path} are no range. Mend it."
            )
    # JSON can hide characters too.
    lists = {
        name: tuple(map(inert, getattr(plan, name))) for name in ("root_cause", "wont_do", "testing", "risks")
    }
    steps = tuple(structs.replace(step, text=inert(step.text)) for step in plan.will_do)
    return structs.replace(plan, summary=inert(plan.summary), will_do=steps, **lists)


def _markdown_fields(text: str) -> dict[str, Any]:
    """Return the fields of a `FixPlan` that the Markdown gives. Sections with other headings are ignored."""
    lists: dict[str, list[str]] = defaultdict(list)
    fields: dict[str, Any] = {"version": max(map(int, _VERSION.findall(text)), default=VERSION)}
    section = "notes"
    for is_heading, line in _blocks(text):
        label, _, value = line.partition(":")
        if is_heading and (title := re.search(r"Fix Plan(?: for Issue `?#(\d{1,12}))?", line, re.I)):
            fields["issue"] = int(title[1]) if title[1] else None
            section = "notes"
        elif is_heading or label == "Next Steps":
            section = _SECTIONS.get(re.sub("[^a-z]", "", line.lower()), "")
        elif section == "notes" and (name := _FIELDS.get(label.lower())) and name not in fields:
            fields[name] = inert(value)
        elif section:
            lists[section].append(line)
    steps = lists.pop("will_do", [])
    files = map(_FILE.match, lists.pop("files", []))
    return {
        **fields,
        **lists,
        "will_do": [_read_step(line) for line in steps],
        "files": [
            PlannedFile(found["path"], *_line_range(found), found["reason"]) for found in files if found
        ],
    }


def _blocks(text: str) -> Iterator[tuple[bool, str]]:
    """Yield the visible text of each paragraph, list item and heading, and whether it begins a section."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().enable("strikethrough").parse(text)
    is_commented = False
    for before, token in pairwise([*tokens[:1], *tokens]):
        if token.type == "html_block" and "<!--" in token.content:
            # A browser lets a comment that its block leaves open run on.
            is_commented |= token.content.rfind("<!--") > token.content.rfind("-->")
        elif token.type == "inline" and not is_commented:
            line = inert(re.sub(r"^\[[ xX]?\]", "", "".join(_visible_text(token))))
            if line:
                yield before.tag in ("h1", "h2", "h3"), line


def _visible_text(inline: "Token") -> Iterator[str]:
    """Yield a paragraph's text and code spans, without HTML, link targets and what is struck through."""
    struck = 0
    for token in inline.children or ():
        if token.tag == "s":
            struck += token.nesting
        if not struck:
            shown = {"text": token.content, "code_inline": f"`{token.content}`"}
            yield " " if token.tag == "br" else shown.get(token.type, "")


def _read_step(line: str) -> PlanStep:
    """Read a step. Its place is the one in brackets at its end, as `render` writes it, or any `path:line`."""
    if found := _PLACE_AT_END.search(line):
        path = found["path"] if found["start"] else line[found.start("path") : -2]
        return PlanStep(
            line[: found.start()], path, *_line_range(found), found["name"] and f"{path}::{found['name']}"
        )
    found = _ANY_PLACE.search(line)
    return PlanStep(line, found["path"], *_line_range(found)) if found else PlanStep(line)


def _line_range(found: re.Match[str]) -> tuple[int | None, int | None]:
    return (int(found["start"]), int(found["end"] or found["start"])) if found["start"] else (None, None)
