"""The state that Rails' router carries into each block, and how each kind of block changes it.

This follows `ActionDispatch::Routing::Mapper`. Paths are kept in Rails' own syntax.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TypeAlias

import inflection

from mkdocs_repoplan.system.code.call_site import ANY_KEYWORDS, CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import OutsideValue
from mkdocs_repoplan.system.model import Guard
from mkdocs_repoplan.system.routes.blocks import text_of, texts_of
from mkdocs_repoplan.system.routes.paths import join_paths

RailsOptions: TypeAlias = Mapping[str, Expression]
_INHERITED = ("to", "action", "via", "format")
_REQUEST_PARTS = ("subdomain", "domain", "host", "port", "protocol", "ip", "user_agent")


def options_of(site: CallSite) -> dict[str, Expression]:
    """Return a call's keywords, with the pairs of any hash that it is given."""
    keywords = site.keywords
    hashes = [*site.arguments, *([keywords.pop(ANY_KEYWORDS)] if ANY_KEYWORDS in keywords else [])]
    return {key.text: value for each in hashes for key, value in each.pairs if key.text} | keywords


def positional(site: CallSite) -> list[Expression]:
    """Return a call's arguments without its options and its block."""
    given = [each for each in site.arguments if not each.functions]
    first, rest = given[:1], [each for each in given[1:] if any(item.texts for item in each.items)]
    return [each for each in first + rest if not each.pairs]


def names_of(site: CallSite) -> list[str]:
    """Return the texts among a call's positional arguments."""
    return [text for each in positional(site) for text in texts_of(each)]


def has_unread_options(site: CallSite) -> bool:
    """Say whether a call is handed a hash that is not written out, as in `resources :oars, options`."""
    hashes = [*site.arguments[1:], *filter(None, [site.keywords.get(ANY_KEYWORDS)])]
    return any(all(type(value) is OutsideValue for value in each.values) for each in hashes)


def named_texts(hash_: Expression | None) -> dict[str, str]:
    """Return a hash of texts, such as `path_names`."""
    pairs = hash_.pairs if hash_ else []
    return {key.text: text_of(value) or "" for key, value in pairs if key.text}


class ScopeLevel(Enum):
    """The kind of block that the router is in."""

    PLAIN = auto()
    RESOURCE = auto()
    """Directly inside `resources` or `resource`."""
    NESTED = auto()
    """Below one record, as in `/boats/:boat_id/oars`."""
    ACTIONS = auto()
    """Inside `member`, `collection` or `new`."""


@dataclass(frozen=True)
class RailsResource:
    """What `resources` or `resource` declares."""

    name: str
    path: str
    param: str
    is_singleton: bool
    is_shallow: bool


@dataclass(frozen=True)
class RailsScope:
    """All that the blocks around a route say about it."""

    path: str = ""
    shallow_path: str = ""
    module: str = ""
    controller: str | None = None
    level: ScopeLevel = ScopeLevel.PLAIN
    resources: tuple[RailsResource, ...] = ()
    """From the outside in."""
    is_shallow: bool = False
    is_api: bool = False
    """Whether resources go without the forms `new` and `edit`."""
    path_names: Mapping[str, str] = field(default_factory=dict)
    defaults: RailsOptions = field(default_factory=dict)
    """The options that routes have unless they state their own."""
    actions: RailsOptions = field(default_factory=dict)
    """The `only` and `except` for resources that have neither."""
    guards: tuple[Guard, ...] = ()
    conditions: tuple[str, ...] = ()

    def under(self, path: str) -> RailsScope:
        """Return this scope with a longer path."""
        return replace(self, path=join_paths(self.path, path))

    def only_if(self, *conditions: str) -> RailsScope:
        """Return this scope with more conditions."""
        return replace(self, conditions=(*self.conditions, *conditions)) if conditions else self

    def constrained(self, constraint: Expression | None, options: RailsOptions) -> RailsScope:
        """Add constraints on the request as conditions. Those on a parameter's form are left out."""
        if constraint and not constraint.pairs:
            return self.only_if(constraint.source)
        given = {key.text: value for key, value in constraint.pairs} if constraint else options
        return self.only_if(*(f"{part}: {given[part].source}" for part in _REQUEST_PARTS if part in given))

    def scoped(self, path: str | None, options: RailsOptions) -> RailsScope:
        """Return the inside of `scope`."""
        shallow_path = text_of(options.get("shallow_path"))
        if shallow_path is None and self.level is not ScopeLevel.NESTED:
            shallow_path = path
        shallow = options.get("shallow")
        inner = replace(
            self,
            path=join_paths(self.path, path or ""),
            shallow_path=join_paths(self.shallow_path, shallow_path or ""),
            module="/".join(filter(None, (self.module, text_of(options.get("module"))))),
            controller=text_of(options.get("controller")) or self.controller,
            is_shallow=shallow.literals == [True] if shallow else self.is_shallow,
            path_names={**self.path_names, **named_texts(options.get("path_names"))},
            defaults={**self.defaults, **{key: options[key] for key in _INHERITED if key in options}},
            actions=action_options(options) or self.actions,
        )
        return inner.constrained(options.get("constraints"), options)

    def namespace(self, name: str, options: RailsOptions) -> RailsScope:
        """Return the inside of `namespace`."""
        outer = self.nested() if self.level is ScopeLevel.RESOURCE else self
        path = (text_of(options["path"]) or "") if "path" in options else name
        inner = outer.scoped(path, options)
        if "shallow_path" not in options:
            inner = replace(inner, shallow_path=join_paths(outer.shallow_path, path))
        return inner if "module" in options else replace(inner, module=f"{outer.module}/{name}".lstrip("/"))

    def resource(self, name: str, options: RailsOptions, *, is_singleton: bool) -> RailsScope:
        """Return the inside of `resources`, or of `resource`."""
        outer = self
        if "shallow" in options and options["shallow"].literals == [True]:
            outer = replace(outer, is_shallow=True)
        if outer.level is ScopeLevel.RESOURCE:
            outer = outer.nested()
        outer = outer.scoped(None, {key: options[key] for key in options if key not in ("only", "except")})
        path = text_of(options.get("path"))
        resource = RailsResource(
            text_of(options.get("as")) or name,
            name if path is None else path,
            text_of(options.get("param")) or "id",
            is_singleton,
            outer.is_shallow,
        )
        controller = text_of(options.get("controller"))
        return replace(
            outer,
            level=ScopeLevel.RESOURCE,
            resources=(*outer.resources, resource),
            controller=controller or (inflection.pluralize(name) if is_singleton else name),
        )

    def collection(self) -> RailsScope:
        """Return the inside of `collection`."""
        return replace(self.under(self.resources[-1].path), level=ScopeLevel.ACTIONS)

    def new(self) -> RailsScope:
        """Return the inside of `new`."""
        return self.collection().under(self.path_names.get("new", "new"))

    def member(self) -> RailsScope:
        """Return the inside of `member`."""
        resource = self.resources[-1]
        if resource.is_singleton:
            return self.collection()
        outer = replace(self, path=self.shallow_path) if self.is_shallow else self
        return outer.collection().under(f":{resource.param}")

    def nested(self) -> RailsScope:
        """Return the scope of what is declared inside a resource, and belongs to one of its records."""
        resource = self.resources[-1]
        if resource.is_singleton:
            return replace(self.collection(), level=ScopeLevel.NESTED)
        starts_anew = self.is_shallow and any(each.is_shallow for each in self.resources)
        outer = replace(self, path=self.shallow_path) if starts_anew else self
        inner = outer.collection().under(f":{inflection.singularize(resource.name)}_{resource.param}")
        return replace(inner, level=ScopeLevel.NESTED)

    def controller_path(self, controller: str) -> str:
        """Return `admin/users` for `users`. A slash in front leaves the module."""
        return controller[1:] if controller.startswith("/") else f"{self.module}/{controller}".lstrip("/")


def action_options(options: RailsOptions) -> RailsOptions:
    """Return the `only` and `except` among options."""
    return {key: options[key] for key in ("only", "except") if key in options}
