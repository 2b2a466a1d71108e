"""Adds the entities that only a schema declares: Prisma's models, and the tables of SQL and Liquibase."""

from msgspec.structs import replace

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.prisma import find_prisma_entities
from mkdocs_repoplan.system.sql import SqlSchema, liquibase_scripts, schema_scripts
from mkdocs_repoplan.system.sql.embedded import embedded_scripts


def add_schema_entities(code: SourceCode, findings: Findings) -> None:
    """Add each model and table for which no entity has been found in the code."""
    prisma = find_prisma_entities(code.inventory)
    taken = {entity.name for entity in findings.entities}
    findings.entities += [model for model in prisma.entities if model.name not in taken]
    findings.gaps += prisma.gaps

    schema = SqlSchema()
    inventory = code.inventory
    for script in (
        schema_scripts(inventory) + liquibase_scripts(inventory, findings.gaps) + embedded_scripts(code)
    ):
        schema.apply(script)
    findings.gaps += schema.gaps
    # The entity of each table, by the table's name in lower case.
    mapped = {entity.name.lower(): entity.name for entity in findings.entities}
    mapped |= {entity.table.lower(): entity.name for entity in findings.entities if entity.table}
    for table in schema.entities():
        # Prisma keeps a many-to-many relation in a table such as `_PostToTag`.
        if table.name.lower() in mapped or (prisma.entities and table.name.startswith("_")):
            continue
        relations = [
            replace(link, target=mapped.get(link.target.lower(), link.target)) for link in table.relations
        ]
        findings.entities.append(replace(table, relations=tuple(relations)))
