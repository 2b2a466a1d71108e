"""Runs the steps that find the entities."""

from collections.abc import Sequence

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.entities import merge
from mkdocs_repoplan.system.entities.mappings import MappingRegistry
from mkdocs_repoplan.system.entities.members import is_migration
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.orms import READERS
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.prisma import find_prisma_entities
from mkdocs_repoplan.system.rules import Framework
from mkdocs_repoplan.system.sql import SqlSchema, liquibase_scripts, schema_scripts
from mkdocs_repoplan.system.sql.embedded import embedded_scripts


def find_entities(code: SourceCode, frameworks: Sequence[Framework], findings: Findings) -> None:
    """Add the entities of the ORMs and of the schema, each table once."""
    registry = MappingRegistry()
    prisma = find_prisma_entities(code.inventory)
    merge.add_declared(registry, prisma.entities)
    readers = [
        READERS[rule.conventions](code, framework, rule, registry)
        for framework in frameworks
        for rule in framework.entities
    ]
    for reader in readers:
        reader.read()
    for reader in readers:
        reader.finish()
    schema = _replayed_schema(code, readers)
    merge.add_schema(registry, schema.entities())
    findings.entities += merge.records(registry)
    findings.gaps += [*prisma.gaps, *registry.gaps, *schema.gaps]


def _replayed_schema(code: SourceCode, readers: list[ModelReader]) -> SqlSchema:
    """Apply the schemas and migrations.

    Where an ORM makes the migrations, they are mostly its own operations. The odd line of SQL among them
    would leave tables that those operations have long dropped.
    """
    schema = SqlSchema()
    for script in [*schema_scripts(code.inventory), *liquibase_scripts(code.inventory, schema.gaps)]:
        schema.apply(script)
    generated = {each.framework.language for each in readers if each.rule.defines_schema and each.tables}
    for script in embedded_scripts(code):
        if not (code.files[script.path].unit.family in generated and is_migration(script.path)):
            schema.apply(script)
    return schema
