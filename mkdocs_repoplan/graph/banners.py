"""Takes out of the files' doc comments what describes no file: a banner that many of them repeat."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping

_FEWEST_FILES = 3


def without_banners(docs: Mapping[str, str]) -> dict[str, str]:
    """Return each file's doc, by its path, without the paragraphs that only name the file or the product.

    A header and its source file may share a description, and so may the files of one Go package.
    """
    files_with: dict[str, set[str]] = defaultdict(set)
    for path, doc in docs.items():
        for paragraph in doc.split("\n\n") if not doc.startswith("Package ") else ():
            files_with[paragraph].add(path)
    banners = {text for text, paths in files_with.items() if len(paths) >= _FEWEST_FILES and _differ(paths)}

    def own_words(path: str, doc: str) -> str:
        paragraphs = doc.split("\n\n")
        while paragraphs and (paragraphs[0] in banners or paragraphs[0].strip() == posixpath.basename(path)):
            del paragraphs[0]
        return "\n\n".join(paragraphs)

    return {path: own_words(path, doc) for path, doc in docs.items()}


def _differ(paths: set[str]) -> bool:
    return len({posixpath.basename(path).partition(".")[0] for path in paths}) > 1
