"""What Sphinx's roles and directives mean to a reader, in documents and docstrings alike."""

import re

CODE_DIRECTIVES = {"code", "code-block", "sourcecode", "doctest", "testcode", "math", "csv-table"}
CODE_DIRECTIVES |= {"console", "parsed-literal", "ipython", "prompt", "mermaid", "graphviz"}
UNSEEN_DIRECTIVES = {"include", "literalinclude", "raw", "contents", "toctree", "highlight", "index", "meta"}
UNSEEN_DIRECTIVES |= {"module", "currentmodule", "role", "default-role", "sectnum", "testsetup", "title"}
NOTE_TITLES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
    "seealso": "See also",
    "admonition": "",
    "topic": "",
    **{name: name.title() for name in ("note", "tip", "hint", "important", "attention")},
    **{name: name.title() for name in ("warning", "caution", "danger", "error", "todo")},
}
_PROSE_ROLES = {"", "ref", "doc", "term", "abbr", "dfn", "emphasis", "guilabel", "menuselection", "download"}
_NUMBERED_ROLES = {"pep": "PEP ", "rfc": "RFC ", "issue": "#", "pr": "#", "ticket": "#", "cve": "CVE-"}
_SHORTENED_NAME = re.compile(r"~\.?\w[\w.()]*")
"""`~shop.Cart`, but not a home folder such as `~/.shop`."""


def role_text(role: str, content: str) -> tuple[str, bool]:
    """Return what a role shows, and whether that is code: `Cart` for ``:class:`~shop.Cart` ``."""
    role = role.rpartition(":")[2].lower()
    content = " ".join(content.split())
    is_code = role not in _PROSE_ROLES and role not in _NUMBERED_ROLES
    if titled := re.fullmatch(r"([^<]+) <[^<>]+>", content):
        return titled[1], is_code
    if _SHORTENED_NAME.fullmatch(content) and role not in ("file", "samp", "code"):
        content = content[1:].rpartition(".")[2]
    elif role in ("class", "meth", "func", "attr", "data", "exc", "mod", "obj"):
        content = content.lstrip(".!")
    return _NUMBERED_ROLES.get(role, "") + content, is_code


def note_title(directive: str, argument: str) -> tuple[str, str]:
    """Return an admonition's title, and what is left of the directive's line for its body."""
    title = NOTE_TITLES[directive]
    if title.endswith("version"):
        version, _, rest = argument.partition(" ")
        return f"{title} {version}", rest
    return (title, argument) if title else (argument, "")
