"""Turns the bytes of a user's file into text, and back. No other module chooses an encoding.

Valid UTF-8 is read as such. For anything else chardet names the encoding, and Python's codec of that
name removes any byte order mark.
"""

import re
from pathlib import Path

from mkdocs_repoplan.repo.secrets import mask

_UTF_8 = "utf-8-sig"
# These codecs read a byte order mark, but always write their own. Each is paired with those that write none.
_UNMARKED_CODECS = {
    _UTF_8: ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}
_DECLARATION = re.compile(rb"(?:.*\n)?.*coding[:=].*\n")
"""A file's start up to the line on which Python, Ruby or XML declares its encoding: the first or second."""
_TWO_WIDE_CHARACTERS = re.compile(rb"(?:[\t-~]\0){2}|(?:\0[\t-~]){2}")
_BINARY_SAMPLE_BYTES = 8000
_CONTEXT_BYTES = 40
"""Of ASCII, shown to chardet. With none, it takes `25 °C` for Thai; with hundreds, Russian for Western."""


def read_text(file: Path) -> str:
    """Return a file's text with secrets masked. Its lines end in LF and are numbered as in git."""
    return as_text(file.read_bytes(), file.name)


def as_text(content: bytes, path: str = "") -> str:
    """Return what `read_text` gives for a file with this content. Its path tells how it writes secrets."""
    return mask(with_line_feeds(decode(content)), path)


def with_line_feeds(text: str) -> str:
    """End each line in LF. As in git, a lone CR ends none, unless that is how most of the lines end."""
    if "\r" not in text:
        return text
    text = text.replace("\r\n", "\n")
    return text.replace("\r", "\n" if text.count("\r") > text.count("\n") else " ")


def decode(content: bytes) -> str:
    """Return text in whatever encoding it was saved, without a byte order mark."""
    return content.decode(_encoding_of(content) or _UTF_8, "replace")


def encode_like(text: str, original: bytes) -> bytes:
    """Encode the edited text of a file as the file was saved, with the same byte order mark.

    Raises `UnicodeEncodeError` for a character that the encoding lacks, and `ValueError` if writing
    the file back would change bytes that were not edited.
    """
    encoding = _encoding_of(original) or _UTF_8
    original_text = original.decode(encoding, "replace")
    for codec in _UNMARKED_CODECS.get(encoding, (encoding,)):
        original_body = original_text.encode(codec, "replace")
        if original.endswith(original_body):
            encoded = original.removesuffix(original_body) + text.encode(codec)
            if encoded.decode(encoding, "replace") == text:
                return encoded
    raise ValueError("the text does not survive being decoded and encoded")


def searchable(content: bytes) -> bytes:
    """Return a file as UTF-8 with the lines of `as_text`, but unmasked. Binary data is returned as it is.

    The inventory calls this for every file, so plain ASCII is not even copied.
    """
    if content.isascii() and b"\r" not in content and not _starts_like_utf_16(content):
        return content
    encoding = _encoding_of(content)
    if encoding is None:
        return content
    return with_line_feeds(content.decode(encoding, "replace")).encode(errors="replace")


def _encoding_of(content: bytes) -> str | None:
    """Return the name of the codec that reads this, or None for binary data."""
    if _is_utf_8(content) and not _starts_like_utf_16(content):
        return _UTF_8
    # Importing it takes longer than reading a small repository, and most repositories never need it.
    import chardet

    evidence = _evidence(content)
    # Rare encodings count only where the file declares one: a lone © is often taken for one of their letters.
    era = chardet.EncodingEra.ALL if _DECLARATION.match(evidence) else chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(evidence, encoding_era=era, prefer_superset=True, compat_names=False)
    if guess["encoding"] in _UNMARKED_CODECS["utf-16"] and not _starts_like_utf_16(content):
        return None  # A few zero bytes are enough for chardet to take a short binary file for UTF-16.
    return guess["encoding"]


def _is_utf_8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _starts_like_utf_16(content: bytes) -> bool:
    """ASCII saved as UTF-16 with no mark is also valid UTF-8, but every other byte of it is 0."""
    return _TWO_WIDE_CHARACTERS.match(content) is not None


def _evidence(content: bytes) -> bytes:
    """Return the part of a file that tells its encoding.

    chardet's statistics are for prose, and read only the start. Given a whole source file, it takes
    the ASCII of the code for a Western language, and overlooks a few comments in Russian or Japanese.
    """
    start = content[:_BINARY_SAMPLE_BYTES]
    if b"\0" in start:  # UTF-16, UTF-32 or binary data, none of which can be split into lines as bytes
        return start
    lines = content.splitlines(keepends=True)
    if declaration := _DECLARATION.match(start):
        context = declaration[0]
    else:
        context = b"".join(line for line in lines if line.isascii())[:_CONTEXT_BYTES] + b"\n"
    return context + b"".join(line for line in lines if not line.isascii())
