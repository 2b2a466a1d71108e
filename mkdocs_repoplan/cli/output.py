"""What commands print: results on stdout, logs on stderr."""

import io
import json
import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from mkdocs_repoplan.console import count as count

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Spell out control characters, with which a file's name could steer the terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def print_json(result: object) -> None:
    """Print a result for programs. It is ASCII, so every terminal and pipe passes it unharmed."""
    click.echo(json.dumps(result, indent=2))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows with their columns aligned."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    click.echo(printable("".join(lines)), nl=False)


class _LogFormatter(logging.Formatter):
    """Prints a message bare, but for a label before warnings and errors."""

    def format(self, record: logging.LogRecord) -> str:
        label = f"{record.levelname.title()}: " if record.levelno >= logging.WARNING else ""
        return printable(label + record.getMessage())


@contextmanager
def terminal() -> Iterator[None]:
    """Show our log and others' warnings on stderr, and escape what the terminal cannot encode."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a file or pipe would get the old code page.
        sys.stdout.reconfigure(
            encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace"
        )
    handler = logging.StreamHandler()
    handler.setFormatter(_LogFormatter())
    for name in ("mkdocs_repoplan", "mkdocs.plugins.repoplan"):
        logging.getLogger(name).setLevel(logging.INFO)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
