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
from mkdocs_repoplan.repo.tasks.model import Goal
from mkdocs_repoplan.repo.tasks.runners import has_file

_INSTALL_TITLE = r"\binstall|^\W*download\W*$"
_START_TITLE = r"getting started|quick ?start|^\W*set ?up"
_NEEDS_TITLE = r"^\W*(system )?(requirements|prerequisites)\W*$"
_INSTALLS = re.compile(
    r"\b(?:pip[3x]?|uv|poetry|conda|npm|pnpm|yarn|bun|deno|cargo|go|gem|bundle|brew|composer|dotnet|vcpkg)"
    r" (?:install|add|i|get|require|create)\b|<dependency>|\b(?:testI|i)mplementation[ (]+[\"']"
)
_MAX_ROWS = 15


def write(page: PlannedPage, context: PageContext) -> list[Section]:
    """Return the authors' instructions, the way from a checkout, and what the manifests require."""
    guide = document.write(page, context)
    quoted = quote_readme(_INSTALL_TITLE, context) or ([] if guide else _readme_commands(context))
    if quoted and quoted[0].heading == Heading(page.title):
        quoted[0] = replace(quoted[0], heading=None)
    sections = [*quoted, *guide]
    cited = [source for section in quoted for source in section.sources]
    for needs in quote_readme(_NEEDS_TITLE, context):
        if not any(source.start <= needs.sources[0].start <= source.end for source in cited):
            sections.append(needs)
    manifests = context.inventory.manifests
    main = next((manifest for manifest in manifests if "/" not in manifest.path), None)
    main = main or (manifests[0] if len(manifests) == 1 else None)
    sections += _from_checkout(main, context.inventory, context.wording)
    if main:
        sections += _manifest_tables(main, context.wording)
    sections += _packages(
        [m for m in manifests if m is not main and m.name and not m.private and "/" in m.path],
        context.wording,
    )
    return sections or quote_readme(_START_TITLE, context) or _no_instructions(page, context)


def _readme_commands(context: PageContext) -> list[Section]:
    """Return the README's first listing that installs something, with the words that lead up to it."""
    if (readme := context.analysis.readme) is None:
        return []
    for part in readme.parts:
        for index, block in enumerate(part.blocks):
            if block.kind is BlockKind.CODE and _INSTALLS.search(block.text):
                lead = [b for b in part.blocks[:index][-1:] if b.text.endswith(":")]
                source = Citation(readme.path, (*lead, block)[0].start, block.end)
                return [Section("commands", None, quote((*lead, block), readme.path), (source,))]
    return []


def _from_checkout(main: Manifest | None, inventory: Inventory, wording: Wording) -> list[Section]:
    """Give commands that need no registry, as no manifest proves that its package was published."""
    usual = [chore for chore in default_tasks(inventory) if chore.goal in (Goal.SETUP, Goal.BUILD)]
    chore = next((c for c in usual if main and c.path == main.path), usual[0] if usual else None)
    if chore is None:
        return []
    command = chore.command
    if main and main.path == chore.path and main.programs:
        folder = posixpath.dirname(main.programs[0].value)
        installs = {"cargo": "cargo install --path .", "go": f"go install {shlex.quote(f'./{folder}')}"}
        command = installs.get(main.ecosystem, command)
    if main and main.ecosystem == "python" and main.name and not main.private:
        command = "pip install ."
    lines = [command]
    origin = inventory.remotes[0].address if inventory.remotes else None
    if origin and origin.is_web:
        folder = posixpath.join(posixpath.basename(origin.path), inventory.prefix).rstrip("/")
        options = ["--recurse-submodules"] if has_file(inventory, ".gitmodules") else []
        lines[:0] = [shlex.join(["git", "clone", *options, origin.url]), shlex.join(["cd", folder])]
    source = Citation(chore.path, chore.start, chore.end)
    return [
        Section(
            "checkout",
            wording.heading("installation.checkout"),
            (Sample("\n".join(lines), "bash"),),
            (source,),
        )
    ]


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
    if not manifests:
        return []
    rows = [
        (
            (Citation(m.path, 1, 1, label=m.name),),
            (Code(posixpath.dirname(m.path) + "/"),),
            (m.description,) if m.description else (),
        )
        for m in manifests[: 2 * _MAX_ROWS]
    ]
    table = make_table(wording.columns("installation.packages"), rows)
    rest = (
        [wording.paragraph("installation.packages.more", count=len(manifests) - len(rows))]
        if manifests[len(rows) :]
        else []
    )
    sources = tuple(Citation(manifest.path, 1, 1) for manifest in manifests[:MAX_SOURCES])
    return [Section("packages", wording.heading("installation.packages.heading"), (table, *rest), sources)]


def _no_instructions(page: PlannedPage, context: PageContext) -> list[Section]:
    for file in context.citable(page.files)[:1]:
        line = context.wording.line("installation.no_steps", file=FileLink(file.path, file.path))
        return [Section("none", None, (Paragraph(line),), (cite_file(file),))]
    return []
