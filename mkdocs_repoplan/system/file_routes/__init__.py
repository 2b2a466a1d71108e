"""Finds the routes of frameworks such as Next.js, in which a file's place is its path.

`projects.py` finds the applications and reads their configuration, `find.py` turns their files into routes,
`exports.py` finds a file's handlers, and `matchers.py` decides which routes some middleware is for.
"""
