"""Finds the parts of a repository that cut across its folders and files.

- `resources` divides an application or a tool by what it offers: resources, subcommands and state machines.
  It knows `topics` by their `names`, lets each file or definition rank them (`members`), and drops the
  weakest until they fit. `families` adds sets of siblings, and `reach` the code that only one feature uses.
- `headings` names a library's parts as its manual does, and takes classes that have a heading out of
  large modules.
"""
