"""Tells which paths in stored state the user has since kept back, and which words would give them away."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.repo.text import decode

_MAX_BYTES_READ = 2_000_000
_WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[^\W\d_][^\W\d_A-Z]{2,}")
"""A word of three letters or more, also inside a name such as `falcon_bid` or `FalconBid`."""
_DEFINED_NAME = re.compile(
    r"\b(?:class|def|enum|fn|fun|func|function|interface|module|record|struct|trait|type) +(\w+)"
    r"|^(?:export )?(?:const |let |var )?(\w+) *[:=]"
    r"|\b(\w+)\([^()\n]{0,200}\)[^(){};\n]{0,100}\s?\{",
    re.MULTILINE,
)
"""A name after a keyword, one assigned at the top level, or that of a method with a body in braces."""
_DOCUMENT_SUFFIXES = frozenset({"", ".adoc", ".asciidoc", ".markdown", ".md", ".mdx", ".rst", ".txt"})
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
            self._candidates |= _words(posixpath.splitext(path)[0])
            self._candidates |= _words(" ".join(inventory.ask(defined_names, path)))

    def occur_in(self, text: str) -> bool:
        """True if the text has one of the words, in any letter case, singular or plural."""
        found = _words(text) & self._candidates
        return bool(found) and not found <= self._public_words

    @cached_property
    def _public_words(self) -> set[str]:
        words = _words(" ".join(self._inventory.files))
        # Settings do not count, as mkdocs.yml, conf.py or .gitignore names the very file that it keeps back.
        for file in self._inventory.with_role(Role.SOURCE, Role.TEST, Role.EXAMPLE, Role.DOC):
            if posixpath.basename(file.path) != "conf.py":
                words |= _words(decode(self._inventory.content(file.path)))
        return words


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


def defined_names(inventory: Inventory, path: str) -> list[str]:
    """Return the names that a file seems to define, and a document's headings.

    No kept-back file is parsed, so patterns must do.
    """
    root, text = inventory.root, ""
    # The path comes from stored state, which may be a stranger's and lead anywhere.
    with suppress(OSError, ValueError, RuntimeError):
        file = (root / path).resolve()
        if file.is_relative_to(root.resolve()) and file.is_file():
            with file.open("rb") as stream:
                text = decode(stream.read(_MAX_BYTES_READ))
    found = _DEFINED_NAME.findall(text)
    if posixpath.splitext(path)[1].lower() in _DOCUMENT_SUFFIXES:
        found += _HEADING.findall(text)
    return ["".join(groups) for groups in found]


def is_on_disk(inventory: Inventory, path: str) -> bool:
    """The folder's listing is asked too, as some disks also find a renamed file by its old letter case."""
    file = inventory.root / path
    try:
        return file.is_file() and any(other.name == file.name for other in file.parent.iterdir())
    except OSError:
        return False
