"""Finds the README, changelog and other usual documents, whatever their case, markup and folder."""

import re
from collections.abc import Mapping

from mkdocs_repoplan.repo.model import DocumentKind, File

# Best name first.
_NAMES = {
    DocumentKind.README: ("readme",),
    DocumentKind.INSTALLATION: ("installation", "install", "installing"),
    DocumentKind.CHANGELOG: (
        "changelog",
        "changes",
        "history",
        "releasenotes",
        "news",
        "releases",
        "whatsnew",
    ),
    DocumentKind.SECURITY: ("security", "securitypolicy"),
    DocumentKind.CONTRIBUTING: ("contributing", "contribute", "contribution", "contributionguide", "hacking"),
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names}
# Best markup first.
_MARKUPS = (
    "md",
    "markdown",
    "rst",
    "mdx",
    "mdown",
    "mkd",
    "rest",
    "adoc",
    "asciidoc",
    "org",
    "rdoc",
    "txt",
    "",
)
# Such as `01-release_notes.en.md`. The groups are the name proper and the markup.
_NAME = re.compile(rf"(?:\d+[-_.])?([a-z_ -]+?)(?:[._-]en(?:[-_]us)?)?(?:\.({'|'.join(_MARKUPS)}))?")
# The root, a forge's folder, or the upper levels of a manual.
_FOLDER = re.compile(r"|\.(github|gitlab|gitea|forgejo)|(docs?|documentation)(/[^/]+){0,2}")
# Deep in a manual, these are as likely to be about a feature of the product.
_AMBIGUOUS = frozenset({"readme", "security", "history", "news", "changes"})
# Folders of a manual that are still about the whole project.
_MANUAL_ROOTS = frozenset({"source", "src", "en", "docs", "content", "about", "community", "project"})


def document_kind(name: str) -> DocumentKind | None:
    """Return the kind of document that a file's name (no folder) announces."""
    return _KINDS.get(_stem_and_markup(name)[0])


def find_documents(files: Mapping[str, File], links: Mapping[str, str]) -> dict[DocumentKind, str]:
    """Return the best file of each kind: the shallowest, then the one with the best name and markup.

    `links` maps symbolic links to their targets. A link is judged by its own name, and gives its target.
    """
    candidates = []
    for path in (*files, *links):
        folder, _, name = path.lower().rpartition("/")
        if not _FOLDER.fullmatch(folder):
            continue
        stem, markup = _stem_and_markup(name)
        if stem == "index" and "/" in folder:  # docs/install/index.md stands for docs/install.md.
            folder, _, stem = folder.rpartition("/")
        kind = _KINDS.get(stem)
        file = files.get(links.get(path, path))
        if not kind or not file or not file.lines:
            continue
        is_script = not markup and file.language != "text"
        if not is_script and _is_about_whole_project(kind, stem, folder):
            rank = (folder.count("/"), folder, _NAMES[kind].index(stem), _MARKUPS.index(markup))
            candidates.append((rank, file.path, kind))
    best: dict[DocumentKind, str] = {}
    for _, path, kind in sorted(candidates):
        best.setdefault(kind, path)
    return {kind: best[kind] for kind in DocumentKind if kind in best}


def _is_about_whole_project(kind: DocumentKind, stem: str, folder: str) -> bool:
    """False for a page on one part, such as `docs/api/history.md` or `docs/frameworks/vue/install.md`."""
    subfolders = folder.split("/")[1:]
    if stem in _AMBIGUOUS:
        return _MANUAL_ROOTS.issuperset(subfolders)
    if kind is DocumentKind.INSTALLATION and len(subfolders) > 1:
        return not _MANUAL_ROOTS.isdisjoint(subfolders)
    return True


def _stem_and_markup(name: str) -> tuple[str, str]:
    """Split `01-Release_Notes.en.md` into `releasenotes` and `md`. Both are empty for other kinds of name."""
    match = _NAME.fullmatch(name.lower())
    return (re.sub("[-_ ]", "", match[1]), match[2] or "") if match else ("", "")
