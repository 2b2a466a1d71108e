"""An import hook that makes an install of the user's checkout import from the worktree instead.

Its folder is put on `PYTHONPATH`, so every Python that an oracle starts runs it first. That is the user's
interpreter, so it may need nothing but the standard library of Python 3.7.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

_ORIGINAL = os.environ.get("REPOPLAN_ORIGINAL", "") + os.sep
_WORKTREE = os.environ.get("REPOPLAN_WORKTREE", "") + os.sep
# A file that is created to tell `apply` that a test runner has started with this hook.
_HOOK_MARK = os.environ.get("REPOPLAN_HOOK_MARK", "")
_PREFIXES = tuple(os.path.realpath(prefix) + os.sep for prefix in (sys.prefix, sys.base_prefix))
_INSTALLED = (_WORKTREE, *(prefix for prefix in _PREFIXES if not _ORIGINAL.startswith(prefix)))


def _in_worktree(path: str) -> str:
    """Return the worktree's counterpart of a path in the checkout, or the path itself if there is none."""
    real = os.path.realpath(path) + os.sep
    if not real.startswith(_ORIGINAL) or real.startswith(_INSTALLED):
        return path
    counterpart = os.path.normpath(_WORKTREE + real[len(_ORIGINAL) :])
    return counterpart if os.path.lexists(counterpart) else path


def _installed_from(site: str) -> list[str]:
    """Return the folders of the checkout that were installed in `site` as a copy, as by `pip install .`."""
    # Imported late, so that a Python that loads no package does not pay for them.
    import json
    from urllib.parse import unquote, urlsplit

    folders = []
    for name in os.listdir(site) if os.path.isdir(site) else ():  # noqa: PTH112, PTH208
        try:
            with open(os.path.join(site, name, "direct_url.json"), "rb") as file:  # noqa: PTH118, PTH123
                source = json.load(file)
        except (OSError, ValueError):
            continue
        if "dir_info" in source and not source["dir_info"].get("editable"):
            path = unquote(urlsplit(source["url"]).path)
            folders.append(path.lstrip("/") if os.name == "nt" else path)
    return folders


class _WorktreeFinder:
    """Asks the other finders for a module, and redirects an answer that lies in the checkout.

    Rewriting `sys.path` is not enough, since editable installs also use import hooks and trees of links.
    """

    def __init__(self) -> None:
        self._asking: set[str] = set()
        self._copied: dict[str, list[str]] = {}

    def find_spec(self, name: str, path: list[str] | None = None, target: None = None) -> ModuleSpec | None:
        """Find a module as Python would, in the worktree if it is ours. Also note a test runner's start."""
        if name in self._asking:  # This finder is among those that it asks.
            return None
        if name in ("_pytest", "unittest") and _HOOK_MARK:
            with suppress(OSError), open(_HOOK_MARK, "w"):  # noqa: PTH123
                pass
        self._asking.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self._asking.discard(name)
        if spec and spec.has_location and spec.origin and _in_worktree(spec.origin) != spec.origin:
            return spec_from_file_location(name, _in_worktree(spec.origin))
        if spec and spec.has_location and spec.origin and (source := self._source_of_copy(spec.origin)):
            # What the build added, such as a compiled module, is in the copy alone.
            folders = spec.submodule_search_locations
            folders = folders and [os.path.dirname(source), *folders]  # noqa: PTH120
            return spec_from_file_location(name, source, submodule_search_locations=folders)
        if spec and not spec.has_location and spec.submodule_search_locations:
            folders = list(spec.submodule_search_locations)
            if list(map(_in_worktree, folders)) != folders:
                spec.submodule_search_locations = list(map(_in_worktree, folders))
        return spec

    def _source_of_copy(self, origin: str) -> str | None:
        """Return the worktree's version of a file that was installed from the checkout."""
        site, found, inner = origin.rpartition(f"-packages{os.sep}")
        if not found:
            return None
        site += found
        if site not in self._copied:
            self._copied[site] = []  # Reading it imports modules, which come back here.
            self._copied[site] = _installed_from(site)
        for project in self._copied[site]:
            for layout in ("src", "lib", "python", ""):
                original = os.path.join(project, layout, inner)  # noqa: PTH118
                if _in_worktree(original) != original:
                    return _in_worktree(original)
        return None


def _start() -> None:
    """Redirect the search path, install the finder, and run any `sitecustomize` that this one hides."""
    here = os.path.dirname(__file__)  # noqa: PTH120
    sys.path[:] = [_in_worktree(entry) for entry in sys.path if entry != here]
    sys.meta_path.insert(0, _WorktreeFinder())  # type: ignore[arg-type]
    # This file hides the interpreter's own.
    hidden = PathFinder.find_spec("sitecustomize")
    if hidden and hidden.loader:
        hidden.loader.exec_module(module_from_spec(hidden))


if __name__ == "sitecustomize" and "REPOPLAN_WORKTREE" in os.environ:
    _start()
