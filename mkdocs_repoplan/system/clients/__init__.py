"""Joins a front end's requests to the routes that they call.

`requests.py` finds the requests, through the project's own wrappers, and `addresses.py` reads their URLs.
`route_table.py` finds the routes that a URL may mean, and `join.py` decides. What is ambiguous is not joined.
`mentions.py` finds the requests that an issue or a task names.
"""
