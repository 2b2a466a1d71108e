"""What a repository holds: its files, manifests, git state and forge.

The main result is an `Inventory` (see `model`), which `inventory.take_inventory` makes in three steps:

1. `listing` asks `git` for the paths, and takes out our own output and what the user keeps back
   (`exclusion`, `site_config/`).
2. Each file is read (`file_reader`), and gets a language and a role (`traits`, `filetypes`, `roles`), or a
   reason to be skipped. `file_records` keeps that, so that the next run opens only the files that changed.
3. `documents` finds the README and its like, and `manifests/` reads what the packages say about themselves.

Later stages read files through the inventory, which decodes them (`text`) and masks their secrets
(`secrets/`). Beside it, `tasks/` finds the commands that developers run, `forge` links to lines on GitHub and
its like, and `output_folder` writes into a folder without harming the user's files there. `kept_back` and
`moves` tell whether a path in stored state has since been kept back, under that name or another.

No code of the repository is ever run.
"""
