"""Keeps our output in a folder that may hold the user's files too, and touches only what we wrote.

A manifest in the folder lists each file of ours with its digest. A file that it does not list, or whose
digest differs, is the user's. Both `repoplan build` and `repoplan export` write through this module.
"""

import functools
import hashlib
import logging
import os
import re
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec

from mkdocs_repoplan.errors import SettingsError
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.repo.unlisted_site import is_plain_marker, recognise_files
from mkdocs_repoplan.state import write_atomically

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """What one command writes into a folder: a site or an export."""

    command: str
    manifest_name: str
    names: re.Pattern[str]
    """Matches every path that the command can write. A manifest may be a stranger's, and name any file."""


EXPORT = Output("export", ".repoplan-export.json", re.compile(r"[\w-]+\.md|(images|source)/[\w-]+\.\w+"))
SITE = Output("build", ".repoplan-site", re.compile(r"([\w-][\w.-]*/)*[\w-][\w.-]*"))

_NOT_A_FILE = "not a file"
"""Stands for the digest where a link or a folder takes a file's place."""


class OutputManifest(msgspec.Struct, frozen=True, omit_defaults=True):
    """What we wrote into a folder."""

    version: Literal[1]
    files: dict[str, str]
    """The digest of each file as it was written, by path."""
    former: dict[str, str] = {}
    """While the folder is being updated, the digests of the files that are being replaced."""

    def wrote(self, name: str, digest: str | None) -> bool:
        """True if we wrote a file with this path and digest, in the last run or in one that was cut short."""
        return digest is not None and digest in (self.files.get(name), self.former.get(name))


class _AnyManifest(msgspec.Struct):
    """The part of a manifest that every version has."""

    files: dict[str, object]


def read_manifest(output: Output, folder: Path) -> OutputManifest:
    """Return a folder's manifest, which is empty if we never wrote there."""
    file = folder / output.manifest_name
    if not file.is_file():
        return OutputManifest(1, {})
    text = decode(file.read_bytes())
    if output is SITE and is_plain_marker(text):
        return OutputManifest(1, {name: _digest(f"{folder}/{name}") for name in recognise_files(folder)})
    try:
        manifest = msgspec.json.decode(text, type=OutputManifest)
        for name in manifest.files:
            if not output.names.fullmatch(name):
                raise ValueError(f"no {output.command} writes {name!r}")
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise SettingsError(
            f"{file} is damaged or from a newer version ({error}). "
            "Restore it, move its folder away, or name another folder."
        ) from None
    return manifest


def listed_files(output: Output, folder: Path) -> set[str]:
    """Return the paths in a folder that are our output, edited or not.

    Nothing is deleted on this answer, so a manifest of any version will do, and a bad one is no error.
    """
    file, names = folder / output.manifest_name, {output.manifest_name}
    try:
        return names.union(msgspec.json.decode(decode(file.read_bytes()), type=_AnyManifest).files)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        if output is SITE:
            return names.union(recognise_files(folder))
        log.info("%s cannot be read, so the files exported beside it count as your own.", file)
        return names


def unchanged_files(output: Output, folder: Path) -> dict[str, str]:
    """Return the files in a folder that are still as we wrote them: the digest of each, by path."""
    manifest = read_manifest(output, folder)
    present = _digests_on_disk(folder, manifest.files)
    return {name: digest for name, digest in present.items() if manifest.wrote(name, digest)}


def update_folder(
    output: Output,
    folder: Path,
    files: Mapping[str, bytes | str],
    drafts: Path | None = None,
    digests: Mapping[str, str] | None = None,
) -> None:
    """Replace our files in a resolved folder with `files`. If that would lose anything, change nothing.

    Each file is given as its content, or as the path of a finished file on the same disk, which is moved.
    `drafts` is the folder for temporary files, as in `write_atomically`. `digests` are those that the caller
    knows already. A file that only they name is one of `unchanged_files`, and stays.
    """
    manifest = read_manifest(output, folder)
    digests = digests or {}
    wanted = {name: digests.get(name) or _digest(files[name]) for name in sorted({*files, *digests})}
    staying = {name: digest for name, digest in digests.items() if name not in files}
    present = _digests_on_disk(folder, sorted((manifest.files | wanted).keys() - staying.keys())) | staying
    _refuse_loss(output, folder, manifest, present, wanted)

    # Whenever this run ends, the next one must know both the old files and the new as ours.
    _write_manifest(output, folder, OutputManifest(1, present | wanted, present), drafts)
    for name, digest in wanted.items():
        if present.get(name) != digest:
            _put(files[name], f"{folder}/{name}", drafts)
    for name in sorted(manifest.files.keys() - wanted.keys()):
        _remove(folder, name)
    _write_manifest(output, folder, OutputManifest(1, wanted), drafts)


def _refuse_loss(
    output: Output, folder: Path, manifest: OutputManifest, present: dict[str, str], wanted: dict[str, str]
) -> None:
    """Stop if a file that would be replaced or removed is not as we wrote it, nor as we would write it.

    `present` and `wanted` give the digests of what is in the folder, and of what is to be written.
    """
    in_the_way = []
    for name, digest in present.items():
        if digest != _NOT_A_FILE and (digest == wanted.get(name) or manifest.wrote(name, digest)):
            continue
        cause = "changed since the last" if name in manifest.files else "not written by the last"
        in_the_way.append(f"{name} ({cause} {output.command})")
    if in_the_way:
        raise SettingsError(
            f"Nothing was written, as these files in {folder} would be lost: {', '.join(in_the_way)}. "
            "Move or delete them, or name another folder."
        )


def _write_manifest(output: Output, folder: Path, manifest: OutputManifest, drafts: Path | None) -> None:
    content = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    write_atomically(folder / output.manifest_name, content, drafts)


def _put(content: bytes | str, file: str, drafts: Path | None) -> None:
    """Write bytes to a file, or move a finished file into its place."""
    if isinstance(content, bytes):
        write_atomically(Path(file), content, drafts)
        return
    try:
        os.replace(content, file)  # noqa: PTH105
    except FileNotFoundError:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Path(content).replace(file)


def _remove(folder: Path, name: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in _parents(folder, name):
            parent.rmdir()


def _parents(folder: Path, name: str) -> list[Path]:
    """Return the folders between a file and `folder`, innermost first."""
    return [folder / parent for parent in PurePosixPath(name).parents[:-1]]


def _digests_on_disk(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Return the digest of what is at each of these paths, leaving out the places that are free."""

    @functools.cache
    def is_blocked(inner: str) -> bool:
        """True if a file or a link stands in the place of a folder, or of one above it."""
        if not inner:
            return False
        return (
            is_blocked(inner.rpartition("/")[0])
            or (folder / inner).is_symlink()
            or (folder / inner).is_file()
        )

    digests = {}
    for name in names:
        if is_blocked(name.rpartition("/")[0]):
            digests[name] = _NOT_A_FILE
            continue
        # For thousands of small files, `Path` would take as long as the disk.
        file = f"{folder}/{name}"
        with suppress(FileNotFoundError):
            digests[name] = _digest(file) if stat.S_ISREG(os.lstat(file).st_mode) else _NOT_A_FILE
    return digests


def _digest(file: bytes | str) -> str:
    if isinstance(file, bytes):
        return content_digest(file)
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        return content_digest(stream.readall())


def content_digest(content: bytes) -> str:
    """Return the digest by which a manifest knows a file. Git may have changed its line endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if b"\r" in content else content).hexdigest()
