"""Prose: the paragraphs that a model writes about a section, tied to the code that they rest on.

1. topics.py chooses the sections to explain, and the excerpts of code for each.
2. request.py asks the model, and keeps the paragraphs that pass checks.py.
3. store.py keeps them under `.repoplan/prose/`, with an anchor for each cited excerpt. The user commits those
   files, so a later build needs no model.
4. staleness.py compares the anchors with today's code. Prose whose code has changed is marked as stale.

explanations.py runs these steps, and adds the result to the pages.
"""

from mkdocs_repoplan.pages.prose.explanations import ProseResult, explain
from mkdocs_repoplan.pages.prose.staleness import accept_stale

__all__ = ["ProseResult", "accept_stale", "explain"]
