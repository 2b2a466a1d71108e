"""Finds HTTP routes, each with its full path, method, handler and guards.

Three modules serve every kind of framework: `paths.py` writes paths in one syntax, `handlers.py` finds the
function behind an expression, and `records.py` adds the result to the findings.
"""
