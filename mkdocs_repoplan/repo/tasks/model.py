"""A command that developers run, and how its words tell what it is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Goal(Enum):
    """What a command is for, in the order in which a newcomer needs them."""

    SETUP = auto()
    RUN = auto()
    BUILD = auto()
    TEST = auto()
    LINT = auto()
    DOCS = auto()
    RELEASE = auto()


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
    description: str = ""
    """The authors' comment on it."""


# The first that fits decides: `docs:build` is for the docs, and `test:types` checks types.
_WORDS = {
    Goal.RELEASE: "release publish deploy upload goreleaser changeset bump",
    Goal.DOCS: "docs? documentation mkdocs sphinx javadoc dokka typedoc doxygen yard mdbook",
    Goal.LINT: "lint(ers?)? fmt format style typing types typecheck vet clippy ruff mypy pyright flake8 "
    "black isort pylint eslint prettier biome rubocop phpstan psalm golangci gofmt spotless ktlint precommit",
    Goal.TEST: "(py|c|vi|unit|run|nex)?tests? r?spec jest mocha phpunit tox nox cov(erage)? e2e",
    Goal.SETUP: "setup bootstrap deps restore init",
    Goal.BUILD: "build compile assemble",
    Goal.RUN: "dev start serve runserver",
}
_PATTERNS = {goal: re.compile(words.replace(" ", "|")) for goal, words in _WORDS.items()}
_NOT_RUNNING = re.compile(r"\b(gen(erate)?|install|stop|down|reset|seed|migrate)\b")


def goal_of(name: str, body: str = "") -> Goal | None:
    """Return what a task's name or a command line is for, or None if its words do not say.

    A task called `check` or `verify` may lint or test, so for those the `body` that it runs decides.
    """
    if name in ("check", "verify"):
        # There, `tests` is mostly a folder that a linter is given.
        goals = {*_goals(body.replace("tests", ""))}
        return Goal.LINT if Goal.LINT in goals and Goal.TEST not in goals else Goal.TEST
    if name == "run":
        return Goal.RUN
    if re.fullmatch(r"((prisma|db|graphql|api|client):)?(generate|codegen)", name):
        return Goal.BUILD
    if re.search(r"(^| )sync$", name):
        return Goal.SETUP
    # `clean-docs` and `test:watch` are variants that a newcomer does not need.
    if re.search(r"\b(update|upgrade|watch|show|view|open|clean)\b", name):
        return None
    goal = next(_goals(name), None)
    # In `dev:generate`, `dev` only names a group of tasks.
    return None if goal is Goal.RUN and _NOT_RUNNING.search(name) else goal


def _goals(text: str) -> Iterator[Goal]:
    """Yield each goal that a word of the text stands for, in the order of `_WORDS`."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+", text.replace("pre-commit", "precommit"))]
    return (goal for goal, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, words)))
