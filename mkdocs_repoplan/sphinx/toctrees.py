"""Lists each page of the wiki in its parent's toctree, unless the user has placed it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import suppress_logging

from mkdocs_repoplan.site.links import page_path
from mkdocs_repoplan.sphinx.build import SphinxBuild

_HOME = page_path("overview")
_Entry = tuple[str | None, str]


@dataclass(frozen=True)
class _Listed:
    by_user: frozenset[str]
    by_us: tuple[_Entry, ...] = ()


def _listed(env: BuildEnvironment) -> dict[str, _Listed]:
    """Return what each document's toctrees hold. Sphinx keeps it from build to build."""
    listed: dict[str, _Listed] = vars(env).setdefault("repoplan_toctrees", {})
    return listed


class Toctrees:
    """The wiki's place in the navigation."""

    def __init__(self, app: Sphinx, build: SphinxBuild) -> None:
        self._children: dict[str, list[_Entry]] = defaultdict(list)
        self._menu = [(page.slug, page.title, page.parent) for page in build.wiki.pages]
        root, names = app.config.root_doc, [page_path(page.slug) for page in build.wiki.pages]
        for page, name in zip(build.wiki.pages, names, strict=True):
            if name == _HOME and name != root:
                self._children[root].append((build.run.project.settings.section, name))
            elif name != root:
                top = _HOME if _HOME in names else root
                self._children[page_path(page.parent) if page.parent else top].append((None, name))

    def note(self, app: Sphinx, doctree: nodes.document) -> None:
        """Record what the user's toctrees in a document list."""
        names = (name for toctree in doctree.findall(addnodes.toctree) for name in toctree["includefiles"])
        _listed(app.env)[app.env.docname] = _Listed(frozenset(names))

    def join(self, app: Sphinx, doctree: nodes.document) -> None:
        """Add a document's children: after the user's last toctree and as visible, else out of sight."""
        name, listed = app.env.docname, _listed(app.env)
        if not (entries := self._wanted(app.env, name)):
            return
        listed[name] = _Listed(listed[name].by_user, entries)
        theirs = [
            toctree
            for toctree in doctree.findall(addnodes.toctree)
            if isinstance(toctree.parent.parent, nodes.section | nodes.document)
        ]
        ours = addnodes.toctree(parent=name, entries=list(entries), includefiles=[e[1] for e in entries])
        ours.attributes.update(maxdepth=-1, caption=None, glob=False, numbered=0, titlesonly=True)
        ours.attributes.update(hidden=not theirs or theirs[-1]["hidden"], includehidden=False)
        wrapper = nodes.compound("", ours, classes=["toctree-wrapper"])
        if theirs:
            last = theirs[-1].parent
            last.parent.insert(last.parent.index(last) + 1, wrapper)
        else:
            (doctree.next_node(nodes.section) or doctree).append(wrapper)

    def merge(
        self, app: Sphinx, env: BuildEnvironment, names: Iterable[str], other: BuildEnvironment
    ) -> None:
        """Take over what a parallel reader has recorded."""
        _listed(env).update({name: _listed(other)[name] for name in names})

    def update(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """Read again the documents whose children are known only now that all are read."""
        listed = _listed(env)
        stale = [name for name in sorted(env.found_docs) if listed[name].by_us != self._wanted(env, name)]
        # What is wrong in them has been said when they were first read.
        with suppress_logging():
            for name in stale:
                app.events.emit("env-purge-doc", env, name)
                env.clear_doc(name)
                app.builder.read_doc(name)
        before, vars(env)["repoplan_menu"] = vars(env).get("repoplan_menu"), self._menu
        # Sphinx would leave links to vanished pages in the sidebars of those that have not changed.
        return sorted(env.found_docs) if stale or before != self._menu else []

    def _wanted(self, env: BuildEnvironment, parent: str) -> tuple[_Entry, ...]:
        if parent not in self._children:
            return ()
        placed = {name for doc, its in _listed(env).items() if doc in env.found_docs for name in its.by_user}
        return tuple(entry for entry in self._children[parent] if entry[1] not in placed)
