"""Razor Pages. A `.cshtml` file that opens with `@page` is served at its path below `Pages`.

Its model, in the file of the same name with `.cs` added, has a method such as `OnPostAsync` for each request.
"""

import re

from mkdocs_repoplan.repo.model import Role
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.code.declared import Declared
from mkdocs_repoplan.system.code.patterns import expanded
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.model import Guard, Place
from mkdocs_repoplan.system.routes.controllers.actions import actions_of
from mkdocs_repoplan.system.routes.controllers.annotations import annotations_in, matching
from mkdocs_repoplan.system.routes.controllers.aspnet_core import applications_in
from mkdocs_repoplan.system.routes.controllers.guards import with_arguments
from mkdocs_repoplan.system.routes.handlers import Handler
from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path
from mkdocs_repoplan.system.routes.records import add_routes

_PAGE_FILE = re.compile(r"(?:^|/)(?:Areas/([^/]+)/)?Pages(/.+)\.cshtml$")
_DIRECTIVE = re.compile(r'^[ \t\ufeff]*@page\b[ \t]*(?:"([^"\n]*)")?', re.MULTILINE)
_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete|Head)([A-Z]\w*?)??(?:Async)?")
_HANDLER_PARAMETER = "{handler}"
_CONVENTIONS = "{Authorize,AllowAnonymousTo}{,Area}{Page,Folder}"


def find_pages(code: SourceCode, findings: Findings) -> None:
    """Add a route for each handler of each page."""
    files = code.inventory.files.values()
    pages = [
        each.path
        for each in files
        if each.role not in (Role.TEST, Role.EXAMPLE) and _PAGE_FILE.search(each.path)
    ]
    if not pages:
        return
    applications, conventions = applications_in(code), code.sites_named("csharp", expanded(_CONVENTIONS))
    for page in pages:
        _add_page(code, page, applications.sites_for(page, conventions), findings)


def _add_page(code: SourceCode, page: str, conventions: list[CallSite], findings: Findings) -> None:
    text, in_path = code.inventory.text(page), _PAGE_FILE.search(page)
    directive = _DIRECTIVE.search(text)
    if directive is None or in_path is None:
        return
    line = text.count("\n", 0, directive.end()) + 1
    area, name, template = in_path[1] or "", in_path[2], plain_path(directive[1] or "", PathSyntax.BRACES)
    is_absolute = template.startswith(("/", "~/"))
    path = template.lstrip("~") if is_absolute else join_paths(area, name.removesuffix("/Index"), template)
    model = _model_of(code, page)
    guards = _guards(model, area, name, conventions)
    for method, named, handler in _handlers(model):
        # A named handler is chosen by the path if that has a place for it, and else by the query.
        in_query = named and _HANDLER_PARAMETER not in path
        add_routes(
            findings,
            framework="Razor Pages",
            methods=[method],
            path=path.replace(_HANDLER_PARAMETER, named).rstrip("/"),
            place=Place(page, line, line),
            handler=handler,
            guards=guards,
            conditions=[f"?handler={named}"] if in_query else [],
        )


def _model_of(code: SourceCode, page: str) -> Declared | None:
    symbols = code.graph.defined_in(f"{page}.cs") if f"{page}.cs" in code.files else ()
    classes = filter(None, (code.declared(each.id) for each in symbols))
    return next((each for each in classes if each.extends("*Page{,Model}")), None)


def _handlers(model: Declared | None) -> list[tuple[str, str, Handler]]:
    """Return the method, the name and the code of each handler. A page is shown even if it has none."""
    found = []
    for action in actions_of([model, *model.ancestors]) if model else ():
        if model and (parts := _HANDLER.fullmatch(action.name)) and "public" in action.own.modifiers:
            found.append((parts[1].upper(), parts[2] or "", action.handler(model)))
    if not any(method == "GET" and not name for method, name, _ in found):
        found.append(("GET", "", Handler()))
    return found


def _guards(model: Declared | None, area: str, name: str, conventions: list[CallSite]) -> list[Guard]:
    """Return a page's `[Authorize]` attributes, and the calls such as `AuthorizeFolder` that cover it."""
    lineage = [model, *model.ancestors] if model else []
    attributes = annotations_in(site for each in lineage for site in each.decorators)
    covering = [site for site in conventions if _covers(site, area, name)]
    if matching(attributes, "{*.,}AllowAnonymous") or any("Anonymous" in site.name for site in covering):
        return []
    guards = [Guard(site.name, site.place) for site in covering]
    for site in (each.written for each in matching(attributes, "{*.,}Authorize")):
        guards.append(Guard(with_arguments(site.name, [site.argument(0, ("Policy", "Roles"))]), site.place))
    return guards


def _covers(convention: CallSite, area: str, name: str) -> bool:
    is_of_area = "Area" in convention.name
    given = convention.argument(int(is_of_area)).text
    if given is None or area != (convention.argument(0).text if is_of_area else ""):
        return False
    return name.startswith(f"{given.rstrip('/')}/") if convention.name.endswith("Folder") else name == given
