"""Builds the wiki of one repository, and of many projects together, and prints how each figure grows.

    scale.py DJANGO PROJECT...

Each PROJECT is a folder, such as a clone or an unpacked release, and becomes a folder of one new repository.
Code is counted in bytes, of the files that `repoplan scan` calls source, test or example.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import REPOPLAN, RunError, clone, measure, print_table

TARGETS = {
    "Cold build, s": "12 times, for 10 times the code",
    "Peak memory, MB": "12 times, for 10 times the code",
    "Heaviest page, KB": "500",
}


def joined(projects: list[Path], scratch: str) -> Path:
    """Return a new repository with a folder for each project."""
    root = Path(scratch, "repo")
    for project in projects:
        left_out = shutil.ignore_patterns(".git", ".repoplan")
        shutil.copytree(project, root / project.name, symlinks=True, ignore=left_out)
    settings = (
        "user.name=Benchmark",
        "user.email=",
        "commit.gpgSign=false",
        "gc.auto=0",
        "core.safecrlf=false",
    )
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Join the projects"]):
        subprocess.run([*git, *command], cwd=root, check=True)
    return root


def code_figures(root: Path) -> dict[str, float]:
    measure([REPOPLAN, "scan", "--json"], root)
    sizes = Counter[str]()
    for file in json.loads(root.with_name("output").read_bytes())["files"]:
        sizes[file["role"]] += (root / file["path"]).stat().st_size
    return {
        "Code, MB": (sizes["source"] + sizes["test"] + sizes["example"]) / 1e6,
        "Of that, source, MB": sizes["source"] / 1e6,
    }


def site_figures(root: Path) -> dict[str, float]:
    site = root / ".repoplan/site"
    parents = Counter(
        page.get("parent") for page in json.loads(site.with_name("plan.json").read_bytes())["pages"]
    )
    return {
        "Heaviest page, KB": max(file.stat().st_size for file in site.rglob("*.html")) / 1e3,
        "Heaviest page of the wiki, KB": max(file.stat().st_size for file in site.glob("wiki/*.html")) / 1e3,
        "Pages in the navigation": len(list(site.glob("wiki/*.html"))),
        "Entries at its top": parents[None],
        "Entries in its longest list": max(parents.values()),
        "Search index, MB": (site / "assets/repoplan/search-index.js").stat().st_size / 1e6,
    }


def figures(root: Path) -> dict[str, float]:
    code = code_figures(root)
    cost = measure([REPOPLAN, "build"], root)
    costs = {
        "Cold build, s": cost.seconds,
        "CPU time, s": cost.cpu_seconds,
        "Peak memory, MB": cost.megabytes,
    }
    return code | costs | site_figures(root)


def shown(figure: float) -> str:
    return f"{figure:,}" if isinstance(figure, int) else f"{figure:,.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("base", type=Path, metavar="REPO")
    parser.add_argument("projects", type=Path, nargs="+", metavar="PROJECT")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="move the large site to this new folder")
    options = parser.parse_args()
    projects = [project.resolve() for project in options.projects]
    if not (options.base / ".git").exists():
        parser.error(f"{options.base} is no git repository")
    if not all(map(Path.is_dir, projects)) or len({project.name for project in projects}) < len(projects):
        parser.error("each PROJECT must be a folder, with a name of its own")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            one = figures(clone(options.base, scratch))
        with tempfile.TemporaryDirectory() as scratch:
            many = figures(root := joined(projects, scratch))
            if options.keep:
                shutil.move(root / ".repoplan/site", options.keep)
    except RunError as error:
        sys.exit(f"repoplan ended with {error}.")
    rows = [
        (
            name,
            shown(one[name]),
            shown(many[name]),
            shown(many[name] / (one[name] or 1)),
            TARGETS.get(name, ""),
        )
        for name in one
    ]
    print_table(("", options.base.resolve().name, f"{len(projects)} projects", "Growth", "At most"), rows)


if __name__ == "__main__":
    main()
