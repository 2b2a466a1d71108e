"""Turns the bytes of a user's file into text, and back. No other module chooses an encoding.

Valid UTF-8 is read as such. For anything else chardet names the encoding, and Python's codec of that
name removes any byte order mark.
"""

from contextlib import suppress
from pathlib import Path

from mkdocs_repoplan.repo.secrets import mask

_UTF_8 = "utf-8-sig"
# These codecs read a byte order mark, but always write their own. Each is paired with those that write none.
_UNMARKED_CODECS = {
    _UTF_8: ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}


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
    if content.isascii() and b"\0" not in content:
        return content.decode("ascii")
    return content.decode(_encoding_of(content), "replace")


def encode_like(text: str, original: bytes) -> bytes:
    """Encode the edited text of a file as the file was saved, with the same byte order mark.

    Raises `UnicodeEncodeError` for a character that the encoding lacks, and `ValueError` if writing
    the file back would change bytes that were not edited.
    """
    encoding = _encoding_of(original)
    original_text = original.decode(encoding, "replace")
    for codec in _UNMARKED_CODECS.get(encoding, (encoding,)):
        original_body = original_text.encode(codec, "replace")
        if original.endswith(original_body):
            encoded = original.removesuffix(original_body) + text.encode(codec)
            if encoded.decode(encoding, "replace") == text:
                return encoded
    raise ValueError("the text does not survive being decoded and encoded")


def searchable(content: bytes) -> bytes:
    """Return a file as UTF-8 with the lines of `as_text`, but unmasked. Binary data keeps its zero bytes.

    The inventory calls this for every file, so plain ASCII is not even copied.
    """
    if content.isascii() and b"\r" not in content:
        return content
    encoding = _encoding_of(content)
    if encoding in _UNMARKED_CODECS["utf-16"]:
        return content  # With no byte order mark it is as likely a short binary file, and git says so too.
    return with_line_feeds(content.decode(encoding, "replace")).encode(errors="replace")


def _encoding_of(content: bytes) -> str:
    """Return the name of the codec that reads this."""
    with suppress(UnicodeDecodeError):
        if "\0" not in content.decode(_UTF_8):
            return _UTF_8
    import chardet

    # Hardly anything is saved in older encodings, but a few accents are often taken for one.
    era = chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(content, encoding_era=era, prefer_superset=True, compat_names=False)
    return guess["encoding"] or _UTF_8
