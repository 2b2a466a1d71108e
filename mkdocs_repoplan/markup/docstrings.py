"""Renders docstrings and doc comments, whole or as their first sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape, unescape
from itertools import groupby

from mkdocs_repoplan.markup.doc_layout import doc_markdown
from mkdocs_repoplan.markup.markdown import inline_html, markdown_blocks, new_parser
from mkdocs_repoplan.markup.model import Block, BlockKind
from mkdocs_repoplan.markup.safe_html import MAX_MARKUP, listing, make_block, sanitise, text_of

_PARSER = new_parser(html=False)
# Licence headers, and comments that are meant for linters and other tools.
_BOILERPLATE = re.compile(
    r"\W{0,100}(?:copyright\b.{0,12}(?:\d{4}|\(c\)|©)|copyright (?-i:[A-Z])|"
    r"\(c\) \d|©|spdx-|licensed (?:to|under)|"
    r"@license|(?:the )?(?:mit|bsd|apache) license|use of this source code|all rights reserved|"
    r"permission is hereby|this (?:source code|file|program) is (?:licensed|free software|part of)|"
    r"eslint[- ]|[tj]s[lh]int:|@ts-|prettier-ignore|biome-ignore|deno-lint|(?:istanbul|c8|v8) ignore|"
    r"nolint|noqa|"
    r"(?:pylint|mypy|ruff|flake8|pyright|rubocop|fmt|vim|frozen_string_literal|(?:en)?coding):|"
    r"type: ignore|go:[a-z]|(?<=\+)build |code generated .{0,200}do not edit|(?-i:TODO|FIXME)\b)",
    re.I,
)
# Ruby's block comments, Sprockets' directives, and the markers of RDoc, go-swagger and Kubernetes.
_TOOL_LINE = re.compile(
    r"^ *(?:=begin\b.*|=end|= ?(?:require|link|depend_on|stub)\w*(?: .*)?|:(?:no|stop|start)doc:.*"
    r"|swagger:[a-z]+\b.*|\+(?:kubebuilder|k8s):.*|\+optional|\+genclient.*)$",
    re.M,
)
_OPERATION = re.compile(r"^ *swagger:(?:operation|route) .*", re.M)
_SPECIFICATION = re.compile(r"^[ \t]*(?:---|(?i:responses|consumes|produces|parameters):) *$", re.M)
# Text with no character that any language's markup gives a meaning.
_PLAIN = re.compile(r"(?!\d+[.)] )[^\W_](?:[^`*+<\[\\&{@~_\n]|\n(?=\w)|(?<=[^\W_])_)*")
# The start of a listing, heading, note, table, list or badge, or of a line of code.
_NOT_PROSE = re.compile(
    r" *(?:```|~~~|#+ |!!! |> |\||[-*+] |\d+[.)] |\[?!\[|\[[^\]]+\]: |\w+ \.\.\.$"
    r"|[\w.]+ = |assert [^\n]*[=(]|from [\w.]+ import |import [\w.]+$)"
)
_LINK_TARGET = re.compile(r"^ *(\[[^\[\]\n]+\]: +\S+) *$", re.M)
_PROSE_END = re.compile(r"\n *(?:[-*+] |1[.)] |#+ )")
_SENTENCE_END = re.compile(r"<code>.*?</code>|<[^<>]*>|[()]|([。\uff01\uff1f]|[.!?]\"?(?= (?![a-z]+ )|$))")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|approx|incl|resp|fig|no|mrs?|dr|st|al|\w\.\w)|\.)$", re.I
)


def render_doc(doc: str, language: str) -> tuple[Block, ...]:
    """Return a doc comment's blocks. Each has the lines of the whole comment, counted from its first."""
    last = doc.count("\n") + 1
    if len(doc) > MAX_MARKUP:
        return tuple(filter(None, [make_block(listing(doc), 1, last)]))
    doc = _without_tool_lines(doc)
    blocks = []
    for is_parameter, chunks in groupby(doc_markdown(doc, language), key=lambda chunk: chunk.is_parameter):
        # Parameters in a row make one list.
        markdown = ("\n" if is_parameter else "\n\n").join(chunk.markdown for chunk in chunks)
        for block in markdown_blocks(markdown, _PARSER):
            if block.kind is BlockKind.PARAGRAPH and _BOILERPLATE.match(block.text):
                continue
            kind = BlockKind.PARAMETERS if is_parameter else block.kind
            blocks.append(replace(block, start=1, end=last, kind=kind))
    return tuple(blocks)


@lru_cache(maxsize=4096)
def summary(doc: str, language: str) -> str:
    """Return the first sentence as inline HTML, or "" if the comment says nothing of its code."""
    doc = _without_tool_lines(doc)
    if _BOILERPLATE.match(doc):
        return ""
    opening = doc.partition("\n\n")[0]
    # Most comments open with bare words, and need no parser.
    is_plain = _PLAIN.fullmatch(opening) and "\n.. _" not in doc
    if is_plain and ":\n" not in f"{opening}\n" and not _NOT_PROSE.match(opening):
        return _first_sentence(escape(" ".join(opening.split()), quote=False))
    for paragraph in _paragraphs(doc[:MAX_MARKUP], language):
        html = inline_html(" ".join(paragraph.split()), _PARSER, _LINK_TARGET.findall(doc)).replace(
            "&quot;", '"'
        )
        # With raw HTML off, only links and images carry anything of the author's into a tag.
        sentence = _first_sentence(sanitise(html) if "<a " in html or "<img" in html else html)
        # The sentence may end inside an element, which sanitising closes.
        has_unclosed_tag = sentence.count("<") != 2 * sentence.count("</")
        return sanitise(sentence) if has_unclosed_tag else sentence
    return ""


def plain_summary(doc: str, language: str) -> str:
    """Return the first sentence as text."""
    return text_of(summary(doc, language))


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of plain text, which end where those of `summary` do."""
    html = escape(" ".join(text.split()), quote=False)
    while html:
        first = _first_sentence(html)
        yield unescape(first)
        html = html[len(first) :].lstrip()


def _without_tool_lines(doc: str) -> str:
    """Return a comment without what it says to tools. Of an OpenAPI operation, only a summary is kept."""
    if operation := _OPERATION.search(doc):
        described = _SPECIFICATION.split(doc[operation.end() :], maxsplit=1)[0]
        doc = doc[: operation.start()].strip() or described
    return _TOOL_LINE.sub("", doc).strip("\n")


def _paragraphs(doc: str, language: str) -> Iterator[str]:
    """Yield a comment's prose up to its parameters or examples, and then its title, if it has one."""
    title = ""
    for markdown, is_parameter in doc_markdown(doc, language):
        if is_parameter or re.match(r"(?i)#+ (examples?|usage)\b", markdown):
            break
        if heading := re.fullmatch(r"#+ (.*)|(.*)\n[-=~^*#]{3,}", markdown):
            title = title or heading[1] or heading[2]
        elif not (_NOT_PROSE.match(markdown) or _BOILERPLATE.match(markdown)):
            yield _PROSE_END.split(markdown, maxsplit=1)[0]
    # A title such as `shop.orders` only names the module.
    if " " in title:
        yield title


def _first_sentence(html: str) -> str:
    """Cut HTML after the first full stop that is in no code, tag or parentheses and ends no abbreviation."""
    open_parentheses = 0
    for found in _SENTENCE_END.finditer(html):
        if found[0] == "(":
            open_parentheses += 1
        elif found[0] == ")":
            open_parentheses = max(0, open_parentheses - 1)
        elif found[1] and not open_parentheses:
            stop = found.start()
            if not _ABBREVIATION.search(html, max(0, stop - 8), stop):
                return html[: found.end()]
    # What a colon announces is not shown.
    return html[:-1] + "." if html.endswith(":") else html
