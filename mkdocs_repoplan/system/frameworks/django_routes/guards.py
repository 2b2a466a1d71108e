"""Finds what runs before a view: decorators and access mixins."""

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.handlers import guard_of

_METHOD_DECORATOR = "django.utils.decorators.method_decorator"
_NO_GUARDS = (
    "django.views.decorators.http.require_*",
    "rest_framework.decorators.*",
    "{drf_spectacular,drf_yasg,functools,typing,typing_extensions,abc}.*",
    "{staticmethod,classmethod}",
    "*.mapping.*",
)
"""Decorators that declare or document a view."""
_ACCESS_MIXINS = "*.{*RequiredMixin,UserPassesTestMixin}"


def wrapper_guards(wrapper: Expression) -> list[Guard]:
    """Return a decorator, or a function that a URLconf wraps around a view, unless it only declares."""
    site = wrapper.site
    is_mapping = "mapping" in wrapper.source.split(".")[-2:-1]
    return [] if is_mapping or (site.callee if site else wrapper).matches(_NO_GUARDS) else [guard_of(wrapper)]


def _applied(decorator: CallSite) -> list[Expression]:
    """Return a decorator's callee, or the decorators that `method_decorator` applies."""
    if decorator.matches(_METHOD_DECORATOR):
        return decorator.argument(0, "decorator").items
    return [decorator.callee]


def function_guards(function: Declared) -> list[Guard]:
    """Return the decorators of a function or method, from the top down."""
    wrappers = [each for decorator in function.decorators for each in _applied(decorator)]
    return [guard for each in wrappers for guard in wrapper_guards(each)]


def class_guards(cls: Declared, method: str) -> list[Guard]:
    """Return what a class puts before one of its methods, in `dispatch` or by decorating the method."""
    guards = []
    for each in (cls, *cls.ancestors):
        for decorator in each.decorators:
            decorated = decorator.argument(1, "name").text if decorator.matches(_METHOD_DECORATOR) else None
            if decorated in ("dispatch", method):
                guards += [guard for wrapper in _applied(decorator) for guard in wrapper_guards(wrapper)]
        for member in each.members:
            guards += function_guards(member) if member.name == "dispatch" else []
        guards += [
            guard_of(base) for base in (each.header.arguments if each.header else ()) if _is_guard(base)
        ]
    return guards


def _is_guard(base: Expression) -> bool:
    """True for a library's access mixin, and for a mixin of the project's that takes over `dispatch`."""
    for cls in base.classes:
        is_view = cls.extends(("*View", "*ViewSet"))
        return not is_view and (cls.member("dispatch") is not None or cls.extends(_ACCESS_MIXINS))
    return base.matches(_ACCESS_MIXINS)
