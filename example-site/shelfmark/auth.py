"""Who is asking. There are no passwords: a member sends the token that they got on joining."""

import hmac
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from shelfmark.database import get_session
from shelfmark.models import Member
from shelfmark.settings import settings

bearer = HTTPBearer()


def token_for(name: str) -> str:
    """Return a member's token: their name, signed with the secret key."""
    signature = hmac.new(settings.secret_key.get_secret_value().encode(), name.encode(), "sha256")
    return f"{name}.{signature.hexdigest()}"


def current_member(
    credentials: Annotated[HTTPAuthorizationCredentials, Depends(bearer)],
    session: Annotated[Session, Depends(get_session)],
) -> Member:
    """Return the member whose token came with the request."""
    token = credentials.credentials
    name = token.rpartition(".")[0]
    member = session.scalar(select(Member).where(Member.name == name))
    if member is None or not hmac.compare_digest(token.encode(), token_for(name).encode()):
        raise HTTPException(401, "The token is not valid.")
    return member


def require_librarian(member: Annotated[Member, Depends(current_member)]) -> None:
    """Let only librarians through."""
    if not member.is_librarian:
        raise HTTPException(403, "Only a librarian may do this.")
