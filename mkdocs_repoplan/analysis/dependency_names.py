"""Says from which declared dependency an outside name comes.

In npm, Go, Cargo and NuGet the name of a package is the one that is imported. Elsewhere it is a habit, so a
name that follows none is left without a dependency.
"""

import re
from collections.abc import Sequence

from mkdocs_repoplan.graph.words import lower_words, squashed
from mkdocs_repoplan.repo.model import ManifestEntry

LANGUAGE_FAMILIES = {
    "python": "python",
    "npm": "javascript",
    "go": "go",
    "cargo": "rust",
    "maven": "jvm",
    "gradle": "jvm",
    "nuget": "csharp",
    "gem": "ruby",
    "composer": "php",
}
"""By ecosystem, the code that can import its packages."""
_IMPORTED_AS = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "laravel/framework": "Illuminate",
    "opencv-python": "cv2",
    "pillow": "PIL",
    "scikit-learn": "sklearn",
}
_PYTHON_AFFIX = re.compile(r"^(python-|py|django-)|-(python|binary|py)$")
_MAJOR_VERSION = re.compile(r"/v\d+$")
_PACKAGING_WORDS = frozenset({"starter", "core", "api", "boot", "spring", "java", "jvm", "php", "lib"})


def dependency_of(name: str, ecosystem: str, declared: Sequence[ManifestEntry]) -> ManifestEntry | None:
    """Return the dependency that fits a dotted name best, unless two fit equally well."""
    fits = [_fit(name, entry.name, ecosystem) for entry in declared]
    best = max(fits, default=0)
    return declared[fits.index(best)] if best and fits.count(best) == 1 else None


def _fit(name: str, package: str, ecosystem: str) -> int:
    """Return 0 if a name is not a package's, and else a number that is higher for a closer fit."""
    top = name.partition(".")[0]
    package = package.partition("[")[0]
    if _IMPORTED_AS.get(package.lower()) == top:
        return 1
    if ecosystem in ("npm", "go", "nuget"):
        prefix = _MAJOR_VERSION.sub("", package)
        return len(prefix) if name == prefix or name.startswith((f"{prefix}.", f"{prefix}/")) else 0
    if ecosystem in ("maven", "gradle"):
        group, _, artifact = package.partition(":")
        own_words = [
            w for w in lower_words(artifact) if w not in lower_words(group) and w not in _PACKAGING_WORDS
        ]
        # A starter brings in its vendor's other packages.
        prefix = ".".join(group.split(".")[:2]) if own_words and "-starter-" in artifact else group
        packages = [part for part in name.split(".") if part.islower()]
        return len(own_words) + 1 if name.startswith(f"{prefix}.") and set(own_words) <= set(packages) else 0
    if ecosystem == "composer":
        vendor, _, project = package.partition("/")
        words, wanted = lower_words(name), lower_words(project)
        if wanted and squashed(top) == squashed(vendor) and set(wanted) <= set(words):
            return len(words) * len(wanted) + words.index(wanted[-1])
        return int(squashed(top) in (squashed(project), squashed(vendor + project)))
    if squashed(top) == squashed(package):
        return 2
    return int(ecosystem == "python" and squashed(top) == squashed(_PYTHON_AFFIX.sub("", package.lower())))
