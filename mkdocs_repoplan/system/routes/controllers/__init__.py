"""Finds the routes that annotations declare on classes and their methods, as in Spring and NestJS.

A rule file's `controllers` section (`rules.py`) names the annotations. `actions.py` lists the methods of a
class with all that they inherit, and `annotations.py` sees through the repository's own annotations.
`reader.py` makes routes of these, with their paths still as they are written.

What an application configures elsewhere, such as a prefix for all routes, differs too much to be data.
`spring.py`, `nestjs.py` and `aspnet_core.py` apply it, and `find.py` adds the result to the findings.
"""
