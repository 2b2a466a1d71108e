"""`repoplan fix-plan`: turns an issue into a plan that a person can approve and `apply` can carry out.

`planner` finds the code that the issue points to, as corrected by the comments (`feedback`). If a model is
configured, `diagnosis` asks it for the cause and the steps; otherwise the plan only says where to look.
`tests_and_risks` adds what the graph knows. `document` writes the plan as Markdown and reads it back, with
any edits that a person made.

A plan quotes strangers and is posted on GitHub, so all of its text goes through `safe_text`.
"""

from mkdocs_repoplan.changes.fix_plan.document import read_plan, render
from mkdocs_repoplan.changes.fix_plan.issue_text import read_issue
from mkdocs_repoplan.changes.fix_plan.model import FixPlan, Issue, PlannedFile, PlanStep

__all__ = ["FixPlan", "Issue", "PlanStep", "PlannedFile", "read_issue", "read_plan", "render"]
