"""Finds what an application stores.

An ORM's classes and a database's schema describe the same tables from two sides, and either may be missing:

    classes -> models.py, by the `rules.py` of each ORM, and its conventions in orms/ --+
    schema.prisma -> system/prisma.py --------------------------------------------------+-> merge.py
    .sql files, SQL in strings and migrations in code -> replayed by system/sql/ --------+

`mappings.py` has the drafts that these steps hand to each other, and `find.py` runs them.
"""
