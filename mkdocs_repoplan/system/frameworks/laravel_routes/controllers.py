"""Finds the method that a Laravel route names, and the middleware that runs before it."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from mkdocs_repoplan.languages.lowering.terms import JoinedTerm
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.blocks import texts_of
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, guard_of, handler_of

_ALIAS_FIELDS = ("$routeMiddleware", "$middlewareAliases")


class _ControllerMiddleware(NamedTuple):
    """Middleware that a controller asks for, for some of its methods."""

    guards: list[Guard]
    only: list[str]
    excepted: list[str]


class LaravelControllers:
    """The repository's classes by their full names, and its middleware by its aliases."""

    def __init__(self, code: SourceCode) -> None:
        self._classes = {
            f"{cls.file.unit.outline.package}.{cls.entity.qualname}".strip(".").lower(): cls
            for cls in code.classes("php")
        }
        kernels = code.subclasses("php", "Illuminate.Foundation.Http.Kernel")
        tables = [field.value for cls in kernels for name in _ALIAS_FIELDS if (field := cls.member(name))]
        aliasing = code.calls("php", "Illuminate.Foundation.Configuration.Middleware().alias")
        tables += [site.argument(0) for site in aliasing]
        self._aliases = {key.text: value.classes for table in tables for key, value in table.pairs}
        self._middleware: dict[Declared, list[_ControllerMiddleware]] = {}

    def guards(self, middleware: Expression) -> list[Guard]:
        """Return middleware that is given by its alias, such as `auth:api`, or by its class."""
        found = []
        for item in middleware.items:
            if texts := [text for text in item.texts if text[:1].isalpha()]:
                for name in "|".join(texts).split("|") if ":" not in texts[0] else texts:
                    found.append(Guard(name, item.place, _handle(self._aliases.get(name.partition(":")[0]))))
            elif item.literals != [None]:
                named = _first_part(item)
                found.append(replace(guard_of(named), id=_handle(named.classes)))
        return found

    def controller(self, written: Expression, namespace: str) -> Declared | None:
        """Return the class that `X::class` or a text names."""
        classes = _first_part(written).classes
        if classes or not written.text:
            return classes[0] if len(classes) == 1 else None
        name = written.text.partition("@")[0]
        full_name = name if name.startswith("\\") else f"{namespace}\\{name}"
        candidates = (each.strip("\\").replace("\\", ".").lower() for each in (full_name, name))
        return next((self._classes[each] for each in candidates if each in self._classes), None)

    def handler(self, action: Expression, namespace: str, group_controller: Declared | None) -> Handler:
        """Return the handler of `[X::class, 'show']`, `'X@show'`, `X::class`, `'show'` or a closure."""
        if action.functions:
            return handler_of(action)
        items = action.items
        if len(items) == 2:
            return self.method(self.controller(items[0], namespace), items[1].text or "")
        text = action.texts[0] if len(action.texts) == 1 else ""
        cls = self.controller(action, namespace)
        if cls is None and "@" not in text:
            return self.method(group_controller if text else None, text)
        handler = self.method(cls, text.partition("@")[2] or "__invoke")
        # A library's base class invokes it, as with a page of Livewire's.
        return replace(handler, id=cls.id) if cls and not handler and "@" not in text else handler

    def method(self, cls: Declared | None, name: str) -> Handler:
        """Return a controller's method, with the middleware that the controller gives it."""
        if cls is None:
            return Handler()
        if cls not in self._middleware:
            self._middleware[cls] = [*self._constructor_middleware(cls), *self._static_middleware(cls)]
        applying = [m for m in self._middleware[cls] if name in (m.only or [name]) and name not in m.excepted]
        guards = tuple(guard for each in applying for guard in each.guards)
        return replace(declared_handler(cls.member(name)), class_id=cls.id, guards=guards)

    def _constructor_middleware(self, cls: Declared) -> list[_ControllerMiddleware]:
        """Read `$this->middleware('auth')->except('index')`, also in the parents that a constructor calls."""
        found: list[_ControllerMiddleware] = []
        for each in (cls, *cls.ancestors):
            constructor = each.member("__construct")
            if constructor is None or constructor.parent is not each:
                continue
            sites = constructor.sites
            calls = [site for site in sites if site.name == "middleware" and site.receiver.source == "$this"]
            found[:0] = [self._limited(call, sites) for call in calls]
            if not any(site.name == "__construct" for site in sites):
                break
        return found

    def _static_middleware(self, cls: Declared) -> Iterator[_ControllerMiddleware]:
        """Read the list that a controller with the interface `HasMiddleware` returns."""
        method = cls.member("middleware")
        if method is None or not cls.extends("*.HasMiddleware"):
            return
        for body in method.file.bodies_of.get(method.entity.qualname, ()):
            for result in method.file.facts.bodies[body].results:
                for item in Expression(method.file, result).items:
                    site = item.site
                    while site and site.receiver.site:
                        site = site.receiver.site
                    if site and site.matches("*.Controllers.Middleware"):
                        yield self._limited(site, method.sites)
                    else:
                        yield _ControllerMiddleware(self.guards(item), [], [])

    def _limited(self, call: CallSite, sites: list[CallSite]) -> _ControllerMiddleware:
        """Return a call's middleware, with the `only` and `except` in its arguments or chained to it."""
        limits = {name: texts_of(call.keyword(name)) for name in ("only", "except")}
        link = call
        for site in sites:
            if site.name in limits and site.receiver.site == link:
                limits[site.name] += [text for each in site.arguments for text in texts_of(each)]
                link = site
        return _ControllerMiddleware(self.guards(call.argument(0)), limits["only"], limits["except"])


def _first_part(expression: Expression) -> Expression:
    """Return the class in `X::class . '@show'` or `X::class . ':admin'`, or else the expression itself."""
    term = expression.term
    return expression.part(term.parts[0]) if type(term) is JoinedTerm else expression


def _handle(classes: list[Declared] | None) -> str | None:
    """Return the id of the method that runs for a class of middleware, or else of the class."""
    return (classes[0].member("handle") or classes[0]).id if classes else None
