"""The `shelfmark` command, for whoever runs the service."""

import click
from sqlalchemy.exc import IntegrityError

from shelfmark.auth import token_for
from shelfmark.database import SessionLocal, engine
from shelfmark.models import Base, Member
from shelfmark.notifications import CHANNELS


@click.group()
def main() -> None:
    """Look after a Shelfmark library."""


@main.command("init-db")
def init_db() -> None:
    """Create the tables that do not exist yet."""
    Base.metadata.create_all(engine)


@main.command("add-member")
@click.argument("name")
@click.argument("address")
@click.option("--channel", type=click.Choice(list(CHANNELS)), default="email", help="How reminders are sent.")
@click.option("--librarian", is_flag=True, help="Let the member add books and take them back.")
def add_member(name: str, address: str, channel: str, librarian: bool) -> None:
    """Enrol a member, and print their token."""
    with SessionLocal() as session:
        session.add(Member(name=name, address=address, channel=channel, is_librarian=librarian))
        try:
            session.commit()
        except IntegrityError:
            raise click.ClickException(f"{name} is already a member.") from None
    click.echo(token_for(name))
