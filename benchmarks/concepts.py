"""Counts how many of the concepts that a project teaches first are cited by its overview and architecture.

Usage: python benchmarks/concepts.py CLONE...   (each folder is named after its entry in concepts.json)
"""

import json
import sys
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pages.model import Page
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import Project
from mkdocs_repoplan.state import State

MIN_FOUND = 7
MAX_CITED = 60


def cited_symbols(pages: Iterable[Page]) -> set[tuple[str, str]]:
    """Return the path and `data-symbol` of what the overview, the parts and the flows cite."""
    sections = {page.slug: page.sections for page in pages}
    chosen = (each for each in sections.get("architecture", ()) if each.key.startswith(("parts", "flow")))
    leading = (*sections["overview"], *chosen)
    return {(cited.path, cited.symbol) for cited in citations_in(leading) if cited.symbol}


def missed(concepts: Mapping[str, Sequence[str]], cited: Collection[tuple[str, str]]) -> list[str]:
    """Return the concepts none of whose names is cited. A method does not stand for its class."""
    names = {name for _, name in cited}
    return [concept for concept, symbols in concepts.items() if names.isdisjoint(symbols)]


def main(clones: Sequence[Path]) -> int:
    """Print a line for each clone, and return 1 if any misses a target."""
    keys = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))["repositories"]
    if not clones or any(clone.name not in keys for clone in clones):
        sys.exit(f"Name one or more clones, in folders called: {', '.join(keys)}.")
    failed = False
    for clone in clones:
        key = keys[clone.name]
        with tempfile.TemporaryDirectory() as state:
            run = Run(Project(clone.resolve(), Settings(), State(Path(state))))
            cited = cited_symbols(run.pages())
        absent, total = missed(key["concepts"], cited), len(key["concepts"])
        moved = "" if run.inventory.commit == key["commit"] else " (not at the labelled commit)"
        print(
            f"{clone.name}{moved}: {total - len(absent)}/{total} among {len(cited)} symbols; missed {absent}"
        )
        failed |= total - len(absent) < MIN_FOUND or len(cited) > MAX_CITED
    return int(failed)


if __name__ == "__main__":
    sys.exit(main([Path(argument).absolute() for argument in sys.argv[1:]]))
