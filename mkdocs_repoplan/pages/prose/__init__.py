"""Prose: the pages that a model writes, as claims that are each tied to the code behind them.

1. selection.py chooses a page's evidence (evidence.py) among the excerpts of the repository (excerpts.py),
   and figures.py lists the computed diagrams and tables that the page may show.
2. writing.py asks the model for the page. checking.py checks each claim, by its names (checks.py) and then by
   a second call. What fails is mended once, or dropped.
3. store.py keeps the page under `.repoplan/prose/` (stored.py), with an anchor for each cited excerpt. The
   user commits those files, so a later build needs no model.
4. staleness.py compares the anchors with today's code. A claim whose code has changed is marked as stale,
   until revision.py has a model mend just that claim.
5. layout.py makes the page that is shown, from the stored text and the computed page.

explanations.py runs these steps. None is imported here, as a build with cached pages needs only the result.
"""

from mkdocs_repoplan.pages.prose.work import ProseResult

__all__ = ["ProseResult"]
