"""Finds the citations of a Sphinx document with the parsers that a build uses, docutils and markdown-it.

conf.py is never run, so the project's directives and roles are unknown. The content of any directive is
read as text, except that of the well-known ones that show code.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, states
from docutils.parsers.rst.directives.misc import Include, Replace
from markdown_it import MarkdownIt
from markdown_it.token import Token

from mkdocs_repoplan.markup.sphinx_markup import CODE_DIRECTIVES
from mkdocs_repoplan.repo.text import read_text
from mkdocs_repoplan.site.code_links.html import SCHEME
from mkdocs_repoplan.site.code_links.model import WrittenLink, excerpt, line_of, may_include, role_target

ROLE = "repoplan"

_LITERAL_DIRECTIVES = (CODE_DIRECTIVES - {"csv-table", "parsed-literal"}) | {
    "raw",
    "testoutput",
    "testsetup",
    "code-cell",
}
"""Directives whose content is shown as it stands, so that it holds no links."""
_MAY_CITE = re.compile(rf"{SCHEME}|{ROLE}|include", re.IGNORECASE)
_NO_MESSAGES = 5
"""A level above that of docutils' gravest message."""

# MyST's additions to CommonMark. Each is rewritten to plain CommonMark that nests its content alike.
_COLON_FENCE = re.compile(r"^([ \t]*)(:{3,})", re.MULTILINE)
_FOOTNOTE_OR_DEFINITION = re.compile(r"^(?:\[\^[^\]\s]+\]:|:(?= ))[ \t]*", re.MULTILINE)
_COMMENT = re.compile(r"^ {0,3}%.*", re.MULTILINE)
_MYST_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_MYST_OPTION = re.compile(r"^:?([\w-]+):[ \t]*(.*?)[ \t]*$", re.MULTILINE)


def cited_target(node: nodes.Element) -> str | None:
    """Return what a link in a document tree cites, if it leads to code. A build asks here too."""
    # MyST takes a link whose scheme it does not know for a cross-reference.
    address: str = node["reftarget"] if node.get("reftype") == "myst" else node.get("refuri", "")
    return address[len(SCHEME) :] if address.lower().startswith(SCHEME) else None


@dataclass(frozen=True)
class SphinxDocumentReader:
    """Reads one document. Included files are read only inside `root`."""

    document: Path
    source_folder: Path
    root: Path

    def links(self) -> list[WrittenLink]:
        """Return the citations of the document and of what it includes."""
        text = read_text(self.document)
        if not _MAY_CITE.search(text):
            return []
        read = self._myst if self.document.suffix == ".md" else self._rst
        return list(read(text, (self.document,), 0))

    def _included(self, name: str) -> Path | None:
        """Return the file that an include names, if it may be read."""
        # Sphinx goes by the document, also where the name stands in an included file.
        file = self.source_folder / name[1:] if name.startswith("/") else self.document.parent / name
        return file.resolve() if may_include(file, (self.root,)) else None

    def _rst(self, text: str, files: tuple[Path, ...], lines_above: int) -> Iterator[WrittenLink]:
        """Read reStructuredText from `files[-1]`, which the files before it include."""
        settings = frontend.get_default_settings(Parser)
        settings.report_level = settings.halt_level = _NO_MESSAGES
        settings.input_encoding = "utf-8-sig"
        settings.syntax_highlight = "none"
        # For `_Include`, which finds files with the first and lists those that are Markdown in the second.
        settings.repoplan_included = self._included
        settings.repoplan_markdown = []
        tree = utils.new_document(str(files[-1]), settings)
        inliner: Any = states.Inliner()
        inliner.interpreted = _role
        with _stand_in_directives():
            Parser(inliner=inliner).parse("\n" * lines_above + text, tree)
        for node in tree.findall(nodes.Element):
            # A link with its address inline also makes a target, which says nothing new.
            is_repeated = isinstance(node, nodes.target) and isinstance(node.parent, nodes.TextElement)
            if not is_repeated and (target := cited_target(node)) is not None:
                source, start = utils.get_source_line(node)
                file = Path(source).resolve() if source else files[-1]
                opening = node.rawsource.partition("\n")[0] or target
                yield WrittenLink(file, line_of(opening, file, start or 1) or start or 1, target)
        for file, options in settings.repoplan_markdown:
            yield from self._included_myst(file, options, files)

    def _myst(self, text: str, files: tuple[Path, ...], lines_above: int) -> Iterator[WrittenLink]:
        """Read MyST Markdown from `files[-1]`, which the files before it include."""
        text = _COLON_FENCE.sub(lambda fence: fence[1] + "~" * len(fence[2]), text)
        text = _COMMENT.sub("", _FOOTNOTE_OR_DEFINITION.sub("-   ", text))
        line = lines_above + 1
        for block in MarkdownIt().enable("table").parse(text):
            if block.map:
                line = lines_above + 1 + block.map[0]
            if block.type == "fence":
                yield from self._myst_directive(block, files, line)
            for target in _inline_targets(block.children or []):
                found = line_of(target, files[-1], line) or line_of(target, files[-1])
                yield WrittenLink(files[-1], found or line, target)

    def _myst_directive(self, fence: Token, files: tuple[Path, ...], line: int) -> Iterator[WrittenLink]:
        """Read the content of a fence that starts at `line`, if it is a directive such as `{note}`."""
        directive = _MYST_DIRECTIVE.fullmatch(fence.info.strip())
        if not directive or directive[1] in _LITERAL_DIRECTIVES:
            return
        name, argument = directive.groups()
        if name == "eval-rst":
            yield from self._rst(fence.content, files, line)
        elif name != "include":
            yield from self._myst(f"{argument}\n{fence.content}", files, line - 1)
        elif file := self._included(argument):
            yield from self._included_myst(file, dict(_MYST_OPTION.findall(fence.content)), files)

    def _included_myst(
        self, file: Path, options: dict[str, Any], files: tuple[Path, ...]
    ) -> Iterator[WrittenLink]:
        """Read the part of an included Markdown file that the directive's options select."""
        if file in files or "literal" in options or "code" in options:
            return
        first, last = (str(options.get(name, "")) for name in ("start-line", "end-line"))
        skipped = int(first) if first.isdecimal() else 0
        lines = read_text(file).split("\n")[skipped : int(last) if last.isdecimal() else None]
        after, before = (options.get(name, "").strip("\"'") for name in ("start-after", "end-before"))
        lines_above, text = excerpt("\n".join(lines), after, before)
        yield from self._myst(text, (*files, file), skipped + lines_above)


def _inline_targets(tokens: list[Token]) -> Iterator[str]:
    """Yield the target of each `code:` link, and of each role. A role is `{repoplan}` before a code span."""
    before = ""
    for token in tokens:
        address = str(token.attrs.get("href", ""))
        if address.lower().startswith(SCHEME):
            yield address[len(SCHEME) :]
        elif token.type == "code_inline" and before.endswith(f"{{{ROLE}}}"):
            yield role_target(token.content)
        before = token.content


def _role(source: str, content: str, role: str, line: int) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """Stand in for every role: ours makes a link, and any other is plain code."""
    if role.lower() != ROLE:
        return [nodes.literal(source, content)], []
    return [nodes.reference(source, refuri=SCHEME + role_target(utils.unescape(content)))], []


class _AnyDirective(Directive):
    """Stands in for any directive. Its arguments and options count as content, so a caption is read too."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        box = nodes.container()
        if self.name.lower() not in _LITERAL_DIRECTIVES:
            self.state.nested_parse(self.content, self.content_offset, box)
        return [box]


class _Include(Include):
    """Docutils' own `include`, with Sphinx's paths. It leaves Markdown to us, and imports no parser."""

    option_spec: ClassVar[dict[str, Any]] = {**(Include.option_spec or {}), "parser": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        settings = self.state.document.settings
        file = settings.repoplan_included(self.arguments[0])
        if file is None:
            return []
        if "myst" in self.options.pop("parser", ""):
            settings.repoplan_markdown.append((file, self.options))
            return []
        self.arguments[0] = str(file)
        return list(super().run())


@contextmanager
def _stand_in_directives() -> Iterator[None]:
    """Bypass docutils' registry, which is global, and which Sphinx fills with directives that run code."""
    known = {"include": _Include, "replace": Replace}
    module: Any = directives
    look_up = module.directive
    module.directive = lambda name, *_: (known.get(name.lower(), _AnyDirective), [])
    try:
        yield
    finally:
        module.directive = look_up
