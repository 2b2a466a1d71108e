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
_TOPICS = {name: topic for topic, names in _NAMES.items() for name in names}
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
_NAME = re.compile(rf"(?:\d+[-_.])?([a-z_ -]+?)(?:[._-]en(?:[-_]us)?)?(?:\.({'|'.join(_MARKUPS)}))?")
_FOLDER = re.compile(r"|\.(github|gitlab|gitea|forgejo)|(docs?|documentation)(/[^/]+){0,2}")
# Deep in a manual, these are as likely to be about a feature of the product.
_AMBIGUOUS = frozenset({"readme", "security", "history", "news", "changes"})
_MANUAL_ROOTS = frozenset({"source", "src", "en", "docs", "content", "about", "community", "project"})


def document_kind(name: str) -> DocumentKind | None:
    """Return the topic that a file's name (no folder) announces."""
    return _TOPICS.get(_split(name)[0])


def find_documents(files: Mapping[str, File], links: Mapping[str, str]) -> dict[DocumentKind, str]:
    """Return the best file for each topic. `links` maps symbolic links to the files that they name."""
    candidates = []
    for path in (*files, *links):
        folder, _, name = path.lower().rpartition("/")
        if not _FOLDER.fullmatch(folder):
            continue
        stem, markup = _split(name)
        if stem == "index" and "/" in folder:
            folder, _, stem = folder.rpartition("/")
        topic, file = _TOPICS.get(stem), files.get(links.get(path, path))
        if not topic or not file or not file.lines or (not markup and file.language != "text"):
            continue
        if stem in _AMBIGUOUS and not _MANUAL_ROOTS.issuperset(folder.split("/")[1:]):
            continue
        # `docs/frameworks/vue/install.md` is about one part of the project.
        if (
            topic is DocumentKind.INSTALLATION
            and folder.count("/") > 1
            and _MANUAL_ROOTS.isdisjoint(folder.split("/")[1:])
        ):
            continue
        rank = (folder.count("/"), folder, _NAMES[topic].index(stem), _MARKUPS.index(markup))
        candidates.append((rank, file.path, topic))
    best = {topic: path for _, path, topic in sorted(candidates, reverse=True)}
    return {topic: best[topic] for topic in DocumentKind if topic in best}


def _split(name: str) -> tuple[str, str]:
    match = _NAME.fullmatch(name.lower())
    return (re.sub("[-_ ]", "", match[1]), match[2] or "") if match else ("", "")
