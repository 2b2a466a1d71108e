"""Reads Mermaid's flowcharts, state diagrams and sequence diagrams as nodes and links.

Shapes, colours and click actions are dropped. A statement that is not understood makes the whole diagram
unreadable, since a drawing that lacks a part would say something that its authors did not.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_MAX_STATEMENT = 1000
_STYLING = re.compile(
    r"(style|classDef|class|linkStyle|click|direction|accTitle|accDescr|title|autonumber|activate|deactivate"
    r"|destroy|links?)(\s|:|$)"
)
_NODE = re.compile(
    r"\s*(?P<key>\w+(?:[-./]\w+)*)"
    r"(?:\s*(?:[\[({]+[/\\]?|>)\s*\"(?P<quoted>[^\"]*)\"\s*[/\\]?[\])}]+"
    r"|\s*(?:\[\(|\(\[|\[\[|\(\(+|\{\{)(?P<double>[^\[\](){}]*)[\])}]{2,3}"
    r"|\s*(?:\[|>)(?P<square>[^\]]*)\]|\s*\((?P<round>[^()]*)\)|\s*\{(?P<curly>[^{}]*)\})?"
    r"(?::::[\w-]+)?\s*"
)
_LINK = re.compile(
    r"(?P<back><)?(?:(?:--|==|-\.)(?![-=.>])\s*(?P<inside>\"[^\"]*\"|[^>|]+?)\s*)??"
    r"(?P<line>-{2,}(?=[>xo])|-{3,}|={2,}(?=[>xo])|={3,}|-?\.+-|~{3,})(?P<head>>|[xo](?=[\s|]))?"
    r"\s*(?:\|(?P<label>[^|]*)\|)?"
)
_STATEMENT = re.compile(r"(?:\"[^\"]*\"|[&#]\w+;|[^;])+")
_TRANSITION = re.compile(r"(\[\*\]|\w+)\s*-->\s*(\[\*\]|\w+)\s*(?::(.*))?")
_STATE = re.compile(r"state \"(?P<label>[^\"]*)\" as (?P<key>\w+)")
_PARTICIPANT = re.compile(r"(?:create )?(?:participant|actor) +(.+?)(?: +as +(.+))?")
_MESSAGE = re.compile(r"([^:<>]+?)\s*--?(?:>>|>|x|\))\s*[+-]?\s*([^:<>]+?)\s*:(.*)")
_FRAME = re.compile(r"(alt|opt|loop|par|critical|break|rect|box)\b(.*)")
_NEXT_BRANCH = re.compile(r"(else|and|option)\b.*")


@dataclass(frozen=True, slots=True)
class ChartNode:
    """A box or a participant."""

    label: str
    line: int
    """Counted from 0, within the diagram's code."""
    group: str = ""
    """The title of the subgraph that holds it."""


@dataclass(frozen=True, slots=True)
class ChartLink:
    """An arrow or a message between the keys of two nodes."""

    source: str
    target: str
    label: str
    line: int
    is_directed: bool = True


@dataclass
class Chart:
    """What a diagram states."""

    is_sequence: bool = False
    nodes: dict[str, ChartNode] = field(default_factory=dict)
    links: list[ChartLink] = field(default_factory=list)
    has_notes: bool = False
    """Whether it has remarks beside the links, which are not kept."""

    def add(self, key: str, line: int, label: str = "", group: str = "") -> None:
        """Note a mention of a node. A later one may give it its label or its group."""
        known = self.nodes.get(key, ChartNode(key, line))
        self.nodes[key] = ChartNode(_plain(label) or known.label, known.line, known.group or group)


class _NotUnderstoodError(Exception):
    """Ends the reading of a diagram."""


_Statements = Iterator[tuple[int, str]]


def read_mermaid(code: str) -> Chart | None:
    """Return what a diagram states, or None for another kind of diagram or one that is not understood."""
    statements = _statements(code)
    try:
        _, header = next(statements, (0, ""))
        kind = header.partition(" ")[0].removesuffix("-v2")
        readers = {"graph": _flowchart, "flowchart": _flowchart, "stateDiagram": _states}
        reader = _sequence if kind == "sequenceDiagram" else readers.get(kind)
        return reader(statements) if reader else None
    except _NotUnderstoodError:
        return None


def _statements(code: str) -> _Statements:
    code = re.sub(
        r"\A---\n.*?\n---|%%\{.*?\}%%", lambda m: "\n" * m[0].count("\n"), code, count=1, flags=re.S
    )
    unfinished = ""
    for number, text in enumerate(code.split("\n")):
        # A quoted label may run over several lines.
        line = f"{unfinished} {text.partition('%%')[0]}"
        unfinished = line if line.count('"') % 2 else ""
        if len(line) > _MAX_STATEMENT:
            raise _NotUnderstoodError
        for statement in map(str.strip, _STATEMENT.findall("" if unfinished else line)):
            if statement and not _STYLING.match(statement):
                yield number, statement
    if unfinished:
        raise _NotUnderstoodError


def _flowchart(statements: _Statements) -> Chart:
    chart = Chart()
    titles: dict[str, str] = {}
    open_groups: list[str] = []
    for line, statement in statements:
        if statement.startswith("subgraph "):
            name = statement.removeprefix("subgraph ")
            node = _NODE.fullmatch(name)
            key = node["key"] if node else name
            titles[key] = _plain((node and _label(node)) or name)
            open_groups.append(titles[key])
        elif statement == "end":
            del open_groups[-1:]
        else:
            _read_chain(statement, line, "".join(open_groups[-1:]), chart)
    # A link may lead to a whole subgraph, which then stands as a box of its own.
    for key in titles.keys() & chart.nodes.keys():
        chart.nodes[key] = ChartNode(titles[key], chart.nodes[key].line)
    return chart


def _read_chain(statement: str, line: int, group: str, chart: Chart) -> None:
    """Read `A & B --> C -- label --> D`."""
    sources, position = _read_nodes(statement, 0, line, group, chart)
    while position < len(statement):
        link = _LINK.match(statement, position)
        if not link:
            raise _NotUnderstoodError
        targets, position = _read_nodes(statement, link.end(), line, group, chart)
        label, is_directed = (
            _plain(link["inside"] or link["label"] or ""),
            bool(link["head"] and not link["back"]),
        )
        if "~" not in link["line"]:
            chart.links += (ChartLink(a, b, label, line, is_directed) for a in sources for b in targets)
        sources = targets


def _read_nodes(statement: str, position: int, line: int, group: str, chart: Chart) -> tuple[list[str], int]:
    """Read `A[label] & B`, and return the keys and the position after them."""
    keys = []
    while node := _NODE.match(statement, position):
        keys.append(node["key"])
        chart.add(node["key"], line, _label(node), group)
        if not statement.startswith("&", node.end()):
            return keys, node.end()
        position = node.end() + 1
    raise _NotUnderstoodError


def _label(node: re.Match[str]) -> str:
    square = re.sub(r"^[/\\](.*)[/\\]$", r"\1", node["square"] or "")
    return node["quoted"] or node["double"] or square or node["round"] or node["curly"] or ""


def _states(statements: _Statements) -> Chart:
    chart = Chart()
    for line, statement in statements:
        if state := _STATE.fullmatch(statement):
            chart.add(state["key"], line, state["label"])
        elif described := re.fullmatch(r"(\w+) *:(?!:)(.+)", statement):
            chart.add(described[1], line, described[2])
        elif transition := _TRANSITION.fullmatch(statement):
            # `[*]` is the start before an arrow and the end after one, which Mermaid draws as these dots.
            source, target = transition[1].replace("[*]", "●"), transition[2].replace("[*]", "◉")
            chart.add(source, line)
            chart.add(target, line)
            chart.links.append(ChartLink(source, target, _plain(transition[3] or ""), line))
        else:
            raise _NotUnderstoodError
    return chart


def _sequence(statements: _Statements) -> Chart:
    """Read the messages. One inside a frame such as `alt paid` has that after its label."""
    chart = Chart(is_sequence=True)
    frames: list[str] = []
    for line, statement in statements:
        if participant := _PARTICIPANT.fullmatch(statement):
            chart.add(participant[1], line, participant[2] or "")
        elif statement.lower().startswith("note "):
            chart.has_notes = True
        elif message := _MESSAGE.fullmatch(statement):
            chart.add(message[1], line)
            chart.add(message[2], line)
            label = _plain(message[3]) + "".join(f" [{frame}]" for frame in frames if frame)
            chart.links.append(ChartLink(message[1], message[2], label, line))
        elif frame := _FRAME.match(statement):
            frames.append("" if frame[1] in ("rect", "box") else _plain(statement))
        elif frames and _NEXT_BRANCH.match(statement):
            frames[-1] = _plain(statement)
        elif frames and statement == "end":
            frames.pop()
        else:
            raise _NotUnderstoodError
    return chart


def _plain(label: str) -> str:
    """Return a label without its quotes, icons, entities and tags for layout."""
    label = re.sub(r"<br\s*/?>|\\n|fa[a-z]?:fa-[\w-]+", " ", label.strip().strip('"`'))
    label = re.sub(r"</?(?:b|i|u|em|strong|small|code|span|div|p)\b[^<>]*>|\*\*", "", label)
    label = re.sub(r"(?<!&)#(\d+;)|#([a-z]+;)", lambda m: f"&#{m[1]}" if m[1] else f"&{m[2]}", label)
    return " ".join(html.unescape(label).split())
