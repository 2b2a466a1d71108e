"""The records of a flow."""

from enum import StrEnum

from msgspec import Struct

from mkdocs_repoplan.system.model import Cited, EffectKind, EntryPoint, Place


class StartKind(StrEnum):
    """Why a flow begins where it does."""

    ENTRY_POINT = "entry_point"
    EXAMPLE = "example"
    """The first example calls it."""
    CALLABLE = "callable"
    """The first example makes an object that can be called."""
    SERVER = "server"
    """A web server calls it for each request."""
    PROGRAM = "program"
    FUNCTION = "function"


class FlowStart(Struct, frozen=True):
    """Where a flow begins."""

    kind: StartKind
    name: str
    """The route, command or function, as users know it."""
    id: str
    """The symbol that runs. For a handler without a name, its file."""
    entry: EntryPoint | None = None
    receiver: str | None = None
    """The id of the class whose instance a method is called on, which may only inherit it."""


class ConditionKind(StrEnum):
    """Why a step may not run."""

    IF = "if"
    UNLESS = "unless"
    OTHER_CASE = "other_case"
    """In the default of a `switch`, or another branch that no expression decides."""
    LOOP = "loop"
    ENDLESS_LOOP = "endless_loop"
    """One such as `while True`, which runs at least once."""
    HANDLER = "handler"
    EARLY_RETURN = "early_return"
    """The function has returned before the step if this holds."""
    CALLBACK = "callback"
    """It stands in a function that is handed to outside code."""
    DISPATCH = "dispatch"
    """It is one of several functions that the call may run."""
    GOROUTINE = "goroutine"
    LATER = "later"
    """It is a queued job."""
    RETURNED = "returned"
    """It is, or stands in, the function that the start returns, and runs only when that is called."""


class StepCondition(Struct, frozen=True):
    """A condition, with its code as it is written."""

    kind: ConditionKind
    text: str
    place: Place


def is_in_returning_branch(place: Place, condition: StepCondition) -> bool:
    """Say whether a condition is an early return, and some code stands between its test and the `return`."""
    lines = condition.place
    is_inside = place.path == lines.path and lines.start <= place.start <= lines.end
    return is_inside and condition.kind is ConditionKind.EARLY_RETURN


class StepOutcome(Struct, frozen=True):
    """An effect, a call into a declared dependency, or a call of the user's own code."""

    kind: EffectKind
    target: str = ""
    """An entity, host, job, program or package, where the code says."""
    is_certain: bool = True
    """False where it lies under a further condition, inside the step."""
    condition: StepCondition | None = None
    """That condition, if it is the only one and stands in the step's own code."""


class RaisedError(Struct, frozen=True):
    """An error that a step's own code raises."""

    name: str
    place: Place
    conditions: tuple[StepCondition, ...]


class StepKind(StrEnum):
    """How a step comes to run."""

    START = "start"
    GUARD = "guard"
    CALL = "call"
    NEW = "new"
    INHERITED = "inherited"
    """A library's base class runs it."""
    JOB = "job"
    PASSED = "passed"
    """It is given by name to outside code, which may call it."""
    OVERRIDDEN = "overridden"
    """A method with so many implementations that none of them stands for the rest."""
    RETURN = "return"
    """No call, but an early return of the handler on which its authors comment."""


class FlowStep(Struct, frozen=True):
    """One call. The steps after it that are deeper run inside it, and so under its conditions too."""

    kind: StepKind
    id: str | None
    """None for a call that leaves the repository."""
    name: str
    depth: int
    place: Place
    """Where it is called."""
    conditions: tuple[StepCondition, ...] = ()
    outcomes: tuple[StepOutcome, ...] = ()
    """Its own, and those of the calls inside it that are not steps themselves."""
    raises: tuple[RaisedError, ...] = ()
    comment: str = ""
    """What the authors wrote above the call."""
    alternatives: tuple[str, ...] = ()
    """The ids of the other functions that the same call may run."""
    is_on_main_path: bool = False
    """Whether it leads to the flow's main outcome, or is that."""
    omitted_before: tuple[Cited, ...] = ()
    """The notable calls that its caller makes since the step before, and that are no steps."""
    omitted_after: tuple[Cited, ...] = ()
    """For the last step of a caller, those that follow it."""
    event: Cited | None = None
    """The argument that names the event which it sends."""

    @property
    def is_in_returned_function(self) -> bool:
        """Whether its caller only returns it, or the function that calls it."""
        return any(each.kind is ConditionKind.RETURNED for each in self.conditions)


class Flow(Struct, frozen=True):
    """The steps from a start, in the order in which they run."""

    start: FlowStart
    steps: tuple[FlowStep, ...]
    outcome: StepOutcome | None = None
    """What it is all for. None if no call was seen to leave the repository."""
    size: int = 0
    """The number of functions that it was seen to reach."""
