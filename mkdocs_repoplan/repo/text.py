"""Turns a file into the text that every later stage sees."""

from pathlib import Path


def read_text(file: Path) -> str:
    """Return a file's text, its lines ending in LF."""
    return file.read_bytes().decode("utf-8-sig", "replace").replace("\r\n", "\n")
