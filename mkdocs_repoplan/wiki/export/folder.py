"""Stores an export in a folder that may hold other files, and touches only what it wrote itself."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.listing import EXPORT_MANIFEST
from mkdocs_repoplan.state import write_atomically

_OUR_NAME = re.compile(r"[\w-]+\.md|(images|source)/[\w-]+\.\w+")


class _Manifest(msgspec.Struct, frozen=True):
    version: Literal[1]
    files: dict[str, str]
    """The digest of each file as it was written, by path."""


def store(files: Mapping[str, bytes], folder: Path) -> None:
    """Bring a folder up to date. If that would lose anything, change nothing."""
    folder = folder.resolve()
    if ".git" in folder.parts:
        raise SettingsError(f"{folder} is kept for git. Name another folder.")
    before = _written(folder / EXPORT_MANIFEST)
    after = {name: _digest(files[name]) for name in sorted(files)}
    found = {name: _found(folder / name) for name in sorted(before | after)}
    in_the_way = [
        f"{name} ({'changed since the last export' if name in before else 'not written by an export'})"
        for name, digest in found.items()
        if digest == "" or digest not in (None, before.get(name), after.get(name))
    ]
    if in_the_way:
        raise SettingsError(
            f"Nothing was exported, as these files in {folder} would be lost: {', '.join(in_the_way)}. "
            "Move or delete them, or name another folder."
        )
    for name, digest in found.items():
        if name not in after:
            (folder / name).unlink(missing_ok=True)
            if "/" in name:
                with suppress(OSError):
                    (folder / name).parent.rmdir()
        elif digest != after[name]:
            write_atomically(folder / name, files[name])
    manifest = msgspec.json.format(msgspec.json.encode(_Manifest(1, after)))
    write_atomically(folder / EXPORT_MANIFEST, manifest + b"\n")


def exported(folder: Path) -> set[str]:
    """Return the paths in a folder that are still as an export wrote them."""
    written = _written(folder / EXPORT_MANIFEST)
    return {name for name, digest in written.items() if _found(folder / name) == digest}


def _written(file: Path) -> dict[str, str]:
    if not file.exists():
        return {}
    try:
        names = msgspec.json.decode(file.read_text("utf-8-sig"), type=_Manifest).files
        if strange := [name for name in names if not _OUR_NAME.fullmatch(name)]:
            raise ValueError(f"no export writes {strange[0]!r}")
    except (ValueError, msgspec.DecodeError) as error:
        raise SettingsError(
            f"{file} is damaged or from a newer version ({error}). Restore it, or name another folder."
        ) from None
    return names


def _found(file: Path) -> str | None:
    """Return a file's digest, None if its place is free, and "" if something else is there."""
    if file.is_symlink() or file.parent.is_symlink() or file.parent.is_file() or file.is_dir():
        return ""
    return _digest(file.read_bytes()) if file.exists() else None


def _digest(content: bytes) -> str:
    # Git may have changed the line endings.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
