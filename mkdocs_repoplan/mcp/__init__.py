"""Offers what is known of a repository to coding agents, over the Model Context Protocol.

`server.py` declares the tools. Each takes a current view of the repository from `workspace.py`, finds what
the agent named with `lookup.py`, and has `answers.py` write the reply. `system_lookup.py` and
`system_answers.py` do the same for entry points, entities, settings and flows, and `system_context.py` brings
those into the context of a task.
"""
