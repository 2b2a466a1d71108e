"""Measures what a newcomer learns from a wiki. A model or a person judges; this script keeps the books.

    reading.py ask NAME             prints the questions of questions/NAME.yml, without their answers
    reading.py score GRADES...      sums up the grades of a reader's answers
    reading.py sample SITE...       prints random sentences and table rows of built sites, to be judged

The questions and their answers are written from the source, before any wiki is seen. A reader gets only the
questions and the output of `repoplan export`. A grader then gets the answers, the key and the source,
and writes a JSON list of `{"repository": ..., "question": 1, "grade": ...}`, with one of the `GRADES`.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml
from bs4 import BeautifulSoup

GRADES = {
    "act": "has the essential facts, or so nearly that the reader could act on it",
    "partial": "is right as far as it goes, but the reader could not act on it",
    "none": "has none of the essential facts",
    "misled": "holds a false belief that came from the wiki and would lead to a wrong act",
}
NOT_TEXT = ".repoplan-sources, .repoplan-diagram, pre, thead"
SENTENCE_END = re.compile(r"(?<=[a-z)`][.!?])\s+(?=[A-Z])")


def ask(name: str) -> None:
    key = yaml.safe_load((Path(__file__).with_name("questions") / f"{name}.yml").read_bytes())
    for number, entry in enumerate(key["questions"], 1):
        print(f"{number}. {' '.join(entry['question'].split())}")


def score(files: list[Path]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        for graded in json.loads(file.read_bytes()):
            if graded["grade"] not in GRADES:
                raise SystemExit(f"{file}: {graded['grade']!r} is not one of {', '.join(GRADES)}.")
            counts[graded["repository"]][graded["grade"]] += 1
    counts["all"] = sum(counts.values(), Counter())
    for name, grades in counts.items():
        listed = ", ".join(f"{grade} {grades[grade]}" for grade in GRADES)
        print(f"{name}: {grades['act'] / grades.total():.0%} ({listed})")


def statements(site: Path, *, folded: bool) -> Iterator[str]:
    """Yield each sentence and table row of a site, with its page, its heading and the lines that it cites."""
    for file in sorted(site.rglob("*.html")):
        page = BeautifulSoup(file.read_bytes(), "html.parser").select_one(".repoplan-page")
        if page is None:
            continue
        for element in page.select(NOT_TEXT if folded else f"{NOT_TEXT}, details"):
            element.extract()
        heading = ""
        for element in page.select("h2, h3, p, li, tr"):
            text = " ".join(element.get_text().split())
            if element.name in ("h2", "h3"):
                heading = text.rstrip("¶")
                continue
            if not text or element.find_parent("tr") or (element.name == "li" and element.find(["p", "li"])):
                continue
            if element.name == "tr":
                parts = [" | ".join(" ".join(cell.get_text().split()) for cell in element.select("td"))]
            else:
                parts = SENTENCE_END.split(text)
            cited = [f"{a['data-path']}:{a['data-start']}" for a in element.select(".repoplan-cite")]
            for part in parts:
                yield f"{site.name}, {page['data-slug']}, {heading}: {part} {cited[:4] or ''}"


def sample(sites: list[Path], size: int, seed: int, *, folded: bool) -> None:
    """Print the same number from each site, so that the largest does not decide."""
    chooser = random.Random(seed)
    chosen = []
    for site in sites:
        found = list(statements(site, folded=folded))
        chosen += chooser.sample(found, min(len(found), size // len(sites)))
    for number, statement in enumerate(chosen, 1):
        print(f"{number}. {statement}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("ask").add_argument("name")
    commands.add_parser("score").add_argument("grades", type=Path, nargs="+")
    sampling = commands.add_parser("sample")
    sampling.add_argument("sites", type=Path, nargs="+")
    sampling.add_argument("--size", type=int, default=100)
    sampling.add_argument("--seed", type=int, default=0)
    sampling.add_argument("--folded", action="store_true", help="also sample what is folded away")
    arguments = parser.parse_args()
    if arguments.command == "ask":
        ask(arguments.name)
    elif arguments.command == "score":
        score(arguments.grades)
    else:
        sample(arguments.sites, arguments.size, arguments.seed, folded=arguments.folded)


if __name__ == "__main__":
    main()
