"""Fault localization: finds, with no model, the code that an issue is likely about.

Two kinds of evidence are added up for each file. One is how well its words fit the issue's (query.py). The
other is *leads*, each a reason to look at a file or a line: a traceback's frame, a path or a quoted message
(direct_leads.py), or a name and what that name calls (name_leads.py).

ranking.py joins these, after issue.py has taken the issue apart and files.py has chosen what to search.
locations.py then picks the definitions inside the best files. Every tuned number is in weights.py.
"""

from mkdocs_repoplan.changes.localization.model import Confidence, FaultLocation, Localization
from mkdocs_repoplan.changes.localization.ranking import locate

__all__ = ["Confidence", "FaultLocation", "Localization", "locate"]
