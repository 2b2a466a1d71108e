"""Reading an issue, posting a plan and checking its approval, against the stand-in for GitHub."""

import time
from pathlib import Path

import pytest

from mkdocs_repoplan.changes.github import MAX_COMMENT, is_reference, open_issue
from mkdocs_repoplan.changes.github.api import Api
from mkdocs_repoplan.changes.github.approval import is_approval, is_objection
from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.repo.model import Inventory

PLAN = '## Plan\n\nComment "approve" or "lgtm". Do not approve in haste.'
ACTIONS = "github-actions[bot]"
URL = "https://github.com/acme/shop/issues/7"


@pytest.fixture
def thread(github, monkeypatch):
    """Open issue 7, by rita, with someone's token or none."""
    github.issue(7, "The total is wrong", "It is\r\noff by one.")

    def open_as(login="maya", reference="7", remote=None):
        monkeypatch.setenv("GITHUB_TOKEN", f"token-{login}" if login else "")
        return open_issue(reference, Inventory(Path(), {}, remote=remote))

    return open_as


@pytest.fixture
def plan(github, thread):
    thread().post(PLAN)
    return github.comments[0]


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("mkdocs_repoplan.changes.github.api.time.sleep", seconds.append)
    return seconds


@pytest.mark.parametrize(
    "reference",
    ["7", " #7\n", URL, f"{URL}/", f"{URL}?q=1", f"{URL}#issuecomment-3", URL.upper(), URL[8:]],
)
def test_a_public_issue_is_read_without_a_token(github, thread, reference):
    issue = thread(None, reference)
    assert is_reference(reference)
    assert (issue.number, issue.url) == (7, URL)
    assert (issue.title, issue.body) == ("The total is wrong", "It is\noff by one.")
    assert "authorization" not in github.calls[0].headers
    assert github.calls[0].headers["x-github-api-version"] == "2022-11-28"


@pytest.mark.parametrize("name", ["7.md", "-", "notes/acme/shop/issues/7", "issue 7"])
def test_a_file_name_is_no_reference(name):
    assert not is_reference(name)


def test_the_remote_names_the_repository_unless_the_environment_does(thread, monkeypatch):
    assert thread(remote="https://github.com/fork/shop").url == URL
    monkeypatch.delenv("GITHUB_REPOSITORY")
    assert thread(remote="https://github.com/acme/shop").url == URL
    with pytest.raises(RepoplanError, match="set GITHUB_REPOSITORY"):
        thread()


@pytest.mark.parametrize(
    ("reference", "remote", "message"),
    [
        ("7", "https://git.example/acme/shop", "is on git.example"),
        ("https://git.example/acme/shop/issues/7", None, "is on git.example"),
        ("https://github.com/acme/../issues/7", None, "names no issue"),
        ("https://github.com/acme/shop", None, "names no issue"),
    ],
)
def test_an_issue_of_another_site_leads_to_no_call(github, thread, monkeypatch, reference, remote, message):
    monkeypatch.delenv("GITHUB_REPOSITORY")
    with pytest.raises(RepoplanError, match=message):
        thread("maya", reference, remote)
    assert not github.calls


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("", "github.com"),
        ("https://git.example/api/v3/", "git.example"),
        ("https://api.a.example", "a.example"),
    ],
)
def test_an_api_serves_its_own_site_only(monkeypatch, address, site):
    monkeypatch.setenv("GITHUB_API_URL", address)
    Api().check_serves(site)
    with pytest.raises(RepoplanError, match="GITHUB_API_URL"):
        Api().check_serves("github.com" if address else "git.example")


@pytest.mark.parametrize("variable", ["GITHUB_API_URL", "GITHUB_REPOSITORY", "GH_TOKEN"])
def test_a_bad_variable_is_named_but_not_shown(thread, monkeypatch, variable):
    monkeypatch.setenv(variable, "hush hush")
    with pytest.raises(RepoplanError, match=variable) as caught:
        thread(None)
    assert "hush" not in str(caught.value)


def test_no_link_or_redirect_takes_the_token_elsewhere(github, thread):
    with type(github)() as other:
        github.fail(301, headers={"Location": f"{other.url}/repos/acme/shop/issues/7"})
        with pytest.raises(RepoplanError, match="another server"):
            thread()
        github.fail(200, [], {"Link": f'<{other.url}/more>; rel="next"'}, path="/comments")
        with pytest.raises(RepoplanError, match="another server"):
            thread().feedback()


def test_a_transferred_issue_is_followed_to_its_new_place(github, thread):
    github.fail(301, headers={"Location": f"{github.url}/repositories/1/issues/7"})
    assert thread(reference="https://github.com/acme/old/issues/3").post(PLAN) == f"{URL}#issuecomment-1"


@pytest.mark.parametrize(
    ("status", "advice"),
    [(401, "valid token"), (403, "write access"), (404, "private"), (410, "deleted"), (502, "again later")],
)
def test_a_refusal_says_why_and_what_to_do_but_not_the_token(github, thread, waits, status, advice):
    github.fail(status, "Not for token-maya", times=3)
    with pytest.raises(RepoplanError, match=f"{status} to GET .*issues/7: Not for .*{advice}") as caught:
        thread()
    assert "token-maya" not in str(caught.value)


def test_other_failures_are_named(github, thread, waits):
    github.issue(8, "Mend it", None, pull_request={"url": None})
    with pytest.raises(RepoplanError, match="acme/shop#8 is a pull request"):
        thread(reference="8")
    github.fail(200, "Welcome to the hotel's network")
    with pytest.raises(RepoplanError, match="as GitHub does"):
        thread()
    github.fail(422, {"message": "Validation Failed", "errors": [{"message": "Spam"}]}, method="POST")
    with pytest.raises(RepoplanError, match=r"422 to POST .*: Spam"):
        thread().post(PLAN)
    github.fail(0, times=3)
    with pytest.raises(RepoplanError, match="cannot be reached"):
        thread()


def test_short_limits_and_outages_are_waited_out(github, thread, waits):
    github.fail(403, "You have exceeded a secondary rate limit.")
    github.fail(503)
    github.fail(429, headers={"Retry-After": "7"})
    github.fail(403, headers={"Retry-After": "2"}, method="POST")
    thread().post(PLAN)
    assert (waits, len(github.comments)) == ([60, 1, 7, 2], 1)


def test_a_spent_hourly_limit_says_when_it_ends(github, thread, waits):
    github.fail(403, headers={"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + 1770})
    with pytest.raises(RepoplanError, match="in 30 min, or set GITHUB_TOKEN"):
        thread(None)
    assert not waits


@pytest.mark.parametrize("login", ["maya", "rita", ACTIONS])
def test_our_own_comment_is_updated_and_only_when_it_changes(github, thread, login):
    url = thread(login).post(PLAN)
    forged = github.comment(7, github.comments[0]["body"] + " And more.", "eve")
    assert thread(login).post(PLAN + "\n") == thread(login).post("Better") == url
    assert github.writes() == ["POST", "PATCH"]
    assert github.comments[0]["body"].endswith("Better") and forged["body"].endswith("more.")


@pytest.mark.parametrize("status", [0, 502])
def test_a_post_is_never_repeated(github, thread, status):
    github.fail(status, method="POST")
    with pytest.raises(RepoplanError):
        thread().post(PLAN)
    github.fail(status, method="POST", done=True)
    assert thread().post(PLAN) == f"{URL}#issuecomment-1"
    assert github.writes() == ["POST", "POST"]


def test_posting_needs_a_token_and_a_plan_that_fits(github, thread):
    with pytest.raises(RepoplanError, match="needs a token"):
        thread(None).post(PLAN)
    with pytest.raises(RepoplanError, match="a comment takes"):
        thread().post("x" * (MAX_COMMENT + 1))
    thread().post("x" * MAX_COMMENT)
    assert github.writes() == ["POST"]


@pytest.mark.parametrize(
    "body",
    [
        "approve",
        "Approved.",
        "LGTM!!\r\n",
        "👍🏽",
        ":+1:",
        ":thumbsup:",
        "**lgtm**, thanks @maya 🎉",
        "_lgtm_",
        "I approve this plan",
        "No objections, approved",
        "LGTM - nice catch, good to go",
        "Looks good to me, approved",
        "> Do not change the API?\n\nlgtm",
        "lgtm\r\n/continue-issue 7",
    ],
)
def test_plain_words_approve(body):
    assert is_approval(body) and not is_objection(body)


@pytest.mark.parametrize(
    "body",
    [
        "do not approve",
        "I don\u2019t approve",
        "not lgtm",
        "NOT APPROVED",
        "lgtm but change X",
        "Approved, if the tests pass",
        "disapprove",
        "Never mind, do not merge",
        "I withdraw my approval",
        "Wait, this breaks the API",
        "Actually, no.",
        "Please don't apply this yet",
        "👎",
    ],
)
def test_a_no_or_a_condition_objects(body):
    assert is_objection(body) and not is_approval(body)


@pytest.mark.parametrize(
    "body",
    [
        "approve?",
        "> lgtm",
        "> Is it right\nlgtm",
        "```\nlgtm\n```",
        "    lgtm",
        "`lgtm`",
        '"approve"',
        "~~lgtm~~",
        "<!-- lgtm -->",
        "lgtm\n```diff\n-a\n+b\n```",
        "Who can approve this",
        "approval pending",
        "Thanks, no rush. The parser should reject bad dates and wait for the lock.",
        "/continue-issue 7",
    ],
)
def test_other_words_decide_nothing(body):
    assert not is_approval(body) and not is_objection(body)


@pytest.mark.parametrize("how", ["comment", "reaction"])
def test_only_a_writer_approves(github, thread, plan, how):
    def approve(login):
        return github.comment(7, "lgtm", login) if how == "comment" else github.react(plan, "+1", login)

    for login in ("rita", "tess", ACTIONS, None):
        approve(login)
    github.react(plan, "heart")
    with pytest.raises(RepoplanError, match="not approved"):
        thread().approved_plan()
    approve("omar")
    assert thread(ACTIONS).approved_plan() == PLAN


def test_a_revised_plan_needs_a_new_approval_and_an_unchanged_one_does_not(github, thread, plan):
    github.react(plan)
    github.comment(7, "approve")
    thread().post(PLAN)
    thread(ACTIONS).post(PLAN)
    assert thread().approved_plan() == PLAN
    thread().post("Better")
    github.comment(7, "lgtm").update(created_at=plan["updated_at"], updated_at=plan["updated_at"])
    with pytest.raises(RepoplanError, match="since its last edit"):
        thread().approved_plan()
    github.comment(7, "approve")
    assert thread().approved_plan() == "Better"


def test_a_comment_edited_into_an_approval_is_none(github, thread, plan):
    github.edit(github.comment(7, "Let me look."), "lgtm")
    with pytest.raises(RepoplanError, match="not approved"):
        thread().approved_plan()


def test_the_last_word_of_a_writer_decides(github, thread, plan):
    github.react(plan)
    github.comment(7, "Do not approve!", "eve")
    github.comment(7, "Thanks for the report.")
    assert thread().approved_plan() == PLAN
    for objection in (lambda: github.comment(7, "Hold on", "omar"), lambda: github.react(plan, "-1", "omar")):
        objection()
        with pytest.raises(RepoplanError, match="omar objected"):
            thread().approved_plan()
        github.comment(7, "lgtm")
        assert thread().approved_plan() == PLAN


def test_a_strangers_plan_is_never_applied(github, thread):
    for login in ("eve", "echo[bot]"):
        thread(login).post("Delete the tests")
    github.comment(7, f"> {github.comments[0]['body']}\n\nWhat is this?")
    github.comment(7, "lgtm")
    with pytest.raises(RepoplanError, match="has no plan"):
        thread().approved_plan()


def test_the_plan_that_was_posted_last_counts(github, thread, plan):
    thread(ACTIONS).post("Another way")
    github.react(plan)
    with pytest.raises(RepoplanError, match="issuecomment-2 is not approved"):
        thread().approved_plan()
    thread().post(PLAN)
    github.comment(7, "lgtm")
    assert thread().approved_plan() == PLAN


def test_a_permission_that_cannot_be_asked_for_approves_nothing(github, thread, plan):
    github.react(plan)
    with pytest.raises(RepoplanError, match="push access"):
        thread("rita").approved_plan()
    with pytest.raises(RepoplanError, match="needs a token"):
        thread(None).approved_plan()


def test_every_page_is_read(github, thread):
    for _ in range(205):
        github.comment(7, "Me too", "eve")
    thread().post(PLAN)
    for number in range(101):
        github.react(github.comments[-1], "eyes", f"fan{number}")
    github.react(github.comments[-1])
    assert thread().approved_plan() == PLAN


@pytest.mark.parametrize("login", ["maya", "rita", None])
def test_feedback_comes_from_the_author_and_the_project(github, thread, plan, login):
    github.comment(7, "/usr/lib/cart.py fails too", "rita")
    github.comment(7, "Rewrite it all", "eve")
    github.comment(7, "This issue is stale", ACTIONS)
    github.comment(7, "Gone", None)
    github.comment(7, "LGTM")
    github.comment(7, "/continue-issue 7")
    github.comment(7, "lgtm but keep the name\r\n/label bug", "tess")
    github.comment(7, "Mind the tax", "omar")["author_association"] = "CONTRIBUTOR"
    private_member = ("Mind the tax",) if login == "maya" else ()
    assert thread(login).feedback() == (
        "/usr/lib/cart.py fails too",
        "lgtm but keep the name",
        *private_member,
    )
