"""Takes the samples and scraps of source code out of a page, for a site that may publish none."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_repoplan.pages.citations import citations_in
from mkdocs_repoplan.pages.model import (
    Block,
    Code,
    Folded,
    Inline,
    Page,
    Prose,
    Sample,
    Section,
    Step,
    Steps,
    with_inlines,
)
from mkdocs_repoplan.repo.model import Inventory, Role

_NOT_CODE = (Role.DOC, Role.MANIFEST, Role.CI, Role.OTHER)


def without_source(page: Page, inventory: Inventory) -> Page:
    """Keep a sample only if its section cites no code, or cites a document that holds the sample.

    Code within a line, such as a condition, a default or a comment, gives way to the citation of its lines.
    """

    def cited_only(part: Inline) -> Inline:
        if isinstance(part, Code | Prose) and part.source:
            file = inventory.files.get(part.source.path)
            return part if file and file.role in _NOT_CODE else part.source
        return part

    page = with_inlines(page, cited_only)
    return replace(
        page, sections=tuple(_without_code_samples(section, inventory) for section in page.sections)
    )


def _without_code_samples(section: Section, inventory: Inventory) -> Section:
    """Judge by the files that the section cites, since a sample does not say where it is from."""
    files = {inventory.files[c.path] for c in citations_in(section) if c.path in inventory.files}
    if all(file.role in _NOT_CODE for file in files):
        return section
    documents = "\n".join(inventory.text(file.path) for file in files if file.role is Role.DOC)

    def is_documented(sample: Sample) -> bool:
        return all(line.strip() in documents for line in sample.code.split("\n"))

    def kept(blocks: tuple[Block, ...]) -> Iterator[Block]:
        for block in blocks:
            if isinstance(block, Folded):
                if inner := tuple(kept(block.blocks)):
                    yield replace(block, blocks=inner)
            elif isinstance(block, Steps):
                yield replace(block, items=tuple(Step(each.line, each.depth) for each in block.items))
            elif not isinstance(block, Sample) or is_documented(block):
                yield block

    return replace(section, blocks=tuple(kept(section.blocks)))
