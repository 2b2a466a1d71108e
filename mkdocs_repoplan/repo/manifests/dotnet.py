"""Reads what a .csproj states itself."""

from pathlib import PurePosixPath

from mkdocs_repoplan.repo.manifests.xml_nodes import XmlElement, parse_xml
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a project. Packages that only its build needs are no dependencies."""
    # The properties and items of all groups, as the children of one element.
    rows = XmlElement()
    for group in _unconditional(parse_xml(inventory.text(path))["Project"].children):
        rows.children += _unconditional(group.children)

    def stated(*tags: str) -> str:
        """Return the first of these properties that has a plain value, with no `$(Variable)` in it."""
        texts = (" ".join(rows[tag].text.split()) for tag in tags)
        return next((text for text in texts if text and "$(" not in text), "")

    line = (rows["TargetFramework"] if rows["TargetFramework"].tag else rows["TargetFrameworks"]).line
    frameworks = ", ".join(filter(None, stated("TargetFramework", "TargetFrameworks").split(";")))
    return Manifest(
        path,
        "nuget",
        name=stated("PackageId", "AssemblyName") or PurePosixPath(path).stem,
        description=stated("Description"),
        runtime=ManifestEntry(".NET", frameworks, line) if frameworks else None,
        dependencies=_dependencies(rows.children),
        private=stated("IsPackable").lower() == "false",
    )


def _dependencies(rows: list[XmlElement]) -> tuple[ManifestEntry, ...]:
    """Return the referenced packages, but for those that `PrivateAssets="all"` keeps to the build."""
    dependencies = []
    for row in rows:
        name = _metadata(row, "Include")
        if row.tag == "PackageReference" and name and _metadata(row, "PrivateAssets").lower() != "all":
            dependencies.append(ManifestEntry(name, _metadata(row, "Version"), row.line))
    return tuple(dependencies)


def _metadata(row: XmlElement, name: str) -> str:
    """Return a value of an item, which MSBuild takes as an attribute or as a child."""
    return row.attributes.get(name) or row[name].text.strip()


def _unconditional(elements: list[XmlElement]) -> list[XmlElement]:
    return [element for element in elements if "Condition" not in element.attributes]
