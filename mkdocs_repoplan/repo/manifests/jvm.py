"""Reads Maven's pom.xml, and what a Gradle script states without being run."""

import re

from mkdocs_repoplan.repo.manifests.data_nodes import DataNode, line_at, parse_toml, prefix_of, texts_above
from mkdocs_repoplan.repo.manifests.xml_nodes import XmlElement, parse_xml
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry

_JAVA_PROPERTIES = ("maven.compiler.release", "maven.compiler.source", "java.version")
_SETTINGS_FILES = ("settings.gradle", "settings.gradle.kts")
_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*')|//.*|/\*[\s\S]*?(?:\*/|\Z)""")
# The groups are: `group:name` and a version, or a project's path, or an alias of the version catalog.
_DEPENDENCY = re.compile(
    r"\b(?:api|implementation|compile|runtimeOnly)[\s(]+"
    r"""(?:["']([^"':\s]+:[^"':\s]+):?([^"'\s]*)["']|project\(["']([^"']+)|libs\.(?!bundles\.)([\w.]+))"""
)
# `group: "a", name: "b", version: "1"`, which is rewritten to "a:b:1" before dependencies are read.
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
    lineage = _with_parents(project, inventory, path)
    properties = _properties(lineage)

    def expand(text: str) -> str:
        """Fill in each known `${property}`, and put the text on one line."""
        return " ".join(re.sub(r"\$\{([^}]+)\}", lambda name: properties.get(name[1], name[0]), text).split())

    def coordinates(row: XmlElement) -> str:
        return f"{expand(row['groupId'].text)}:{expand(row['artifactId'].text)}"

    managed_versions = {}
    for pom in reversed(lineage):
        for row in pom["dependencyManagement"]["dependencies"].children:
            managed_versions[coordinates(row)] = row["version"].text

    required: list[ManifestEntry] = []
    optional: list[ManifestEntry] = []
    for row in project["dependencies"].children:
        if expand(row["scope"].text) not in ("", "compile", "runtime"):
            continue
        version = expand(row["version"].text or managed_versions.get(coordinates(row), ""))
        entry = ManifestEntry(coordinates(row), version, row["artifactId"].line)
        if expand(row["optional"].text) == "true":
            optional.append(entry)
        else:
            required.append(entry)

    java_rows = (project["properties"][name] for name in _JAVA_PROPERTIES)
    java = next((row for row in java_rows if row.text), None)
    return Manifest(
        path,
        "maven",
        name=expand(project["artifactId"].text),
        description=expand(project["description"].text),
        runtime=ManifestEntry("Java", expand(java.text), java.line) if java else None,
        dependencies=tuple(required),
        extras=tuple(optional),
    )


def _with_parents(project: XmlElement, inventory: Inventory, path: str) -> list[XmlElement]:
    """Return a project, its parent, and so on, as far as they lie in the folders above it."""
    lineage = [project]
    for text in texts_above(inventory, path, "pom.xml"):
        above = parse_xml(text)["project"]
        if above.tag and above["artifactId"].text == lineage[-1]["parent"]["artifactId"].text:
            lineage.append(above)
    return lineage


def _properties(lineage: list[XmlElement]) -> dict[str, str]:
    """Return what `${...}` can name in the first project. Its own properties overrule its parents'."""
    properties: dict[str, str] = {}
    for pom in reversed(lineage):
        properties |= {row.tag: row.text for row in pom["properties"].children}
    project = lineage[0]
    for tag in ("groupId", "artifactId", "version"):
        properties[f"project.{tag}"] = project[tag].text or project["parent"][tag].text
        properties[f"project.parent.{tag}"] = project["parent"][tag].text
    return properties


def read_gradle(inventory: Inventory, path: str) -> Manifest:
    """Read a Groovy or Kotlin build script, with its settings file and version catalog."""
    script = _NAMED_PARTS.sub(r'"\1:\2:\3"', _without_comments(inventory.text(path)))
    folder = prefix_of(path)
    settings = [folder + each for each in _SETTINGS_FILES if folder + each in inventory.files]
    name = _stated_name(inventory, settings) or folder.rstrip("/").rpartition("/")[2]
    # The root of several projects often has an empty script, and then its settings speak for it.
    cited_by = next((each for each in (path, *settings) if inventory.files[each].lines), path)
    catalog = parse_toml(next(texts_above(inventory, path, "gradle/libs.versions.toml"), ""))
    dependencies = []
    for match in _DEPENDENCY.finditer(script):
        library, version, project, alias = match.groups("")
        if alias:
            library, version = _look_up(catalog, alias)
        dependencies.append(ManifestEntry(library or project, version, line_at(script, match.start())))
    runtime = None
    if java := _JAVA.search(script):
        runtime = ManifestEntry("Java", java[1].replace("_", "."), line_at(script, java.start()))
    description = _assignment(r"(?m)^[ \t]*description", script)
    main = _assignment(r"mainClass(?:Name)?", script)
    return Manifest(
        cited_by,
        "gradle",
        name=name,
        description=description[1] if description else "",
        runtime=runtime,
        dependencies=tuple(dependencies),
        programs=(ManifestEntry(name or "run", main[1], line_at(script, main.start())),) if main else (),
    )


def _stated_name(inventory: Inventory, settings: list[str]) -> str:
    """Return the name that a project's settings files give it, if any."""
    text = "".join(_without_comments(inventory.text(path)) for path in settings)
    stated = _assignment(r"rootProject\.name", text)
    return stated[1] if stated else ""


def _without_comments(script: str) -> str:
    """Remove a script's comments, keeping every line's number."""
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), script)


def _assignment(name: str, script: str) -> re.Match[str] | None:
    """Find `name = "value"` or `name.set("value")`, where `name` is a pattern. The value is group 1."""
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
