"""Rewrites the inline markup of each language's doc comments as Markdown.

For example, Sphinx's ``:class:`~shop.Cart` ``, Javadoc's `{@link Cart}`, Rust's `[Cart]` and C#'s
`<see cref="Cart"/>` all become `Cart` as code. Each language has a list of rules, and the first rule that
matches at a place wins. The rules of a language share one pattern, so their groups need distinct names.
"""

import re
from collections.abc import Callable
from html import unescape

from mkdocs_repoplan.markup.sphinx_markup import role_text

_Rule = tuple[str, Callable[[re.Match[str]], str]]
"""A pattern, and the function that returns the Markdown for its match."""
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3})(?!`).{1,500}?(?<!`)(?P=ticks)(?!`)"


def code_span(text: str) -> str:
    """Return Markdown that shows the text as code."""
    text = text.strip()
    if not text:
        return ""
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _role(found: re.Match[str]) -> str:
    text, is_code = role_text(found["role"], found["content"])
    return code_span(text) if is_code else text


def _link(target: str, label: str) -> str:
    """Return a link to a URL. Any other target is a definition, shown as its label or else as code."""
    if "://" in target:
        return f"[{label}](<{target}>)" if label else f"<{target}>"
    return label or code_span(re.sub(r"^[A-Z]:|^#", "", target).replace("#", "."))


# Sphinx's roles, links and references, and mkdocstrings' cross references.
_SPHINX: list[_Rule] = [
    (r":(?P<role>[a-z][\w:+-]{0,30}):`(?P<content>[^`]+)`", _role),
    (r"`(?P<label>[^`<]*)<(?P<url>[^`<>]+)>`__?", lambda m: _link(m["url"], m["label"].strip())),
    (r"(?<!`)`(?P<name>\w[^`]*)`__?(?!\w)", lambda m: m["name"]),
    (r"\[(?P<shown>`[^`]+`|[\w. ]+)\]\[[\w.]*[a-z]\w*\.[\w.]+\]", lambda m: m["shown"]),
]
# Links to other definitions, in the brackets of Rust, Go, Dart and Kotlin. Only their text is kept.
_ITEM_LINKS: list[_Rule] = [
    (r"\[(?P<text>[^\[\]]+)\]\((?:\w+::[\w:]+!?|\w+@[\w:]+|[A-Z][a-z]\w*)\)", lambda m: m["text"]),
    (r"\[(?P<item>`[^`]+`)\](?:\[[^\[\]]*\]|(?!\(|: http))", lambda m: m["item"]),
    (r"(?<![\w\]])\[(?P<path>\*?[A-Za-z_][\w.:/]+)\](?!(?!s\b)[\w(\[:])", lambda m: code_span(m["path"])),
    (r"(?<![\w\]])\[(?P<caption>[\w .()-]+)\]\[(?:[A-Z]\w+|\w+(?:(?:\.|::)\w+)+)\]", lambda m: m["caption"]),
]
_CODE_TAG: _Rule = (
    r"<(?P<tag>code|tt|c)>(?P<typed>.{0,500}?)</(?P=tag)>",
    lambda m: code_span(_plain_text(m["typed"])),
)
# RDoc's `+code+`.
_RDOC: list[_Rule] = [
    (r"(?<![\w+])\+(?P<plain>[\w:@$#./][\w:#./?!=-]*)\+(?![\w+])", lambda m: code_span(m["plain"]))
]
# The inline tags of Javadoc and JSDoc, HTML, the XML of C#, and Doxygen's commands.
_TAGGED: list[_Rule] = [
    (r"\{@(?:code|literal)\s(?P<code>(?:[^{}]|\{[^{}]*\})*)\}", lambda m: code_span(m["code"])),
    (
        r"\{@(?:link\w*|see|value)\s+(?P<target>[^\s{}|(]++(?:\([^(){}]*\))?)[\s|]*+(?P<label>[^{}]*)\}",
        lambda m: _link(m["target"], m["label"].strip()),
    ),
    (r"\{@(?:return|summary) (?P<said>[^{}]*)\}|\{@inherit[dD]oc\}", lambda m: m["said"] or ""),
    _CODE_TAG,
    (r"<(?P<style>b|strong|i|em)>(?P<styled>[^<]*)</(?P=style)>", lambda m: _styled(m["style"], m["styled"])),
    (
        r"<(?:a|see|seealso|(?:type)?paramref)\s+(?:[ch]ref|langword|name)=[\"'](?P<to>[^\"']*)[\"'][^<>]*?"
        r"(?:/>|>(?P<words>.{0,500}?)</(?:a|see|seealso)>)",
        lambda m: _link(m["to"], re.sub(r"</?\w+>", "", _plain_text(m["words"] or ""))),
    ),
    (r"(?<!\S)[\\@][cpa] (?P<word>\w+(?:[.:]+\w+)*)", lambda m: code_span(m["word"])),
    (r"<br ?/?>", lambda m: " "),
    (r"<sup>", lambda m: "^"),
    # Emphasis around other markup is dropped. A lone capital, as in `List<B>`, is a type.
    (r"</?(?:b|strong|i|em|u|sup|sub|cite|var|small)>", lambda m: ""),
]


def _plain_text(text: str) -> str:
    """Return text without its entities, and with inline tags such as `{@code x}` reduced to their content."""
    return unescape(re.sub(r"\{@\w+ ([^{}]*)\}", r"\1", text))


def _styled(tag: str, text: str) -> str:
    mark = "**" if tag in ("b", "strong") else "*"
    return f"{mark}{_plain_text(text).strip()}{mark}"


def _rewriter(rules: list[_Rule]) -> Callable[[str], str]:
    """Join rules into one pass that leaves code spans alone."""
    rules = [
        *rules,
        (_CODE_SPAN, lambda m: m[0]),
        # Markdown would make `__init__` bold and `*.py or *.pyi` slanted, and drop a path's backslash.
        (
            r"(?<![\w/])__\w{1,40}__\b|\*+(?=[./,)]\w|args\b|kwargs\b)|(?<=\w)\*+(?=\w)|\\(?=[\\.])",
            _escaped,
        ),
    ]
    pattern = re.compile("|".join(f"(?P<rule{n}>{rule[0]})" for n, rule in enumerate(rules)), re.S)
    actions: dict[str | None, Callable[[re.Match[str]], str]] = {
        f"rule{n}": action for n, (_, action) in enumerate(rules)
    }
    return lambda text: pattern.sub(lambda found: actions[found.lastgroup](found), text)


def _escaped(found: re.Match[str]) -> str:
    """Escape the characters that Markdown would take for emphasis or an escape."""
    return re.sub(r"[_*\\]", r"\\\g<0>", found[0])


_REWRITERS = {
    "python": _rewriter(_SPHINX),
    "kotlin": _rewriter(_ITEM_LINKS + _TAGGED),
    "ruby": _rewriter(_RDOC + _TAGGED),
    **dict.fromkeys(("rust", "go", "dart"), _rewriter([*_ITEM_LINKS, _CODE_TAG])),
}
_DEFAULT = _rewriter(_TAGGED)


def inline_markdown(text: str, language: str) -> str:
    """Return prose with its roles, inline tags and links to items as Markdown."""
    return _REWRITERS.get(language, _DEFAULT)(text)
