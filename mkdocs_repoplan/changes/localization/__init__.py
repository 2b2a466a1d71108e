"""Fault localization: finds, with no model, the code that an issue is likely about.

Two kinds of evidence are added up for each file. One is how well its words fit the issue's (query.py). The
other is *leads*, each a reason to look at a file or a line:

    direct_leads.py     a traceback's frame, a path, a quoted message
    name_leads.py       a name, and what it calls
    system_leads.py     a URL, a command, a job, a setting or a table
    label_leads.py      a text of the screen
    template_leads.py   from a template to the code that renders it, and back
    history_leads.py    earlier commits on the same subject

ranking.py joins these, after issue.py has taken the issue apart and files.py has chosen what to search.
locations.py then picks the definitions inside the best files. Every tuned number is in weights.py.
"""

from mkdocs_repoplan.changes.localization.model import Confidence, FaultLocation, Localization
from mkdocs_repoplan.changes.localization.ranking import locate

__all__ = ["Confidence", "FaultLocation", "Localization", "locate"]
