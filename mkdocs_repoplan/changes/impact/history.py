"""Rebuilds a `Version` of the repository at an earlier commit, from git's objects alone.

No checkout is made, and no filter or hook runs. The work has two stages. The first finds the files that
differ from the working tree and parses only those, which is enough to classify the changes. The second
resolves the whole earlier graph. It costs far more, and is needed only to find who used something that is
gone, and for the earlier system model.
"""

import contextlib
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.changes.impact.classifier import classify
from mkdocs_repoplan.changes.impact.git_objects import (
    LINK,
    SUBMODULE,
    TreeEntry,
    list_tree,
    read_blobs,
    submodule_head,
)
from mkdocs_repoplan.changes.impact.model import Change, ChangeKind
from mkdocs_repoplan.changes.impact.unchanged import unchanged_paths
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.graph import store
from mkdocs_repoplan.graph.build import bulk_work, update_graph
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.file_reader import LFS_POINTER, MAX_BYTES
from mkdocs_repoplan.repo.filetypes import BINARY_EXTENSIONS, IMAGE_EXTENSIONS, extension_of, language_of
from mkdocs_repoplan.repo.git import GitError, require_readable, run_git
from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.manifests import read_manifests
from mkdocs_repoplan.repo.model import File, Inventory
from mkdocs_repoplan.repo.own_paths import own_paths
from mkdocs_repoplan.repo.partial_clone import fetch_missing
from mkdocs_repoplan.repo.roles import Roles, signs_in
from mkdocs_repoplan.repo.secrets import is_sample_environment, is_secret_file
from mkdocs_repoplan.repo.text import as_text, decode, with_line_feeds
from mkdocs_repoplan.state import STATE_FOLDER

_RANGE = re.compile(r"(.*?)(\.\.\.?)(.*)", re.DOTALL)


def version_at(rev: str, now: Version, cache: Cache) -> Version:
    """Return the repository as it was at `rev`. Only the files that differ from `now` are read and parsed."""
    return with_full_graph(_partial_version(rev, now), now, cache)


def changes_since(rev: str, now: Version, cache: Cache) -> tuple[list[Change], Version]:
    """Return the changes since `rev`, and the earlier version to pass to `impacted_by`.

    That version gets its full graph only if a change may have removed edges. Otherwise nothing is looked up
    in it.
    """
    past = _partial_version(rev, now)
    changes = classify(past, now)
    has_loss = any(_may_lose_edges(change, now) for change in changes if change.path not in past.unread)
    return changes, with_full_graph(past, now, cache) if has_loss else past


def _may_lose_edges(change: Change, now: Version) -> bool:
    """True if the users of what changed may have an edge to it only in the earlier graph."""
    if change.names or change.old_id or change.kind is ChangeKind.DELETED:
        return True
    if change.path not in now.inventory.files:
        return True
    # Where a type implements an interface by having its methods, changing a method can remove that edge.
    language = language_named(now.inventory.files[change.path].language)
    is_method = change.id in now.graph.symbols and now.graph.symbols[change.id].kind is Kind.METHOD
    return bool(language and language.structural) and is_method and change.kind is not ChangeKind.BODY


def _partial_version(rev: str, now: Version) -> Version:
    """Return the version at `rev` with all of its files, but a graph of only those that differ from `now`."""
    current = now.inventory
    commit = commit_named(rev, current)
    try:
        fetch_missing(current.root, commit)
        tree = _tree(current, commit)
        # The files of these cannot be compared: they are not checked out, or at another commit.
        submodules = tuple(f"{path}/" for path, entry in tree.items() if entry.mode == SUBMODULE)
        gone = _changed_for_git(current, tree, _missing_paths(tree, current))
        edited = _changed_for_git(current, tree, _paths_with_other_bytes(tree, current))
        readable = [tree[path] for path in edited + gone if _is_readable(tree[path])]
        contents = read_blobs(current.root, readable, MAX_BYTES)
        unread = set(_changed_unread(tree, current, submodules))
    except GitError as error:
        raise RepositoryError(f"Git cannot read {rev!r}: {error}. Mend that, and run again.") from None

    files = {p: file for p, file in current.files.items() if p in tree or p.startswith(submodules)}
    roles = _roles_in(tree, current) if gone else None
    differing = []
    for path in edited + gone:
        text = as_text(contents[path], path) if path in contents else "\0"
        if "\0" in text or contents[path].startswith(LFS_POINTER):
            unread.add(path)
        elif path not in files or text != now.text(path):  # Line endings may be all that differs.
            differing.append(path)
            # Both versions are parsed alike, or a header that is C++ only by its neighbours would differ.
            if roles and path not in files:
                name = posixpath.basename(path)
                language = language_of(name, text.encode(errors="replace"))
                role = roles.of(path, language, signs_in(name, language, contents[path]), {})
            else:
                language, role = files[path].language, files[path].role
            lines = len(text.removesuffix("\n").split("\n")) if text else 0
            files[path] = File(path, language, role, tree[path].blob, len(contents[path]), lines, True, False)
        elif with_line_feeds(decode(contents[path])) != with_line_feeds(decode(current.content(path))):
            unread.add(path)  # Only a secret changed, which neither version shows.
    all_contents = {**current.contents, **{tree[path].blob: contents[path] for path in differing}}
    inventory = Inventory(
        current.root, dict(sorted(files.items())), remote=current.remote, contents=all_contents
    )
    # Only what differs is parsed, which is enough to classify the changes.
    with bulk_work():
        graph, _ = update_graph(replace(inventory, files={p: files[p] for p in differing}), store.Snapshot())
    return Version(inventory, graph, tuple(sorted(unread)), is_partial=True)


def _roles_in(paths: Collection[str], current: Inventory) -> Roles:
    """Return the roles for an earlier commit's paths, going by the working tree's manifests and settings."""
    return Roles(paths, own_paths(paths, lambda path: current.text(path) if path in current.files else ""))


def with_full_graph(past: Version, now: Version, cache: Cache) -> Version:
    """Resolve the whole graph of a partial version, reusing what is cached for the working tree."""
    if not past.is_partial:
        return past
    if past.inventory.files == now.inventory.files:
        return replace(now, unread=past.unread)
    # Most of what is known of the working tree holds for this version too, also the readings of its code.
    own_cache = cache.read_only(cache.memo.without(store.Snapshot))
    inventory = replace(past.inventory, cache=own_cache)
    inventory = replace(inventory, manifests=read_manifests(inventory))
    known = cache.memo.get(store.Snapshot, list[store.Snapshot])
    with bulk_work():
        graph, snapshot = update_graph(inventory, known[0] if known else store.load(cache))
    # The system model finds the files' facts there, as it does after `build_graph`.
    own_cache.memo.get(store.Snapshot, list[store.Snapshot]).append(snapshot)
    return Version(inventory, graph, past.unread)


def commit_named(rev: str, current: Inventory) -> str:
    """Return the commit to compare with. A range must end at the commit that is checked out."""
    if current.commit is None:
        require_readable(current.root)
        raise RepositoryError(
            f"{current.root} is in no git repository with a commit, so there is no {rev!r} to compare with. "
            "Commit first, or name a symbol instead."
        )

    def resolved(name: str) -> str:
        with contextlib.suppress(GitError):
            if name.isprintable() and not name.startswith(("-", "^")):
                found = run_git(current.root, "rev-parse", "--verify", name)
                return run_git(current.root, "rev-parse", "--verify", f"{found}^{{commit}}")
        raise RepositoryError(
            f"{name!r} names no commit in {current.root}. Give a branch, a tag or a commit such as HEAD~1; "
            "in a shallow clone, fetch it first."
        )

    if not (span := _RANGE.fullmatch(rev)):
        return resolved(rev)
    start = resolved(span[1] or "HEAD")
    if resolved(span[3] or "HEAD") != current.commit:
        raise RepositoryError(
            f"{rev!r} ends at {span[3]}, but the comparison is with the working tree. "
            f"Check out {span[3]} first."
        )
    try:
        return run_git(current.root, "merge-base", start, current.commit) if span[2] == "..." else start
    except GitError:
        raise RepositoryError(
            f"{span[1]} and HEAD have no commit in common. In a shallow clone, run `git fetch --unshallow`."
        ) from None


def _tree(current: Inventory, commit: str) -> dict[str, TreeEntry]:
    """Return a commit's entries by path, without excluded files and those that repoplan writes."""
    found = {}
    for entry in list_tree(current.root, commit):
        path = entry.path
        is_ours = not {STATE_FOLDER, MAP_NAME}.isdisjoint(path.split("/"))
        if path in current.files or not (is_ours or current.is_excluded(path)):
            found[path] = entry
    return found


def _missing_paths(tree: Mapping[str, TreeEntry], current: Inventory) -> list[str]:
    """Return the paths of the commit that are not on disk."""
    root = f"{current.root}{os.sep}"
    return [path for path in tree if path not in current.files and not os.path.lexists(root + path)]


def _paths_with_other_bytes(tree: Mapping[str, TreeEntry], current: Inventory) -> list[str]:
    return [path for path, file in current.files.items() if path in tree and tree[path].blob != file.digest]


def _changed_for_git(current: Inventory, tree: Mapping[str, TreeEntry], paths: Sequence[str]) -> list[str]:
    """Return those of the paths that git would call changed."""
    unchanged = unchanged_paths(current.root, (tree[path] for path in paths))
    return [path for path in paths if path not in unchanged]


def _is_readable(entry: TreeEntry) -> bool:
    """True for a file that an inventory would read as text, going by its name and mode."""
    path = entry.path
    is_text = extension_of(posixpath.basename(path)) not in BINARY_EXTENSIONS | IMAGE_EXTENSIONS
    is_secret = is_secret_file(path) and not is_sample_environment(path)
    return entry.mode not in (SUBMODULE, LINK) and is_text and path.isprintable() and not is_secret


def _changed_unread(
    tree: Mapping[str, TreeEntry], current: Inventory, submodules: tuple[str, ...]
) -> Iterator[str]:
    """Yield the submodules and the skipped files that are new or differ."""
    known = []
    for path in (each.path for each in current.skipped):
        if current.is_excluded(path) or path.startswith(submodules):
            continue
        file = current.root / path
        with contextlib.suppress(OSError):
            if not (file.is_symlink() or file.is_file()):
                continue
            if path in tree:
                known.append(path)
            else:
                yield path
    yield from _changed_for_git(current, tree, known)
    for path, entry in tree.items():
        if entry.mode == SUBMODULE and submodule_head(current.root / path):
            yield path
