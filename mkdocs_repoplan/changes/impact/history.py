"""The repository at an earlier commit, from git's objects alone: no checkout, filter or hook."""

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
from mkdocs_repoplan.changes.impact.unchanged import LFS_POINTER, unchanged_paths
from mkdocs_repoplan.changes.impact.version import Version
from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.graph import store
from mkdocs_repoplan.graph.build import bulk_work, update_graph
from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.language import language_named
from mkdocs_repoplan.repo.filetypes import BINARY_EXTENSIONS, IMAGE_EXTENSIONS, extension_of, language_of
from mkdocs_repoplan.repo.git import GitError, require_readable, run_git
from mkdocs_repoplan.repo.inventory import MAX_BYTES
from mkdocs_repoplan.repo.listing import MAP_NAME
from mkdocs_repoplan.repo.manifests import read_manifests
from mkdocs_repoplan.repo.model import File, Inventory
from mkdocs_repoplan.repo.own_folders import own_folders
from mkdocs_repoplan.repo.partial_clone import fetch_missing
from mkdocs_repoplan.repo.roles import Roles
from mkdocs_repoplan.repo.secrets import is_secret_file
from mkdocs_repoplan.repo.text import as_text, decode, with_line_feeds
from mkdocs_repoplan.state import STATE_FOLDER

_RANGE = re.compile(r"(.*?)(\.\.\.?)(.*)", re.DOTALL)


def version_at(rev: str, now: Version, cache: Cache) -> Version:
    """Return the repository as it was at `rev`. Only the files that differ from `now` are read and parsed."""
    return _linked(_outlined(rev, now), now, cache)


def changes_since(rev: str, now: Version, cache: Cache) -> tuple[list[Change], Version]:
    """Return the changes since `rev`, and as much of that version as following them needs.

    With a file added, the whole earlier graph would be resolved anew. Only a loss has users to look up there.
    """
    past = _outlined(rev, now)
    changes = classify(past, now)
    has_loss = any(_may_lose_edges(change, now) for change in changes if change.path not in past.unread)
    return changes, _linked(past, now, cache) if has_loss else past


def _may_lose_edges(change: Change, now: Version) -> bool:
    if change.names or change.old_id or change.kind is ChangeKind.DELETED:
        return True
    if change.path not in now.inventory.files:
        return True
    # Where a type implements an interface by having its methods, a changed method can part them.
    language = language_named(now.inventory.files[change.path].language)
    is_method = change.id in now.graph.symbols and now.graph.symbols[change.id].kind is Kind.METHOD
    return bool(language and language.structural) and is_method and change.kind is not ChangeKind.BODY


def _outlined(rev: str, now: Version) -> Version:
    today = now.inventory
    commit = commit_named(rev, today)
    try:
        fetch_missing(today.root, commit)
        tree = _tree(today, commit)
        # The files of these cannot be compared: they are not checked out, or at another commit.
        submodules = tuple(f"{path}/" for path, entry in tree.items() if entry.mode == SUBMODULE)
        gone = _changed(today, tree, _missing(tree, today))
        edited = _changed(today, tree, _differing(tree, today))
        readable = [tree[path] for path in edited + gone if _is_readable(tree[path])]
        contents = read_blobs(today.root, readable, MAX_BYTES)
        unread = set(_changed_unread(tree, today, submodules))
    except GitError as error:
        raise RepositoryError(f"Git cannot read {rev!r}: {error}. Mend that, and run again.") from None

    files = {p: file for p, file in today.files.items() if p in tree or p.startswith(submodules)}
    roles = _roles_in(tree, today) if gone else None
    differing = []
    for path in edited + gone:
        text = as_text(contents[path], path) if path in contents else "\0"
        if "\0" in text or contents[path].startswith(LFS_POINTER):
            unread.add(path)
        elif path not in files or text != now.text(path):  # Line endings may be all that differs.
            differing.append(path)
            # Both versions are parsed alike, or a header that is C++ only by its neighbours would differ.
            known = files.get(path)
            language = (
                known.language
                if known
                else language_of(posixpath.basename(path), text.encode(errors="replace"))
            )
            role = roles.of(path, language, contents[path], {}) if roles and path not in files else None
            lines = text.count("\n") + (text[-1:] not in "\n")
            blob, size = tree[path].blob, len(contents[path])
            files[path] = File(path, language, role or files[path].role, blob, size, lines, True, False)
        elif with_line_feeds(decode(contents[path])) != with_line_feeds(decode(today.content(path))):
            unread.add(path)  # Only a secret changed, which neither version shows.
    held = {**today.contents, **{tree[path].blob: contents[path] for path in differing}}
    inventory = Inventory(today.root, dict(sorted(files.items())), contents=held)
    # Only what differs is outlined, which is enough to classify the changes.
    with bulk_work():
        graph, _ = update_graph(replace(inventory, files={p: files[p] for p in differing}), store.Snapshot())
    return Version(inventory, graph, tuple(sorted(unread)))


def _roles_in(paths: Collection[str], today: Inventory) -> Roles:
    """Return the roles for an earlier commit's paths, going by today's manifests and settings."""
    return Roles(paths, own_folders(paths, lambda path: today.text(path) if path in today.files else ""))


def _linked(past: Version, now: Version, cache: Cache) -> Version:
    if past.inventory.files == now.inventory.files:
        return replace(now, unread=past.unread)
    inventory = replace(past.inventory, manifests=read_manifests(past.inventory))
    with bulk_work():
        return replace(past, inventory=inventory, graph=update_graph(inventory, store.load(cache))[0])


def commit_named(rev: str, today: Inventory) -> str:
    """Return the commit to compare with. A range must end at the commit that is checked out."""
    if today.commit is None:
        require_readable(today.root)
        raise RepositoryError(
            f"{today.root} is in no git repository with a commit, so there is no {rev!r} to compare with. "
            "Commit first, or name a symbol instead."
        )

    def resolved(name: str) -> str:
        with contextlib.suppress(GitError):
            if name.isprintable() and not name.startswith(("-", "^")):
                found = run_git(today.root, "rev-parse", "--verify", name)
                return run_git(today.root, "rev-parse", "--verify", f"{found}^{{commit}}")
        raise RepositoryError(
            f"{name!r} names no commit in {today.root}. Give a branch, a tag or a commit such as HEAD~1; "
            "in a shallow clone, fetch it first."
        )

    if not (span := _RANGE.fullmatch(rev)):
        return resolved(rev)
    start = resolved(span[1] or "HEAD")
    if resolved(span[3] or "HEAD") != today.commit:
        raise RepositoryError(
            f"{rev!r} ends at {span[3]}, but the comparison is with the working tree. "
            f"Check out {span[3]} first."
        )
    try:
        return run_git(today.root, "merge-base", start, today.commit) if span[2] == "..." else start
    except GitError:
        raise RepositoryError(
            f"{span[1]} and HEAD have no commit in common. In a shallow clone, run `git fetch --unshallow`."
        ) from None


def _tree(today: Inventory, commit: str) -> dict[str, TreeEntry]:
    found = {}
    for entry in list_tree(today.root, commit):
        path = entry.path
        is_ours = not {STATE_FOLDER, MAP_NAME}.isdisjoint(path.split("/"))
        if path in today.files or not (is_ours or today.is_excluded(path)):
            found[path] = entry
    return found


def _missing(tree: Mapping[str, TreeEntry], today: Inventory) -> list[str]:
    root = f"{today.root}{os.sep}"
    return [path for path in tree if path not in today.files and not os.path.lexists(root + path)]


def _differing(tree: Mapping[str, TreeEntry], today: Inventory) -> list[str]:
    return [path for path, file in today.files.items() if path in tree and tree[path].blob != file.digest]


def _changed(today: Inventory, tree: Mapping[str, TreeEntry], paths: Sequence[str]) -> list[str]:
    """Return those of the paths that git would call changed."""
    unchanged = unchanged_paths(today.root, (tree[path] for path in paths))
    return [path for path in paths if path not in unchanged]


def _is_readable(entry: TreeEntry) -> bool:
    path = entry.path
    is_text = extension_of(posixpath.basename(path)) not in BINARY_EXTENSIONS | IMAGE_EXTENSIONS
    return entry.mode not in (SUBMODULE, LINK) and is_text and path.isprintable() and not is_secret_file(path)


def _changed_unread(
    tree: Mapping[str, TreeEntry], today: Inventory, submodules: tuple[str, ...]
) -> Iterator[str]:
    """Yield the submodules and the skipped files that are new or differ."""
    known = []
    for path in (each.path for each in today.skipped):
        if today.is_excluded(path) or path.startswith(submodules):
            continue
        file = today.root / path
        with contextlib.suppress(OSError):
            if not (file.is_symlink() or file.is_file()):
                continue
            if path in tree:
                known.append(path)
            else:
                yield path
    yield from _changed(today, tree, known)
    for path, entry in tree.items():
        if entry.mode == SUBMODULE and submodule_head(today.root / path):
            yield path
