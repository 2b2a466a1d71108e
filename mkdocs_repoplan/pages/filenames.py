"""Keeps the names of files that we write from those that Windows reserves for devices."""

import re

_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def portable(stem: str) -> str:
    """Return a name that every system can store, and check out, with any suffix or as a folder."""
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem
