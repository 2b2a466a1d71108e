"""Finds the symbol, the lines or the folder that an agent names."""

import difflib
import posixpath
import re

from mkdocs_repoplan.analysis.search_index import Hit
from mkdocs_repoplan.changes.impact.lookup import symbols_named
from mkdocs_repoplan.errors import RepoplanError, SymbolError
from mkdocs_repoplan.graph import queries
from mkdocs_repoplan.graph.model import Symbol
from mkdocs_repoplan.mcp.workspace import View

_CANDIDATES = 20
# An agent may paste a whole line of an earlier answer, so text after the line numbers is ignored.
_CITATION = re.compile(r"(.+?)[:#]L?(\d{1,9})(?:-L?(\d{1,9}))?(?: .*)?")


def is_test(view: View, id: str) -> bool:
    return queries.is_test_code(view.run.graph, view.run.inventory, view.run.graph.symbols[id])


def find_passage(view: View, name: str) -> Hit | None:
    """Return the lines that a citation names, or all lines of a file without code. Else return None."""
    files = view.run.inventory.files
    cited = _CITATION.fullmatch(name.strip())
    path = _relative(view, cited[1] if cited else name)
    if cited and path not in files:
        path = _complete_path(path, list(files))
    if not cited and (path not in files or path in view.run.graph.symbols):
        return None
    length = files[path].lines
    start, end = (int(cited[2]), int(cited[3] or cited[2])) if cited else (1, length)
    if not 1 <= start <= min(end, length):
        raise RepoplanError(f"{name!r} names no lines. The file has {length}.")
    return Hit(path, start, min(end, length), None, 0)


def _complete_path(ending: str, paths: list[str]) -> str:
    """Return the one path that ends like this. Agents copy names from maps, which leave out the folder."""
    matches = [path for path in paths if path.endswith(f"/{ending}")]
    if len(matches) == 1:
        return matches[0]
    hint = f" Did you mean {', '.join(matches[:_CANDIDATES])}?" if matches else did_you_mean(ending, paths)
    raise RepoplanError(f"No file is read at {ending!r}.{hint} Give a path from the repository's root.")


def find_symbol(view: View, name: str) -> Symbol:
    """Return the one symbol that a name, id, path or citation means. The error lists any candidates."""
    graph, typed = view.run.graph, _relative(view, name.strip().removesuffix("()"))
    if place := find_passage(view, name):
        if place.path not in graph.symbols:
            raise SymbolError(f"{place.path} holds no code. Name a definition or a code file.")
        return graph.symbol_at(place.path, place.start, place.end)
    if typed == ".":
        raise SymbolError("Give a name, or use `search` to find one.")
    found = symbols_named(typed, view.run.inventory, graph)
    if len(found) > 1:
        best = source_first(view, found)[:_CANDIDATES]
        listed = "".join(f"\n{s.id} ({s.kind}, L{s.start}-L{s.end})" for s in best)
        raise SymbolError(
            f"{name!r} fits {len(found)} symbols. Give an id, such as these {len(best)}:{listed}"
        )
    return found[0] if found else graph.find(typed)


def source_first(view: View, symbols: list[Symbol]) -> list[Symbol]:
    """Sort symbols so that those in tests come last."""
    return sorted(symbols, key=lambda symbol: is_test(view, symbol.id))


def _relative(view: View, typed: str) -> str:
    """Normalise a typed path, absolute or with backslashes, to one from the repository's root."""
    root = f"{view.run.project.root.as_posix()}/"
    return posixpath.normpath(f"{typed.strip()}/".replace("\\", "/").removeprefix(root).strip("/"))


def known_path(view: View, typed: str) -> str:
    """Return the file or folder that an agent typed, which must be in the inventory. The root is empty."""
    path, files = _relative(view, typed), view.run.inventory.files
    if path == ".":
        return ""
    if path in files or any(name.startswith(f"{path}/") for name in files):
        return path
    near = did_you_mean(path, list({name.rpartition("/")[0] for name in files}))
    raise RepoplanError(f"No file is read at {typed!r}.{near} Give a path from the repository's root.")


def did_you_mean(typed: str, known: list[str]) -> str:
    """Return a sentence, with a space before it, that suggests close matches. Empty if there are none."""
    close = difflib.get_close_matches(typed, known)
    return f" Did you mean {', '.join(close)}?" if close else ""
