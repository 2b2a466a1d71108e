"""The `shelfmark` command."""

import argparse
import os
from contextlib import closing
from datetime import date

from shelfmark.catalogue import Book, LibraryError, parse_isbn
from shelfmark.loans import Desk
from shelfmark.storage import SqliteStore


def build_parser() -> argparse.ArgumentParser:
    """Describe the commands and their arguments."""
    parser = argparse.ArgumentParser(prog="shelfmark")
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("add", help="Put a book on the shelf.")
    add.add_argument("isbn")
    add.add_argument("title")
    lend = commands.add_parser("lend", help="Hand a book to a member.")
    lend.add_argument("isbn")
    lend.add_argument("member")
    back = commands.add_parser("return", help="Take a book back and show the fine.")
    back.add_argument("isbn")
    return parser


def main(argv: list[str] | None = None) -> None:
    """Run one command against the database that `SHELFMARK_DB` names."""
    arguments = build_parser().parse_args(argv)
    with closing(SqliteStore(os.environ.get("SHELFMARK_DB", "shelfmark.db"))) as store:
        desk = Desk(store)
        try:
            isbn = parse_isbn(arguments.isbn)
            if arguments.command == "add":
                desk.add(Book(isbn, arguments.title))
            elif arguments.command == "lend":
                print(f"Due on {desk.lend(isbn, arguments.member, date.today()).due}.")
            else:
                print(f"Fine: {desk.take_back(isbn, date.today()) / 100:.2f}")
        except LibraryError as error:
            raise SystemExit(str(error)) from None
