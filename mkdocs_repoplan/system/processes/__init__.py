"""Finds the processes that deployment files start, and the jobs that files schedule.

1. `files` sorts the deployment files by kind.
2. `dockerfile`, `compose`, `kubernetes`, `service_files` and `schedules` make `Launch` records of them.
3. `shell` follows a command through wrappers and start scripts, and `programs` names the code that it runs.
4. `merge` joins the launches that are one process.
"""

from mkdocs_repoplan.system.processes.find import find_deployment
from mkdocs_repoplan.system.processes.placeholders import find_placeholders

__all__ = ["find_deployment", "find_placeholders"]
