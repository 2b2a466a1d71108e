"""Remembers the code that hand-written pages cite, and tells when it no longer reads as it did."""

import json
import logging
from collections.abc import Sequence

import msgspec

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.graph.model import Graph
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.state import STATE_FOLDER, State
from mkdocs_repoplan.wiki.anchors import Anchor, anchor_of, locate
from mkdocs_repoplan.wiki.citations import Problem
from mkdocs_repoplan.wiki.handwritten import CodeLink
from mkdocs_repoplan.wiki.plural import count

log = logging.getLogger(__name__)

ACCEPTED_FILE = "accepted.json"
_VERSION = 1
_ACCEPT = "`repoplan check --accept`"


class _Versioned(msgspec.Struct):
    version: int


class _Accepted(_Versioned):
    code: dict[str, str]
    """The hash of each cited symbol or file, by its id. Pages are not named, so they may move freely."""


def accept_links(links: Sequence[CodeLink], inventory: Inventory, state: State) -> list[Problem]:
    """Record the cited code as it is now, unless the record that is there cannot be read."""
    accepted = _read(state)
    if isinstance(accepted, Problem):
        return [accepted]
    anchors = sorted(anchor_of(link.citation, inventory) for link in links)
    code = {anchor.id: anchor.hash for anchor in anchors}
    content = json.dumps({"version": _VERSION, "code": code}, indent=2, ensure_ascii=False) + "\n"
    if code != accepted and not state.write(ACCEPTED_FILE, content.encode()):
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
    moved = {}
    for id, hash in accepted.items():
        if id not in graph.symbols and (now := locate(Anchor(id, hash), graph, inventory).citation):
            moved[anchor_of(now, inventory).id] = hash
    hashes, problems = moved | accepted, []
    for link in links:
        anchor = anchor_of(link.citation, inventory)
        if anchor.id not in hashes:
            problems.append(Problem("unaccepted", link.where, f"{anchor.id} is newly cited. Run {_ACCEPT}."))
        elif anchor.hash != hashes[anchor.id]:
            message = (
                f"{anchor.id} has changed. Hold the page against {link.citation.place}, then run {_ACCEPT}."
            )
            problems.append(Problem("drift", link.where, message))
    return problems


def _read(state: State) -> dict[str, str] | Problem | None:
    content = state.read(ACCEPTED_FILE)
    if content is None:
        return None
    try:
        document = parse_json(content)
        if msgspec.convert(document, _Versioned).version <= _VERSION:
            return msgspec.convert(document, _Accepted).code
        fault = "is from a newer mkdocs-repoplan. Upgrade"
    except (ValueError, msgspec.ValidationError) as error:
        fault = f"cannot be read ({error}). Restore it from git, or delete it and run {_ACCEPT}"
        if has_merge_conflicts(content):
            fault = "has merge conflicts. Keep either side of each, and check again"
    return Problem("state", f"{STATE_FOLDER}/{ACCEPTED_FILE}", f"The file {fault}. It is left as it is.")
