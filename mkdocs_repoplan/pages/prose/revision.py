"""Has a model mend the stale claims of a stored page, from today's code. All other claims stay as they are.

The request holds only those claims and what they cite, so an edit costs a small part of what the page did.
"""

from msgspec import structs

from mkdocs_repoplan import llm
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.pages.prose.checking import Claim, ClaimChecker
from mkdocs_repoplan.pages.prose.staleness import ClaimStatuses, todays_places
from mkdocs_repoplan.pages.prose.stored import StoredClaim, StoredProse
from mkdocs_repoplan.pages.prose.writing import with_files_read

_MAX_PASSAGES = 2
"""A passage whose first line has changed could be anywhere in its file. The likeliest are shown."""


class Revision:
    """The stale claims of one file of prose, with today's code as their evidence."""

    def __init__(self, prose: StoredProse, title: str, statuses: ClaimStatuses, client: llm.Client) -> None:
        self.kept = self.dropped = 0
        self._prose, self._statuses, self._client = prose, statuses, client
        self._ids: dict[Citation, str] = {}
        self._stale: dict[StoredClaim, Claim] = {}
        headings = set()
        last_text: dict[str, str] = {}
        for section, block, claim in prose.placed_claims:
            follows = last_text.get(section.heading, "")
            if reasons := statuses.of(claim).reasons:
                fault = f"It may be out of date: {'; '.join(reasons)}."
                evidence = self._evidence_for(claim)
                self._stale[claim] = Claim(
                    claim.text, evidence, section.heading, block.columns, follows, fault
                )
                headings.add(section.heading)
            last_text[section.heading] = claim.text
        self.sections = len(headings)
        items = {id: statuses.maker.of(cited) for cited, id in self._ids.items()}
        self._checker = ClaimChecker(title, items, statuses.context, client)

    def expected_requests(self) -> list[llm.Request]:
        """Return the first requests and, for a dry run's estimate, one as large as the check would be."""
        claims = list(self._stale.values())
        requests = self._checker.mend_requests(claims)
        if requests and self._client.settings.verify:
            requests.append(self._checker.verdicts_request(claims))
        return requests

    def write(self) -> StoredProse:
        """Return the prose with each stale claim mended, confirmed or dropped."""
        results = self._checker.mended(list(self._stale.values()))
        self.kept, self.dropped = sum(map(len, results)), results.count([])
        mended = dict(zip(self._stale, results, strict=True))
        prose = self._prose.with_claims(lambda claim: mended.get(claim, [claim]))
        if not prose.claims:
            # An empty brief fits no page, so the next run writes this one anew.
            prose = structs.replace(prose, brief="")
        shown = {path for item in self._checker.evidence.values() for path in item.paths}
        return with_files_read(prose, shown, self._statuses.context)

    def _evidence_for(self, claim: StoredClaim) -> tuple[str, ...]:
        ids = []
        for anchor in claim.cites:
            places = todays_places(anchor, self._statuses)
            for cited in self._statuses.maker.closest_to(claim.text, places)[:_MAX_PASSAGES]:
                ids.append(self._ids.setdefault(cited, f"E{len(self._ids) + 1}"))
        return tuple(dict.fromkeys(ids))
