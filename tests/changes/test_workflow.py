"""The shell steps of the `/continue-issue` workflow, against the stand-in for GitHub and a bare remote."""

import json
import re
import shutil

import pytest
import yaml
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("bash", "curl", "jq"))), reason="needs a runner's tools"
)

WORKFLOW = ".github/workflows/continue-issue.yml"
BRANCH = "repoplan/issue-7-3-1"


def repoplan(*arguments):
    result = CliRunner().invoke(group, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def root(make_repo, git, github, monkeypatch, tmp_path):
    """Make a project that has the workflow, a bare remote and issue 7."""
    root = make_repo({"cart.py": "def total(prices):\n    return sum(prices) + 1\n"})
    monkeypatch.chdir(root)
    repoplan("init", "--continue-issue")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add the workflow")
    git(tmp_path, "clone", "-q", "--bare", "repo", "remote.git")
    github.issue(7, "The total is wrong", "`total` in cart.py is off by one.")
    return root


@pytest.fixture
def run_job(root, git, tmp_path, run_step):
    """Run a job's named steps as Actions does. Return the last one's process."""
    workflow = yaml.load((root / WORKFLOW).read_text(), yaml.BaseLoader)

    def run(name, comment="/continue-issue 7", by="maya", **variables):
        job, folder = workflow["jobs"][name], tmp_path / name
        shutil.rmtree(folder, ignore_errors=True)
        (tmp_path / "event.json").write_text(json.dumps({"comment": {"body": comment}}))
        context = {
            "github.event.issue.number": "7",
            "github.event.comment.user.login": by,
            "github.token": "token-github-actions[bot]",
        } | {f"vars.REPOPLAN_{key.upper()}": value for key, value in variables.items()}
        for step in job["steps"]:
            if step.get("uses", "").startswith("actions/checkout"):
                depth = [] if step["with"].get("fetch-depth") == "0" else ["--depth=1"]
                git(tmp_path, "clone", "-q", *depth, (tmp_path / "remote.git").as_uri(), name)
        [step] = [step for step in job["steps"] if "name" in step]
        folder.mkdir(exist_ok=True)
        return run_step(workflow, job, step, folder, context)

    return run


def test_init_leaves_an_edited_workflow_alone(root):
    (root / WORKFLOW).write_text("name: Mine\n")
    assert f"{WORKFLOW} as it is" in repoplan("init", "--continue-issue")
    assert (root / WORKFLOW).read_text() == "name: Mine\n"


def test_only_a_writers_command_for_this_issue_starts_a_run(run_job, tmp_path):
    def allowed(comment, by="omar"):
        (tmp_path / "output").write_text("")
        assert run_job("authorize", comment, by).returncode == 0
        return (tmp_path / "output").read_text() == "allowed=true\n"

    assert allowed("/continue-issue 7") and allowed("lgtm\r\n/Continue-Issue #7 \r\nThanks")
    assert not allowed("/continue-issue 7", "tess")
    for comment in ("/continue-issue 71", "> /continue-issue 7", "```\n/continue-issue 7\n```"):
        assert not allowed(comment)


def test_an_approved_plan_becomes_a_draft_pull_request(run_job, git, github, model_server, tmp_path):
    mended = "def total(prices):\n    return sum(prices)"
    blank = dict.fromkeys(("code", "imports", "new_file_path", "new_file_code", "edit_next"), "")
    edit = blank | {"reason": "It adds one.", "action": "replace", "code": mended}
    keep = blank | {"reason": "It is right.", "action": "keep"}
    model_server.answer = lambda request: edit if "edit: cart.py::total" in request.prompt else keep
    settings = {f"llm_{name}": value for name, value in model_server.options.items()}
    settings["oracles"] = 'python -c "import cart; assert cart.total([]) == 0"\r\n\r\ntest -z "$GITHUB_TOKEN"'
    repoplan("fix-plan", "7", "--post")
    refused = run_job("apply", **settings)
    assert refused.returncode == 1 and "not approved" in refused.stderr and not model_server.requests

    github.react(github.comments[0])
    for job in ("apply", "propose"):
        done = run_job(job, **settings)
        assert done.returncode == 0, done.stdout + done.stderr
    [pull] = github.pulls
    assert (pull["head"], pull["base"], pull["draft"]) == (BRANCH, "main", True)
    assert pull["body"].startswith("Closes #7.") and "It adds one." in pull["body"]
    assert set(re.findall(r"repoplan/[\w-]+", pull["body"])) <= {BRANCH}
    assert git(tmp_path / "remote.git", "show", f"{BRANCH}:cart.py") == mended
    assert git(tmp_path / "remote.git", "diff", "--name-only", "main", BRANCH) == "cart.py"


def test_a_long_report_of_an_unfinished_change_fits_into_a_failing_draft(
    run_job, root, git, github, tmp_path
):
    git(root, "switch", "-qc", "work")
    git(root, "commit", "-qm", "Mend it", "--allow-empty")
    (tmp_path / "change").mkdir()
    git(root, "bundle", "create", tmp_path / "change/commits.bundle", "main..work")
    result = {"status": "incomplete", "branch": "work", "report": "- `An open line`\n" * 9000}
    (tmp_path / "change/result.json").write_text(json.dumps(result))
    assert run_job("propose").returncode == 1
    [pull] = github.pulls
    assert pull["title"].startswith("Unfinished") and "Closes" not in pull["body"] and pull["draft"]
    assert pull["body"].endswith("line`\n\nThe summary of the run has the rest.")
    assert git(tmp_path / "remote.git", "rev-parse", BRANCH) == git(root, "rev-parse", "work")
    assert run_job("report-failure").returncode == 0
    assert "acme/shop/actions/runs/99" in github.comments[-1]["body"]
