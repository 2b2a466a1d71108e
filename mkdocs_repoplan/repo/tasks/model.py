"""A command that developers run, and how its words tell what it is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum


class Goal(Enum):
    """What a command is for, in the order in which a newcomer needs them."""

    SETUP = "Setting up"
    BUILD = "Building and running"
    TEST = "Testing"
    LINT = "Linting and formatting"
    DOCS = "Building the documentation"
    RELEASE = "Releasing"


@dataclass(frozen=True, slots=True)
class Task:
    """A command as it is typed in the repository's root, with the lines that prove it."""

    goal: Goal
    command: str
    path: str
    start: int
    end: int
    runs: str = ""
    """What it runs in turn, where that is known."""


# The first that fits decides: `docs:build` is for the docs, and `test:types` checks types.
_WORDS = {
    Goal.RELEASE: "release publish deploy upload goreleaser changeset bump",
    Goal.DOCS: "docs? documentation mkdocs sphinx javadoc dokka typedoc doxygen yard mdbook",
    Goal.LINT: "lint(ers?)? fmt format style typing types typecheck vet clippy ruff mypy pyright flake8 "
    "black isort pylint eslint prettier biome rubocop phpstan psalm golangci gofmt spotless ktlint precommit",
    Goal.TEST: "(py|c|vi|unit|run|nex)?tests? r?spec jest mocha phpunit tox nox cov(erage)? e2e",
    Goal.SETUP: "setup bootstrap deps restore",
    Goal.BUILD: "build compile assemble dev start serve",
}
_PATTERNS = {goal: re.compile(words.replace(" ", "|")) for goal, words in _WORDS.items()}


def goal_of(name: str, body: str = "") -> Goal | None:
    """Return what a task's name or a command line is for. Only its body tells what `check` checks."""
    if name in ("check", "verify"):
        # There, `tests` is mostly a folder that a linter is given.
        goals = {*_goals(body.replace("tests", ""))}
        return Goal.LINT if Goal.LINT in goals and Goal.TEST not in goals else Goal.TEST
    if re.search(r"(^| )sync$", name):
        return Goal.SETUP
    return (
        None
        if re.search(r"\b(update|upgrade|watch|show|view|open|clean)\b", name)
        else next(_goals(name), None)
    )


def _goals(text: str) -> Iterator[Goal]:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+", text.replace("pre-commit", "precommit"))]
    return (goal for goal, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, words)))
