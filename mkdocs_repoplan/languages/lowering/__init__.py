"""Records a file's call sites, assignments and literal values, in a form that all languages share.

The graph needs to know only *what* is called. The system model also needs to know *with what*, and where:

    if settings.DEBUG:
        app.include_router(trial, prefix=BASE + "/trial")

Lowering walks the syntax tree that was parsed for the graph, after the `Reader` has been through it. It
turns each expression into a *term* (`terms.py`). The call above becomes a `SiteFact` with the condition
`settings.DEBUG`, and the keyword `prefix` as a `JoinedTerm` of a name and a literal. Nothing is looked up in
another file, so the result is cached with the file's other facts. `system/code/` works out the values.

- `lowerer.py` is the walk, with the open scopes and conditions. `variables.py` tracks local variables.
- `rules.py` has ready-made rules for syntax that most languages have.
- Each language's `terms.py` maps its node types to rules.

A node without a rule is searched for the calls inside it, and is itself an `UnknownTerm`. Every term keeps
the expression that the `Reader` found for its node, so the resolver can still tell its type. A language's
table may therefore leave out whatever frameworks do not use.
"""
