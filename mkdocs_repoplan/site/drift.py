"""Remembers the code that hand-written pages cite, and tells when it no longer reads as it did.

`repoplan check --accept` stores two hashes of each cited symbol or file in accepted.json: one of its text,
and one of its tokens, which comments and layout do not change. A later `check` reports a link as drifted
if both differ. A symbol that has only moved is recognised at its new place.
"""

import logging
from collections.abc import Mapping, Sequence

import msgspec

from mkdocs_repoplan.console import count
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.pages.anchors import Anchor, anchor_id, anchor_of, locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json
from mkdocs_repoplan.repo.mergeable_json import scattered_items
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.handwritten import CodeLink
from mkdocs_repoplan.state import STATE_FOLDER, State

log = logging.getLogger(__name__)

ACCEPTED_FILE = "accepted.json"
_VERSION = 2
_SLOTS = 2000
"""The blank lines that keep entries apart. Two branches that each add one conflict once in so many."""
_ACCEPT = "`repoplan check --accept`"


class _AcceptedVersion(msgspec.Struct):
    """What every version of the file has, read first to tell which one it is."""

    version: int


class _AcceptedV1(_AcceptedVersion):
    code: dict[str, str]


class _AcceptedCode(msgspec.Struct):
    hashes: tuple[str, str]
    """Of the text, and of the tokens."""


class _Accepted(_AcceptedVersion):
    code: dict[str, _AcceptedCode | None]
    """Each cited symbol or file, by its id. Pages are not named, so they may move freely.

    The first entry is an empty placeholder, so that every real one can start with a comma.
    """


def accept_links(
    links: Sequence[CodeLink], inventory: Inventory, graph: Graph, state: State
) -> list[Problem]:
    """Record the cited code as it is now, unless the record that is there cannot be read."""
    accepted = _read(state)
    if isinstance(accepted, Problem):
        return [accepted]
    anchors = {}
    for link in links:
        anchor = anchor_of(link.citation, graph, inventory)
        before = (accepted or {}).get(anchor.id)
        # An edited comment must not change the record, or it could conflict with another branch.
        is_unchanged = before and before.token_hash and before.token_hash == anchor.token_hash
        anchors[anchor.id] = before if before and is_unchanged else anchor
    if anchors != accepted and not state.write(ACCEPTED_FILE, _encode(anchors)):
        raise RepoplanError(f"{state.folder / ACCEPTED_FILE} cannot be written, so nothing is accepted.")
    log.info("Accepted the code behind %s. Commit %s.", count(len(links), "link"), ACCEPTED_FILE)
    return []


def drifted_links(
    links: Sequence[CodeLink], inventory: Inventory, graph: Graph, state: State
) -> list[Problem]:
    """Return the links whose code is not as it was accepted. The first acceptance turns this on."""
    accepted = _read(state)
    if isinstance(accepted, Problem):
        return [accepted]
    if accepted is None:
        if links:
            log.info("To hear when the code behind %s changes, run %s.", count(len(links), "link"), _ACCEPT)
        return []
    # What was accepted under an id that is gone counts for the symbol that has its code today.
    moved = {}
    for id, anchor in accepted.items():
        if id not in graph.symbols and (now := locate(anchor, graph, inventory).citation):
            moved[anchor_id(now)] = anchor
    known = moved | accepted
    problems = []
    for link in links:
        anchor = anchor_of(link.citation, graph, inventory)
        if anchor.id not in known:
            problems.append(Problem("unaccepted", link.where, f"{anchor.id} is newly cited. Run {_ACCEPT}."))
        elif not _is_same_code(anchor, known[anchor.id]):
            message = (
                f"{anchor.id} has changed. Hold the page against {link.citation.place}, then run {_ACCEPT}."
            )
            problems.append(Problem("drift", link.where, message))
    return problems


def _is_same_code(one: Anchor, other: Anchor) -> bool:
    return one.hash == other.hash or (bool(one.token_hash) and one.token_hash == other.token_hash)


def _encode(anchors: Mapping[str, Anchor]) -> bytes:
    """Return the file's content, laid out so that git can merge what two branches have added."""
    entries = {}
    for id, anchor in anchors.items():
        entry = _AcceptedCode((anchor.hash, anchor.token_hash))
        entries[id] = f"{msgspec.json.encode(id).decode()}: {msgspec.json.encode(entry).decode()}"
    lines = scattered_items(entries, slots=_SLOTS, margin="    ")
    return f'{{\n  "version": {_VERSION},\n  "code": {{\n    "": null\n{lines}  }}\n}}\n'.encode()


def _read(state: State) -> dict[str, Anchor] | Problem | None:
    """Return the accepted code by id, a problem if the file cannot be read, or None if there is none."""
    content = state.read(ACCEPTED_FILE)
    if content is None:
        return None
    try:
        document = parse_json(content)
        version = msgspec.convert(document, _AcceptedVersion).version
        if version < _VERSION:
            return {id: Anchor(id, hash) for id, hash in msgspec.convert(document, _AcceptedV1).code.items()}
        if version == _VERSION:
            code = msgspec.convert(document, _Accepted).code
            return {
                id: Anchor(id, entry.hashes[0], token_hash=entry.hashes[1])
                for id, entry in code.items()
                if entry
            }
        fault = "is from a newer mkdocs-repoplan. Upgrade"
    except (ValueError, msgspec.ValidationError) as error:
        fault = f"cannot be read ({error}). Restore it from git, or delete it and run {_ACCEPT}"
        if has_merge_conflicts(content):
            fault = "has merge conflicts. Keep either side of each, and check again"
    return Problem("state", f"{STATE_FOLDER}/{ACCEPTED_FILE}", f"The file {fault}. It is left as it is.")
