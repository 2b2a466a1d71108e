"""Decides which pages the wiki has, and which files and symbols belong to each.

`store.current_plan` is the entry point. It reads `.repoplan/plan.json`, and reuses, amends or replaces it.

- `survey` reduces the repository to the little that a planner may know, with `summaries` and `guides`.
- `heuristic` plans with no model. `contents` divides the code into `parts` within a `budget` of pages: first
  `features`, then a `partition` of the remaining `folders`, and `supporting` code last. `titles` names them.
  `amendment` updates such a plan when files come or go.
- `model_planner` asks a model instead, with a prompt made by `briefing`, `digest` and `file_listing`.
  `leftovers` places the files that the model leaves out, and `renamed_files` follows its symbols.
- `standard` adds the pages about the whole project, such as the overview.
- `validation` checks pages from any source, and `adjustments` adapts them to the settings and today's
  files. `withdrawal` removes the words that came from files which the user has since kept back.
- `succession` carries slugs over from an earlier plan, and says which page takes over from one that is gone.
- `plan_file`, `document`, `checksums` and `added_pages` store the plan so that git can merge it.

A *claim* is a page of the setting `pages`: it claims its slug and its members, and the planner covers the
rest. A source file's *home* is the first component page that lists it.
"""
