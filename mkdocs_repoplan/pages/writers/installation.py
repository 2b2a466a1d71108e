"""The page on how to install the project, and what it needs."""

import posixpath
import shlex
from collections.abc import Sequence

from mkdocs_repoplan.analysis.instructions import Audience, Instructions, has_command, installation_guides
from mkdocs_repoplan.pages.citations import cite_file
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.instructions import LINKS, instruction_sections, instructions_for, source_text
from mkdocs_repoplan.pages.model import (
    Block,
    Citation,
    Code,
    FileLink,
    Folded,
    Line,
    PageLink,
    Paragraph,
    Sample,
    Section,
)
from mkdocs_repoplan.pages.runtimes import with_runtimes
from mkdocs_repoplan.pages.sections import MAX_SOURCES, make_table, table_and_bare_names
from mkdocs_repoplan.pages.wording import Wording
from mkdocs_repoplan.pages.writers import document
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.repo.model import Inventory, Manifest, ManifestEntry
from mkdocs_repoplan.repo.tasks.defaults import default_tasks
from mkdocs_repoplan.repo.tasks.model import Goal, Task
from mkdocs_repoplan.repo.tasks.runners import has_file

_MAX_PACKAGES = 30
_MAX_OPEN_ROWS = 8


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the versions that it needs, the authors' instructions, and what the manifests declare."""
    inventory, wording = context.inventory, context.wording
    instructions = instructions_for(page, context)
    guide = document.write(page, context)
    instructions = [*instructions, *_guides(page, context, is_first_quoted=not guide)]
    quoted = instruction_sections(page, instructions, context)
    sections = sorted([*quoted, *guide], key=lambda section: section.key == LINKS)
    main = _main_manifest(inventory.manifests)
    if not guide and not has_command(source_text(instructions, context)):
        sections += _from_checkout(main, context)
    sections = with_runtimes(sections, context)
    if main:
        sections += _manifest_tables(main, wording)
    nested = [manifest for manifest in inventory.manifests if manifest is not main and "/" in manifest.path]
    sections += _packages([each for each in nested if each.name and not each.private], wording)
    return sections or _no_instructions(page, context)


def _guides(page: PlannedPage, context: PageContext, *, is_first_quoted: bool) -> list[Instructions]:
    """Return the manual's pages on installing. Only the first is quoted, as the others are alternatives."""
    passages = context.analysis.passages
    paths = [path for path in installation_guides(passages) if path != document.path_for(page, context)]
    return [
        Instructions(
            Audience.USER, passages.by_document[path], is_alternative=index > 0 or not is_first_quoted
        )
        for index, path in enumerate(paths)
    ]


def _main_manifest(manifests: Sequence[Manifest]) -> Manifest | None:
    """Return the first manifest in the repository's root, or else the only one."""
    for manifest in manifests:
        if "/" not in manifest.path:
            return manifest
    return manifests[0] if len(manifests) == 1 else None


def _from_checkout(main: Manifest | None, context: PageContext) -> list[Section]:
    """Return the commands that clone and install the project.

    They use no registry, as a manifest does not prove that its package was published.
    """
    inventory, wording = context.inventory, context.wording
    usual = [task for task in default_tasks(inventory) if task.goal in (Goal.SETUP, Goal.BUILD)]
    if not usual:
        return []
    task = next((task for task in usual if main and task.path == main.path), usual[0])
    source = Citation(task.path, task.start, task.end)
    heading = wording.heading("installation.checkout")
    is_application = context.analysis.is_application
    for page in context.plan.pages:
        # An application takes more than one command, such as one for its front end.
        if is_application and page.kind is PageKind.DEVELOPMENT:
            link = wording.paragraph("installation.further_steps", page=PageLink(page.slug, page.title))
            return [Section("checkout", heading, (link,), (source,))]
    command = _install_command(main, task) if main and not is_application else task.command
    sample = Sample("\n".join([*_clone_commands(inventory), command]), "bash")
    return [Section("checkout", heading, (sample,), (source,))]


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
    # Each table's key, its group in the wording, and its entries. Users' templates may test for the keys.
    tables = (
        ("manifest:What it needs", "installation.needs", manifest.dependencies),
        ("manifest:Optional features", "installation.extras", manifest.extras),
        ("manifest:Programs that it installs", "installation.programs", manifest.programs),
    )
    sections = []
    for key, group, entries in tables:
        if not entries:
            continue
        rows = [_entry_row(entry, manifest.path) for entry in entries]
        listing = table_and_bare_names(wording.columns(group), rows, wording)
        summary = wording.text("installation.declared", file=manifest.path)
        blocks = listing if len(entries) <= _MAX_OPEN_ROWS else (Folded(summary, listing),)
        source = _cite_entries(entries, manifest.path)
        sections.append(Section(key, wording.heading(f"{group}.heading"), blocks, (source,)))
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
