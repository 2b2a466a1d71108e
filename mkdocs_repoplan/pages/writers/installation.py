"""The page on how to install the project, and what it needs."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from mkdocs_repoplan.markup import BlockKind
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import (
    Block,
    Citation,
    Code,
    FileLink,
    Heading,
    Line,
    Paragraph,
    Sample,
    Section,
)
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, quote, quote_readme
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.pages.writers import document
from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal, Task
from mkdocs_repoplan.repo.tasks.runners import has_file

_INSTALL_TITLE = r"\binstall|^\W*download\W*$"
_START_TITLE = r"getting started|quick ?start|^\W*set ?up"
_NEEDS_TITLE = r"^\W*(system )?(requirements|prerequisites)\W*$"
_INSTALLS = re.compile(
    r"\b(?:pip[3x]?|uv|poetry|conda|npm|pnpm|yarn|bun|deno|cargo|go|gem|bundle|brew|composer|dotnet|vcpkg)"
    r" (?:install|add|i|get|require|create)\b|<dependency>|\b(?:testI|i)mplementation[ (]+[\"']"
)
_MAX_ROWS = 15
_MAX_PACKAGES = 30


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the authors' instructions, the commands for a checkout, and what the manifests require."""
    sections = _authors_instructions(page, context)
    manifests = context.inventory.manifests
    main = _main_manifest(manifests)
    sections += _from_checkout(main, context.inventory, context.wording)
    if main:
        sections += _manifest_tables(main, context.wording)
    nested = [manifest for manifest in manifests if manifest is not main and "/" in manifest.path]
    published = [manifest for manifest in nested if manifest.name and not manifest.private]
    sections += _packages(published, context.wording)
    return sections or quote_readme(_START_TITLE, context) or _no_instructions(page, context)


def _authors_instructions(page: PlannedPage, context: PageContext) -> list[Section]:
    """Quote the README on installing, the installation guide, and the README's requirements."""
    guide = document.write(page, context)
    quoted = quote_readme(_INSTALL_TITLE, context)
    if not quoted and not guide:
        quoted = _readme_commands(context)
    if quoted and quoted[0].heading == Heading(page.title):
        quoted[0] = replace(quoted[0], heading=None)
    sections = [*quoted, *guide]
    cited = [source for section in quoted for source in section.sources]
    for requirements in quote_readme(_NEEDS_TITLE, context):
        is_quoted = any(source.start <= requirements.sources[0].start <= source.end for source in cited)
        if not is_quoted:
            sections.append(requirements)
    return sections


def _main_manifest(manifests: Sequence[Manifest]) -> Manifest | None:
    """Return the first manifest in the repository's root, or else the only one."""
    for manifest in manifests:
        if "/" not in manifest.path:
            return manifest
    return manifests[0] if len(manifests) == 1 else None


def _readme_commands(context: PageContext) -> list[Section]:
    """Return the README's first listing that installs something, with the words that lead up to it."""
    if (readme := context.analysis.readme) is None:
        return []
    for part in readme.parts:
        for index, block in enumerate(part.blocks):
            if block.kind is BlockKind.CODE and _INSTALLS.search(block.text):
                shown = [block]
                if index and part.blocks[index - 1].text.endswith(":"):
                    shown.insert(0, part.blocks[index - 1])
                source = Citation(readme.path, shown[0].start, block.end)
                return [Section("commands", None, quote(shown, readme.path), (source,))]
    return []


def _from_checkout(main: Manifest | None, inventory: Inventory, wording: Wording) -> list[Section]:
    """Return the commands that clone and install the project.

    They use no registry, as a manifest does not prove that its package was published.
    """
    usual = [task for task in default_tasks(inventory) if task.goal in (Goal.SETUP, Goal.BUILD)]
    if not usual:
        return []
    task = next((task for task in usual if main and task.path == main.path), usual[0])
    command = _install_command(main, task) if main else task.command
    sample = Sample("\n".join([*_clone_commands(inventory), command]), "bash")
    source = Citation(task.path, task.start, task.end)
    return [Section("checkout", wording.heading("installation.checkout"), (sample,), (source,))]


def _install_command(main: Manifest, default: Task) -> str:
    """Return the command that installs the package or its programs, or else the one that builds it."""
    if main.ecosystem == "python" and main.name and not main.private:
        return "pip install ."
    if main.path == default.path and main.programs:
        if main.ecosystem == "cargo":
            return "cargo install --path ."
        if main.ecosystem == "go":
            return shlex.join(["go", "install", f"./{posixpath.dirname(main.programs[0].value)}"])
    return default.command


def _clone_commands(inventory: Inventory) -> list[str]:
    """Return `git clone` and `cd`, or nothing if the repository has no address on the web."""
    origin = inventory.remotes[0].address if inventory.remotes else None
    if not origin or not origin.is_web:
        return []
    folder = posixpath.join(posixpath.basename(origin.path), inventory.prefix).rstrip("/")
    options = ["--recurse-submodules"] if has_file(inventory, ".gitmodules") else []
    return [shlex.join(["git", "clone", *options, origin.url]), shlex.join(["cd", folder])]


def _manifest_tables(manifest: Manifest, wording: Wording) -> list[Section]:
    """Return a section each for the manifest's requirements, extras and programs."""
    needs = [manifest.runtime] if manifest.runtime else []
    needs += manifest.dependencies
    # Each table's key, its group in the wording, and its entries. Users' templates may test for the keys.
    tables = (
        ("manifest:What it needs", "installation.needs", needs),
        ("manifest:Optional features", "installation.extras", manifest.extras),
        ("manifest:Programs that it installs", "installation.programs", manifest.programs),
    )
    sections = []
    for key, group, entries in tables:
        shown, rest = entries[:_MAX_ROWS], entries[_MAX_ROWS:]
        if not shown:
            continue
        rows = [_entry_row(entry, manifest.path) for entry in shown]
        blocks: list[Block] = [make_table(wording.columns(group), rows)]
        if rest:
            lines = _cite_entries(rest, manifest.path)
            blocks.append(wording.paragraph("installation.more_entries", count=len(rest), lines=lines))
        source = _cite_entries(shown, manifest.path)
        sections.append(Section(key, wording.heading(f"{group}.heading"), tuple(blocks), (source,)))
    return sections


def _entry_row(entry: ManifestEntry, path: str) -> tuple[Line, Line]:
    name = Citation(path, entry.line, entry.line, label=entry.name)
    return (name,), (Code(entry.value),) if entry.value else ()


def _cite_entries(entries: Sequence[ManifestEntry], path: str) -> Citation:
    """Cite the lines of a manifest from the first of these entries to the last."""
    lines = [entry.line for entry in entries]
    return Citation(path, min(lines), max(lines))


def _packages(manifests: Sequence[Manifest], wording: Wording) -> list[Section]:
    """Return a table of the packages in the repository's subfolders."""
    if not manifests:
        return []
    rows = []
    for manifest in manifests[:_MAX_PACKAGES]:
        name = Citation(manifest.path, 1, 1, label=manifest.name)
        folder = Code(posixpath.dirname(manifest.path) + "/")
        rows.append(((name,), (folder,), (manifest.description,) if manifest.description else ()))
    blocks: list[Block] = [make_table(wording.columns("installation.packages"), rows)]
    if more := len(manifests) - len(rows):
        blocks.append(wording.paragraph("installation.packages.more", count=more))
    sources = tuple(Citation(manifest.path, 1, 1) for manifest in manifests[:MAX_SOURCES])
    return [Section("packages", wording.heading("installation.packages.heading"), tuple(blocks), sources)]


def _no_instructions(page: PlannedPage, context: PageContext) -> list[Section]:
    """Say that no instructions were found, and point at the first of the page's files."""
    for file in context.citable(page.files)[:1]:
        line = context.wording.line("installation.no_steps", file=FileLink(file.path, file.path))
        return [Section("none", None, (Paragraph(line),), (cite_file(file),))]
    return []
