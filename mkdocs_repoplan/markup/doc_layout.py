"""Rewrites the layout of a doc comment (sections, tags, fields, examples) as Markdown."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from textwrap import dedent, indent

from mkdocs_repoplan.markup.doc_inline import code_span, inline_markdown
from mkdocs_repoplan.markup.sphinx_markup import (
    CODE_DIRECTIVES,
    NOTE_TITLES,
    UNSEEN_DIRECTIVES,
    note_title,
)

_Chunk = tuple[bool, str]
"""Whether some Markdown is an item of a parameter list, and the Markdown."""

_MAX_DEPTH = 6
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
_DIRECTIVE = re.compile(r"\.\. (?:([\w:-]+?) ?::(?!\S))? *(.*)")
_PROSE_END = re.compile(
    rf"\s*$| *(?:```|~~~ *\w*$|>>> |\.\. [\w-]+::|{_FIELD.pattern}|{_TAG.pattern}|(?i:{_SECTION.pattern}):$)"
)
_TYPE = re.compile(r"^(?:\{(?!@)(?:[^{}]|\{[^{}]*\})*\}|\[[A-Z][^\[\]]*\]|\S+(?= +\$))\s*")
_ITEM = re.compile(r" *(?:[-*+]|\d+[.)]) ")
_RUST_ATTRIBUTES = re.compile(r"$|rust|ignore|no_run|should_panic|compile_fail|edition")
_CODE = r"((?:(?!<pre|<code|[@\\]code).)*?)"
_LISTING = re.compile(
    rf"<pre\b[^<>]*>\s*+(?:\{{@code{_CODE}\}}\s*|(?:<code\b[^<>]*>)?{_CODE}(?:</code>\s*)?)</pre>"
    rf"|<code\b[^<>]*> *\n{_CODE}</code>|^[@\\]code\S*+{_CODE}[@\\]endcode",
    re.S | re.M,
)
_MARKUP = [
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


def doc_markdown(doc: str, language: str) -> Iterator[_Chunk]:
    """Yield a doc comment's paragraphs, listings and parameters, reading no further than asked."""
    if language not in ("python", "rust", "go"):
        doc = _without_block_tags(doc, language)
    return (chunk for chunk in _chunks(doc.expandtabs(4).split("\n"), language, 0) if chunk[1])


def _without_block_tags(doc: str, language: str) -> str:
    """Turn the HTML of Javadoc and the XML of C# into blank lines, fences and `@` tags."""
    if "<" not in doc and "endcode" not in doc:
        return doc
    doc = _LISTING.sub(
        lambda m: f"\n\n{_fenced(m[1] or m[4] or unescape(m[2] or m[3] or ''), language)}\n\n", doc
    )
    pieces = re.split(r"(```.*?```|`[^`\n]+`|\{@code [^{}]*\})", doc, flags=re.S)
    # In HTML and XML, indentation marks no code.
    unindent = [(r"\n[ \t]+", r"\n")] if language in ("java", "csharp") else []
    for pattern, replacement in (*unindent, *_MARKUP):
        pieces[::2] = [re.sub(pattern, replacement, piece) for piece in pieces[::2]]
    return "".join(pieces)


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join((fence + language, dedent(code).strip("\n").rstrip(), fence))


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _until(lines: Sequence[str], start: int, pattern: str | re.Pattern[str]) -> int:
    """Return the index of the first line from `start` that matches, or the end."""
    matches = re.compile(pattern).match
    return next((index for index in range(start, len(lines)) if matches(lines[index])), len(lines))


def _chunks(lines: Sequence[str], language: str, depth: int) -> Iterator[_Chunk]:
    def nested(body: Sequence[str], first: str = "") -> str:
        text = "\n".join((first, dedent("\n".join(body))))
        if depth == _MAX_DEPTH:
            return text
        return "\n\n".join(chunk for _, chunk in _chunks(text.split("\n"), language, depth + 1))

    is_python = language == "python"
    start, follows_list = 0, False
    while start < len(lines):
        line, end = lines[start].strip(), start + 1
        if not line:
            start = end
            continue
        margin, following = _margin(lines[start]), lines[end] if end < len(lines) else ""
        in_list = bool(_ITEM.match(line) or (follows_list and margin))
        outdented = rf" {{0,{margin}}}\S"
        if fence := _FENCE.match(lines[start]):
            end = _until(lines, end, rf" *{fence[2]}+ *$") + 1
            yield False, indent(_example(lines[start + 1 : end - 1], fence[3], language), fence[1][:3])
        elif line.startswith(">>> "):
            end = _until(lines, end, r"\s*$")
            yield False, _fenced("\n".join(lines[start:end]), "pycon")
        elif not in_list and _is_indented_code(lines[start], language):
            end = _until(lines, end, rf" {{0,{margin - 1}}}\S")
            yield False, _fenced("\n".join(lines[start:end]), language)
        elif is_python and (directive := _DIRECTIVE.match(line)):
            end = _until(lines, end, outdented)
            name, body = directive[1] or "", lines[start + 1 : end]
            body = body[_until(body, 0, r"(?! *:[\w-]+:(?!\S))") :]
            if name in CODE_DIRECTIVES:
                yield False, _fenced("\n".join(body) or directive[2], directive[2].partition(" ")[0])
            elif name in NOTE_TITLES:
                title, rest = note_title(name, directive[2])
                yield False, f'!!! {name} "{title}"\n{indent(nested(body, rest), "    ")}'
            elif name and name not in UNSEEN_DIRECTIVES:
                yield False, nested(body)
        elif field := _FIELD.match(line):
            end = _until(lines, end, outdented)
            name = "".join((field[2] or "").split()[-1:])
            yield _tag(field[1], " ".join((name, field[3], *lines[start + 1 : end])), language)
        elif tag := _TAG.match(line):
            end = _until(lines, end, rf" *{_TAG.pattern}" + ("" if tag[1] == "example" else r"|\s*$| *```"))
            body = lines[start + 1 : end]
            if tag[1] == "example":
                text = "\n".join((tag[2], *body))
                yield False, nested(body, tag[2]) if "```" in text else _fenced(text, language)
            elif tag[1].lower() in _PROSE_TAGS:
                is_name = tag[1] in ("file", "module") and " " not in tag[2]
                yield False, nested(body, "" if is_name else tag[2])
            elif not tag[2] and not _is_shown(tag[1]):
                end = start + 1  # A bare marker, such as `@experimental`, owns none of the prose below it.
            else:
                yield _tag(tag[1], " ".join((tag[2], *body)), language)
        elif section := _section(lines, start):
            title, body, end = section
            if _PARAMETER_SECTION.fullmatch(title):
                yield from _entries(title, body, language)
            else:
                is_code = title.lower().startswith(("example", "usage")) and _is_bare_code(body)
                yield (
                    False,
                    f"# {title}\n\n{_fenced(chr(10).join(body), language) if is_code else nested(body)}",
                )
        elif re.fullmatch(r"([-=~^*#])\1{2,}", line):
            pass
        else:
            # Go starts code with no blank line before it.
            is_go_prose = language == "go" and not _ITEM.match(line) and not _ITEM.match(following)
            end = _until(lines, end, _PROSE_END.pattern + (r"| {4}" if is_go_prose else ""))
            text = "\n".join(lines[start:end]).rstrip()
            if is_python and text.endswith("::"):
                text = text[:-2] if text[-3:-2].isspace() or text == "::" else text[:-1]
            yield False, inline_markdown(text if in_list else text.lstrip(), language)
        follows_list = in_list and not lines[min(end, len(lines)) - 1].endswith("::")
        start = end


def _is_indented_code(line: str, language: str) -> bool:
    return _margin(line) >= (2 if language in ("python", "go", "ruby") else 4) and not (
        _TAG.match(line.lstrip()) or _FIELD.match(line.lstrip())
    )


def _is_bare_code(body: Sequence[str]) -> bool:
    text = "\n".join(body).strip()
    return bool(re.match(r"[^\n`]*[(={]|\$ |import |from ", text)) and not re.search(
        r">>>|```|::\n|\.\n", text
    )


def _example(code: Sequence[str], info: str, language: str) -> str:
    if language == "rust" and _RUST_ATTRIBUTES.match(info):
        code, info = [line for line in code if not re.match(r"\s*#( |$)", line)], "rust"
    return _fenced("\n".join(code), info or language)


def _section(lines: Sequence[str], start: int) -> tuple[str, Sequence[str], int] | None:
    """Return the title, body and end of a section in the style of NumPy or Google."""
    title, below = lines[start].strip(), start + 1
    if not _SECTION.fullmatch(title.removesuffix(":")) or below == len(lines):
        return None
    if re.fullmatch(r" *-{3,} *", lines[below]):
        underline = _until(lines, below + 1, r" *-{3,} *$")
        end = underline - 1 if underline < len(lines) else underline
        return title, lines[below + 1 : end], max(end, below + 1)
    end = _until(lines, below, rf" {{0,{_margin(lines[start])}}}(?![-*] )\S")
    return (
        (title[:-1], lines[below:end], end)
        if title[-1] == ":" and "".join(lines[below:end]).strip()
        else None
    )


def _entries(title: str, body: Sequence[str], language: str) -> Iterator[_Chunk]:
    text = dedent("\n".join(body)).strip()
    if title[:5].lower() in ("retur", "yield"):
        yield _tag(title, re.sub(r"\A(.*)\n +", r"\1: ", text), language)
        return
    for entry in re.split(r"\n(?=\S)", text):
        head, _, more = entry.partition("\n")
        named = re.fullmatch(r"([*\w., ]*\w)(?: \(.*?\))?(?: : .*|:(.*))?", head)
        said = f"{code_span(named[1])}: {named[2] or ''}" if named else re.sub(r"^[-*] ", "", head)
        yield True, "- " + inline_markdown(" ".join(f"{said} {more}".split()), language)


def _is_shown(tag: str) -> bool:
    return tag in _NAMING_TAGS or tag in _NOTE_TAGS or tag.removesuffix("s") in _RESULT_TAGS


def _tag(tag: str, text: str, language: str) -> _Chunk:
    """Return what a field or `@` tag says. Those for tools, such as `@internal`, say nothing."""
    tag, text = tag.lower(), " ".join(text.split())
    if tag in _NAMING_TAGS:
        name, _, said = _TYPE.sub("", text).partition(" ")
        said = inline_markdown(_TYPE.sub("", said).removeprefix("- "), language)
        name = code_span(name.strip("[]").partition("=")[0].replace("\\", ""))
        return True, f"- {name}: {said}".removesuffix(": ")
    if title := _RESULT_TAGS.get(tag.removesuffix("s")):
        if typed := _TYPE.match(text):
            text = f"{code_span(typed[0].strip()[1:-1])} {text[typed.end() :]}"
        return True, f"- {title}: {inline_markdown(text, language)}"
    if tag in _NOTE_TAGS:
        return False, f"> **{_NOTE_TAGS[tag]}** {inline_markdown(text, language)}"
    return False, ""
