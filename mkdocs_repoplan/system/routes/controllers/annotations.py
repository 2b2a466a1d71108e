"""Sees through the repository's own annotations to those of the framework.

Each language has its way to define one annotation by another:

    @RequestMapping("/admin") @interface AdminApi {}                       // Java annotates it.
    class ApiRoute(string path) : RouteAttribute("api/" + path);           // C# extends it.
    const Admins = () => applyDecorators(UseGuards(Login), Roles("admin")) // TypeScript calls it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mkdocs_repoplan.languages.kinds import Kind
from mkdocs_repoplan.system.code import patterns
from mkdocs_repoplan.system.code.call_site import CallSite, Selector
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.values import OutsideValue
from mkdocs_repoplan.system.routes.arguments import base_calls, selected

_MAX_DEFINITIONS = 4
"""Of annotations that are each defined by the next."""
_MAX_MEANINGS = 64
_ALIAS = "AliasFor"
"""Spring's way to hand an element of one annotation to another."""


class OutsideAnnotation(NamedTuple):
    """An annotation from outside the repository that is written on something, or that a written one means."""

    value: OutsideValue
    sites: tuple[CallSite, ...]
    """From the written annotation to the call that has this one's own arguments."""

    @property
    def written(self) -> CallSite:
        return self.sites[0]

    @property
    def name(self) -> str:
        return patterns.last_part(self.value.name)

    def arguments(self, selector: Selector | None) -> list[Expression]:
        """Return the arguments that a rule selects. An annotation that means this one may replace them."""
        if selector is None:
            return []
        keywords = patterns.each(selector.keyword)
        for site in self.sites[:-1]:
            if given := _aliased(site, keywords):
                return [given]
        return selected(self.sites[-1], selector)


def annotations_in(sites: Iterable[CallSite]) -> list[OutsideAnnotation]:
    """Return all that some written annotations stand for."""
    found = []
    for written in sites:
        chains: list[tuple[CallSite, ...]] = [(written,)]
        for chain in chains:
            site = chain[-1]
            found += [OutsideAnnotation(each, chain) for each in site.callee.outside]
            for cls in site.callee.classes:
                found += [
                    OutsideAnnotation(each, (*chain, base_calls(site)[0])) for each in cls.outside_bases
                ]
            if len(chain) <= _MAX_DEFINITIONS and len(chains) < _MAX_MEANINGS:
                chains += [(*chain, inner) for inner in _definition(site)]
    return found


def _definition(site: CallSite) -> Iterator[CallSite]:
    """Yield the annotations and calls by which the repository defines an annotation."""
    if classes := site.callee.classes:
        yield from (each for cls in classes if _is_annotation_type(cls) for each in cls.decorators)
        return
    for target in site.targets:
        yield from site.entered(target)
    if not site.callee.functions:  # A constant, as in `const Login = UseGuards(LoginGuard)`.
        yield from (origin.site for origin in site.callee.origins if origin.site)


def _is_annotation_type(cls: Declared) -> bool:
    return cls.kind is Kind.INTERFACE or "annotation" in cls.symbol.signature.split()


def _aliased(site: CallSite, keywords: tuple[str, ...]) -> Expression | None:
    """Return what a Java annotation gives to an element that stands for one of these keywords."""
    elements = [each for cls in site.callee.classes if _is_annotation_type(cls) for each in cls.members]
    for element in elements:
        aliases = [each for each in element.decorators if each.name == _ALIAS]
        meant = [each.argument(0, ("attribute", "value")).text or element.name for each in aliases]
        if not set(meant) & set(keywords):
            continue
        if given := site.argument(0 if element.name == "value" else None, element.name):
            return given
    return None


def matching(annotations: Iterable[OutsideAnnotation], names: patterns.Names) -> list[OutsideAnnotation]:
    """Return the annotations whose names fit one of these patterns."""
    return [each for each in annotations if each.value.matches(names)]
