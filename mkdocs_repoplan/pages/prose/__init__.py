"""Explanations by a model: written from evidence, checked, stored, and kept in step with the code."""

from mkdocs_repoplan.pages.prose.explaining import Explained, accept_stale, explain

__all__ = ["Explained", "accept_stale", "explain"]
