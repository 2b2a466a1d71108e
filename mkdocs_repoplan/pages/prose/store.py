"""The files under `.repoplan/prose/`, and which page each belongs to today.

A file is named after the page that it was written for, such as `prose/cart/page.json`. The plan may later
rename the page, merge it with another or move its code, so files are matched to pages by what they hold.
"""

import itertools
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

import msgspec

from mkdocs_repoplan.console import count
from mkdocs_repoplan.pages.anchors import locate
from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.prose import version_1
from mkdocs_repoplan.pages.prose.checks import find_claim_fault
from mkdocs_repoplan.pages.prose.stored import VERSION, StoredProse
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.kept_back import PrivateWords, find_kept_back, is_unstaged_move
from mkdocs_repoplan.repo.lenient_json import has_merge_conflicts, parse_json
from mkdocs_repoplan.state import STATE_FOLDER, State, portable
from mkdocs_repoplan.system.model import Place

log = logging.getLogger(__name__)

SUMMING_UP = (PageKind.OVERVIEW, PageKind.ARCHITECTURE)
"""The pages that are written last, from the prose of the others. Each value is also the page's slug."""


class _ProseVersion(msgspec.Struct):
    version: int


class ProseStore:
    """The stored prose. `entries` and `faults` go by the path of each file within the state folder."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.entries: dict[str, StoredProse] = {}
        self.faults: dict[str, Problem] = {}
        self.is_on_hold = False
        """True if `entries` lacks files that are only withheld for now. Nothing may then be stored."""
        for file in sorted(state.folder.glob("prose/*/*.json")):
            name = file.relative_to(state.folder).as_posix()
            try:
                self.entries[name] = _parse(state.read(name) or b"")
            except (ValueError, msgspec.ValidationError) as error:
                self.faults[name] = Problem("prose", f"{STATE_FOLDER}/{name}", _unreadable_message(error))

    def save(self, name: str, entry: StoredProse) -> bool:
        """Replace one file whole, and say whether it could be written."""
        self.entries[name] = entry
        return self._state.write(name, msgspec.json.format(msgspec.json.encode(entry), indent=2) + b"\n")

    def replace(self, names: Iterable[str], name: str, entry: StoredProse) -> None:
        """Store a page in place of the files that it had. Those go to the cache, once the new one is safe."""
        earlier = {each: self._state.read(each) or b"" for each in names}
        is_saved = self.save(name, entry)
        for each, content in earlier.items():
            if is_saved:
                self._state.write_cache(f"replaced/{each}", content)
            if each != name:
                del self.entries[each]
                if is_saved:
                    self._state.remove(each)

    def unused_name(self, slug: str, but: Container[str] = ()) -> str:
        """Return a name for a page's file, numbered if the plain one is taken. Those in `but` are free."""
        stem = f"prose/{_folder_name(slug)}/page"
        names = (f"{stem}-{n}.json" if n > 1 else f"{stem}.json" for n in itertools.count(1))
        return next(
            name for name in names if name in but or not (name in self.entries or name in self.faults)
        )

    def has_fault(self, slug: str) -> bool:
        """True if a file of a page cannot be read. It may hold paid work, so the page is not written anew."""
        return any(name.split("/")[1] == _folder_name(slug) for name in self.faults)

    def withdraw_kept_back(self, context: PageContext, *, dry_run: bool) -> None:
        """Drop the prose that was written from a kept-back file, or that names what only such files had.

        Its files go to the cache, unless the cause is a move that is not staged yet.
        """
        inventory = context.inventory
        written_from: dict[str, str] = defaultdict(str)
        for entry in self.entries.values():
            for path in entry.paths - inventory.files.keys():
                written_from[path] += " ".join(["", *entry.texts, *(anchor.id for anchor in entry.anchors)])
        kept_back = find_kept_back(written_from, inventory) | context.plan.kept_back
        if not kept_back:
            return
        self.is_on_hold = is_unstaged_move(kept_back, inventory)
        private_words = PrivateWords(kept_back, inventory)
        withdrawn = set()
        for name, entry in self.entries.items():
            if entry.paths & kept_back or any(map(private_words.occur_in, entry.texts)):
                withdrawn.add(name)
        if any(self.entries[name].page not in SUMMING_UP for name in withdrawn):
            withdrawn |= {name for name, entry in self.entries.items() if entry.page in SUMMING_UP}
        for name in withdrawn:
            del self.entries[name]
            if self._state.writable and not (dry_run or self.is_on_hold):
                self._state.write_cache(f"withdrawn/{name}", self._state.read(name) or b"")
                self._state.remove(name)
        if self.is_on_hold:
            log.info("Files have moved to paths that git does not track. Their prose waits for `git add`.")
        elif withdrawn:
            log.info(
                "Left out %s of prose, written from files that are kept back.", count(len(withdrawn), "file")
            )

    def follow_page(self, name: str, slugs: Iterable[str]) -> None:
        """Move a file out of the folder of a slug that is gone, as a slug may name code that is kept back."""
        entry = self.entries[name]
        if name.split("/")[1] in map(_folder_name, slugs):
            return
        new_name = self.unused_name(entry.page)
        if self.save(new_name, entry):
            del self.entries[name]
            self._state.remove(name)
        else:
            del self.entries[new_name]

    def assign(self, context: PageContext) -> dict[str, list[str]]:
        """Return by slug the names of each page's files, with the one that opens the page first.

        A page has several if its prose is partial, or if pages have been merged.
        """
        pages = {page.slug: page for page in context.plan.pages}
        assigned = defaultdict(list)
        for name, entry in self.entries.items():
            if slug := _todays_slug(entry, pages, context):
                assigned[slug].append(name)

        def reading_order(name: str, slug: str) -> tuple[bool, bool, bool, int, str]:
            entry = self.entries[name]
            has_heading = bool(entry.sections and entry.sections[0].heading)
            return entry.is_partial, entry.is_partial and has_heading, entry.page != slug, len(name), name

        return {
            slug: sorted(names, key=lambda name: reading_order(name, slug))
            for slug, names in assigned.items()
        }


def _todays_slug(entry: StoredProse, pages: Mapping[str, PlannedPage], context: PageContext) -> str | None:
    """Return the page that shows some prose.

    That is the page that it was written for, unless all of its main code has gone to other pages.
    """
    own = pages.get(entry.page)
    if own and not own.is_component:
        return own.slug
    homes: Counter[str] = Counter()
    for anchor in entry.subjects:
        if cited := locate(anchor, context.graph, context.inventory).citation:
            home = context.homes.of_place(Place(cited.path, cited.start, cited.end))
            if own and (home is own or cited.path in context.homes.files_of(own)):
                return own.slug
            if home:
                homes[home.slug] += 1
    if homes:
        return homes.most_common(1)[0][0]
    return own.slug if own else dict(context.plan.redirects).get(entry.page)


def _folder_name(slug: str) -> str:
    """Reduce a slug to a name that every file system can hold."""
    return portable(re.sub(r"[^a-z0-9_]+", "-", slug.lower()).strip("-")[:100] or "page")


def _parse(content: bytes) -> StoredProse:
    """Read a stored file, or raise an error that says why not. People may edit these, so it is checked."""
    if has_merge_conflicts(content):
        raise ValueError("it holds a merge conflict, of which either side may be kept")
    document = parse_json(content)
    version = msgspec.convert(document, _ProseVersion).version
    if version not in (1, VERSION):
        raise ValueError(f"its format is version {version}, which needs another release of repoplan")
    entry = version_1.migrate(document) if version == 1 else msgspec.convert(document, StoredProse)
    for number, (_, block, claim) in enumerate(entry.placed_claims, 1):
        if fault := find_claim_fault(claim.text, block.columns) if claim.cites else "cites nothing":
            raise ValueError(f"claim {number} {fault}")
    for anchor in entry.anchors:
        if anchor.lines < 0 or anchor.tokens < 0:
            raise ValueError(f"a passage of {anchor.id} has a negative length")
    return entry


def _unreadable_message(error: Exception) -> str:
    return f"Left as it is and not shown: {error}. Mend the file, or delete it to have it rewritten."
