"""What the finders yield, and how a value in the code is written as a default."""

import re
from enum import IntEnum, auto

from msgspec import Struct

from mkdocs_repoplan.languages.lowering import terms
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import LiteralValue
from mkdocs_repoplan.system.model import UNKNOWN, Place

CAPITALS = re.compile(r"[A-Z][A-Z\d_]+")
"""The usual spelling of an environment variable."""
_MAX_STEPS = 12
"""From a variable to its value, or from a parameter to its argument."""
_TEXT_CONVERSION = re.compile(
    r'(?:String::from\()?"([^"\\]*)"(?:\)|\.(?:to_string|to_owned|into)\(\))', re.ASCII
)


class Authority(IntEnum):
    """How much a reading has to say about the default. The first kind that states one decides."""

    PROPERTY_FILE = auto()
    """A file that ships with the program, and overrides what its code says."""
    DECLARATION = auto()
    """A field of a settings class, or an entry of a schema or table."""
    CODE = auto()
    DEPLOYMENT = auto()
    """One way to start the program. It counts only for what the program does not read itself."""
    MENTION = auto()
    """A profile or a sample file, whose value alone is never the default."""


class Reading(Struct, frozen=True):
    """One place that reads or declares a setting. Its default may still be a secret."""

    name: str
    place: Place
    authority: Authority = Authority.CODE
    default: str | None = None
    """Empty where there is one that says nothing, such as null."""
    required: bool = False
    condition: str | None = None
    description: str = ""
    aliases: tuple[str, ...] = ()
    owner: str = ""
    reader: str | None = None
    is_in_function: bool = False
    is_optional: bool = False
    """Whether the code asks if there is a value, and goes on without one."""
    profile: str = ""
    """The profile in whose file a property has this value."""


def default_text(expression: Expression) -> str | None:
    """Return an expression's value if the code spells one out, and else its code.

    It is None if nothing is written, or if the value is a parameter's that no caller settles.
    """
    written = _behind_variables(expression)
    if not written or isinstance(written.term, terms.ParameterTerm | terms.LoopTerm | terms.PartTerm):
        return None
    if type(written.term) is terms.FunctionTerm:
        results = written.file.facts.bodies[written.term.body].results
        return default_text(written.part(results[0])) if len(results) == 1 else None
    value = spelled_value(written)
    if value is not None:
        return value
    if type(written.term) is terms.VariableTerm and _is_in_function(written):
        return None  # Its name means nothing outside the function.
    return converted[1] if (converted := _TEXT_CONVERSION.fullmatch(written.source)) else written.source


def spelled_value(expression: Expression) -> str | None:
    """Return the one text, number or truth value that an expression has, through constants. Null is empty."""
    origins, values = expression.origins, expression.values
    if len(origins) != 1 or len(values) != 1 or type(values[0]) is not LiteralValue:
        return None
    text = scalar_text(values[0].value)
    return text if UNKNOWN not in text and _is_certain(origins[0]) else None


def _is_certain(origin: Expression) -> bool:
    """False where the one known value may hide others, as with a call of the project's own function."""
    term, site = origin.term, origin.site
    if type(term) is terms.JoinedTerm:
        return all(spelled_value(origin.part(part)) is not None for part in term.parts)
    if site and site.kind is terms.SiteKind.ITEM:
        cell = site.callee.get(site.argument(0).text or UNKNOWN)
        return len(site.callee.values) == 1 and type(cell.term) is terms.LiteralTerm
    if site and site.callee.outside:
        given = (item for argument in site.arguments for item in argument.items)
        return all(type(each.term) is terms.LiteralTerm for each in given)
    return type(term) is terms.LiteralTerm


def scalar_text(value: terms.Scalar) -> str:
    """Return a value as an operator would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _is_in_function(variable: Expression) -> bool:
    assert type(variable.term) is terms.VariableTerm
    assignments = variable.file.facts.assignments
    return any(assignments[index].around.body is not None for index in variable.term.assignments)


def _behind_variables(expression: Expression) -> Expression:
    """Follow a wrapper's parameters and local variables to what its caller wrote."""
    for _ in range(_MAX_STEPS):
        term = expression.term
        is_local = type(term) is terms.VariableTerm and _is_in_function(expression)
        is_table_cell = type(term) is terms.AttributeTerm and expression.context is not None
        if not (is_local or is_table_cell or isinstance(term, terms.ParameterTerm | terms.LoopTerm)):
            break
        sources = expression.file.code.evaluator.sources(expression)
        if len(sources) != 1:
            break
        expression = sources[0]
    return expression
