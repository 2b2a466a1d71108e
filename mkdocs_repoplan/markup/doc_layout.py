"""Rewrites the layout of a doc comment (sections, tags, fields, examples) as Markdown.

A comment is read from the top, one block at a time, and the first line of a block tells what it is. These
all become the list item "`price`: In cents.":

    :param price: In cents.         @param price In cents.          Args:
                                                                        price: In cents.
"""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from textwrap import dedent, indent
from typing import NamedTuple

from mkdocs_repoplan.markup.doc_inline import code_span, inline_markdown
from mkdocs_repoplan.markup.sphinx_markup import (
    CODE_DIRECTIVES,
    NOTE_TITLES,
    UNSEEN_DIRECTIVES,
    note_title,
)

_MAX_DEPTH = 6
"""Blocks inside blocks are read so deep. Below that, their text is left as it is."""
_PARAMETER_SECTION = re.compile(
    r"(?:keyword |other |type )?(?:arg(?:ument)?s|param(?:eter)?s)|attributes|(?:return|yield|raise|throw)s?",
    re.I,
)
_SECTION = re.compile(rf"{_PARAMETER_SECTION.pattern}|examples?|usage|notes?|warnings?|see also|todo", re.I)
_NAMING_TAGS = {"param", "parameter", "arg", "argument", "key", "keyword", "tparam", "typeparam", "template"}
_NAMING_TAGS |= {"property", "prop", "var", "ivar", "cvar", "option"}
_RESULT_TAGS = {
    "return": "Returns",
    "yield": "Yields",
    "raise": "Raises",
    "throw": "Throws",
    "exception": "Throws",
}
_PROSE_TAGS = {
    "brief",
    "short",
    "summary",
    "description",
    "desc",
    "details",
    "remark",
    "remarks",
    "classdesc",
}
_PROSE_TAGS |= {"file", "fileoverview", "overview", "module", "packagedocumentation"}
_NOTE_TAGS = {
    "deprecated": "Deprecated",
    "see": "See",
    "since": "Since",
    "note": "Note",
    "warning": "Warning",
}
_NOTE_TAGS |= {"apinote": "Note", "implnote": "Note", "implspec": "Note", "default": "Default"}

_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,}) *(.*)")
_FIELD = re.compile(r":(\w+)( [^:`]*)?:(?!\S) *(.*)")
_TAG = re.compile(r"(?:@|\\(?=[a-z]{3}))([a-zA-Z][\w-]+)(?:\[[a-z, ]+\])?(?!\S) *(.*)")
_DIRECTIVE = re.compile(r"\.\. +(?:([\w:-]+?) ?::(?!\S))? *(.*)")
_TARGET = re.compile(r"^ *\.\. _`?([^`:\n]+)`?:\s+(https?://\S+)", re.M)
_NAMED_REFERENCE = re.compile(r"(?<![\w`])(?:`([^`<>]+)`|([^\W_]+))_(?![\w`])")
_PROSE_END = re.compile(
    rf"\s*$| *(?:```|~~~ *\w*$|>>> |\.\. +[\w-]+::|{_FIELD.pattern}|{_TAG.pattern}|(?i:{_SECTION.pattern}):$)"
)
# A tag's type: JSDoc's `{string}`, YARD's `[String]`, or PHP's word before a `$name`.
_TYPE = re.compile(r"^(?:\{(?!@)(?:[^{}]|\{[^{}]*\})*\}|\[[A-Z][^\[\]]*\]|\S+(?= +\$))\s*")
_ITEM = re.compile(r" *(?:[-*+]|\d+[.)]) ")
_RUST_ATTRIBUTES = re.compile(r"$|rust|ignore|no_run|should_panic|compile_fail|edition")
_RULE = re.compile(r"([-=~^*#])\1{2,}")
_BLANK = r"\s*$"
_CODE = r"((?:(?!<pre|<code|[@\\]code).)*?)"
# `<pre>{@code ...}</pre>`, `<pre><code>`, a `<code>` of several lines, and Doxygen's `@code`.
_LISTING = re.compile(
    rf"<pre\b[^<>]*>\s*+(?:\{{@code{_CODE}\}}\s*|(?:<code\b[^<>]*>)?{_CODE}(?:</code>\s*)?)</pre>"
    rf"|<code\b[^<>]*> *\n{_CODE}</code>|^[@\\]code\S*+{_CODE}[@\\]endcode",
    re.S | re.M,
)
# Block-level HTML and XML, and the tags, list items or blank lines that replace it.
_BLOCK_TAGS = [
    (r'<(?:type)?(param|exception) \w+="([^"]*)">\s*', r"\n@\1 \2 "),
    (r"<(returns|remarks)>\s*", r"\n@\1 "),
    (r"\s?<(?:li|item|dt)>\s*", r"\n- "),
    (r"<h[1-6]>\s*", r"\n\n# "),
    (
        r"(?:</?(?:p|para|ul|ol|dl|blockquote|example|summary|value) ?/?>|"
        r"<list type[^<>]*>|</(?:h\d|list)>) *",
        r"\n\n",
    ),
    (
        r"</(?:(?:type)?param|exception|returns|remarks|li|item|dt|dd|term|description)>|<inheritdoc[^<>]*>",
        " ",
    ),
    (r"<(?:term|description|dd)>", ""),
]


class Chunk(NamedTuple):
    """One block of a doc comment, as Markdown."""

    markdown: str
    is_parameter: bool = False
    """Whether it is an item of the list of arguments, results and errors."""


def doc_markdown(doc: str, language: str) -> Iterator[Chunk]:
    """Yield a doc comment's paragraphs, listings and parameters, reading no further than asked."""
    if language not in ("python", "rust", "go"):
        doc = _without_block_tags(doc, language)
    if language == "python" and ".. _" in doc:
        doc = _with_inline_targets(doc)
    reader = _CommentReader(doc.expandtabs(4).split("\n"), language)
    return (chunk for chunk in reader.chunks() if chunk.markdown)


def _with_inline_targets(doc: str) -> str:
    """Write the address of each `.. _name: address` into the references to it, such as `name_`."""
    targets = {name.lower(): address for name, address in _TARGET.findall(doc)}

    def linked(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        address = targets.get(" ".join(name.lower().split()))
        return f"`{name} <{address}>`_" if address else reference[0]

    return _NAMED_REFERENCE.sub(linked, doc)


def _without_block_tags(doc: str, language: str) -> str:
    """Turn the HTML of Javadoc and the XML of C# into blank lines, fences and `@` tags."""
    if "<" not in doc and "endcode" not in doc:
        return doc

    def fenced_listing(found: re.Match[str]) -> str:
        code_tag, pre_html, code_html, doxygen = found.groups()
        code = code_tag or doxygen or unescape(pre_html or code_html or "")
        return f"\n\n{_fenced(code, language)}\n\n"

    doc = _LISTING.sub(fenced_listing, doc)
    # The pieces are prose and code in turns, and only the prose is rewritten.
    pieces = re.split(r"(```.*?```|`[^`\n]+`|\{@code [^{}]*\})", doc, flags=re.S)
    # In HTML and XML, indentation marks no code.
    unindent = [(r"\n[ \t]+", r"\n")] if language in ("java", "csharp") else []
    for pattern, replacement in (*unindent, *_BLOCK_TAGS):
        pieces[::2] = [re.sub(pattern, replacement, piece) for piece in pieces[::2]]
    return "".join(pieces)


def _fenced(code: str, language: str) -> str:
    """Return code in a fence that is longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join((fence + language, dedent(code).strip("\n").rstrip(), fence))


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _until(lines: Sequence[str], start: int, pattern: str | re.Pattern[str]) -> int:
    """Return the index of the first line from `start` that matches, or the end."""
    matches = re.compile(pattern).match
    return next((index for index in range(start, len(lines)) if matches(lines[index])), len(lines))


_ReadBlock = tuple[list[Chunk], int]
"""What a block becomes, and the index of the line after it."""


class _CommentReader:
    """Reads the blocks of a comment, or of the body of one of its blocks."""

    def __init__(self, lines: Sequence[str], language: str, depth: int = 0) -> None:
        self._lines = lines
        self._language = language
        self._depth = depth

    def chunks(self) -> Iterator[Chunk]:
        """Yield the Markdown of each block. That of a tag which is not shown is empty."""
        lines = self._lines
        start = 0
        follows_list = False
        while start < len(lines):
            if not lines[start].strip():
                start += 1
                continue
            # Indented text below a list item goes on with the item, and is no code.
            in_list = bool(_ITEM.match(lines[start].strip()) or (follows_list and _margin(lines[start])))
            chunks, end = self._block(start, in_list=in_list)
            yield from chunks
            follows_list = in_list and not lines[min(end, len(lines)) - 1].endswith("::")
            start = end

    def _block(self, start: int, *, in_list: bool) -> _ReadBlock:
        """Read the block that starts at this line, whatever its kind."""
        line = self._lines[start].strip()
        if self._language == "python" and (heading := _find_title(self._lines, start)):
            return heading
        if listing := self._listing(start, in_list=in_list):
            return listing
        if self._language == "python" and (directive := _DIRECTIVE.match(line)):
            return self._directive(start, name=directive[1] or "", argument=directive[2])
        if field := _FIELD.match(line):
            end = self._end_of_indented(start)
            # `:param int count:` gives a type before the name.
            name = "".join((field[2] or "").split()[-1:])
            text = " ".join((name, field[3], *self._lines[start + 1 : end]))
            return [_tag_chunk(field[1], text, self._language)], end
        if tag := _TAG.match(line):
            return self._tag(start, name=tag[1], argument=tag[2])
        if section := _find_section(self._lines, start):
            title, body, end = section
            return self._section(title, body), end
        if _RULE.fullmatch(line):
            return [], start + 1
        return self._paragraph(start, in_list=in_list)

    def _listing(self, start: int, *, in_list: bool) -> _ReadBlock | None:
        """Read fenced code, a doctest or indented code. Return None for any other block."""
        lines = self._lines
        if fence := _FENCE.match(lines[start]):
            margin, marker, info = fence.groups()
            closing = _until(lines, start + 1, rf" *{marker}+ *$")
            example = _example(lines[start + 1 : closing], info, self._language)
            return [Chunk(indent(example, margin[:3]))], closing + 1
        if lines[start].strip().startswith(">>> "):
            end = _until(lines, start + 1, _BLANK)
            return [Chunk(_fenced("\n".join(lines[start:end]), "pycon"))], end
        if not in_list and _is_indented_code(lines[start], self._language):
            end = _until(lines, start + 1, rf" {{0,{_margin(lines[start]) - 1}}}\S")
            return [Chunk(_fenced("\n".join(lines[start:end]), self._language))], end
        return None

    def _directive(self, start: int, name: str, argument: str) -> _ReadBlock:
        """Read reStructuredText's `.. name:: argument`. With no name it is a comment."""
        end = self._end_of_indented(start)
        body = self._lines[start + 1 : end]
        first_after_options = _until(body, 0, r"(?! *:[\w-]+:(?!\S))")
        body = body[first_after_options:]
        if name in CODE_DIRECTIVES:
            return [Chunk(_fenced("\n".join(body) or argument, argument.partition(" ")[0]))], end
        if name in NOTE_TITLES:
            title, rest = note_title(name, argument)
            return [Chunk(f'!!! {name} "{title}"\n{indent(self._nested(body, rest), "    ")}')], end
        if name and name not in UNSEEN_DIRECTIVES:
            return [Chunk(self._nested(body))], end
        return [], end

    def _tag(self, start: int, name: str, argument: str) -> _ReadBlock:
        """Read `@name argument`. An example runs up to the next tag, and any other only to a blank line."""
        next_tag = rf" *{_TAG.pattern}"
        end = _until(self._lines, start + 1, next_tag if name == "example" else rf"{next_tag}|{_BLANK}| *```")
        body = self._lines[start + 1 : end]
        if name == "example":
            text = "\n".join((argument, *body))
            return [
                Chunk(self._nested(body, argument) if "```" in text else _fenced(text, self._language))
            ], end
        if name.lower() in _PROSE_TAGS:
            is_file_name = name in ("file", "module") and " " not in argument
            return [Chunk(self._nested(body, "" if is_file_name else argument))], end
        if not argument and not _is_shown(name):
            # A bare marker, such as `@experimental`, owns none of the prose below it.
            return [], start + 1
        return [_tag_chunk(name, " ".join((argument, *body)), self._language)], end

    def _section(self, title: str, body: Sequence[str]) -> list[Chunk]:
        """Return the chunks of a section in the style of NumPy or Google."""
        if _PARAMETER_SECTION.fullmatch(title):
            return list(_parameter_entries(title, body, self._language))
        if title.lower().startswith(("example", "usage")) and _is_bare_code(body):
            content = _fenced("\n".join(body), self._language)
        else:
            content = self._nested(body)
        return [Chunk(f"# {title}\n\n{content}")]

    def _paragraph(self, start: int, *, in_list: bool) -> _ReadBlock:
        """Read prose or a list, up to a blank line or the start of another kind of block."""
        lines = self._lines
        following = lines[start + 1] if start + 1 < len(lines) else ""
        ending = _PROSE_END.pattern
        # Go starts code with no blank line before it.
        if self._language == "go" and not _ITEM.match(lines[start].strip()) and not _ITEM.match(following):
            ending += r"| {4}"
        end = _until(lines, start + 1, ending)
        text = "\n".join(lines[start:end]).rstrip()
        if self._language == "python" and text.endswith("::"):
            # This announces a listing. `Like so::` shows one colon, and `Like so ::` none.
            text = text[:-2] if text[-3:-2].isspace() or text == "::" else text[:-1]
        return [Chunk(inline_markdown(text if in_list else text.lstrip(), self._language))], end

    def _nested(self, body: Sequence[str], first_line: str = "") -> str:
        """Return the Markdown of the blocks inside another."""
        text = "\n".join((first_line, dedent("\n".join(body))))
        if self._depth == _MAX_DEPTH:
            return text
        reader = _CommentReader(text.split("\n"), self._language, self._depth + 1)
        return "\n\n".join(chunk.markdown for chunk in reader.chunks())

    def _end_of_indented(self, start: int) -> int:
        """Return the index of the next line that is indented no further than this one."""
        return _until(self._lines, start + 1, rf" {{0,{_margin(self._lines[start])}}}\S")


def _is_indented_code(line: str, language: str) -> bool:
    least_margin = 2 if language in ("python", "go", "ruby") else 4
    return _margin(line) >= least_margin and not (_TAG.match(line.lstrip()) or _FIELD.match(line.lstrip()))


def _is_bare_code(body: Sequence[str]) -> bool:
    """True if the body of an example starts like code, and has neither sentences nor marked listings."""
    text = "\n".join(body).strip()
    starts_like_code = re.match(r"[^\n`]*[(={]|\$ |import |from ", text)
    return bool(starts_like_code) and not re.search(r">>>|```|::\n|\.\n", text)


def _example(code: Sequence[str], info: str, language: str) -> str:
    """Return a fenced listing. In Rust, the lines that rustdoc hides behind `#` are left out."""
    if language == "rust" and _RUST_ATTRIBUTES.match(info):
        code = [line for line in code if not re.match(r"\s*#( |$)", line)]
        info = "rust"
    return _fenced("\n".join(code), info or language)


def _find_title(lines: Sequence[str], start: int) -> _ReadBlock | None:
    """Read an underlined title, whose tildes Markdown would take for a fence. NumPy's sections are none."""
    first, second, third = (line.strip() for line in [*lines[start : start + 3], "", ""][:3])
    has_overline = bool(_RULE.fullmatch(first)) and third == first and len(first) >= len(second) > 3
    title, underline = (second, third) if has_overline else (first, second)
    is_underlined = _RULE.fullmatch(underline) and len(underline) > 3 and not title.endswith(":")
    if not is_underlined or not title[0].isalnum() or _SECTION.fullmatch(title):
        return None
    return [Chunk(f"# {inline_markdown(title, 'python')}")], start + 2 + has_overline


def _find_section(lines: Sequence[str], start: int) -> tuple[str, Sequence[str], int] | None:
    """Return the title, body and end of a section in the style of NumPy or Google."""
    title = lines[start].strip()
    below = start + 1
    if not _SECTION.fullmatch(title.removesuffix(":")) or below == len(lines):
        return None
    if re.fullmatch(r" *-{3,} *", lines[below]):
        underline = _until(lines, below + 1, r" *-{3,} *$")
        end = underline - 1 if underline < len(lines) else underline
        return title, lines[below + 1 : end], max(end, below + 1)
    end = _until(lines, below, rf" {{0,{_margin(lines[start])}}}(?![-*] )\S")
    if title.endswith(":") and "".join(lines[below:end]).strip():
        return title[:-1], lines[below:end], end
    return None


def _parameter_entries(title: str, body: Sequence[str], language: str) -> Iterator[Chunk]:
    """Yield a list item for each entry of a section such as `Args`, and one for all of `Returns`."""
    text = dedent("\n".join(body)).strip()
    if title.lower().startswith(("return", "yield")):
        yield _tag_chunk(title, re.sub(r"\A(.*)\n +", r"\1: ", text), language)
        return
    for entry in re.split(r"\n(?=\S)", text):
        head, _, more = entry.partition("\n")
        named = re.fullmatch(r"([*\w., ]*\w)(?: \(.*?\))?(?: : .*|:(.*))?", head)
        description = f"{code_span(named[1])}: {named[2] or ''}" if named else re.sub(r"^[-*] ", "", head)
        if named and (verb := _RESULT_TAGS.get(title.lower().removesuffix("s"))):
            description = f"{verb} {description}"
        yield Chunk(
            "- " + inline_markdown(" ".join(f"{description} {more}".split()), language), is_parameter=True
        )


def _is_shown(tag: str) -> bool:
    """True for a tag that `_tag_chunk` shows to the reader."""
    return tag in _NAMING_TAGS or tag in _NOTE_TAGS or tag.removesuffix("s") in _RESULT_TAGS


def _tag_chunk(tag: str, text: str, language: str) -> Chunk:
    """Return what a field or `@` tag says. Those for tools, such as `@internal`, say nothing."""
    tag = tag.lower()
    text = " ".join(text.split())
    if tag in _NAMING_TAGS:
        name, _, description = _TYPE.sub("", text).partition(" ")
        description = inline_markdown(_TYPE.sub("", description).removeprefix("- "), language)
        name = code_span(name.strip("[]").partition("=")[0].replace("\\", ""))
        return Chunk(f"- {name}: {description}".removesuffix(": "), is_parameter=True)
    if title := _RESULT_TAGS.get(tag.removesuffix("s")):
        if typed := _TYPE.match(text):
            text = f"{code_span(typed[0].strip()[1:-1])} {text[typed.end() :]}"
        return Chunk(f"- {title}: {inline_markdown(text, language)}", is_parameter=True)
    if tag in _NOTE_TAGS:
        return Chunk(f"> **{_NOTE_TAGS[tag]}** {inline_markdown(text, language)}")
    return Chunk("")
