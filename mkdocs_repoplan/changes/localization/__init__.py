"""Finds, with no model, the places in the code that an issue is likely about."""

from mkdocs_repoplan.changes.localization.model import Confidence, FaultLocation, Localization
from mkdocs_repoplan.changes.localization.ranking import locate

__all__ = ["Confidence", "FaultLocation", "Localization", "locate"]
