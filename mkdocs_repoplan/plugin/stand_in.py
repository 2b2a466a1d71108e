"""Learns where the user wants the wiki, from `nav`, literate-nav or awesome-nav.

Each of them would list the folder wiki/ flat and by file name. So a stand-in page holds the folder's
place, until the navigation is built and the planned tree is put there.
"""

import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from mkdocs_repoplan.plugin.generated import GeneratedFiles
from mkdocs_repoplan.repo.text import read_text

FOLDER = "wiki"
STAND_IN = f"{FOLDER}/repoplan-contents.md"


def add_stand_in(
    config: MkDocsConfig, files: Files, ours: Collection[str], generated: GeneratedFiles
) -> None:
    """Add the stand-in where the navigation names the whole wiki. `ours` has the generated pages' paths."""
    if "awesome-nav" in config.plugins:
        # It sees only the files that must be in the navigation, and reports those that it leaves out.
        named = set(_awesome_paths(files, config.plugins["awesome-nav"].config["filename"]))
        for name in named.intersection(ours):
            files.src_uris[name].inclusion = InclusionLevel.INCLUDED
        if FOLDER in named or any(name.startswith(FOLDER) and fnmatch(STAND_IN, name) for name in named):
            stand_in = generated.create(STAND_IN)
            stand_in.inclusion = InclusionLevel.INCLUDED
            files.append(stand_in)
    elif config.nav:
        config.nav = _with_stand_in(config.nav, ours)
        files.append(generated.create(STAND_IN))


def _with_stand_in(entry: object, ours: Collection[str]) -> object:
    """Return an entry of the `nav` setting, with the stand-in wherever it names the whole wiki."""
    match entry:
        case str() if _is_folder(entry):
            return STAND_IN
        # This is how literate-nav lists what a wildcard or a folder has matched.
        case {None: str(path)} if path in ours and path.startswith(f"{FOLDER}/"):
            return STAND_IN
        case dict():
            return {
                title: _with_stand_in([below] if _is_folder(below) else below, ours)
                for title, below in entry.items()
            }
        case list():
            # A wildcard may list the home page after others. It goes first.
            home = {None: "index.md"}
            return [_with_stand_in(item, ours) for item in sorted(entry, key=lambda item: item != home)]
    return entry


def _is_folder(entry: object) -> bool:
    """Tell whether an entry of `nav` is the wiki's folder, or a wildcard for all that is in it."""
    return isinstance(entry, str) and posixpath.normpath(entry) in (FOLDER, f"{FOLDER}/*", f"{FOLDER}/*.md")


def _awesome_paths(files: Files, filename: str) -> Iterator[str]:
    """Yield every word of awesome-nav's files as a path. Checking those files is left to it."""
    for file in files:
        folder, name = posixpath.split(file.src_uri)
        if name == filename and file.abs_src_path:
            text = re.sub(r"(^|\s)#.*", "", read_text(Path(file.abs_src_path)))
            words = re.findall(r"""[^\s"':,\[\]{}]+""", text)
            if "nav" not in words:
                # Without that key, awesome-nav lists the whole folder.
                words = ["*"]
            for word in words:
                yield posixpath.normpath(posixpath.join(folder, word))
