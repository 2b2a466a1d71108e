"""The fields of GitHub's records that we read."""

from datetime import datetime

from msgspec import Struct

from mkdocs_repoplan.errors import RepoplanError


class GitHubError(RepoplanError):
    """A call to GitHub failed. `status` is None where no usable answer came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class User(Struct, frozen=True):
    """An account. Where a record has none, it was deleted."""

    login: str
    type: str = "User"


class GitHubIssue(Struct, frozen=True):
    """An issue, or a pull request, which the same endpoint serves."""

    number: int
    title: str
    body: str | None = None
    user: User | None = None
    html_url: str = ""
    repository_url: str = ""
    pull_request: object = None


class Comment(Struct, frozen=True):
    """A comment on an issue."""

    id: int
    created_at: datetime
    updated_at: datetime
    body: str = ""
    user: User | None = None
    author_association: str = "NONE"
    html_url: str = ""


class Reaction(Struct, frozen=True):
    """An emoji on a comment."""

    content: str
    created_at: datetime
    user: User | None = None


class Access(Struct, frozen=True):
    """What someone may do in a repository. The role Maintain is given as write, and Triage as read."""

    permission: str
