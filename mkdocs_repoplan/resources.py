"""Where the files that ship with the package are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has the folder inside the package, a checkout beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
