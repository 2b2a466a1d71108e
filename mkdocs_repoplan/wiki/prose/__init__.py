"""Explanations by a model: written from evidence, checked, stored, and kept in step with the code."""

from mkdocs_repoplan.wiki.prose.explaining import Explained, explain

__all__ = ["Explained", "explain"]
