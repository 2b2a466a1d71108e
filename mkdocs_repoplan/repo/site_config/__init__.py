"""Reads the configuration of a MkDocs or Sphinx site as data, without running any of it.

Commands need it to learn our settings and what the user keeps back, also in a stranger's repository.
`discovery` finds the files, `mkdocs_file` and `sphinx_file` read them behind the same few methods, and
`unpublished` turns a site's own rules, such as `exclude_docs`, into exclusions. Where a setting that keeps
something back cannot be known without running code, the readers stop rather than publish too much.
"""
