"""An issue with its comments: the plan among them, the feedback on it and its approval."""

import logging
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_repoplan.changes.github.approval import is_approval, is_objection, without_commands
from mkdocs_repoplan.changes.github.model import Access, Comment, GitHubError, GitHubIssue, Reaction, User
from mkdocs_repoplan.changes.github.reference import resolve
from mkdocs_repoplan.errors import RepoplanError, SettingsError
from mkdocs_repoplan.repo.git import require_readable
from mkdocs_repoplan.repo.model import Inventory

if TYPE_CHECKING:
    from mkdocs_repoplan.changes.github.api import Api

log = logging.getLogger(__name__)

_MARKER = "<!-- repoplan:fix-plan v1 -->\n"
MAX_COMMENT = 65_536 - len(_MARKER)
"""The most characters that `post` takes."""
_ACTIONS_BOT = "github-actions[bot]"
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


class _Vote(NamedTuple):
    """An approval of a plan, or an objection to it."""

    time: datetime
    user: User | None
    is_against: bool


def open_issue(reference: str, inventory: Inventory) -> "IssueThread":
    """Fetch the issue that a number, `#N` or a URL names."""
    # A plan for an issue in a file need not wait for httpx to load.
    from mkdocs_repoplan.changes.github.api import Api

    try:
        host, name, number = resolve(reference, inventory.remote)
    except SettingsError:
        require_readable(inventory.root)  # That may be why no remote is known.
        raise
    api = Api()
    if host:
        api.check_serves(host)
    repository = f"{api.base}/repos/{name}"
    issue = api.call("GET", f"{repository}/issues/{number}", GitHubIssue)
    if issue.pull_request is not None:
        raise RepoplanError(f"{name}#{number} is a pull request. Give the number of an issue.")
    # An issue that was transferred has another repository and number by now.
    is_served = issue.repository_url.startswith(f"{api.base}/")
    return IssueThread(api, issue.repository_url if is_served else repository, issue)


class IssueThread:
    """One issue on GitHub."""

    def __init__(self, api: "Api", repository: str, issue: GitHubIssue) -> None:
        self.title = issue.title
        self.number = issue.number
        self.url = issue.html_url
        self.body = (issue.body or "").replace("\r\n", "\n")
        self._api = api
        self._repository = repository
        self._author = issue.user
        self._comments_url = f"{repository}/issues/{issue.number}/comments"
        self._writers: dict[str, bool] = {}
        self._can_read_permissions = True

    def feedback(self) -> tuple[str, ...]:
        """Return what the issue's author and the repository's own people have said, oldest first."""
        feedback = [comment for comment in self._comments() if _is_feedback(comment)]
        accepted = [comment for comment in feedback if self._may_give_feedback(comment)]
        if others := len(feedback) - len(accepted):
            log.info("Comments left out, as they come from neither the author nor the project: %d.", others)
        return tuple(without_commands(comment.body) for comment in accepted)

    def post(self, markdown: str) -> str:
        """Post a plan, or update our own earlier one, and return the comment's URL."""
        self._api.require_token("Posting a plan")
        text = markdown.replace("\r\n", "\n").strip()
        if len(text) > MAX_COMMENT:
            raise RepoplanError(
                f"The plan has {len(text):,} characters, and a comment takes {MAX_COMMENT:,}. "
                "Leave out --post to read it here."
            )
        comments = self._comments()
        plans = [plan for plan in _plans(comments) if self._is_own(plan) or self._has_trusted_author(plan)]
        if plans and _plan_in(plans[0]) == text:
            return plans[0].html_url
        # An edit that changes nothing would not put our plan ahead of someone's newer one.
        if (own := next(filter(self._is_own, plans), None)) and _plan_in(own) != text:
            url = f"{self._repository}/issues/comments/{own.id}"
            return self._api.call("PATCH", url, Comment, _MARKER + text).html_url
        try:
            return self._api.call("POST", self._comments_url, Comment, _MARKER + text).html_url
        except GitHubError as error:
            if error.status is None or error.status >= 500:
                # Perhaps only the answer was lost.
                for comment in self._comments():
                    if comment not in comments and self._is_own(comment) and _plan_in(comment) == text:
                        return comment.html_url
            raise

    def approved_plan(self) -> str:
        """Return the Markdown of the newest plan, if it is approved, and raise otherwise.

        Only people with write access count, only votes since the plan's last edit, and of those only the
        latest.
        """
        self._api.require_token("Checking who approved a plan")
        comments = self._comments()
        plan = next((plan for plan in _plans(comments) if self._is_trusted(plan.user)), None)
        if plan is None:
            raise RepoplanError(
                f"Issue {self.number} has no plan from a workflow or from someone with write access. "
                f"Post one with `repoplan fix-plan {self.number} --post`."
            )
        # Times are in whole seconds. Within one, an objection wins, and an edit undoes an approval.
        votes = sorted(self._votes(plan, comments), key=lambda vote: (vote.time, vote.is_against))
        for vote in reversed(votes):
            if vote.time <= plan.updated_at or not self._may_write(vote.user):
                continue
            if not vote.is_against:
                return _plan_in(plan)
            raise RepoplanError(
                f"The plan at {plan.html_url} is not approved: {_login(vote.user)} objected. "
                f"Revise it with `repoplan fix-plan {self.number} --post`, or approve it anew."
            )
        raise RepoplanError(
            f"The plan at {plan.html_url} is not approved since its last edit. Someone with write access "
            'must add a new comment that says only "approve" or "lgtm", or a new thumbs-up on the plan.'
        )

    def _votes(self, plan: Comment, comments: list[Comment]) -> list[_Vote]:
        """Return everyone's approvals of a plan and objections to it, from reactions and comments."""
        votes = []
        for reaction in self._api.every(
            f"{self._repository}/issues/comments/{plan.id}/reactions", list[Reaction]
        ):
            if reaction.content in ("+1", "-1"):
                votes.append(_Vote(reaction.created_at, reaction.user, is_against=reaction.content == "-1"))
        for comment in comments:
            if comment.updated_at <= plan.updated_at or _plan_in(comment):
                continue
            if is_objection(comment.body):
                votes.append(_Vote(comment.updated_at, comment.user, is_against=True))
            # An edited approval does not count: the API does not say who edited it.
            elif comment.updated_at == comment.created_at and is_approval(comment.body):
                votes.append(_Vote(comment.created_at, comment.user, is_against=False))
        return votes

    def _comments(self) -> list[Comment]:
        return self._api.every(self._comments_url, list[Comment])

    @cached_property
    def _own_login(self) -> str:
        """The account that the token belongs to."""
        try:
            return self._api.call("GET", f"{self._api.base}/user", User).login
        except GitHubError as error:
            if error.status != 403:
                raise
            # A workflow's token belongs to no user.
            return _ACTIONS_BOT

    def _is_own(self, comment: Comment) -> bool:
        return _login(comment.user) == self._own_login

    def _is_trusted(self, user: User | None) -> bool:
        """True for those whose plans count: a workflow, or someone with write access."""
        return _login(user) == _ACTIONS_BOT or self._may_write(user)

    def _may_give_feedback(self, comment: Comment) -> bool:
        if _login(comment.user) == _login(self._author) or comment.author_association in _INSIDERS:
            return True
        # Members who keep their membership private look like anyone else.
        return self._has_trusted_author(comment)

    def _has_trusted_author(self, comment: Comment) -> bool:
        """True if a comment's author is known to be trusted. With a token that may not ask, nobody is."""
        if self._can_read_permissions:
            try:
                self._api.require_token("Asking for a permission")
                return self._is_trusted(comment.user)
            except GitHubError as error:
                if error.status not in (401, 403):
                    raise
                self._can_read_permissions = False
        return False

    def _may_write(self, user: User | None) -> bool:
        """True for a person with write access. GitHub is asked once about each."""
        if not (login := _human_login(user)):
            return False
        if login not in self._writers:
            try:
                access = self._api.call("GET", f"{self._repository}/collaborators/{login}/permission", Access)
            except GitHubError as error:
                if error.status != 404:
                    raise
                access = Access("none")
            self._writers[login] = access.permission in ("admin", "write")
        return self._writers[login]


def _is_feedback(comment: Comment) -> bool:
    """True for a person's comment that is more than a plan, an approval or a slash command."""
    if not _human_login(comment.user) or _plan_in(comment):
        return False
    return bool(without_commands(comment.body)) and not is_approval(comment.body)


def _plans(comments: list[Comment]) -> list[Comment]:
    """Return the comments that have the marker, whoever wrote them, the last edited first."""
    return sorted(filter(_plan_in, comments), key=lambda plan: (plan.updated_at, plan.id), reverse=True)


def _plan_in(comment: Comment) -> str:
    """Return what follows the marker. It must come first, which it does not in a reply that quotes it."""
    body = comment.body.replace("\r\n", "\n")
    return body.removeprefix(_MARKER).strip() if body.startswith(_MARKER) else ""


def _login(user: User | None) -> str | None:
    return user.login if user else None


def _human_login(user: User | None) -> str | None:
    """Return a user's login, or None for a bot or a deleted account."""
    return user.login if user and user.type != "Bot" else None
