"""Reads Maven's pom.xml, and what a Gradle script states without being run."""

import re

from mkdocs_repoplan.repo.manifests.data_nodes import DataNode, line_at, parse_toml, prefix_of, texts_above
from mkdocs_repoplan.repo.manifests.xml_nodes import XmlElement, parse_xml
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry

_JAVA_PROPERTIES = ("maven.compiler.release", "maven.compiler.source", "java.version")
_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*')|//.*|/\*[\s\S]*?(?:\*/|\Z)""")
_DEPENDENCY = re.compile(
    r"\b(?:api|implementation|compile|runtimeOnly)[\s(]+"
    r"""(?:["']([^"':\s]+:[^"':\s]+):?([^"'\s]*)["']|project\(["']([^"']+)|libs\.(?!bundles\.)([\w.]+))"""
)
_NAMED_PARTS = re.compile(
    r"""\bgroup *[:=] *["'](\S+?)["'], *name *[:=] *["'](\S+?)["'](?:, *version *[:=] *["'](\S+?)["'])?"""
)
_JAVA = re.compile(
    r"(?:JavaLanguageVersion\.of|jvmToolchain|sourceCompatibility)"
    r"[ \t=(\"']+(?:JavaVersion\.VERSION_)?(\d[\d._]*)"
)


def read_pom(inventory: Inventory, path: str) -> Manifest:
    """Read a Maven project, with the properties and managed versions of its parents in the folders above."""
    project = parse_xml(inventory.text(path))["project"]
    lineage = [project]
    for parent in (parse_xml(text)["project"] for text in texts_above(inventory, path, "pom.xml")):
        if parent.tag and parent["artifactId"].text == lineage[-1]["parent"]["artifactId"].text:
            lineage.append(parent)
    properties = {row.tag: row.text for pom in reversed(lineage) for row in pom["properties"].children}
    for tag in ("groupId", "artifactId", "version"):
        properties[f"project.{tag}"] = project[tag].text or project["parent"][tag].text
        properties[f"project.parent.{tag}"] = project["parent"][tag].text

    def expand(text: str) -> str:
        return " ".join(re.sub(r"\$\{([^}]+)\}", lambda name: properties.get(name[1], name[0]), text).split())

    def coordinates(row: XmlElement) -> str:
        return f"{expand(row['groupId'].text)}:{expand(row['artifactId'].text)}"

    managed = {
        coordinates(row): row["version"].text
        for pom in reversed(lineage)
        for row in pom["dependencyManagement"]["dependencies"].children
    }

    def dependencies(optional: bool) -> tuple[ManifestEntry, ...]:
        return tuple(
            ManifestEntry(
                coordinates(row),
                expand(row["version"].text or managed.get(coordinates(row), "")),
                row["artifactId"].line,
            )
            for row in project["dependencies"].children
            if expand(row["scope"].text) in ("", "compile", "runtime")
            and (expand(row["optional"].text) == "true") == optional
        )

    java = next((row for name in _JAVA_PROPERTIES if (row := project["properties"][name]).text), None)
    return Manifest(
        path,
        "maven",
        name=expand(project["artifactId"].text),
        description=expand(project["description"].text),
        runtime=ManifestEntry("Java", expand(java.text), java.line) if java else None,
        dependencies=dependencies(optional=False),
        extras=dependencies(optional=True),
    )


def read_gradle(inventory: Inventory, path: str) -> Manifest:
    """Read a Groovy or Kotlin build script, with its settings file and version catalog."""
    script = _NAMED_PARTS.sub(r'"\1:\2:\3"', _without_comments(inventory.text(path)))
    folder = prefix_of(path)
    settings = (f"{folder}settings.gradle{suffix}" for suffix in ("", ".kts"))
    settings_text = "".join(
        _without_comments(inventory.text(file)) for file in settings if file in inventory.files
    )
    stated_name = _assignment(r"rootProject\.name", settings_text)
    name = stated_name[1] if stated_name else folder.rstrip("/").rpartition("/")[2]
    catalog = parse_toml(next(texts_above(inventory, path, "gradle/libs.versions.toml"), ""))
    dependencies = []
    for match in _DEPENDENCY.finditer(script):
        library, version = _look_up(catalog, match[4]) if match[4] else (match[1] or match[3], match[2] or "")
        dependencies.append(ManifestEntry(library, version, line_at(script, match.start())))
    description = _assignment(r"(?m)^[ \t]*description", script)
    main, java = _assignment(r"mainClass(?:Name)?", script), _JAVA.search(script)
    return Manifest(
        path,
        "gradle",
        name=name,
        description=description[1] if description else "",
        runtime=ManifestEntry("Java", java[1].replace("_", "."), line_at(script, java.start()))
        if java
        else None,
        dependencies=tuple(dependencies),
        programs=(ManifestEntry(name or "run", main[1], line_at(script, main.start())),) if main else (),
    )


def _without_comments(script: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), script)


def _assignment(name: str, script: str) -> re.Match[str] | None:
    return re.search(rf"""{name}(?:\.set)?[ \t=(]+["'](.+?)["'][ \t);}}]*(?:\n|$)""", script)


def _look_up(catalog: DataNode, accessor: str) -> tuple[str, str]:
    """Return the name and version of a library in a version catalog."""
    for alias, row in catalog["libraries"].items():
        if re.sub("[-_]", ".", alias) == accessor:
            notation = row.text or row["module"].text or f"{row['group'].text}:{row['name'].text}"
            version = row["version"].text or catalog["versions"][row["version"]["ref"].text].text
            parts = notation.split(":")
            return ":".join(parts[:2]), version or "".join(parts[2:])
    return f"libs.{accessor}", ""
