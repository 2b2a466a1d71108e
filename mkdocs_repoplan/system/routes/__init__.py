"""Finds HTTP routes, each with its full path, method, handler and guards.

Frameworks declare routes in three ways:

- By calls on a router. `registered.py` applies the rules for these, and says how its helpers work together.
- By annotations on classes, which `controllers/` reads.
- In a file that is run from the top down. The hooks in `frameworks/` read these with `blocks.py`.

All three share `paths.py`, which writes paths in one syntax, `handlers.py`, which finds the function behind
an expression, and `records.py`, which adds the result to the findings.
"""
