"""The page of a part of the code, and any page that a user or a model names."""

from pathlib import PurePosixPath

from mkdocs_repoplan.planning.model import PlannedPage
from mkdocs_repoplan.repo.model import File
from mkdocs_repoplan.wiki.citations import cite_file
from mkdocs_repoplan.wiki.evidence import Evidence
from mkdocs_repoplan.wiki.markup import render_doc
from mkdocs_repoplan.wiki.model import Section
from mkdocs_repoplan.wiki.sections import quote, symbol_table

MAX_SYMBOLS = 15
_MAX_OPENING_BLOCKS = 6
_PACKAGE_FILES = {"__init__", "doc", "index", "lib", "mod", "package-info"}


def write(page: PlannedPage, evidence: Evidence) -> list[Section]:
    """Return what the authors say about the part, and its main definitions."""
    files = evidence.citable(page.files)
    symbols = evidence.main_symbols(files, MAX_SYMBOLS)
    return [*_about(page, files, evidence), *symbol_table("Main definitions", symbols, evidence)]


def _about(page: PlannedPage, files: list[File], evidence: Evidence) -> list[Section]:
    # Only a package's own file, or a lone module, speaks for the whole page.
    depth = min((file.path.count("/") for file in files), default=0)
    packages = [
        f for f in files if PurePosixPath(f.path).stem in _PACKAGE_FILES and f.path.count("/") == depth
    ]
    modules = [file for file in files if file not in packages]
    for file in (group[0] for group in (packages, modules) if len(group) == 1):
        symbol = evidence.graph.symbols.get(file.path)
        opening = render_doc(symbol.doc, file.language)[:_MAX_OPENING_BLOCKS] if symbol else ()
        if blocks := quote((block for block in opening if block.text != page.purpose), file.path):
            return [Section("about", None, blocks, (cite_file(file),))]
    return []
