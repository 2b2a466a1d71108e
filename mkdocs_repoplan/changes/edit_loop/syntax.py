"""Refuses an edit that breaks a file's syntax."""

import json
import tomllib
import warnings
from collections.abc import Callable
from contextlib import suppress

import tree_sitter
import yaml

from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.languages.language import ExtractionError, language_named
from mkdocs_repoplan.repo.secrets import mask

# Tree-sitter accepts much that Python does not, such as a `return` outside any function.
_STRICT: dict[str, Callable[[str], object]] = {
    "python": lambda text: compile(text, "the file", "exec", dont_inherit=True),
    "json": json.loads,
    "notebook": json.loads,
    "toml": tomllib.loads,
    "yaml": lambda text: list(yaml.compose_all(text, yaml.SafeLoader)),
}


def check_syntax(path: str, language: str, before: str, after: str) -> None:
    """Raise `BadReply` if a file has more syntax errors than it had.

    A strict parser decides where there is one, and the file passed it before. Otherwise tree-sitter's errors
    are counted, so that a file that was broken already can still be edited.
    """
    problem = _strict_problem(language, after)
    if language in _STRICT and not problem:
        return
    if not problem or (before and _strict_problem(language, before)):
        errors = _error_lines(after, language)
        if len(errors) <= len(_error_lines(before, language)):
            return
        problem = f"syntax error at line {', '.join(map(str, sorted(set(errors))[:5]))}"
    raise BadReply(f"With this edit, {path} would not parse: {mask(problem)}. Write the whole block.")


def parse(text: str, name: str) -> tree_sitter.Node | None:
    """Return the syntax tree of a file's code, if there is a grammar for it."""
    if language := language_named(name):
        with suppress(ExtractionError):
            text, language = language.extract(text) if language.extract else (text, language)
            parser = tree_sitter.Parser(tree_sitter.Language(language.grammar()))
            return parser.parse(text.encode(errors="replace")).root_node
    return None


def _strict_problem(language: str, text: str) -> str:
    """Return the error of the language's strict parser, or "" if it has none or finds none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _STRICT.get(language, str)(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError, yaml.YAMLError) as error:
        return " ".join(str(error).split()) or "it nests too deeply"
    return ""


def _error_lines(text: str, language: str) -> list[int]:
    """Return the line of each error in tree-sitter's tree."""
    root = parse(text, language)
    lines, nodes = [], [root] if root and root.has_error else []
    while nodes:
        node = nodes.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_error or not broken:
            lines.append(node.start_point[0] + 1)
        nodes += broken
    return lines
