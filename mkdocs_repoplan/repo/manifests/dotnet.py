"""Reads what a .csproj states itself."""

from pathlib import PurePosixPath

from mkdocs_repoplan.repo.manifests.xml_nodes import XmlElement, parse_xml
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry


def read(inventory: Inventory, path: str) -> Manifest:
    """Read a project. Packages that only its build needs are no dependencies."""
    groups = parse_xml(inventory.text(path))["Project"].children
    rows = XmlElement(children=[row for group in _always(groups) for row in _always(group.children)])

    def stated(*tags: str) -> str:
        texts = (" ".join(rows[tag].text.split()) for tag in tags)
        return next((text for text in texts if text and "$(" not in text), "")

    def detail(row: XmlElement, name: str) -> str:
        return row.attributes.get(name) or row[name].text.strip()

    line = (rows["TargetFramework"] if rows["TargetFramework"].tag else rows["TargetFrameworks"]).line
    frameworks = ", ".join(filter(None, stated("TargetFramework", "TargetFrameworks").split(";")))
    return Manifest(
        path,
        "nuget",
        name=stated("PackageId", "AssemblyName") or PurePosixPath(path).stem,
        description=stated("Description"),
        runtime=ManifestEntry(".NET", frameworks, line) if frameworks else None,
        dependencies=tuple(
            ManifestEntry(detail(row, "Include"), detail(row, "Version"), row.line)
            for row in rows.children
            if row.tag == "PackageReference"
            and detail(row, "Include")
            and detail(row, "PrivateAssets").lower() != "all"
        ),
        private=stated("IsPackable").lower() == "false",
    )


def _always(elements: list[XmlElement]) -> list[XmlElement]:
    return [element for element in elements if "Condition" not in element.attributes]
