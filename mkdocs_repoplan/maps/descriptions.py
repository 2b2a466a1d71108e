"""Has a model describe files, and then folders from the deepest up."""

import logging
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import groupby
from posixpath import basename

from mkdocs_repoplan.errors import BadReply, BudgetSpent, CallFailed, ModelError
from mkdocs_repoplan.llm import Client, Request, cut, list_schema, object_schema, prompt
from mkdocs_repoplan.maps.builder import MapBuilder
from mkdocs_repoplan.maps.document import Description, Origin, digest, entries_of, one_line
from mkdocs_repoplan.maps.facts import CONCEPTS, SENTENCE_WIDTH
from mkdocs_repoplan.repo.model import folders_above

log = logging.getLogger(__name__)

_INPUT_TOKENS = 4000
_OUTPUT_TOKENS = 300
_ARCHITECTURE_WIDTH = 160
_CONCEPT_WIDTH = 30


class _Subject(StrEnum):
    FILE = "file"
    FOLDER = "folder"


_TEXT = {"type": "string"}
_SCHEMAS = {
    _Subject.FILE: object_schema(purpose=_TEXT, concepts=list_schema(_TEXT, 3)),
    _Subject.FOLDER: object_schema(role=_TEXT, architecture=_TEXT),
}


def describe(builder: MapBuilder, client: Client, *, again: bool, named: Collection[str] | None) -> list[str]:
    """Put a model's descriptions into the builder, and return the paths that got no usable reply.

    `again` also asks for those that are stored. If files or folders are `named`, other files are asked for
    only if they have changed since their map was written.
    """
    describer = _Describer(builder, client)
    folders = [folder for folder in builder.files if not builder.stored(folder).obstacle]
    files = [path for folder in folders for path in _files_to_describe(builder, folder, again, named)]
    describer.ask_for_each(_Subject.FILE, files)

    above_new_files = {folder for path in files for folder in folders_above(path)}

    def needs_description(folder: str) -> bool:
        stored = builder.stored(folder).description
        if again or not stored:
            return named is None or folder in above_new_files
        return stored.content_hash != digest(builder.outline(folder))

    # A folder's outline quotes its subfolders' roles, so each level waits for the one below it.
    for _, level in groupby(sorted(folders, key=_depth, reverse=True), _depth):
        describer.ask_for_each(_Subject.FOLDER, filter(needs_description, level))
    if over_budget := describer.over_budget:
        log.info("Descriptions left for a later run: %d. %s", len(over_budget), over_budget[0])
    return sorted(describer.failed)


def _files_to_describe(
    builder: MapBuilder, folder: str, again: bool, named: Collection[str] | None
) -> Iterator[str]:
    """Yield the files of one folder that need a call. The arguments are those of `describe`."""
    stored_entries = entries_of(builder.stored(folder).text)
    for path in builder.files[folder]:
        entry = builder.plain_entry(path)
        is_changed = f" #{entry.description.content_hash}" not in stored_entries.get(basename(path), "")
        is_named = named is None or any(each in named for each in (path, *folders_above(path)))
        has_text = builder.inventory.files[path].lines and not entry.skip_reason
        if (is_named or is_changed) and has_text and (again or not builder.stored_description(path)):
            yield path


def _depth(folder: str) -> int:
    return folder.count("/") + 1 if folder else 0


@dataclass
class _Describer:
    """Makes the calls, and collects what became of them."""

    builder: MapBuilder
    client: Client
    failed: list[str] = field(default_factory=list)
    over_budget: list[BudgetSpent] = field(default_factory=list)

    def ask_for_each(self, subject: _Subject, paths: Iterable[str]) -> None:
        """Describe several files or folders at once. Raises if a failure has stopped the client."""
        fatal = None
        # Calls under way are waited for even after a failure, so that the cache gets their replies.
        for path, result in self.client.each(partial(self._ask, subject), paths, f"Describing {subject}s"):
            if isinstance(result, Description):
                self.builder.new_descriptions[path] = result
            elif isinstance(result, ModelError | CallFailed) and self.client.has_stopped:
                fatal = fatal or result
            elif isinstance(result, BudgetSpent):
                self.over_budget.append(result)
            else:
                log.warning("The model did not describe %s. %s", path or ".", result)
                self.failed.append(path or ".")
        if fatal:
            raise type(fatal)(f"{fatal} No map was changed.")

    def _ask(self, subject: _Subject, path: str) -> Description:
        """Make one call. The model is shown a file's text, or a folder's outline."""
        material = (
            self.builder.inventory.text(path) if subject is _Subject.FILE else self.builder.outline(path)
        )
        system = prompt("map_system.jinja", kind=subject, settings=self.client.settings)
        text = prompt("map.jinja", kind=subject, path=path or ".", material=cut(material, _INPUT_TOKENS))
        request = Request(system, text, _SCHEMAS[subject], f"map_{subject}", _OUTPUT_TOKENS)
        summary, detail = self.client.ask(request, partial(_read_reply, subject))
        return Description(summary, detail, Origin.MODEL, digest(material))


def _read_reply(subject: _Subject, reply: object) -> tuple[str, str]:
    """Return the summary and the detail in a reply, each cut to one line. Raises BadReply."""
    match subject, reply:
        case _Subject.FILE, {"purpose": str(summary), "concepts": list(terms)}:
            short = (one_line(term, _CONCEPT_WIDTH) for term in terms[:CONCEPTS] if isinstance(term, str))
            detail = ", ".join(filter(None, short))
        case _Subject.FOLDER, {"role": str(summary), "architecture": str(detail)}:
            detail = one_line(detail, _ARCHITECTURE_WIDTH)
        case _:
            raise BadReply(f"The reply must have the fields {' and '.join(_SCHEMAS[subject]['required'])}.")
    summary = one_line(summary, SENTENCE_WIDTH)
    if not summary or (subject is _Subject.FOLDER and not detail):
        raise BadReply("No field may be empty.")
    return summary, detail
