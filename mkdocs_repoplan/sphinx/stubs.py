"""Shows Sphinx a source file for each page, kept with its doctrees.

A stub holds only a digest of its page. So Sphinx sees when to read the page again, while hooks that
run sources as templates never see the repository's text.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.project import Project

from mkdocs_repoplan.state import write_atomically

SUFFIX = ".repoplan-stub"


class StubParser(Parser):
    """Leaves a stub's document empty, to be filled once Sphinx has transformed it."""

    supported = ("repoplan",)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        pass


class _ProjectWithStubs(Project):
    """Sphinx's list of documents, with ours added although they lie outside the source folder."""

    stubs: Mapping[str, Path]

    def discover(self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)) -> set[str]:
        super().discover(exclude_paths, include_paths).update(self.stubs)
        return self.docnames

    def doc2path(self, docname: str, absolute: bool) -> Any:
        path = super().doc2path(docname, absolute)
        if docname not in self.stubs:
            return path
        # The type of a path differs between Sphinx's versions.
        return type(path)(self.stubs[docname] if absolute else docname + SUFFIX)


def own_documents(app: Sphinx) -> dict[str, Path]:
    """Return the user's source files, by document name."""
    app.env.find_files(app.config, app.builder)
    files = {name: Path(app.env.doc2path(name)) for name in sorted(app.env.found_docs)}
    return {name: file for name, file in files.items() if file.suffix != SUFFIX}


def add_stubs(app: Sphinx, digests: Mapping[str, str]) -> set[str]:
    """Add a stub for each document name, holding its digest. Remove other stubs, and return their names."""
    folder = Path(app.doctreedir, "repoplan")
    # The doctrees may lie inside the source folder, where a stub must not be found a second time.
    project = _ProjectWithStubs(
        app.srcdir, [suffix for suffix in app.config.source_suffix if suffix != SUFFIX]
    )
    project.restore(app.project)
    project.stubs = {name: folder / (name + SUFFIX) for name in digests}
    # A builder asks which outputs are missing before Sphinx looks for documents again.
    project.docnames.update(digests)
    app.project = app.env.project = project
    for name, stub in project.stubs.items():
        digest = digests[name].encode()
        if not stub.is_file() or stub.read_bytes() != digest:
            write_atomically(stub, digest)
    vanished = set(folder.rglob(f"*{SUFFIX}")) - set(project.stubs.values())
    for stub in vanished:
        stub.unlink()
    return {stub.relative_to(folder).as_posix().removesuffix(SUFFIX) for stub in vanished}
