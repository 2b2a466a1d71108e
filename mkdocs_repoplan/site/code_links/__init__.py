"""Finds the `code:` links and citation roles in hand-written pages, without building the site.

`repoplan check` uses this to report each broken link with its file and line. It must find exactly the
links that a build shows, and must run nothing that the repository names. `sites` lists the pages, and
`mkdocs_pages` and `sphinx_pages` read one with the parsers of its host.
"""
