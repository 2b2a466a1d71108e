"""The shell steps of the workflow for pull requests, on a merge commit and with the stand-in for GitHub."""

import shutil

import pytest
import yaml
from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("bash", "curl", "jq"))), reason="needs a runner's tools"
)

WORKFLOW = ".github/workflows/impact.yml"
BOT = "github-actions[bot]"
API = (
    "from fastapi import Depends, FastAPI\napp = FastAPI()\ndef signed_in(): ...\n"
    "@app.post('/orders', dependencies=[Depends(signed_in)])\ndef order(): ...\n"
)


@pytest.fixture
def root(make_repo, git, github, monkeypatch):
    """Make a project whose main branch has the workflow, and pull request 7."""
    monkeypatch.chdir(root := make_repo({"api.py": API}))
    assert CliRunner().invoke(group, "init --pull-requests").exit_code == 0
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add the workflow")
    github.issue(7, "Let everyone order", "")
    return root


@pytest.fixture
def check_out(root, git, tmp_path):
    """Merge a branch with these files as GitHub does, after main has moved on, and clone that commit."""

    def check_out(files):
        git(root, "switch", "-qc", "change")
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        git(root, "add", "-Af")
        git(root, "commit", "-qm", "Change it")
        git(root, "switch", "-q", "main")
        (root / "later.py").write_text("def later(): ...\n")
        git(root, "add", "-A")
        git(root, "commit", "-qm", "Move on")
        git(root, "merge", "-q", "--no-edit", "change")
        git(tmp_path, "clone", "-q", "--depth=2", root.as_uri(), "workspace")

    return check_out


@pytest.fixture
def run_job(root, tmp_path, run_step):
    """Run a job's shell steps as Actions does, and return the last one's process.

    The product is installed already, so `pip` only keeps a copy of the requirements that it is given.
    """
    workflow = yaml.load((root / WORKFLOW).read_text(), yaml.BaseLoader)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/pip").write_text('#!/bin/sh\ncp "$3" "$RUNNER_TEMP/installed"\n')
    (tmp_path / "bin/pip").chmod(0o755)
    context = {
        "github.token": f"token-{BOT}",
        "github.event.number": "7",
        "github.event.pull_request.head.sha": "abc1234",
    }

    def run(name):
        job = workflow["jobs"][name]
        # The job that comments finds the artifact, impact.md, in its own folder.
        folder = tmp_path / "workspace" if name == "report" else tmp_path
        for step in job["steps"]:
            if "run" not in step or ("if" in step and not (tmp_path / "output").exists()):
                continue
            done = run_step(workflow, job, step, folder, context)
            if done.returncode:
                break
        return done

    return run


def test_the_report_shows_the_pull_requests_changes_and_runs_none_of_its_files(
    check_out, run_job, root, github, tmp_path
):
    ran, requirements = tmp_path / "ran", (root / "requirements-docs.txt").read_text()
    code = f"open({str(ran)!r}, 'w')\n"
    modules = "hook", "docs/conf", "sitecustomize", "multiprocessing", "yaml", "mkdocs_repoplan/__init__"
    check_out(
        {f"{name}.py": code for name in modules}
        | {
            "api.py": API.replace("Depends(signed_in)", ""),
            "requirements-docs.txt": "./their-package\n",
            "mkdocs.yml": f"site_name: !!python/object/apply:os.system ['touch {ran}']\nhooks: [hook.py]\n"
            f"plugins: [repoplan: {{templates: own, llm: {{provider: command, command: 'touch {ran}'}}}}]\n",
            "own/report.md.jinja": "Forged",
            "own/impact/report.md.jinja": "Forged",
            "$(touch ran) @maya.py": "def new(): ...\n",
        }
    )
    for job in ("report", "comment"):
        done = run_job(job)
        assert done.returncode == 0, done.stdout + done.stderr
    summary = (tmp_path / "summary").read_text()
    assert "`POST /orders`" in summary and "`signed_in` dropped" in summary and "later" not in summary
    assert "`$(touch ran) @maya.py`" in summary and "Forged" not in summary
    assert (tmp_path / "installed").read_text() == requirements and not list(tmp_path.rglob("ran"))
    [comment] = github.comments
    assert comment["body"].endswith(summary) and "For abc1234" in comment["body"]


def test_nothing_is_installed_before_the_base_branch_has_the_requirements(
    check_out, run_job, root, git, tmp_path
):
    git(root, "rm", "-q", "requirements-docs.txt")
    git(root, "commit", "-qm", "Not yet")
    check_out({"requirements-docs.txt": "./their-package\n"})
    assert run_job("report").returncode == 0
    assert "Reports begin" in (tmp_path / "summary").read_text() and not (tmp_path / "installed").exists()


def test_one_comment_is_updated_however_far_down_and_fits_the_limit(run_job, github, tmp_path):
    for _ in range(100):
        github.comment(7, "<!-- repoplan impact v1 -->\nAn imitation", by="rita")
    github.comment(7, "Coverage is up.", by=BOT)
    for report in ("First\n", "- `@maya`\n" * 9000):
        (tmp_path / "impact.md").write_text(report)
        assert run_job("comment").returncode == 0
    assert github.writes() == ["POST", "PATCH"] and len(github.comments) == 102
    assert "the whole report" in github.comments[-1]["body"]
    assert github.comments[-1]["body"].endswith("\n- `@maya`")


@pytest.mark.parametrize(("status", "exit", "said"), [(403, 0, "::notice::"), (500, 1, "::error::")])
def test_a_token_that_cannot_write_fails_nothing(status, exit, said, run_job, github, tmp_path):
    (tmp_path / "impact.md").write_text("First\n")
    github.fail(status, "Resource not accessible by integration", method="POST")
    done = run_job("comment")
    assert (done.returncode, github.comments) == (exit, []) and done.stdout.startswith(said)


def test_init_leaves_an_edited_workflow_alone(root):
    (root / WORKFLOW).write_text("name: Mine\n")
    assert f"{WORKFLOW} as it is" in CliRunner().invoke(group, "init --pull-requests").stdout
    assert (root / WORKFLOW).read_text() == "name: Mine\n"
