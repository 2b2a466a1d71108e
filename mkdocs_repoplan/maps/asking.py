"""Has a model describe files, and then folders from the deepest up."""

import logging
from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from posixpath import basename

from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.llm import Client, Request, cut, list_schema, object_schema, prompt
from mkdocs_repoplan.maps.atlas import Atlas
from mkdocs_repoplan.maps.document import Voice, Words, digest, entries_of, one_line
from mkdocs_repoplan.maps.facts import CONCEPTS, SENTENCE
from mkdocs_repoplan.repo.model import folders_above

log = logging.getLogger(__name__)

_INPUT_TOKENS = 4000
_OUTPUT_TOKENS = 300
_ARCHITECTURE = 160
_TEXT = {"type": "string"}
_SCHEMAS = {
    "file": object_schema(purpose=_TEXT, concepts=list_schema(_TEXT, 3)),
    "folder": object_schema(role=_TEXT, architecture=_TEXT),
}


def describe(atlas: Atlas, client: Client, *, again: bool, named: Collection[str] | None) -> list[str]:
    """Add the words that are lacking to the atlas, and return the paths that got no usable reply.

    `again` passes over stored words. With `named` files and folders, others cost a call only if changed.
    """
    folders = [folder for folder in atlas.files if not atlas.stored(folder).obstacle]
    failed: list[str] = []
    unasked: list[BudgetSpent] = []

    def gather(work: Callable[[str], Words], paths: Iterable[str], label: str) -> None:
        stop = None
        # Calls under way are waited for even after a failure, so that the cache gets them.
        for path, result in client.each(work, paths, label):
            if isinstance(result, Words):
                atlas.new_words[path] = result
            elif isinstance(result, ModelError | CallFailed) and client.has_stopped:
                stop = stop or result
            elif isinstance(result, BudgetSpent):
                unasked.append(result)
            else:
                log.warning("The model did not describe %s. %s", path or ".", result)
                failed.append(path or ".")
        if stop:
            raise type(stop)(f"{stop} No map was changed.")

    def due_files(folder: str) -> Iterable[str]:
        listed = entries_of(atlas.stored(folder).text)
        for path in atlas.files[folder]:
            entry = atlas.facts_of(path)
            is_changed = f" #{entry.words.about}" not in listed.get(basename(path), "")
            is_wanted = named is None or is_changed or any(p in named for p in (path, *folders_above(path)))
            has_text = atlas.inventory.files[path].lines and not entry.mark
            if is_wanted and has_text and (again or not atlas.kept_words(path)):
                yield path

    def is_due(folder: str) -> bool:
        if again or not (words := atlas.stored(folder).words):
            return named is None or folder in touched
        return words.about != digest(atlas.outline(folder))

    files = [path for folder in folders for path in due_files(folder)]
    touched = {folder for path in files for folder in folders_above(path)}
    gather(lambda path: _ask(client, "file", path, atlas.inventory.text(path)), files, "Describing files")
    for _, level in groupby(sorted(folders, key=_depth, reverse=True), _depth):
        gather(
            lambda f: _ask(client, "folder", f, atlas.outline(f)), filter(is_due, level), "Describing folders"
        )
    if unasked:
        log.info("Descriptions left for a later run: %d. %s", len(unasked), unasked[0])
    return sorted(failed)


def _depth(folder: str) -> int:
    return folder.count("/") + bool(folder)


def _ask(client: Client, kind: str, path: str, material: str) -> Words:
    def accept(reply: object) -> Words:
        match reply:
            case {"purpose": str(summary), "concepts": list(terms)} if kind == "file":
                tidy = (one_line(term, 30) for term in terms[:CONCEPTS] if isinstance(term, str))
                detail = ", ".join(filter(None, tidy))
            case {"role": str(summary), "architecture": str(detail)} if kind == "folder":
                detail = one_line(detail, _ARCHITECTURE)
            case _:
                raise BadReply(f"The reply must have the fields {' and '.join(_SCHEMAS[kind]['required'])}.")
        if not (summary := one_line(summary, SENTENCE)) or (kind == "folder" and not detail):
            raise BadReply("No field may be empty.")
        return Words(summary, detail, Voice.MODEL, digest(material))

    system = prompt("map_system.jinja", kind=kind, settings=client.settings)
    text = prompt("map.jinja", kind=kind, path=path or ".", material=cut(material, _INPUT_TOKENS))
    return client.ask(Request(system, text, _SCHEMAS[kind], f"map_{kind}", _OUTPUT_TOKENS), accept)
