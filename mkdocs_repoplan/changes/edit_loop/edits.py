"""Merges a model's text into a file: whole or not at all, and with all other bytes as they were."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from mkdocs_repoplan.changes.edit_loop.hidden_secrets import HiddenSecrets
from mkdocs_repoplan.changes.edit_loop.imports import add_imports
from mkdocs_repoplan.changes.edit_loop.reply_repair import indentations, merge_lines, reply_lines
from mkdocs_repoplan.changes.edit_loop.syntax import check_syntax
from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.repo.filetypes import PROSE_LANGUAGES, language_of
from mkdocs_repoplan.repo.secrets import is_secret_file
from mkdocs_repoplan.repo.text import decode, encode_like, with_line_feeds

_NOT_ONE_ENCODING = "{} is not text in one encoding, so an edit would damage it."
_BAD_PART = re.compile(r"\.{0,2}|\.git[. ]*|git~1|.*[\\:\x00-\x1f].*", re.IGNORECASE | re.DOTALL)


def replace_block(
    root: Path,
    path: str,
    start: int,
    end: int,
    new_text: str,
    imports: Sequence[str] = (),
    new_files: Mapping[str, str] | None = None,
) -> list[str]:
    """Replace lines, add imports and create files, and return the paths that changed.

    With `end` one less than `start`, the text is inserted. A `BadReply` means that nothing was written.
    """
    try:
        before = _writable_path(root, path).read_bytes()
    except OSError as error:
        raise BadReply(f"{path} cannot be read: {error.strerror}.") from None
    contents = {name: _new_file_content(root, name, text) for name, text in (new_files or {}).items()}
    after = _edited_content(path, before, start, end, new_text, imports)
    if after != before:
        contents[path] = after
    _write(root, contents)
    return sorted(contents)


def create_file(root: Path, path: str, text: str) -> None:
    """Write a file that does not exist yet."""
    _write(root, {path: _new_file_content(root, path, text)})


def _writable_path(root: Path, path: str) -> Path:
    """Return a file's location, unless it is outside the root, in `.git`, behind a link or for secrets."""
    file = root.resolve() / path
    if any(map(_BAD_PART.fullmatch, path.split("/"))) or os.path.realpath(file) != str(file):
        raise BadReply(f"{path!r} is not a plain path inside the repository.")
    if is_secret_file(path):
        raise BadReply(f"{path} is a kind of file that holds secrets, and is never written.")
    return file


def _new_file_content(root: Path, path: str, text: str) -> bytes:
    if os.path.lexists(_writable_path(root, path)):
        raise BadReply(f"{path} exists already, so it cannot be created.")
    return _edited_content(path, b"", 1, 0, text, ())


def _edited_content(
    path: str, content: bytes, start: int, end: int, reply: str, imports: Sequence[str]
) -> bytes:
    """Return a file's bytes with lines `start` to `end` replaced by a model's reply.

    Each way to indent the reply is tried, and the first that passes all checks is used.
    """
    text = _editable_text(path, content)
    # The last line gets an ending for now, so that it can move.
    endings = re.findall(r"\r?\n", text) or ["\n"]
    ending = endings[max(0, min(start, len(endings)) - 1)]
    added_ending = ending if text and not text.endswith("\n") else ""
    lines = re.findall(r".*\n", text + added_ending)
    if not 1 <= start <= end + 1 <= len(lines) + 1:
        raise BadReply(f"{path} has {len(lines)} lines, so it has no lines {start}-{end}.")
    secrets = HiddenSecrets(path, text, start, end)
    shown = secrets.shown
    language = language_of(path.rpartition("/")[2], content or reply.encode(errors="replace"))
    problems = []
    for new in indentations(shown, reply_lines(shown, reply, prose=language in PROSE_LANGUAGES)):
        try:
            block = merge_lines(lines[start - 1 : end], secrets, new, ending)
            result = add_imports([*lines[: start - 1], *block, *lines[end:]], imports, language, ending)
            edited = re.sub(r"\r?\n\Z", "", "".join(result)) if added_ending else "".join(result)
            secrets.check_still_masked(edited)
            check_syntax(path, language, text, edited)
            return _encoded(path, edited, content)
        except BadReply as error:
            problems.append(error)
    raise problems[0]


def _editable_text(path: str, content: bytes) -> str:
    """Decode a file, unless it could not be written back unharmed."""
    text = decode(content)
    if with_line_feeds(text).count("\n") != text.count("\n"):
        raise BadReply(f"The lines of {path} end in CR, which git takes for one line. Convert it to LF.")
    if "\0" in text:
        raise BadReply(_NOT_ONE_ENCODING.format(path))
    return text


def _encoded(path: str, text: str, original: bytes) -> bytes:
    """Encode the edited text as the original was encoded."""
    try:
        return encode_like(text, original)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise BadReply(f"{path} is saved in an encoding that has no {character!a}.") from None
    except ValueError:
        raise BadReply(_NOT_ONE_ENCODING.format(path)) from None


def _write(root: Path, contents: Mapping[str, bytes]) -> None:
    """Write all files or none. Each is prepared in a temporary folder, then moved into place.

    The one existing file comes last in `contents`, so after an error only new files have to be removed.
    """
    created: list[Path] = []
    try:
        with tempfile.TemporaryDirectory(dir=root, prefix=".draft-") as folder:
            drafts = {root / path: Path(folder, str(number)) for number, path in enumerate(contents)}
            for (file, draft), content in zip(drafts.items(), contents.values(), strict=True):
                draft.write_bytes(content)
                if file.exists():
                    shutil.copymode(file, draft)
            for file, draft in drafts.items():
                new = not file.exists()
                file.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(file)
                if new:
                    created.append(file)
    except OSError as error:
        for file in created:
            file.unlink()
        raise BadReply(f"{', '.join(contents)} cannot be written: {error.strerror}.") from None
