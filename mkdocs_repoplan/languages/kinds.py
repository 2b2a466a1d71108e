"""The kinds of definition, shared by every language."""

from enum import StrEnum


class Kind(StrEnum):
    """What a symbol is."""

    FILE = "file"
    MODULE = "module"
    """A namespace inside a file."""
    CLASS = "class"
    """Also a struct, record or object."""
    INTERFACE = "interface"
    """Also a trait."""
    ENUM = "enum"
    TYPE = "type"
    """Another name for a type."""
    FUNCTION = "function"
    METHOD = "method"
    PROPERTY = "property"
    FIELD = "field"
    VARIABLE = "variable"
    """A constant or variable outside any class or function."""


CLASSES = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM})
CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.PROPERTY})
