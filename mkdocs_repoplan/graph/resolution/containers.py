"""What the built-in containers of any language give when they are indexed, looped over or asked."""

from mkdocs_repoplan.graph.resolution.values import (
    OUTSIDE,
    Container,
    Values,
    capped_union,
    instances,
    types_of,
)
from mkdocs_repoplan.languages.expressions import Form
from mkdocs_repoplan.languages.language import Gives, Language


def generic_type(language: Language, form: Form, arguments: tuple[Values, ...]) -> Values:
    """Return the type that a built-in generic makes of its type arguments."""
    if form is Form.OPAQUE or not arguments:
        return OUTSIDE
    if form is Form.SAME:
        return arguments[0]
    if form is Form.ANY:
        return capped_union(value for argument in arguments for value in argument)
    if form is Form.CLASS:
        return types_of(arguments[0])
    parts = tuple(map(instances, arguments[:1] if form is Form.SEQUENCE else arguments))
    return types_of((Container(language, form, parts),))


def item(container: Container) -> Values:
    """Return `container[key]`."""
    if container.form is Form.ROW:
        return capped_union(value for part in container.parts for value in part)
    return () if container.form is Form.FUNCTION else container.parts[-1]


def element(container: Container) -> Values:
    """Return what a loop over a container yields."""
    if container.form is not Form.MAPPING:
        return item(container)
    return container.parts[0] if container.language.loops_over_keys else _pair(container)


def pick(container: Container, index: int) -> Values:
    """Return one part of an unpacked container."""
    if container.form is not Form.ROW:
        return item(container)
    parts = container.parts[index : index + 1]
    return capped_union(parts[0]) if parts else ()


def method(container: Container, name: str) -> Values:
    """Return a container's method. Any function passed to it first is taken to receive the elements."""
    language, content = container.language, item(container)
    match language.container_methods.get(name):
        case Gives.ELEMENT:
            result = content
        case Gives.FIRST:
            result = container.parts[0]
        case Gives.LAST:
            result = container.parts[-1]
        case Gives.SAME:
            result = (container,)
        case Gives.KEYS:
            result = _sequence(container, container.parts[0] if container.form is Form.MAPPING else ())
        case Gives.VALUES:
            result = _sequence(container, content)
        case Gives.PAIRS:
            result = _sequence(container, _pair(container))
        case _:
            result = ()
    takes_elements = container.form is Form.SEQUENCE and name not in language.folds
    callback = Container(language, Form.FUNCTION, (content if takes_elements else (), ()))
    return (Container(language, Form.FUNCTION, ((callback,), result)),)


def _sequence(like: Container, content: Values) -> Values:
    """Return a sequence that holds `content`, in the language of another container."""
    return (Container(like.language, Form.SEQUENCE, (content,)),)


def _pair(container: Container) -> Values:
    """Return the tuple of a key and an item. The key of a sequence is a number."""
    key = container.parts[0] if container.form is Form.MAPPING else OUTSIDE
    return (Container(container.language, Form.ROW, (key, item(container))),)
