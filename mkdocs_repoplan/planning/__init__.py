"""Decides which pages the wiki has, and which files belong to each.

`store.current_plan` is the entry point. It reads `.repoplan/plan.json`, and reuses, amends or replaces it.

- `survey` reduces the repository to the little that a planner may know.
- `heuristic` plans from folders, names and imports. `folders`, `partition`, `parts` and `bundles` divide
  the files, and `titles` names the result. `amendment` updates such a plan when files come or go.
- `model_planner` asks a model instead, with a prompt made by `digest` and `file_listing`.
- `standard` adds the pages about the whole project, such as the overview.
- `validation` checks pages from any source, and `adjustments` adapts them to the settings and today's
  files. `withdrawal` removes the words that came from files which the user has since kept back.
- `plan_file`, `document`, `checksums` and `added_pages` store the plan so that git can merge it.

A *claim* is a page of the setting `pages`: it claims its slug and its files, and the planner covers the
rest. A source file's *home* is the first component page that lists it.
"""
