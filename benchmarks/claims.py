"""Measures how true a model's claims are, and how well the checks find false ones.

    claims.py sample CONFIG...              prints random stored claims with their lines, to be judged
    claims.py plant CONFIG FALSE COMMAND    checks the stored pages again, with false claims among the true

CONFIG is the mkdocs.yml of a project whose pages a model has written. FALSE is a JSON list of
`{"true": ..., "false": ...}`: the text of a stored claim, and a false one to take its place and its evidence.
COMMAND is the program that answers, as for `llm.command`. Nothing that is stored is changed.
"""

import argparse
import json
import random
import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from mkdocs_repoplan.cli.project_discovery import own_project
from mkdocs_repoplan.llm import Client, open_client
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.prose.checking import Claim, ClaimChecker
from mkdocs_repoplan.pages.prose.staleness import ClaimStatuses
from mkdocs_repoplan.pages.prose.store import ProseStore
from mkdocs_repoplan.pages.prose.stored import StoredProse
from mkdocs_repoplan.pipeline import Run


def open_wiki(config: Path) -> tuple[Run, ClaimStatuses, list[StoredProse]]:
    run = Run(own_project(config), dry_run=True, use_model=False)
    context = PageContext(run.planned.plan, run.analysis)
    store = ProseStore(run.project.state)
    return run, ClaimStatuses(context, store), list(store.entries.values())


def sample(configs: list[Path], size: int, seed: int) -> None:
    lines = []
    for config in configs:
        run, statuses, pages = open_wiki(config)
        for page in pages:
            for section, block, claim in page.placed_claims:
                places = ", ".join(cited.place for cited in statuses.of(claim).cited)
                columns = f" (a row under {' | '.join(block.columns)})" if block.columns else ""
                where = f"{run.project.root.name}, {page.page}, {section.heading or 'opening'}{columns}"
                lines.append(f"[{where}] {claim.text} <{places}>")
    for number, line in enumerate(random.Random(seed).sample(lines, min(size, len(lines))), 1):
        print(f"{number}. {line}")


def check_again(
    page: StoredProse, planted: dict[str, str], statuses: ClaimStatuses, client: Client
) -> Counter:
    """Check one page with its planted claims, print what became of those, and count all outcomes."""
    maker, context = statuses.maker, statuses.context
    ids, claims = {}, []
    for section, block, stored in page.placed_claims:
        evidence = [ids.setdefault(cited, f"E{len(ids) + 1}") for cited in statuses.of(stored).cited]
        text, follows = planted.get(stored.text, stored.text), claims[-1].text if claims else ""
        claims.append(Claim(text, tuple(evidence), section.heading, block.columns, follows))
    checker = ClaimChecker(page.page, {id: maker.of(cited) for cited, id in ids.items()}, context, client)
    outcomes = Counter()
    for claim, result in zip(claims, checker.checked(claims), strict=True):
        kind = "false" if claim.text in planted.values() else "true"
        texts = [each.text for each in result]
        outcome = "kept" if claim.text in texts else "mended" if texts else "dropped"
        outcomes[kind, outcome] += 1
        if (kind, outcome) != ("true", "kept"):
            print(f"{kind}, {outcome}: {claim.text}", *(f"    became: {text}" for text in texts), sep="\n")
    return outcomes


def plant(config: Path, false_claims: Path, command: str) -> None:
    planted = {each["true"]: each["false"] for each in json.loads(false_claims.read_text("utf-8"))}
    run, statuses, pages = open_wiki(config)
    settings = structs.replace(
        run.project.settings.llm, provider="command", command=tuple(shlex.split(command))
    )
    client = open_client(settings, replace(run.project.state, writable=False))
    chosen = [page for page in pages if any(claim.text in planted for claim in page.claims)]
    outcomes = Counter()
    for _, counted in client.each(
        lambda page: check_again(page, planted, statuses, client), chosen, "Checking"
    ):
        if isinstance(counted, Exception):
            raise counted
        outcomes += counted
    for (kind, outcome), count in sorted(outcomes.items()):
        print(f"{kind} claims {outcome}: {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="action", required=True)
    sampling = commands.add_parser("sample")
    sampling.add_argument("configs", type=Path, nargs="+")
    sampling.add_argument("--size", type=int, default=100)
    sampling.add_argument("--seed", type=int, default=1)
    planting = commands.add_parser("plant")
    planting.add_argument("config", type=Path)
    planting.add_argument("false_claims", type=Path)
    planting.add_argument("command")
    arguments = parser.parse_args()
    if arguments.action == "sample":
        sample(arguments.configs, arguments.size, arguments.seed)
    else:
        plant(arguments.config, arguments.false_claims, arguments.command)


if __name__ == "__main__":
    main()
