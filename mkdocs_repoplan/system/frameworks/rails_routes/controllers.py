"""Finds the action that a Rails route names, and the filters that run before it."""

from collections import defaultdict
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_fields

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.languages.lowering.terms import ThisTerm
from mkdocs_repoplan.system.code.call_site import ANY_KEYWORDS, CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.blocks import shared_depth, texts_of
from mkdocs_repoplan.system.routes.handlers import Handler, declared_handler, guard_of
from mkdocs_repoplan.system.routes.records import all_of

_FILTERS = frozenset(f"{when}_{what}" for when in ("before", "around") for what in ("action", "filter"))
_FILTER_MACROS = frozenset(
    {"http_basic_authenticate_with", "rate_limit", "load_and_authorize_resource", "authorize_resource"}
)
"""Calls that add a filter of their own, which is named after them."""


@dataclass(frozen=True)
class _Actions:
    """The actions that a call's `only` and `except` select."""

    only: frozenset[str] | None
    excepted: frozenset[str]

    def __contains__(self, action: str) -> bool:
        return (self.only is None or action in self.only) and action not in self.excepted


@dataclass(frozen=True)
class _Filter:
    guard: Guard
    actions: _Actions
    skipped: tuple[_Actions, ...] = ()


class RailsControllers:
    """The repository's controllers."""

    def __init__(self, code: SourceCode) -> None:
        self._code = code
        self._by_name: dict[str, list[Declared]] = defaultdict(list)
        for cls in code.classes("ruby"):
            if cls.name.endswith("Controller"):
                self._by_name[_folded(cls.entity.qualname.removesuffix("Controller"))].append(cls)
        self._filters: dict[Declared, list[_Filter]] = {}

    def handler(self, controller: str, action: str, routes_file: str) -> Handler:
        """Return the action of a controller such as `admin/users`, with its filters as guards.

        An action that only renders a template, or that a library supplies, has a class and no function.
        """
        cls = self._nearest(controller, routes_file)
        if cls is None:
            return Handler()
        guards = []
        for each in self._filters_of(cls):
            if action in each.actions and not any(action in skipped for skipped in each.skipped):
                method = cls.member(each.guard.name)
                if method:
                    guards.append(replace_fields(each.guard, id=method.id))
                elif not _is_idle_in(cls, each.guard):
                    guards.append(each.guard)
        method = cls.member(action) or _aliased(cls, action)
        handler = declared_handler(method if method and method.kind is Kind.METHOD else None)
        return replace_fields(handler, class_id=cls.id, guards=tuple(guards))

    def _nearest(self, controller: str, path: str) -> Declared | None:
        """Return the class of this name that belongs to the same application as a file."""
        return max(
            self._by_name.get(_folded(controller), ()),
            key=lambda each: (shared_depth(each.file.path, path), "controllers/" in each.file.path),
            default=None,
        )

    def _filters_of(self, cls: Declared) -> list[_Filter]:
        """Return a class's filters in the order in which they run, those of its superclass first."""
        if cls not in self._filters:
            self._filters[cls] = []  # A class that inherits from itself ends here.
            superclass = next((each for each in cls.ancestors if each.kind is Kind.CLASS), None)
            if superclass is None and cls.extends("Devise*Controller"):
                superclass = self._nearest("application", cls.file.path)
            filters = list(self._filters_of(superclass)) if superclass else []
            included = {superclass, *superclass.ancestors} if superclass else set()
            self._run(cls.sites, cls, filters, included)
            self._filters[cls] = filters
        return self._filters[cls]

    def _run(self, sites: list[CallSite], cls: Declared, filters: list[_Filter], seen: set[Declared]) -> None:
        """Apply the calls of a class's body, or of a concern's. A concern is included only once."""
        for site in sites:
            if site.name in ("include", "prepend"):
                for concern in [each for given in reversed(site.arguments) for each in given.named]:
                    if concern not in seen:
                        seen.add(concern)
                        hook = self._code.declared(f"{concern.id}.included")
                        self._run(concern.sites + (hook.sites if hook else []), cls, filters, seen)
            elif not _apply(site, site, filters) and (macro := self._class_method(cls, site)):
                for inner in site.entered(macro.functions()[0]):
                    _apply(inner, site, filters)

    def _class_method(self, cls: Declared, site: CallSite) -> Declared | None:
        """Return the method that a class's body calls, also from a concern's `class_methods`."""
        is_in_body = all(each.name == "included" for each in site.enclosing)
        if type(site.receiver.term) is not ThisTerm or not is_in_body:
            return None
        for holder in (cls, *cls.ancestors):
            for id in (f"{holder.id}.{site.name}", f"{holder.id}.ClassMethods.{site.name}"):
                if method := self._code.declared(id):
                    return method
        return None


def _is_idle_in(cls: Declared, guard: Guard) -> bool:
    """True for Devise's `authenticate_user!` in one of Devise's controllers, where it does nothing."""
    is_devises = guard.name.startswith("authenticate_") and guard.name.endswith("!")
    return is_devises and guard.name != "authenticate_scope!" and cls.extends("Devise*Controller")


def _aliased(cls: Declared, action: str) -> Declared | None:
    """Return the method to which `alias_method` gives the name of an action."""
    for site in cls.sites:
        if site.name == "alias_method" and site.argument(0).text == action:
            return cls.member(site.argument(1).text or "")
    return None


def _folded(name: str) -> str:
    """Spell `admin/api_keys` and `Admin.APIKeys` alike, whatever acronyms the application declares."""
    return name.replace("/", ".").replace("_", "").lower()


def _apply(site: CallSite, outer: CallSite, filters: list[_Filter]) -> bool:
    """Add or skip the filters that a call names, and say whether it is such a call.

    `outer` is the call in the class's body, whose options a method may hand on.
    """
    verb, _, rest = site.name.partition("_")
    if site.name in _FILTER_MACROS:
        guards = [Guard(site.name, site.place)]
    elif site.name in _FILTERS or (verb in ("skip", "prepend", "append") and rest in _FILTERS):
        given = [item for each in site.arguments if not each.pairs for item in each.items]
        guards = [Guard(each.text, site.place) if each.text else guard_of(each) for each in given]
    else:
        return False
    options = outer if ANY_KEYWORDS in site.keywords and site is not outer else site
    only = options.keyword("only")
    actions = _Actions(
        frozenset(texts_of(only)) if only else None, frozenset(texts_of(options.keyword("except")))
    )
    names = {guard.name for guard in guards}
    guards = [replace_fields(guard, condition=_condition(options)) for guard in guards]
    if verb != "skip":
        # Naming a method again replaces its earlier filter.
        methods = {text for each in site.arguments for text in texts_of(each)}
        kept = [each for each in filters if each.guard.name not in methods]
        added = [_Filter(guard, actions) for guard in guards]
        filters[:] = [*reversed(added), *kept] if verb == "prepend" else [*kept, *added]
    elif not options.keyword(("if", "unless")):  # A filter that is skipped only at times may still run.
        for position, each in enumerate(filters):
            if each.guard.name in names:
                filters[position] = replace(each, skipped=(*each.skipped, actions))
    return True


def _condition(site: CallSite) -> str | None:
    """Return the condition under which a filter runs: its `if` and its `unless`."""
    conditions = []
    for keyword, opening in (("if", ""), ("unless", "not ")):
        conditions += [opening + (each.text or each.source) for each in site.keyword(keyword).items]
    return all_of(conditions)
