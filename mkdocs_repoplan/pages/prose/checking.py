"""Checks a page's claims, and has those that fail mended once.

A claim is first checked by its text and its names, which costs nothing. One call then judges all that are
left against their evidence. Another has the failures mended, and the mended claims go through both checks
again. What fails then is dropped. Each claim keeps its place throughout.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_repoplan import llm
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.pages.anchors import anchor_of
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.prose import replies
from mkdocs_repoplan.pages.prose.checks import (
    find_claim_fault,
    is_held,
    linked_slugs,
    symbol_names,
    tidy,
    unknown_names,
)
from mkdocs_repoplan.pages.prose.evidence import Evidence
from mkdocs_repoplan.pages.prose.stored import StoredClaim

_VERDICT_TOKENS = 40
"""The room for each claim's verdict. A doubt takes more, but few claims have one."""
_MENDED_TOKENS = 250
_SPARE_OUTPUT_TOKENS = 400
_MAX_CLAIMS_IN_A_CALL = 150


@dataclass(frozen=True, slots=True)
class Claim:
    """A claim that is not yet stored, with what a judge must know of its place."""

    text: str
    evidence: tuple[str, ...]
    heading: str = ""
    columns: tuple[str, ...] = ()
    """The titles of its table, if it is a row."""
    follows: str = ""
    """The text before it, which a word such as "it" may point to."""
    fault: str = ""
    """Why it cannot be shown, as the model is told."""


@dataclass(frozen=True, slots=True)
class ClaimBatch:
    """Some claims, and the request that has them judged or mended."""

    claims: Mapping[str, Claim]
    """By the id that each has in the request."""
    evidence: Sequence[str]
    request: llm.Request
    is_cut: bool
    """True if the request is too small for all of its evidence."""


@dataclass(frozen=True)
class ClaimChecker:
    """Checks the claims of one page, against evidence that goes by its id."""

    title: str
    evidence: Mapping[str, Evidence]
    context: PageContext
    client: llm.Client

    def checked(self, claims: Sequence[Claim]) -> list[list[StoredClaim]]:
        """Return for each new claim what may stand in its place: itself, its mended form, or nothing."""
        judged = self._judged(claims)
        failed = [claim for claim in judged if claim.fault]
        try:
            mended = iter(self.mended(failed))
        except BadReply:
            # The rest of the page is sound, and paid for.
            mended = iter([[] for _ in failed])
        return [next(mended) if claim.fault else [self._stored(claim)] for claim in judged]

    def mended(self, claims: Sequence[Claim]) -> list[list[StoredClaim]]:
        """Return for each claim with a fault what may stand in its place, after one attempt to mend it."""
        attempts: list[list[Claim]] = []
        for batch in _batches(claims, self._mend_batch):
            attempts += self._ask_to_mend(batch)
        judged = iter(self._judged([claim for parts in attempts for claim in parts]))
        results = [[next(judged) for _ in parts] for parts in attempts]
        return [[self._stored(claim) for claim in parts if not claim.fault] for parts in results]

    def verdicts_request(self, claims: Sequence[Claim]) -> llm.Request:
        """Return the request that has these claims judged."""
        return self._verdicts_batch(claims).request

    def mend_requests(self, claims: Sequence[Claim]) -> list[llm.Request]:
        """Return the requests that `mended` would send first."""
        return [batch.request for batch in _batches(claims, self._mend_batch) if batch.evidence]

    def _judged(self, claims: Sequence[Claim]) -> list[Claim]:
        """Return the claims, each with its fault if it has one."""
        claims = [replace(claim, fault=self._plain_fault(claim)) for claim in claims]
        if not self.client.settings.verify:
            return claims
        faults: list[str] = []
        for batch in _batches([claim for claim in claims if not claim.fault], self._verdicts_batch):
            faults += self._ask_for_verdicts(batch)
        verdicts = iter(faults)
        return [claim if claim.fault else replace(claim, fault=next(verdicts)) for claim in claims]

    def _plain_fault(self, claim: Claim) -> str:
        """Say what is wrong with a claim, as far as that can be told without a model."""
        graph, inventory = self.context.graph, self.context.inventory
        if not claim.evidence:
            return "It cites no evidence."
        if fault := find_claim_fault(claim.text, claim.columns):
            return f"It {fault}."
        slugs = {page.slug for page in self.context.plan.pages}
        if unknown := [slug for slug in linked_slugs(claim.text) if slug not in slugs]:
            return f"It links to {', '.join(unknown)}, which is no page."
        items = [self.evidence[id] for id in claim.evidence]
        cited = [each for item in items for each in item.citations]
        if unknown := unknown_names(claim.text, cited, graph, inventory, _text_of(items)):
            return f"It names {', '.join(unknown)}, which the repository does not have."
        if missing := self._unheld_names(claim):
            return f"It names {', '.join(missing)}, but cites no evidence that holds that."
        return ""

    def _unheld_names(self, claim: Claim) -> list[str]:
        """Return the classes and functions that a claim names, and that its evidence does not hold."""
        graph = self.context.graph
        items = [self.evidence[id] for id in claim.evidence]
        cited, shown = [each for item in items for each in item.citations], _text_of(items)
        return [name for name in symbol_names(claim.text, graph) if not is_held(name, cited, shown, graph)]

    def _ask_for_verdicts(self, batch: ClaimBatch) -> list[str]:
        """Return each claim's fault, or nothing if it holds."""
        ids = batch.claims

        def accept(reply: object) -> list[str]:
            verdicts = replies.read(reply, replies.VerdictsReply)
            if missing := [id for id in ids if id not in verdicts.holds]:
                raise BadReply(f'"holds" has no verdict on {", ".join(missing)}.')
            reasons = {doubt.claim: doubt.reason for doubt in verdicts.doubts}
            return [
                "" if verdicts.holds[id] else reasons.get(id) or "Its evidence does not show it."
                for id in ids
            ]

        return self.client.ask(batch.request, accept)

    def _ask_to_mend(self, batch: ClaimBatch) -> list[list[Claim]]:
        ids, shown = batch.claims, batch.evidence

        def accept(reply: object) -> list[list[Claim]]:
            answers = [each for each in replies.read(reply, replies.MendedReply).claims if each.claim in ids]
            if not answers:
                raise BadReply("It answers for none of the claims.")
            parts = defaultdict(list)
            for answer in answers:
                if text := tidy(answer.text):
                    evidence = replies.evidence_ids(answer.evidence, shown)
                    parts[answer.claim].append(replace(ids[answer.claim], text=text, evidence=evidence))
            return [parts[id][: replies.MAX_PARTS] for id in ids]

        # With no evidence left, as when the code is deleted, there is nothing to ask.
        return self.client.ask(batch.request, accept) if shown else [[] for _ in ids]

    def _verdicts_batch(self, claims: Sequence[Claim]) -> ClaimBatch:
        ids, cited = _numbered(claims), {id for claim in claims for id in claim.evidence}
        shown = [id for id in self.evidence if id in cited]
        system = llm.prompt("verify_system.jinja")
        prompt, is_cut = self._prompt(system, ids, shown)
        room = _SPARE_OUTPUT_TOKENS + _VERDICT_TOKENS * len(claims)
        request = llm.Request(system, prompt, replies.verdicts_schema(list(ids)), "verdicts", room)
        return ClaimBatch(ids, shown, request, is_cut)

    def _mend_batch(self, claims: Sequence[Claim]) -> ClaimBatch:
        ids, shown = _numbered(claims), self._for_mending(claims)
        system = llm.prompt("mend_system.jinja", settings=self.client.settings)
        prompt, is_cut = self._prompt(system, ids, shown)
        room = _SPARE_OUTPUT_TOKENS + _MENDED_TOKENS * len(claims)
        request = llm.Request(system, prompt, replies.mended_schema(list(ids), shown), "mended", room)
        return ClaimBatch(ids, shown, request, is_cut)

    def _for_mending(self, claims: Iterable[Claim]) -> list[str]:
        """Return the ids of the claims' evidence, of any that their faults point to, and of their names."""
        wanted: set[str] = set()
        for claim in claims:
            wanted.update(claim.evidence, re.findall(r"\bE\d+\b", claim.fault))
            for name in self._unheld_names(claim):
                wanted.update(self._best_for(name))
        return [id for id in self.evidence if id in wanted]

    def _best_for(self, name: str) -> list[str]:
        """Return the id of the evidence that defines a name or, failing that, of the first that holds it."""
        defining = [id for id, item in self.evidence.items() if f".{item.name}".endswith(f".{name}")]
        holding = (
            id
            for id, item in self.evidence.items()
            if is_held(name, item.citations, item.whole_text, self.context.graph)
        )
        return defining or list(holding)[:1]

    def _prompt(self, system: str, claims: Mapping[str, Claim], shown: Iterable[str]) -> tuple[str, bool]:
        """Return a prompt that fits the input budget, and whether its evidence was cut. No claim ever is."""
        values = {"title": self.title, "claims": claims}
        rest = llm.count_tokens(system + llm.prompt("claims.jinja", evidence="", **values))
        whole = llm.prompt("evidence.jinja", items={id: self.evidence[id] for id in shown})
        evidence = llm.cut(whole, self.client.settings.max_input_tokens - rest)
        return llm.prompt("claims.jinja", evidence=evidence, **values), evidence != whole

    def _stored(self, claim: Claim) -> StoredClaim:
        cited = [each for id in claim.evidence for each in self.evidence[id].citations_for(claim.text)]
        anchors = (anchor_of(each, self.context.graph, self.context.inventory) for each in cited)
        return StoredClaim(claim.text, tuple(dict.fromkeys(anchors)))


def _batches(
    claims: Sequence[Claim], batch_of: Callable[[Sequence[Claim]], ClaimBatch]
) -> Iterator[ClaimBatch]:
    """Yield the claims all at once or, if that request is too large for the model, in halves."""
    if not claims:
        return
    if len(claims) <= _MAX_CLAIMS_IN_A_CALL:
        batch = batch_of(claims)
        if len(claims) == 1 or not batch.is_cut:
            yield batch
            return
    yield from _batches(claims[: len(claims) // 2], batch_of)
    yield from _batches(claims[len(claims) // 2 :], batch_of)


def _numbered(claims: Iterable[Claim]) -> dict[str, Claim]:
    return {f"C{number}": claim for number, claim in enumerate(claims, 1)}


def _text_of(items: Iterable[Evidence]) -> str:
    return "\n".join(item.whole_text for item in items)
