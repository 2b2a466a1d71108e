"""The routes that Devise's `devise_for` adds, which depend on the modules that the model names."""

from collections.abc import Iterator
from typing import NamedTuple

import inflection

from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.frameworks.rails_routes.scopes import RailsOptions, RailsScope, named_texts
from mkdocs_repoplan.system.model import UNKNOWN
from mkdocs_repoplan.system.routes.blocks import text_of, texts_of
from mkdocs_repoplan.system.routes.paths import join_paths


class DeviseRoute(NamedTuple):
    """A route whose `path` lies below that of its scope, and whose `controller` has its module."""

    methods: list[str]
    path: str
    controller: str
    action: str


_GROUPS = {
    "database_authenticatable": "session",
    "recoverable": "password",
    "registerable": "registration",
    "confirmable": "confirmation",
    "lockable": "unlock",
    "omniauthable": "omniauth_callback",
}
_ROUTES = {
    "session": ("GET sign_in new", "POST sign_in create", "DELETE sign_out destroy"),
    "password": (
        *("GET password/new new", "POST password create"),
        *("GET password/edit edit", "PATCH,PUT password update"),
    ),
    "registration": (
        *("GET registration/sign_up new", "POST registration create", "GET registration/cancel cancel"),
        *("GET registration/edit edit", "PATCH,PUT registration update", "DELETE registration destroy"),
    ),
    "confirmation": ("GET confirmation/new new", "POST confirmation create", "GET confirmation show"),
    "unlock": ("GET unlock/new new", "POST unlock create", "GET unlock show"),
}
"""The methods, path and action of each. `path_names` can rename every segment."""


def devise_routes(
    site: CallSite, name: str, options: RailsOptions, scope: RailsScope, findings: Findings
) -> Iterator[DeviseRoute]:
    """Yield the routes of `devise_for name`, and add a gap for those that the code does not settle."""
    code = site.file.code
    path = text_of(options.get("path"))
    renamed = {**scope.path_names, "registration": "", **named_texts(options.get("path_names"))}
    controllers = named_texts(options.get("controllers"))
    module = text_of(options.get("module")) or scope.module or "devise"
    for group in _groups(code, name, options):
        if group not in _ROUTES:
            findings.add_route_gap(
                "`devise_for` adds routes for OmniAuth, an extension or an unknown model.", site.place
            )
        for route in _ROUTES.get(group, ()):
            written, segments, action = route.split()
            methods = written.split(",")
            if segments == "sign_out":
                methods = texts_of(options.get("sign_out_via")) or _setting(code, "sign_out_via") or methods
            below = [renamed.get(segment, segment) for segment in segments.split("/")]
            controller = controllers.get(f"{group}s", f"{module}/{group}s")
            yield DeviseRoute(methods, join_paths(name if path is None else path, *below), controller, action)


def _groups(code: SourceCode, name: str, options: RailsOptions) -> list[str]:
    """Return the groups of routes that a model has, with `UNKNOWN` for any that are not Devise's own."""
    model = text_of(options.get("class_name")) or inflection.camelize(inflection.singularize(name))
    classes = [each for each in code.classes("ruby") if each.name == model.rpartition("::")[2]]
    lineage = [each for cls in classes for each in (cls, *cls.ancestors)]
    sites = [site for each in lineage for site in each.sites if site.name == "devise"]
    given = [each for site in sites for each in site.arguments if not each.pairs]
    modules = [text for each in given for text in texts_of(each)] or [UNKNOWN]
    groups = [_GROUPS[each] for each in modules if each in _GROUPS]
    if "two_factor_authenticatable" in modules:  # It takes the place of `database_authenticatable`.
        groups.append("session")
    if UNKNOWN in modules or "invitable" in modules:
        groups.append(UNKNOWN)
    strategy = [text for site in sites for text in site.keyword("unlock_strategy").texts]
    skipped = [inflection.singularize(each) for each in texts_of(options.get("skip"))]
    if (strategy or _setting(code, "unlock_strategy")) in (["time"], ["none"]):
        skipped.append("unlock")
    if "only" in options:
        wanted = [inflection.singularize(each) for each in texts_of(options["only"])]
        groups = [each for each in groups if each in wanted]
    return [] if "all" in skipped else [each for each in dict.fromkeys(groups) if each not in skipped]


def _setting(code: SourceCode, name: str) -> list[str]:
    """Return what `Devise.setup` sets an option to."""
    for site in code.calls("ruby", "Devise.setup"):
        for index in site.file.assignments_to.get(name, ()):
            return texts_of(Expression(site.file, site.file.facts.assignments[index].value))
    return []
