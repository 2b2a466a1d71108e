"""Follows the symbols of a model's plan into files that have been renamed or moved.

A symbol's id starts with the path of its file, so a rename makes every stored id of that file unknown.
The heuristic planner simply plans such pages again, but a model's choice of symbols cannot be made again.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from posixpath import basename, dirname

from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.planning.model import path_of
from mkdocs_repoplan.planning.validation import Validated


def with_moved_symbols(
    stored: Validated, new_files: Sequence[str], kept_back: Collection[str], graph: Graph
) -> Validated:
    """Give each page back those of its symbols whose file is gone, and that one of `new_files` defines.

    The old path then no longer counts as one of that page's missing files, so the renamed file goes to the
    page that held it, and not to one that only had some of its symbols. A file that is `kept_back` has not
    moved, and is left to `withdrawal`.
    """
    pages = []
    missing_files = {slug: list(paths) for slug, paths in stored.missing_files.items()}
    for page in stored.pages:
        symbols = list(page.symbols)
        for old_id in stored.missing_symbols.get(page.slug, ()):
            if path_of(old_id) in kept_back:
                continue
            missing_files[page.slug].remove(path_of(old_id))
            new_id = _new_id(old_id, new_files, graph)
            if new_id and new_id not in symbols:
                symbols.append(new_id)
        pages.append(replace(page, symbols=tuple(symbols)))
    return replace(
        stored, pages=pages, missing_files={slug: paths for slug, paths in missing_files.items() if paths}
    )


def _new_id(old_id: str, new_files: Sequence[str], graph: Graph) -> str | None:
    """Return a symbol's id in the one new file that defines it. The old name or folder settles a tie."""
    old_path, _, name = old_id.partition("::")
    defining = [path for path in new_files if f"{path}::{name}" in graph.symbols]
    same_name = [path for path in defining if basename(path) == basename(old_path)]
    same_folder = [path for path in defining if dirname(path) == dirname(old_path)]
    candidates = same_name or same_folder or defining
    return f"{candidates[0]}::{name}" if len(candidates) == 1 else None
