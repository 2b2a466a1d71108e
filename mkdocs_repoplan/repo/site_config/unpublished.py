"""Turns the settings by which MkDocs and Sphinx leave pages out of a site into exclusions for the wiki."""

import fnmatch
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkdocs_repoplan.repo.exclusion import Exclusion, gitignore_spec, relocated
from mkdocs_repoplan.repo.git import path_prefix
from mkdocs_repoplan.repo.text import decode

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdx")
_DOCUMENTS = (*_MARKDOWN, ".rst", ".rest", ".ipynb")
_MKDOCS_DEFAULTS = (".*", "/templates/")
"""What MkDocs puts before the user's `exclude_docs`."""
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_DRAFT = re.compile(r"^draft:[ \t]+(?:true|yes|on)\b", re.IGNORECASE | re.MULTILINE)
_FRONT_MATTER_BYTES = 8_000
_SPHINX_WILDCARD = re.compile(r"\*\*|\*|\?|\[!?\]?[^]]*\]|.", re.DOTALL)


def left_out_by_mkdocs(
    root: Path,
    docs: Path,
    exclude_docs: Sequence[str],
    draft_docs: Sequence[str],
    plugins: Mapping[Any, object],
) -> list[Exclusion]:
    """Return the rules for the files of `docs` that a built MkDocs site lacks.

    `plugins` has the options of each of the site's plugins, by name.
    """
    defaults = () if root.is_relative_to(docs) else _MKDOCS_DEFAULTS
    posts = tuple(_post_folders(plugins))
    rules = {
        "left out by `exclude_docs`": gitignore_spec([*defaults, *exclude_docs]).match_file,
        "a draft, by `draft_docs`": gitignore_spec(draft_docs).match_file,
        "a draft, by its front matter": lambda path: path.startswith(posts) and _is_draft(docs / path),
        "left out by the plugin `exclude`": _exclude_plugin_matcher(plugins.get("exclude")),
    }
    return [pages_rule(root, docs, reason, matches) for reason, matches in rules.items()]


def left_out_by_sphinx(
    root: Path, source: Path, exclude_patterns: Sequence[str], include_patterns: Sequence[str]
) -> list[Exclusion]:
    """Return the rules for the files of the folder `source` that a Sphinx site lacks."""
    is_excluded, is_included = _sphinx_matcher(exclude_patterns), _sphinx_matcher(include_patterns)

    def is_in_excluded_place(path: str) -> bool:
        parts = path.split("/")
        return any(is_excluded("/".join(parts[:depth])) for depth in range(1, len(parts) + 1))

    def is_not_included(path: str) -> bool:
        return path.lower().endswith(_DOCUMENTS) and not is_included(path)

    return [
        pages_rule(root, source, "left out by `exclude_patterns`", is_in_excluded_place),
        pages_rule(root, source, "left out by `include_patterns`", is_not_included),
    ]


def pages_rule(root: Path, pages: Path, reason: str, matches: Callable[[str], bool]) -> Exclusion:
    """Make an exclusion of a test on paths that are relative to the site's folder of pages.

    Where that folder holds the code too, a site's patterns serve to tell pages from code. They then
    bind documents only, or the wiki would be empty.
    """
    rule = relocated(matches, pages, root)
    if root.is_relative_to(pages):
        return Exclusion(reason, lambda path: path.lower().endswith(_DOCUMENTS) and rule(path))
    return Exclusion(reason, rule, path_prefix(pages, root) if pages.is_relative_to(root) else "")


def _post_folders(plugins: Mapping[Any, object]) -> Iterator[str]:
    """Yield the folder of posts of each instance of Material's blog plugin, with a slash at its end."""
    for name, options in plugins.items():
        if isinstance(name, str) and re.fullmatch(r"(material/)?blog( #\d+)?", name):
            options = options if isinstance(options, dict) else {}
            blog, posts = options.get("blog_dir") or "blog", options.get("post_dir") or "{blog}/posts"
            yield f"{posixpath.normpath(str(posts).replace('{blog}', str(blog)))}/".removeprefix("./")


def _is_draft(file: Path) -> bool:
    """Say whether a page has `draft: true`, with which Material's blog leaves a post out."""
    try:
        if file.suffix.lower() not in _MARKDOWN or file.is_symlink() or not file.is_file():
            return False
        with file.open("rb") as page:
            start = page.read(_FRONT_MATTER_BYTES)
    except OSError:
        return False
    front_matter = _FRONT_MATTER.match(decode(start)) if b"draft" in start else None
    return bool(front_matter and _DRAFT.search(front_matter[1]))


def _exclude_plugin_matcher(options: object) -> Callable[[str], bool]:
    """Return a test for the paths that the plugin mkdocs-exclude leaves out, given its options."""
    expressions = []
    for key, translate in (("glob", fnmatch.translate), ("regex", str)):
        value = options.get(key) if isinstance(options, dict) else None
        for pattern in value if isinstance(value, list) else [value]:
            if isinstance(pattern, str):
                expressions.append(translate(pattern))
    return _any_of(expressions)


def _sphinx_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Match as Sphinx does: the whole path, where only `**` crosses a slash."""
    matches = _any_of([_SPHINX_WILDCARD.sub(_sphinx_expression, pattern) + "$" for pattern in patterns])
    return lambda path: matches(unicodedata.normalize("NFC", path))


def _sphinx_expression(found: re.Match[str]) -> str:
    """Translate one wildcard, character class or plain character of a Sphinx pattern to a regex."""
    piece = found[0]
    if piece.startswith("[") and len(piece) > 2:
        is_negated = piece.startswith("[!")
        members = re.sub(r"([\\^\[\]])", r"\\\1", piece[2 if is_negated else 1 : -1])
        return f"[^/{members}]" if is_negated else f"[{members}]"
    return {"**": ".*", "*": "[^/]*", "?": "[^/]"}.get(piece) or re.escape(piece)


def _any_of(expressions: Sequence[str]) -> Callable[[str], bool]:
    """Return a test that is true for a path whose start matches any of these regular expressions."""
    compiled = []
    for expression in expressions:
        # The site's own build reports a malformed one.
        with suppress(re.error, RecursionError, OverflowError):
            compiled.append(re.compile(expression))
    return lambda path: any(expression.match(path) for expression in compiled)
