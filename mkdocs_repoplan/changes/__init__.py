"""Everything about changing a repository, as opposed to describing it.

- `impact/` says what an edit changed, and what else may have to change with it.
- `fix_plan/` turns an issue into a plan, from the places that the issue's text points to.
- `github/` reads an issue, posts its plan and checks who approved it.
- `edit_loop/` is `repoplan apply`: a model carries a change through the code, one block at a time.
- `oracles/` runs the user's build, linters and tests for that loop.
- `worktree.py` gives the loop a branch and a folder of its own.
"""
