"""The files with which Read the Docs and GitHub build a site or work on changes. None is overwritten."""

import json
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import click

from mkdocs_repoplan.repo.git import default_branch, find_root
from mkdocs_repoplan.repo.text import decode
from mkdocs_repoplan.site.templates import environment
from mkdocs_repoplan.state import STATE_FOLDER, write_atomically

_DISTRIBUTION = "mkdocs-repoplan"
_PLACEHOLDER = "FILL-IN://where-to-install-it-from"
# Tokens travel before the host and in the query. Over ssh, `git@` is part of the address.
_CREDENTIALS = re.compile(r"(?<=://)(?!git@[^@]*$)[^/]*@|\?.*")
_DEPLOYS_PAGES = re.compile(rb"deploy-pages|gh-deploy|gh-pages|github-pages")


def add_hosting(
    config: Path, *, readthedocs: bool, github_pages: bool, continue_issue: bool, pull_requests: bool
) -> None:
    """Write what each chosen host needs in order to work with the settings in `config`."""
    root = find_root(config.parent)
    folder = config.parent.resolve()
    requirements = folder / "requirements-docs.txt"
    _add_requirements(requirements)
    values = {
        "config": (folder / config.name).relative_to(root).as_posix(),
        "requirements": requirements.relative_to(root).as_posix(),
        "cache": (folder / STATE_FOLDER / "cache").relative_to(root).as_posix(),
        "branch": default_branch(root) or "main",
    }
    if readthedocs:
        theirs = (file for file in root.iterdir() if re.fullmatch(r"\.?readthedocs\.ya?ml", file.name))
        _add_host(root / ".readthedocs.yaml", theirs, values)
    workflows = root / ".github/workflows"
    if github_pages:
        # A repository has one Pages site, so a second workflow would replace what theirs publishes.
        theirs = (file for file in workflows.glob("*.y*ml") if _DEPLOYS_PAGES.search(file.read_bytes()))
        _add_host(workflows / "pages.yml", theirs, values)
    if readthedocs or github_pages:
        click.echo(
            "Whoever can read the site can read the source in it, unless `publish_source` is false.", err=True
        )
    if continue_issue:
        advice = "Its first lines list the settings that it needs on GitHub."
        _add_workflow(workflows / "continue-issue.yml", values, advice)
    if pull_requests:
        advice = f"A pull request gets a report once its base branch has {values['requirements']}."
        _add_workflow(workflows / "impact.yml", values, advice)


def _add_workflow(file: Path, values: dict[str, str], advice: str) -> None:
    """Write a workflow from the template of its name, unless it exists."""
    if file.exists():
        click.echo(f"Left {file} as it is.")
    else:
        _write(file, file.name, **values)
        click.echo(advice, err=True)


def _add_host(file: Path, theirs: Iterable[Path], values: dict[str, str]) -> None:
    """Write a host's file, unless it exists or one of `theirs`, the user's files, does the same job."""
    existing = file if file.exists() else min(theirs, default=None)
    if existing:
        click.echo(
            f"Left {existing} as it is. See that it installs {values['requirements']} "
            f"and builds {values['config']}, on Python 3.11 or newer."
        )
    else:
        _write(file, file.name.removeprefix("."), **values)


def _add_requirements(file: Path) -> None:
    """Write the requirements file that installs us, or tell the user what an existing one lacks."""
    address = _installed_from()
    # Never the bare name: on a package index, it is not ours.
    requirement = f"{_DISTRIBUTION} @ {address or _PLACEHOLDER}"
    if not file.exists():
        _write(file, "requirements.txt", address=address, requirement=requirement)
    lines = decode(file.read_bytes()).splitlines()
    ours = [number for number, line in enumerate(lines, 1) if re.match(r"(?i)[^#]*mkdocs[-_.]repoplan", line)]
    if not ours:
        click.echo(f"Left {file} as it is. Add this line to it: {requirement}")
    if not address and (not ours or _PLACEHOLDER in lines[ours[0] - 1]):
        number = ours[0] if ours else len(lines) + 1
        click.echo(
            f"{file}:{number}: replace {_PLACEHOLDER} with a git URL or the URL "
            f"of a wheel. This copy of {_DISTRIBUTION} did not come from an address that a host can reach."
        )


def _installed_from() -> str | None:
    """Return the remote address of this very version, as the installer recorded it under PEP 610."""
    try:
        origin = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url = _CREDENTIALS.sub("", origin.get("url", "")).partition("#")[0]
    if not url or url.startswith("file:"):
        return None
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    details = {
        "sha256": origin.get("archive_info", {}).get("hashes", {}).get("sha256"),
        "subdirectory": origin.get("subdirectory"),
    }
    fragment = "&".join(f"{key}={value}" for key, value in details.items() if value)
    return f"{url}#{fragment}" if fragment else url


def _write(file: Path, template: str, **values: str | None) -> None:
    """Write a file from one of the templates in `hosting/`, and say so."""
    text = environment(None).get_template(f"hosting/{template}.jinja").render(values)
    write_atomically(file, f"{text}\n".encode())
    click.echo(f"Wrote {file}.")
