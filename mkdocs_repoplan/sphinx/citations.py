"""Citations in hand-written pages: the `repoplan` role, and links to `code:TARGET`.

Sphinx reads a document only when it has changed, but the code that it cites may change at any time.
So reading only marks each citation (`note`). Every build then looks all of them up (`update`), and Sphinx
writes again those documents in which a result differs (`show`).
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import ReferenceRole
from sphinx.util.logging import get_node_location

from mkdocs_repoplan.pages.citations import Problem
from mkdocs_repoplan.pages.model import Citation
from mkdocs_repoplan.site.code_links.html import SCHEME
from mkdocs_repoplan.site.code_links.sphinx_pages import cited_target
from mkdocs_repoplan.site.handwritten import resolve
from mkdocs_repoplan.sphinx.build import SphinxBuild
from mkdocs_repoplan.sphinx.doctree import raw_nodes
from mkdocs_repoplan.sphinx.project import log

_TARGET = "repoplan_target"
"""The attribute that marks a node as the text of a citation."""


class CitationRole(ReferenceRole):
    """Reads `Client.send` or `text <Client.send>`."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        text = nodes.Text(self.title) if self.has_explicit_title else nodes.literal("", self.title)
        link = nodes.reference(self.rawtext, "", text, refuri=SCHEME + self.target)
        self.set_source_info(link)
        return [link], []


@dataclass(frozen=True)
class _NotedCitation:
    target: str
    where: str
    shown: str = ""
    """The HTML that the last build made of it, kept only to notice a change."""


def _noted_citations(env: BuildEnvironment) -> dict[str, list[_NotedCitation]]:
    """Return each document's citations. Sphinx keeps them from build to build."""
    cited: dict[str, list[_NotedCitation]] = vars(env).setdefault("repoplan_citations", {})
    return cited


class CitationTracker:
    """Looks up every citation in every build, since code changes under pages that do not."""

    def __init__(self, build: SphinxBuild) -> None:
        self._build = build
        self._found: dict[str, Citation] = {}

    def note(self, app: Sphinx, doctree: nodes.document) -> None:
        """Record a document's citations, and leave their text marked for `show`."""
        cited = _noted_citations(app.env)[app.env.docname] = []
        for link in [*doctree.findall(nodes.reference), *doctree.findall(pending_xref)]:
            if (target := cited_target(link)) is not None:
                cited.append(_NotedCitation(target, get_node_location(link) or app.env.docname))
                marked = nodes.inline("", "", *link.children)
                marked[_TARGET] = cited[-1].target
                link.replace_self(marked)

    def merge(
        self, app: Sphinx, env: BuildEnvironment, names: Iterable[str], other: BuildEnvironment
    ) -> None:
        """Take over what a parallel reader has recorded."""
        _noted_citations(env).update({name: _noted_citations(other)[name] for name in names})

    def update(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """Warn of citations that fail, and return the documents in which one has changed."""
        before = _noted_citations(env)
        now = {}
        for name in sorted(env.found_docs):
            now[name] = [self._look_up(app, name, cited) for cited in before[name]]
        vars(env)["repoplan_citations"] = now
        return [name for name in now if now[name] != before[name]]

    def show(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        """Make each marked text a citation. One that has failed stays text."""
        for marked in list(doctree.findall(nodes.inline)):
            if not (citation := self._found.get(marked.get(_TARGET))):
                continue
            draft = self._build.blank(docname)
            text = marked.children[:]
            if self._build.is_website:
                opening, _, closing = draft.cite(citation, "\0").partition("\0")
                marked.replace_self([*raw_nodes(opening), *text, *raw_nodes(closing)])
            else:
                url = draft.links.citation(citation)
                place = nodes.reference("", citation.place, refuri=url) if "://" in url else None
                marked.extend([nodes.Text(" ("), place or nodes.Text(citation.place), nodes.Text(")")])

    def _look_up(self, app: Sphinx, docname: str, cited: _NotedCitation) -> _NotedCitation:
        """Resolve a citation, and return it with what it shows in this build."""
        found = resolve(cited.target, cited.where, self._build.run.inventory, self._build.run.graph)
        if isinstance(found, Problem):
            log.warning("%s", found.message, location=cited.where, type="repoplan", subtype="code")
            return replace(cited, shown="")
        self._found[cited.target] = found
        # Builders may share their doctrees, but each has its own output to keep up to date.
        return replace(cited, shown=app.builder.name + self._build.blank(docname).cite(found, ""))
