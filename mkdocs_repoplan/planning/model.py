"""The records of a plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mkdocs_repoplan.llm import Request


class Planner(StrEnum):
    """Who wrote a plan."""

    HEURISTIC = "heuristic"
    MODEL = "model"
    MANUAL = "manual"


class PageKind(StrEnum):
    """What a page is about, which decides how it is written. The members stand in reading order.

    A feature, component or remainder page covers a part of the code. The others are the standard pages,
    which are about the whole project. A plan has at most one of each, and its slug is the value of its kind.
    """

    OVERVIEW = "overview"
    INSTALLATION = "installation"
    SYSTEM = "system"
    ARCHITECTURE = "architecture"
    DATA_MODEL = "data-model"
    FEATURE = "feature"
    """What the system does for one purpose, such as a resource with its routes and jobs, across folders."""
    COMPONENT = "component"
    REMAINDER = "remainder"
    """The files of a folder that fit no other page. Unlike a component, it is no unit of the design."""
    COMMANDS = "commands"
    CONFIGURATION = "configuration"
    ROUTES = "routes"
    JOBS = "jobs"
    DECISIONS = "decisions"
    DEVELOPMENT = "development"
    CONTRIBUTING = "contributing"
    SECURITY = "security"
    CHANGELOG = "changelog"


COMPONENT_KINDS = frozenset({PageKind.FEATURE, PageKind.COMPONENT, PageKind.REMAINDER})
STANDARD_SLUGS = frozenset(kind.value for kind in PageKind if kind not in COMPONENT_KINDS)
"""The slugs of the standard pages. All but `SHARED_SLUGS` are reserved for them."""
SHARED_SLUGS = frozenset(
    kind.value for kind in (PageKind.SYSTEM, PageKind.DATA_MODEL, PageKind.JOBS, PageKind.DECISIONS)
)
"""Users and models give these slugs to component pages too. Such a page keeps its slug, its words and its
files, and takes the standard page's place: it shows that page's sections after its own."""


@dataclass(frozen=True, slots=True)
class PlannedPage:
    """One page of the wiki. `files` lists all that belongs to it, even if the page cites only some."""

    slug: str
    title: str
    purpose: str = ""
    files: tuple[str, ...] = ()
    parent: str | None = None
    kind: PageKind = PageKind.COMPONENT
    has_stock_purpose: bool = field(default=False, compare=False)
    """Whether `purpose` is filler such as "The code in shop/.", which the authors' own words may replace."""
    symbols: tuple[str, ...] = ()
    """The ids of definitions that belong to it although their files are on other pages."""
    former_slugs: tuple[str, ...] = ()
    """The slugs of earlier pages whose code it has taken over."""
    questions: tuple[str, ...] = ()
    """What the page must answer if a model writes it. Its evidence is found by searching for them."""

    @property
    def is_component(self) -> bool:
        """True for a page that is the home of its files. A standard page only cites source files."""
        return self.kind in COMPONENT_KINDS

    @property
    def members(self) -> tuple[str, ...]:
        """The paths of its files, and then the ids of its symbols."""
        return self.files + self.symbols

    @property
    def has_members(self) -> bool:
        """True if it lists a file or a symbol."""
        return bool(self.files or self.symbols)


def path_of(id: str) -> str:
    """Return the file that a symbol's id names."""
    return id.partition("::")[0]


def subject_of_slug(slug: str) -> str:
    """Return a slug without the prefix that the heuristic planner gives it."""
    return slug.removeprefix("component-").removeprefix("feature-")


def hidden_slugs(hide: Sequence[str]) -> set[str]:
    """Return the slugs that the setting `hide` means, in whatever letter case it has them."""
    return {slug.strip().lower() for slug in hide}


def successors_of(pages: Sequence[PlannedPage]) -> dict[str, str]:
    """Return for each slug that no page has any more the slug of the page that has taken over."""
    slugs = {page.slug for page in pages}
    return {old: page.slug for page in reversed(pages) for old in page.former_slugs if old not in slugs}


def with_purpose_of(source: PlannedPage, page: PlannedPage) -> PlannedPage:
    """Return `page` with the purpose of `source`."""
    return replace(page, purpose=source.purpose, has_stock_purpose=source.has_stock_purpose)


@dataclass(frozen=True, slots=True)
class Plan:
    """The pages in reading order, each parent before its children."""

    planner: Planner
    fingerprint: str
    pages: tuple[PlannedPage, ...]
    kept_back: frozenset[str] = field(default=frozenset(), compare=False)
    """The files and guides of the stored plan that the user has since excluded or stopped tracking."""
    redirects: tuple[tuple[str, str], ...] = ()
    """Each slug that is gone, with that of its successor. Neither is a hidden page's."""


@dataclass(frozen=True, slots=True)
class PlanProblem:
    """A fault in plan.json or in the settings, which planning has worked around and the user must mend."""

    where: str
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


@dataclass(frozen=True)
class PlanOutcome:
    """The plan to build from, and how the stored one was found."""

    plan: Plan
    problems: tuple[PlanProblem, ...] = ()
    """What the user must mend. None has been logged: a build warns of them, and `check` fails on them."""
    reused: bool = False
    """Whether the stored plan fits today's files, and was used."""
    current: bool = False
    """Whether the stored plan needed no change; `plan --check` fails otherwise."""
    protected: bool = False
    """Whether plan.json holds something that only `force` replaces."""
    unsaved: bool = False
    """Whether a new plan should have been stored, but could not be."""
    request: "Request | None" = None
    """In a dry run, the call that would be made."""
    failed: bool = False
    """Whether the model was asked and gave no plan, which has been logged as a warning."""
