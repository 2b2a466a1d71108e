"""The system model: what an application runs, what it stores, and what each entry point does.

The graph knows definitions and calls. This package works out what they mean to the outside world:

    call sites and literals (languages/lowering/)
        -> values, with outside names such as `fastapi.APIRouter().get` (code/)
        -> matched against rule files (frameworks/*.yml, read by rules.py)
        -> entities, entry points and settings -> the effects of each entry point

`build.py` runs the steps, and `model.py` has the records of the result. Each kind of record has a package of
its own, with a `rules.py` for its section of a rule file. Deployment files and SQL need no rules.

A framework is one YAML file, whose examples are its tests. A convention that rules cannot state, such as
Rails' `resources`, is a Python *hook* beside that file.
"""
