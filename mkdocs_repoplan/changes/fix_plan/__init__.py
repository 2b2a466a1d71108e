"""Plans the fix of an issue, and reads a saved plan back."""

from mkdocs_repoplan.changes.fix_plan.document import read_plan, render
from mkdocs_repoplan.changes.fix_plan.issue_text import read_issue
from mkdocs_repoplan.changes.fix_plan.model import FixPlan, Issue, PlannedFile, PlanStep

__all__ = ["FixPlan", "Issue", "PlanStep", "PlannedFile", "read_issue", "read_plan", "render"]
