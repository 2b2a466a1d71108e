"""Restores the secrets in lines that a model wrote. The model saw only masks in their place.

A mask is matched to its secret by what stands around it. Where that leaves a doubt the edit is refused, so
that neither the mask nor the wrong secret is ever written into a file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.repo.secrets import MASK, find_secrets, mask
from mkdocs_repoplan.repo.text import with_line_feeds

_CONTEXT_LENGTH = 300
_HOST = re.compile(r"(?:@[\w.-]*)?")
_SAMPLE_SECRET = "s4mpl3-v4lu3"


class _MaskContext(NamedTuple):
    """What stands around a mask."""

    name: str
    """The word before its string: `password` in `password="..."`."""
    address: str
    """What is joined to it, up to a host. A password must not be sent to another server."""


class HiddenSecrets:
    """What the masks in a block of a file stand for. Lines are counted from the block's first, as 0."""

    def __init__(self, path: str, text: str, start: int, end: int) -> None:
        self._path, self._text = path, with_line_feeds(text)
        self.shown = mask(self._text, path).split("\n")[start - 1 : end]
        """The block's lines, as the model saw them."""
        self._values = _masked_values(self._text, path)[start - 1 : end]

    def restore(self, written: Mapping[int, str], repeated: Collection[int]) -> dict[int, str]:
        """Return the `written` lines, by their numbers in the reply, with each mask replaced by its secret.

        `repeated` has the numbers of the old lines that the reply keeps as they are. Several secrets with one
        context are handed out in their old order, but only if the reply has exactly as many masks with that
        context.
        """
        everything = range(len(self.shown))
        rewritten = self._by_context([number for number in everything if number not in repeated])
        known = self._by_context(sorted(repeated)) | rewritten
        uses = Counter(context for line in written.values() for context in _contexts(line))
        seen: Counter[_MaskContext] = Counter()
        restored = {}
        for number, line in written.items():
            first, *rests = line.split(MASK)
            parts = [first]
            for context, rest in zip(_contexts(line), rests, strict=True):
                values = known.get(context) or _secrets_of_renamed(context, rewritten, uses)
                if len(set(values)) == 1:
                    value = values[0]
                elif context in rewritten and len(values) == uses[context]:
                    value = values[seen[context]]
                elif not values and self._is_plain_word(line):
                    value = MASK
                else:
                    raise BadReply(
                        f"{MASK} hides a secret. Repeat the lines that hold it exactly, and add no other."
                    )
                seen[context] += 1
                parts += [value, rest]
            restored[number] = "".join(parts)
        return restored

    def check_still_masked(self, edited: str) -> None:
        """Refuse an edit that takes away what marks a secret: the next prompt would show it."""
        secrets = {value for values in self._values for value in values} - {MASK}
        if not secrets:
            return
        edited = with_line_feeds(edited)
        masked_before = Counter(self._text[start:end] for start, end in find_secrets(self._text, self._path))
        masked_after = Counter(edited[start:end] for start, end in find_secrets(edited, self._path))
        before, after = mask(self._text, self._path), mask(edited, self._path)
        for secret in secrets:
            if masked_after[secret] < masked_before[secret] and after.count(secret) > before.count(secret):
                raise BadReply(f"Keep the lines around {MASK} as they are.")

    def _by_context(self, numbers: Sequence[int]) -> dict[_MaskContext, list[str]]:
        """Return the secrets on these lines of the block, grouped by the context of their masks."""
        found = defaultdict(list)
        for number in numbers:
            for context, value in zip(_contexts(self.shown[number]), self._values[number], strict=True):
                found[context].append(value)
        return dict(found)

    def _is_plain_word(self, line: str) -> bool:
        """True if the file itself uses the mask's word, and this line does not put it in a secret's place."""
        sample = line.replace(MASK, _SAMPLE_SECRET)
        return MASK in self._text and mask(sample, self._path) == sample


def _masked_values(text: str, path: str) -> list[list[str]]:
    """Return for each line what its masks stand for. Where the file itself has the word, that is the word."""
    values: list[list[str]] = [[]]
    position = 0
    for start, end in [*find_secrets(text, path), (len(text), len(text))]:
        first, *others = text[position:start].split("\n")
        values[-1] += [MASK] * first.count(MASK)
        values += [[MASK] * line.count(MASK) for line in others]
        if start < end:
            values[-1].append(text[start:end])
        position = end
    return values


def _contexts(line: str) -> list[_MaskContext]:
    """Return the context of each mask on a line."""
    contexts = []
    for found in re.finditer(MASK, line):
        before = line[max(0, found.start() - _CONTEXT_LENGTH) : found.start()]
        joined = re.split(r"""[\s"'`]""", before)[-1]
        names = re.findall(r"\w+", before.removesuffix(joined).replace(MASK, ""))
        host = _HOST.match(line, found.end())
        contexts.append(_MaskContext(names[-1] if names else "", joined + (host[0] if host else "")))
    return contexts


def _secrets_of_renamed(
    context: _MaskContext, rewritten: Mapping[_MaskContext, list[str]], uses: Counter[_MaskContext]
) -> list[str]:
    """Return the secrets that a mask under a new name may stand for: those whose old name is gone."""
    values = []
    for old, secrets in rewritten.items():
        if old.address == context.address and not uses[old]:
            values += secrets
    return values
