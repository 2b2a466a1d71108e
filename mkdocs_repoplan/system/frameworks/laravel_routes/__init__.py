"""Laravel's routes, read as the framework loads them: from a provider, through groups, into files.

`registrar.py` runs the groups, and `files.py` finds the files that they load. `resources.py` expands
resources. `controllers.py` finds handlers and middleware.
"""
