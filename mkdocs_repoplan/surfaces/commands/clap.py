"""Recognises the commands of clap, built by calls or derived from types."""

import re
from collections.abc import Hashable

from mkdocs_repoplan.languages.syntax import comment_text, is_comment, text
from mkdocs_repoplan.surfaces.code import CodeNode, Source
from mkdocs_repoplan.surfaces.commands.drafts import (
    Draft,
    Drafts,
    chain_links,
    options_of,
    root_name,
)
from mkdocs_repoplan.surfaces.model import Option, Place
from mkdocs_repoplan.surfaces.settings import shown_default


def builder(source: Source, drafts: Drafts) -> None:
    """A command is a chain of calls from `Command::new`."""

    def start(expr: CodeNode | None) -> CodeNode | None:
        return next((link for link in chain_links(expr) if link.callee.text.endswith("::new")), None)

    def command(expr: CodeNode | None) -> Draft | None:
        made = start(expr)
        if not made or not re.search(r"\b(Command|App)::new", made.callee.text):
            return None
        return drafts.setdefault(made, Draft(made.string_argument(0) or root_name(made), made.place))

    for call in source.calls("about|arg|subcommand"):
        if not (given := call.argument(0)) or not (draft := command(call)):
            continue
        said = {link.name: link for link in chain_links(given) if link.is_call}
        if call.name == "about":
            draft.help = given.string or ""
        elif call.name == "subcommand" and (child := command(given)):
            child.parent = start(call)
        elif "new" in said and said["new"].callee.text.endswith("Arg::new"):
            value = {name: link.arguments[0] for name, link in said.items() if link.arguments}
            flags = [
                d + value[n].text.strip("'\"") for n, d in (("short", "-"), ("long", "--")) if n in value
            ]
            about = said["help"].string_argument(0) if "help" in said else ""
            names = flags or [said["new"].string_argument(0).upper()]
            draft.options += options_of(names, call, about, value.get("default_value"))


def derive(source: Source, drafts: Drafts) -> None:
    """A type's key is its name, which the field or variant that uses it gives a parent."""
    for _, keyword in source.find(r"(?:struct|enum) \w"):
        item = next(keyword.ancestors())
        marks, about = _attributes(item)
        derived = re.search(r"derive\([^)]*\b(Parser|Subcommand|Args)\b", marks)
        if not derived or not (name := item.part("name")):
            continue
        place = Place(source.path, item.place.start, item.place.start)
        draft = drafts.setdefault(("clap", name.text), Draft("", place))
        if derived[1] == "Parser" and draft.parent is None:
            draft.name = _attribute(marks, "name") or root_name(item)
            draft.place, draft.help = place, _attribute(marks, "about") or about
        _clap_members(item, ("clap", name.text), drafts)


def _clap_members(item: CodeNode, key: Hashable, drafts: Drafts) -> None:
    def adopt(written: str, shares_options: bool) -> None:
        inner = drafts.setdefault(("clap", re.findall(r"\w+", written)[-1]), Draft("", item.place))
        inner.name, inner.parent = "", key
        if shares_options:
            drafts[key].options += inner.options
            inner.options = drafts[key].options

    body = item.part("body")
    for member in body.parts if body else ():
        marks, about = _attributes(member)
        name, kind = member.part("name"), member.part("type")
        dashed = re.sub(r"(?<=[a-z\d])(?=[A-Z])|_", "-", name.text.removeprefix("r#")).lower() if name else ""
        if member.node.type == "enum_variant":
            drafts[member] = Draft(_attribute(marks, "name") or dashed, member.place, about, parent=key)
            _clap_members(member, member, drafts)
        elif "type" in member.node.type or (kind and re.search(r"[(,]\s*(subcommand|flatten)\b", marks)):
            adopt((kind or member).text, "subcommand" not in marks)
        elif name and kind and not re.search(r"[(,]\s*skip\b", marks):
            flags = [
                dashes + (_attribute(marks, word) or implied)
                for word, dashes, implied in (("short", "-", dashed[0]), ("long", "--", dashed))
                if re.search(rf"[(,]\s*{word}\s*[,=)]", marks)
            ]
            default = shown_default(dashed, _attribute(marks, "default_value(?:_t)?"))
            about = _attribute(marks, "help") or about
            drafts[key].options.append(Option(tuple(flags or [dashed.upper()]), member.place, about, default))


def _attributes(item: CodeNode) -> tuple[str, str]:
    """Return the attributes and the doc comment above a Rust item."""
    above, node = [], item.node.prev_named_sibling
    while node and (node.type == "attribute_item" or is_comment(node)):
        above.append(node)
        node = node.prev_named_sibling
    docs = [node for node in reversed(above) if text(node).startswith("///")]
    return " ".join(text(node) for node in above if not is_comment(node)), comment_text(docs)


def _attribute(marks: str, key: str) -> str:
    found = re.search(
        rf"""[(,]\s*{key}\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'(.)'|(\d+|true|false)\b)""", marks, re.S
    )
    return re.sub(r"\\\n\s*", "", "".join(found.groups(""))) if found else ""
