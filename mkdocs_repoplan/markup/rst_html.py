"""Renders a block of reStructuredText with docutils, which may read no file and report nothing."""

import re
from functools import cache
from html import escape
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, states
from docutils.readers.standalone import Reader
from docutils.statemachine import StringList

from mkdocs_repoplan.markup.outline import is_lead_in
from mkdocs_repoplan.markup.safe_html import MAX_MARKUP, listing, open_note
from mkdocs_repoplan.markup.sphinx_markup import (
    CODE_DIRECTIVES,
    NOTE_TITLES,
    UNSEEN_DIRECTIVES,
    note_title,
    role_text,
)

# Docutils' registry of directives is global, and Sphinx fills it with ones that run code. So all but
# these harmless ones are renamed to ours.
_DIRECTIVE = re.compile(
    r"(\.\. +(?:\|[^|\n]+\| +)?)(?!(?:image|replace|unicode|table|list-table|repoplan) ?::)"
    r"(\w[\w:.+-]{0,60} ?::)(?!\S)",
    re.I,
)
_RENAMED = "repoplan:: "
_STARTS_AS_CODE = re.compile(r"@\w|import \w|from [\w.]+ import |(def|class|with) [\w.]+[(:]|[\w.]+(\(| = )")
_SHOWS_OUTPUT = re.compile(r"\w+:run|(program|command)-output")
"""Directives that show only what their body prints. That body is written for the manual's own helpers."""
_TIGHT_CONTAINERS = (nodes.list_item, nodes.entry)
"""A lone paragraph in one of these needs no `<p>`."""
_TAGS = {
    "paragraph": "p",
    "emphasis": "em",
    "strong": "strong",
    "literal": "code",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "block_quote": "blockquote",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "row": "tr",
    "line": "div",
    "footnote": "div",
    "title": "caption",
    **dict.fromkeys(("definition_list", "field_list", "option_list"), "dl"),
    **dict.fromkeys(("term", "field_name", "option_group"), "dt"),
    **dict.fromkeys(("definition", "field_body", "description"), "dd"),
}


class _HarmlessDirective(Directive):
    """Stands in for every directive, whose name comes as the first word of the content."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, _, argument = self.content[0].partition("::")
        name = name.strip().lower()
        argument = argument.strip()
        body = self._body()
        if _SHOWS_OUTPUT.fullmatch(name):
            self._remove_lead_in()
            return []
        if name in UNSEEN_DIRECTIVES or name.startswith("auto"):
            return []
        if name in CODE_DIRECTIVES:
            return [nodes.literal_block("", "\n".join(body) or argument, language=argument or name)]
        if not argument and name not in NOTE_TITLES and _STARTS_AS_CODE.match("\n".join(body).strip()):
            # An extension's directive for an example.
            return [nodes.literal_block("", "\n".join(body), language="python")]
        box: nodes.Element = nodes.container()
        if name in NOTE_TITLES:
            title, argument = note_title(name, argument)
            box = nodes.admonition(style=name, heading=title.replace("`", ""))
            body = [argument, *body]
        elif name == "figure":
            box += nodes.image(uri=argument)
        elif argument and name not in ("only", "container", "class", "rst-class"):
            box += nodes.paragraph("", "", nodes.strong("", argument.replace("`", "")))
        self.state.nested_parse(StringList(body, ""), 0, box)
        return [box]

    def _remove_lead_in(self) -> None:
        """Remove a paragraph such as `This prints:` from before the directive."""
        for before in self.state.parent.children[-1:]:
            if isinstance(before, nodes.paragraph) and is_lead_in(before.astext()):
                self.state.parent.remove(before)

    def _body(self) -> list[str]:
        """Return the lines below the directive and its options, without their common margin."""
        body = self.block_text.split("\n")[1:]
        while body and re.match(r"\s+:[\w-]+:(\s|$)", body[0]):
            del body[0]
        margin = min((len(line) - len(line.lstrip()) for line in body if line.strip()), default=0)
        return [line[margin:] for line in body]


def _role(source: str, content: str, role: str, line: int) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """Stand in for docutils' lookup of roles, which is global too. Return nodes, and no messages."""
    text, is_code = role_text(role, utils.unescape(content))
    return [nodes.literal(source, text) if is_code or not role else nodes.Text(text)], []


@cache
def _settings() -> Any:
    """Return settings under which docutils reads no file, passes no raw HTML and never stops for a fault."""
    settings = frontend.get_default_settings(Parser, Reader)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.doctitle_xform = settings.docinfo_xform = False
    return settings


def rst_html(text: str, definitions: str) -> str:
    """Return a block's unsanitised HTML. What docutils cannot read is shown as typed."""
    source = _DIRECTIVE.sub(rf"\1{_RENAMED}\2", f"{text}\n\n{definitions}")
    if len(source) > MAX_MARKUP or max(map(len, source.split("\n"))) > _settings().line_length_limit:
        return listing(text)
    directives.register_directive("repoplan", _HarmlessDirective)
    inliner: Any = states.Inliner()
    inliner.interpreted = _role
    parser, document = Parser(inliner=inliner), utils.new_document("", _settings())
    try:
        parser.parse(source, document)
        document.transformer.populate_from_components((Reader(), parser))
        document.transformer.apply_transforms()
        return _html(document)
    except Exception:  # Docutils raises many kinds on odd input, RecursionError among them.
        return listing(text)


def _html(node: nodes.Node) -> str:
    """Render a node with the few tags that `sanitise` keeps. Docutils' own writer adds far more."""
    if not isinstance(node, nodes.Element):
        return escape(node.astext().replace(_RENAMED, ""))
    match node:
        case nodes.system_message():
            unread = [child for child in node.children if isinstance(child, nodes.literal_block)]
            return "".join(map(_html, unread))
        case nodes.comment() | nodes.substitution_definition():
            return ""
        case nodes.literal_block() | nodes.doctest_block():
            return listing(node.astext().replace(_RENAMED, ""), node.get("language", ""))
        case nodes.problematic():
            return escape(role_text("", node.astext().rstrip("_").strip("`") or node.astext())[0])
        case nodes.image():
            return f'<img src="{escape(node["uri"])}" alt="{escape(node.get("alt", ""))}">'
        case nodes.transition():
            return "<hr>"
    return _wrapped(node, "".join(map(_html, node.children)))


def _wrapped(node: nodes.Element, inside: str) -> str:
    """Put the HTML of a node's children inside the node's own tag, if it has one."""
    match node:
        case nodes.reference() if "refuri" in node:
            return f'<a href="{escape(node["refuri"])}">{inside}</a>'
        case nodes.admonition():
            return f"{open_note(node['style'], node['heading'])}{inside}</div>"
        case nodes.entry():
            cell = "th" if isinstance(node.parent.parent, nodes.thead) else "td"
            spans = f'colspan="{node.get("morecols", 0) + 1}" rowspan="{node.get("morerows", 0) + 1}"'
            return f"<{cell} {spans}>{inside}</{cell}>"
        case nodes.paragraph() if len(node.parent) == 1 and isinstance(node.parent, _TIGHT_CONTAINERS):
            return inside
    tag = _TAGS.get(type(node).__name__)
    return f"<{tag}>{inside}</{tag}>" if tag else inside
