"""Runs the steps that find the entities."""

from collections.abc import Sequence

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.entities import merge
from mkdocs_repoplan.system.entities.mappings import MappingRegistry, table_key
from mkdocs_repoplan.system.entities.migrations import replay_schema
from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.orms import READERS
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.prisma import find_prisma_entities
from mkdocs_repoplan.system.rules import Framework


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
    # Some ORMs make the schema from the classes. In the others, the classes follow the schema.
    leading = [reader for reader in readers if reader.rule.defines_schema]
    _read(leading)
    schema = replay_schema(code, frameworks, {each.framework.language for each in leading if each.tables})
    tables = schema.entities()
    registry.schema_tables = {table_key(table.name) for table in tables}
    _read([reader for reader in readers if reader not in leading])
    merge.add_schema(registry, tables)
    findings.entities += merge.records(registry)
    findings.gaps += [*prisma.gaps, *registry.gaps, *schema.gaps]


def _read(readers: list[ModelReader]) -> None:
    for reader in readers:
        reader.read()
    for reader in readers:
        reader.finish()
        reader.read_cascades()
