"""Turns Liquibase changelogs in XML or YAML into SQL, each piece of which stands on its source's line."""

import posixpath
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from mkdocs_repoplan.repo.manifests.xml_nodes import XmlElement, parse_xml
from mkdocs_repoplan.repo.model import Inventory, Role, folders_above
from mkdocs_repoplan.system.model import Gap, Place
from mkdocs_repoplan.system.sql.statements import SqlScript
from mkdocs_repoplan.system.yaml_values import YamlValue, yaml_documents

_ROOT = "databaseChangeLog"
_FOLDER_WORDS = ("liquibase", "change", "migration", "db")
"""Only files with one of these in their paths are opened."""
_STATEMENTS = {
    "dropTable": 'DROP TABLE "{tableName}"',
    "renameTable": 'ALTER TABLE "{oldTableName}" RENAME TO "{newTableName}"',
    "dropColumn": 'ALTER TABLE "{tableName}" DROP COLUMN "{columnName}"',
    "renameColumn": 'ALTER TABLE "{tableName}" RENAME COLUMN "{oldColumnName}" TO "{newColumnName}"',
    "modifyDataType": 'ALTER TABLE "{tableName}" ALTER COLUMN "{columnName}" TYPE {newDataType}',
    "addPrimaryKey": 'ALTER TABLE "{tableName}" ADD PRIMARY KEY ({columnNames})',
    "addUniqueConstraint": 'ALTER TABLE "{tableName}" ADD CONSTRAINT "{constraintName}"'
    " UNIQUE ({columnNames})",
    "dropUniqueConstraint": 'ALTER TABLE "{tableName}" DROP CONSTRAINT "{constraintName}"',
    "addForeignKeyConstraint": 'ALTER TABLE "{baseTableName}" ADD CONSTRAINT "{constraintName}"'
    ' FOREIGN KEY ({baseColumnNames}) REFERENCES "{referencedTableName}"',
    "dropForeignKeyConstraint": 'ALTER TABLE "{baseTableName}" DROP CONSTRAINT "{constraintName}"',
}


def _changelogs(inventory: Inventory, gaps: list[Gap]) -> dict[str, XmlElement]:
    """Return the root of each changelog, by its path."""
    changelogs: dict[str, XmlElement] = {}
    for file in inventory.with_role(Role.OTHER):
        is_candidate = file.language in ("xml", "yaml") and any(w in file.path.lower() for w in _FOLDER_WORDS)
        if is_candidate and _ROOT in (text := inventory.text(file.path)):
            try:
                changelogs[file.path] = _parse(text, file.path, file.language)[_ROOT]
            except (ExpatError, ValueError, RecursionError):  # An alias can lead back to itself.
                gaps.append(Gap("This Liquibase changelog is malformed.", Place(file.path, 1, 1), "entity"))
    return changelogs


def liquibase_scripts(inventory: Inventory, gaps: list[Gap]) -> list[SqlScript]:
    """Return a script for each change, in the order in which the changelogs include each other."""
    changelogs = _changelogs(inventory, gaps)
    included: set[str] = set()
    for path, log in changelogs.items():
        for element in log.children:
            included.update(_included(element, path, changelogs))
    pending = [(path, log) for path, log in reversed(changelogs.items()) if path not in included]
    seen = {path for path, _ in pending}
    scripts: list[SqlScript] = []
    while pending:
        path, element = pending.pop()
        if _is_for_tests(element):
            continue
        if element.tag in (_ROOT, "changeSet"):
            pending += [(path, child) for child in reversed(element.children)]
        elif sql := _sql(element):
            scripts.append(SqlScript(sql, path, element.line))
        others = [other for other in _included(element, path, changelogs) if other not in seen]
        pending += [(other, changelogs[other]) for other in reversed(others)]
        seen.update(others)
    return scripts


def _is_for_tests(element: XmlElement) -> bool:
    """True for a change set or an inclusion that runs in no context but that of the tests."""
    return (element.attributes.get("contextFilter") or element.attributes.get("context")) == "test"


def _included(element: XmlElement, path: str, changelogs: dict[str, XmlElement]) -> list[str]:
    """Return the changelogs that an element includes. Their paths start beside the file or above it."""
    if element.tag not in ("include", "includeAll"):
        return []
    stated = element.attributes.get("file") or element.attributes.get("path", "")
    for folder in folders_above(path):
        target = posixpath.normpath(posixpath.join(folder, stated.rpartition(":")[2].lstrip("/")))
        found = [target] if target in changelogs else [p for p in changelogs if p.startswith(f"{target}/")]
        if found:
            return found
    return []


def _sql(change: XmlElement) -> str:
    """Return the SQL of a change, and nothing for one that leaves the data model as it is."""
    values = {"constraintName": "", **change.attributes}
    table = values.get("tableName")
    columns = [child for child in change.children if child.tag == "column"]
    if change.tag == "createTable" and table:
        return f'CREATE TABLE "{table}" (' + "".join(_definitions(change, columns, "")) + ")"
    if change.tag == "addColumn" and table:
        return f'ALTER TABLE "{table}" ' + "".join(_definitions(change, columns, "ADD COLUMN "))
    if change.tag == "dropColumn" and columns:
        return f'ALTER TABLE "{table}" ' + "".join(_definitions(change, columns, "DROP COLUMN "))
    if change.tag == "sql":
        return change.text
    try:
        return _STATEMENTS.get(change.tag, "").format_map(values)
    except KeyError:  # Liquibase refuses the change too.
        return ""


def _definitions(change: XmlElement, columns: list[XmlElement], verb: str) -> Iterator[str]:
    """Yield each column's definition, after the line breaks that bring it to its line."""
    line = change.line
    keys = [column for column in columns if column["constraints"].attributes.get("primaryKey") == "true"]
    for column in columns:
        constraints = column["constraints"].attributes
        words = [f'{verb}"{column.attributes.get("name", "")}"', column.attributes.get("type", "")]
        if constraints.get("unique") == "true" or keys == [column]:
            words.append("UNIQUE")
        if target := constraints.get("references") or constraints.get("referencedTableName"):
            words.append(f'CONSTRAINT "{constraints.get("foreignKeyName", "")}" REFERENCES {target}')
        yield "\n" * (column.line - line) + " ".join(words) + ","
        line = max(line, column.line)


def _parse(text: str, path: str, language: str) -> XmlElement:
    """Return an element whose child is the changelog."""
    if language == "xml":
        return parse_xml(text)
    root = XmlElement()
    for document in yaml_documents(text, path):
        root.children.extend(_element("", document).children)
    return root


def _element(tag: str, value: YamlValue) -> XmlElement:
    """Return YAML as the XML that says the same. Lists such as `changes` and `columns` have no element."""
    element = XmlElement(tag, value.place.start, text=value["sql"].text)
    for holder in value.items:
        for key, inner in holder.fields.items():
            if inner.text:
                element.attributes[key] = inner.text
            elif inner.is_list and key != _ROOT:
                element.children += _element(key, inner).children
            else:
                element.children.append(_element(key, inner))
    return element
