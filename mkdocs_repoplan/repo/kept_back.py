"""Tells which paths in stored state the user has since kept back, and which words would give them away."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.repo.moves import (
    DOCUMENT,
    file_type,
    is_built_copy,
    kept_back_files,
    text_on_disk,
    trace_missing,
)
from mkdocs_repoplan.repo.text import decode

_WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[^\W\d_][^\W\d_A-Z]{2,}")
"""A word of three letters or more, also inside a name such as `falcon_bid` or `FalconBid`."""
_DEFINED_NAME = re.compile(
    r"\b(?:class|def|enum|fn|fun|func|function|interface|module|record|struct|trait|type) +(\w+)"
    r"|^(?:export )?(?:const |let |var )?(\w+) *[:=]"
    r"|\b(\w+)\([^()\n]{0,200}\)[^(){};\n]{0,100}\s?\{",
    re.MULTILINE,
)
"""A name after a keyword, one assigned at the top level, or that of a method with a body in braces."""
_HEADING = re.compile(
    r"^ {0,3}(?:[#=]+ |title *[:=])(.+)|^(.+)\n {0,3}(?:[=-]+|[~^\"'`#*+_.:]{3,})[ \r]*$|<h[1-6]\b(.+\n?.*)",
    re.MULTILINE,
)
"""A heading after a mark or in the front matter, an underlined one, or one in HTML."""
_FILLER_WORDS = frozenset(
    {"all", "and", "are", "for", "from", "has", "into", "not", "that", "the", "this", "use", "when", "with"}
)


class PrivateWords:
    """The words that only some kept-back files have in their paths, their definitions or their headings.

    A model sees those paths and names even when it writes about other files: "Totals, used by Falcon."
    A word is no secret if the remaining code, documents or paths have it too. Finding that out reads
    the whole repository, so it is done only once a text has a candidate.
    """

    def __init__(self, kept_back: Iterable[str], inventory: Inventory) -> None:
        self._inventory = inventory
        self._candidates: set[str] = set()
        for path in kept_back:
            self._candidates.update(inventory.ask(naming_words, path))

    def occur_in(self, text: str) -> bool:
        """True if the text has one of the words, in any letter case, singular or plural."""
        found = _words(text) & self._candidates
        return bool(found) and not found <= self._public_words

    @cached_property
    def _public_words(self) -> set[str]:
        return _public_words(self._inventory)


def find_kept_back(written_from: Mapping[str, str], inventory: Inventory) -> set[str]:
    """Return the stored paths whose files are kept back and, for each that has moved, its path today.

    `written_from` has for each path the stored text that may have come from it. Where a missing file cannot
    be traced, any kept-back file of its type is taken for it that alone has one of that text's words.
    """
    kept_back = kept_back_among(written_from, inventory)
    missing = sorted(written_from.keys() - inventory.files.keys() - kept_back)
    if not missing:
        return kept_back
    untraced = {}
    for path, trace in inventory.ask(trace_missing, *missing).items():
        if trace.kept_back_as:
            kept_back |= {path, trace.kept_back_as}
            continue
        untraced[path] = _words(written_from[path])
        if trace.last_text is not None:
            untraced[path] &= _naming_words_in(trace.last_text, path)
    public_words = _public_words(inventory) if any(untraced.values()) else set()
    for path, words in untraced.items():
        if private_words := sorted(words - public_words):
            holders = inventory.ask(files_named_by, path, *private_words)
            kept_back.update([path, *holders] if holders else [])
    return kept_back


def is_unstaged_move(kept_back: Collection[str], inventory: Inventory) -> bool:
    """True if all that keeps these paths back is a move of which git has not been told.

    The next `git add` most likely releases the files, and git has their content under the old paths anyway.
    So what was written from them is not shown, but stays in the stored state.
    """
    untracked = {each.path for each in inventory.skipped if each.untracked}
    others = set(kept_back) - untracked
    return bool(others) and all(
        inventory.is_absent(path) and not inventory.is_excluded(path) for path in others
    )


def kept_back_among(paths: Iterable[str], inventory: Inventory) -> set[str]:
    """Return the paths that a setting excludes, or that git does not track or ignores."""
    missing = set(paths) - inventory.files.keys()
    if not missing:
        return set()
    skipped = {entry.path: entry for entry in inventory.skipped}
    kept_back = set()
    for path in missing:
        entry = skipped.get(path)
        # The inventory lists no file that git ignores, so only the disk can tell one from a deleted file.
        if inventory.is_excluded(path) or (entry.kept_back if entry else inventory.ask(is_on_disk, path)):
            kept_back.add(path)
    return kept_back


def _words(text: str) -> set[str]:
    """Return the words of a text in lower case, without a plural's s."""
    words = {word.lower() for word in set(_WORD.findall(text))} - _FILLER_WORDS
    return {word.removesuffix("s") for word in words}


def _public_words(inventory: Inventory) -> set[str]:
    words = _words(" ".join(inventory.files))
    # Settings do not count, as mkdocs.yml, conf.py or .gitignore names the very file that it keeps back.
    for file in inventory.with_role(Role.SOURCE, Role.TEST, Role.EXAMPLE, Role.DOC):
        if posixpath.basename(file.path) != "conf.py":
            words |= _words(decode(inventory.content(file.path)))
    return words


def _naming_words_in(text: str, path: str) -> set[str]:
    """Return the words of a file's path, of the names that it seems to define, and of a document's headings.

    No kept-back file is parsed, so patterns must do.
    """
    found = _DEFINED_NAME.findall(text)
    if file_type(path) == DOCUMENT:
        found += _HEADING.findall(text)
    return _words(" ".join([posixpath.splitext(path)[0], *map("".join, found)]))


def naming_words(inventory: Inventory, path: str) -> list[str]:
    """Return the words by which a text may name a kept-back file, or what is in it."""
    return sorted(_naming_words_in(text_on_disk(inventory, path), path))


def files_named_by(inventory: Inventory, old_path: str, *words: str) -> list[str]:
    """Return the kept-back files that a missing one may have become, and that one of these words names."""
    found = []
    for path in kept_back_files(inventory).get(file_type(old_path), []):
        is_named = not set(words).isdisjoint(naming_words(inventory, path))
        if is_named and not is_built_copy(inventory, path, old_path):
            found.append(path)
    return found


def is_on_disk(inventory: Inventory, path: str) -> bool:
    """The folder's listing is asked too, as some disks also find a renamed file by its old letter case."""
    file = inventory.root / path
    try:
        return file.is_file() and any(other.name == file.name for other in file.parent.iterdir())
    except OSError:
        return False
