"""Lists each page of the wiki in its parent's toctree, unless the user has placed it.

Which pages the user has placed is known only once all documents are read. So `join` adds what is known
when it reads a parent, and `update` has those parents read again for which that proves wrong.
"""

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
"""An entry of a toctree: a title, or None for the document's own, and the name of the document."""


@dataclass(frozen=True)
class _Listed:
    """What the toctrees of one document list."""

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
        root = app.config.root_doc
        has_overview = any(page_path(page.slug) == _HOME for page in build.wiki.pages)
        top = _HOME if has_overview else root
        for page in build.wiki.pages:
            name = page_path(page.slug)
            if name == root:
                continue
            if name == _HOME:
                self._children[root].append((build.run.project.settings.section, name))
            else:
                self._children[page_path(page.parent) if page.parent else top].append((None, name))

    def note(self, app: Sphinx, doctree: nodes.document) -> None:
        """Record what the user's toctrees in a document list."""
        names = (name for toctree in doctree.findall(addnodes.toctree) for name in toctree["includefiles"])
        _listed(app.env)[app.env.docname] = _Listed(frozenset(names))

    def join(self, app: Sphinx, doctree: nodes.document) -> None:
        """Add a toctree of a document's children, after the user's last one and as visible as that.

        In a document that has none, ours is hidden, and shows only in the theme's navigation.
        """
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
        """Read again each document whose toctree has proved wrong. Return the documents to write again."""
        listed = _listed(env)
        stale = [name for name in sorted(env.found_docs) if listed[name].by_us != self._wanted(env, name)]
        # What is wrong in them has been said when they were first read.
        with suppress_logging():
            for name in stale:
                app.events.emit("env-purge-doc", env, name)
                env.clear_doc(name)
                app.builder.read_doc(name)
        before = vars(env).get("repoplan_menu")
        vars(env)["repoplan_menu"] = self._menu
        # Sphinx would leave links to vanished pages in the sidebars of those that have not changed.
        return sorted(env.found_docs) if stale or before != self._menu else []

    def _wanted(self, env: BuildEnvironment, parent: str) -> tuple[_Entry, ...]:
        """Return the children of a document that no toctree of the user's lists."""
        if parent not in self._children:
            return ()
        placed: set[str] = set()
        for name, listed in _listed(env).items():
            if name in env.found_docs:
                placed |= listed.by_user
        return tuple(entry for entry in self._children[parent] if entry[1] not in placed)
