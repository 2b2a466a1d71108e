"""Reads Markdown as forges and MkDocs show it.

Front matter, admonitions, alerts and task lists have small rules of our own, as mdit-py-plugins would
lose text. Its front matter takes any document that starts with a rule, and knows no TOML. Its admonitions
know no `=== "Tab"`, and end at two blank lines. Its task lists make an `<input>`, which is sanitised away.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mkdocs_repoplan.markup.dialects import with_plain_roles, without_marks
from mkdocs_repoplan.markup.model import Block
from mkdocs_repoplan.markup.outline import LazyBlock, OutlineHeading
from mkdocs_repoplan.markup.safe_html import (
    MAX_MARKUP,
    TAGS,
    listing,
    make_block,
    open_note,
    sanitise,
    text_of,
)
from mkdocs_repoplan.markup.sphinx_markup import NOTE_TITLES, UNSEEN_DIRECTIVES, note_title

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w\"'-]+ *[:=]|#.*\n\w+:)(?:.*\n)*?(?:\1|\.\.\.) *$", re.M)
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?|===(?= ")) *([\w-]*)[^"]*(?:"(.*)")?')
_ALERT = re.compile(r"\[!(\w+)\]\s*")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.*)</h\1>", re.S | re.I)
_TAG_NAME = re.compile(r"</?([A-Za-z][\w-]*+)[^<>]*>")
_HTML_TAGS = TAGS | {"audio", "center", "figcaption", "figure", "font", "picture", "source", "video"}
_HTML_TAGS |= {"button", "form", "iframe", "input", "path", "script", "style", "svg"}
# Only the authors' own site generator knows where such a link leads.
_TEMPLATED_LINK = re.compile(r"(?P<code>`[^`]*`)|!?\[(?P<text>[^\[\]]*)\]\(\{[{%][^()]*\)")
_DIRECTIVE_OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n)+")
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def _admonition(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """Read MkDocs' `!!! note "Title"` and the indented lines below it.

    This is a block rule of markdown-it: it says whether line `start` opens such a block, and unless
    `silent`, pushes its tokens.
    """
    opening = _ADMONITION.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not opening or not (opening[1] or opening[2]) or state.sCount[start] - state.blkIndent >= 4:
        return False
    if silent:
        return True
    token = state.push("note_open", "div", 1)
    style, title = opening.groups()
    token.content = open_note(style, style.capitalize() if title is None else title)
    outer_indent = state.blkIndent
    state.blkIndent = state.sCount[start] + 4
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, limit)
    state.blkIndent = outer_indent
    token.map = [start, state.line]
    state.push("note_close", "div", -1)
    return True


def new_parser(*, html: bool) -> MarkdownIt:
    """Return a parser that finds blocks only: `_html` reads their text when it is wanted."""
    parser = MarkdownIt("js-default", {"html": html, "maxNesting": 40}).disable("inline")
    parser.block.ruler.before("fence", "admonition", _admonition, {"alt": ["paragraph"]})
    parser.add_render_rule("note_open", lambda _, tokens, index, *rest: tokens[index].content)
    parser.add_render_rule("fence", lambda _, tokens, index, *rest: _fence(tokens[index]))
    parser.add_render_rule("text_special", lambda _, tokens, index, *rest: escape(tokens[index].content))
    parser.add_render_rule("html_inline", lambda _, tokens, index, *rest: _inline_tag(tokens[index].content))
    return parser


def _fence(token: Token) -> str:
    """Render a fenced block as a listing, or as reStructuredText if it is MyST's `eval-rst`."""
    language = re.search(r"\w[\w+#-]*", token.info)
    if language and language[0] in ("eval_rst", "eval-rst"):
        from mkdocs_repoplan.markup.rst_html import rst_html

        return rst_html(token.content, "")
    if language and token.info.startswith("{"):
        return _myst_directive(language[0], token.info.partition("}")[2].strip(), token.content)
    return listing(token.content, language[0] if language else "")


def _myst_directive(name: str, argument: str, content: str) -> str:
    """Render a fence such as `{note}` or `{code-block} python`."""
    body = _DIRECTIVE_OPTIONS.sub("", content)
    if name in UNSEEN_DIRECTIVES or name.startswith("auto"):
        return ""
    if name in NOTE_TITLES:
        title, first_line = note_title(name, argument)
        # A fence inside is left as text, which ends the recursion.
        text = re.sub(r"([`~]{3,})\{", r"\1", f"{first_line}\n{body}")
        inner = "".join(block.render() for block in read_markdown(text) if isinstance(block, LazyBlock))
        return f"{open_note(name, title)}{inner}</div>"
    return listing(body, argument if name.startswith("code") else name)


def _inline_tag(tag: str) -> str:
    """Keep `Vec<T>` and `<name>` visible, which a browser would swallow."""
    name = _TAG_NAME.fullmatch(tag)
    return escape(tag) if name and name[1] not in _HTML_TAGS and name[1] not in ("BR", "IMG") else tag


_PARSER = new_parser(html=True)


def read_markdown(text: str, parser: MarkdownIt = _PARSER) -> Iterator[OutlineHeading | LazyBlock]:
    """Yield a text's headings and top-level blocks."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    references: dict[str, Any] = {}
    for tokens in _top_level_blocks(parser.parse(text, references)):
        first = tokens[0]
        spans = [token.map for token in tokens if token.map]
        start = spans[0][0] + 1
        end = max(span[1] for span in spans)
        render = partial(_html, parser, tokens, references)
        if first.type == "heading_open":
            title = re.sub(r" \{[:#][^{}]*\}$", "", text_of(sanitise(render())))
            yield OutlineHeading(title, int(first.tag[1]), start, end)
        elif level := _html_heading_level(first):
            yield OutlineHeading(text_of(sanitise(first.content)), level, start, end)
        else:
            yield LazyBlock(start, end, render)


def markdown_blocks(text: str, parser: MarkdownIt) -> Iterator[Block]:
    """Yield every block of a short text, with headings as bold lines."""
    for item in read_markdown(text, parser):
        html = f"<h4>{escape(item.title)}</h4>" if isinstance(item, OutlineHeading) else item.render()
        if block := make_block(html, item.start, item.end):
            yield block


def inline_html(text: str, parser: MarkdownIt, link_targets: Sequence[str] = ()) -> str:
    """Render one paragraph's text, unsanitised. `link_targets` are lines such as `[name]: address`."""
    references: dict[str, Any] = {}
    if link_targets:
        parser.parse("\n".join(link_targets), references)
    return _html(parser, [Token("inline", "", 0, content=text)], references)


def _html_heading_level(token: Token) -> int:
    """Return the level of a block that is one raw `<h1>` to `<h6>` and nothing else, or else 0."""
    if token.type != "html_block" or len(token.content) > 2000:
        return 0
    heading = _HTML_HEADING.fullmatch(token.content.strip())
    return int(heading[1]) if heading and "</h" not in heading[2] else 0


def _top_level_blocks(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Group tokens by block. Raw `<details>` and `<table>` hold the blocks up to their end or a heading."""
    group: list[Token] = []
    unclosed = 0
    for token in tokens:
        if group and token.type == "heading_open" and token.level == 0:
            yield group
            group, unclosed = [], 0
        group.append(token)
        if token.type == "html_block" and token.level == 0:
            for slash in re.findall("<(/?)(?:details|table)", token.content):
                unclosed += -1 if slash else 1
        if token.level == 0 and token.nesting <= 0 and unclosed <= 0:
            yield group
            group, unclosed = [], 0
    if group:
        yield group


def _html(parser: MarkdownIt, tokens: Sequence[Token], references: dict[str, Any]) -> str:
    """Parse the text inside one block's tokens, and return the block's unsanitised HTML."""
    tokens = _with_alert_as_note(tokens)
    for index, token in enumerate(tokens):
        if token.type == "html_block" and len(token.content) > MAX_MARKUP:
            token.type = "code_block"
        elif token.type == "inline":
            text = token.content
            if "]({" in text:
                text = _TEMPLATED_LINK.sub(lambda found: found["code"] or found["text"], text)
            starts_list_item = index > 1 and tokens[index - 2].type == "list_item_open"
            if starts_list_item and text[:4] in _TASKS:
                text = _TASKS[text[:4]] + text[4:]
            if len(text) > MAX_MARKUP:
                token.children = [Token("text", "", 0, content=text)]
            else:
                token.children = parser.inline.parse(with_plain_roles(text), parser, references, [])
                for child in token.children:
                    if child.type == "text":
                        child.content = without_marks(child.content)
    return str(parser.renderer.render(tokens, parser.options, references)).replace("<p></p>", "")


def _with_alert_as_note(tokens: Sequence[Token]) -> Sequence[Token]:
    """Turn a quotation that starts with GitHub's `[!NOTE]` or the like into an admonition."""
    alert = (
        _ALERT.match(tokens[2].content) if len(tokens) > 2 and tokens[0].type == "blockquote_open" else None
    )
    if not alert:
        return tokens
    opening = Token("note_open", "div", 1, content=open_note(alert[1], alert[1].capitalize()))
    text = tokens[2].copy(content=tokens[2].content[alert.end() :])
    return [opening, tokens[1], text, *tokens[3:-1], Token("note_close", "div", -1)]
