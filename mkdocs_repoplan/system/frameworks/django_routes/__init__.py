"""Django's routes, with those of REST framework.

A URLconf is a list that is built up and nested, and a view's methods are those of its class. Rules can state
neither, so this is a hook:

- `urlconf.py` walks from the root URLconf to each pattern, and `rest_routers.py` lists what a router adds.
- `views.py` finds a view's methods and handlers, and `guards.py` and `permissions.py` what runs before them.
- `library_views.py` says which methods the libraries' own classes bring along.
- `settings.py` reads `django.conf.settings`.
"""

from mkdocs_repoplan.system.code.codebase import SourceCode
from mkdocs_repoplan.system.findings import Findings
from mkdocs_repoplan.system.frameworks.django_routes.settings import DjangoSettings
from mkdocs_repoplan.system.frameworks.django_routes.urlconf import read_urlconfs
from mkdocs_repoplan.system.routes.records import add_routes


def find_routes(code: SourceCode, findings: Findings) -> None:
    """Add a route for each method of each pattern that the root URLconf leads to."""
    endpoints, gaps = read_urlconfs(code, DjangoSettings(code))
    findings.gaps += gaps
    for mount, place, served in endpoints:
        add_routes(
            findings,
            framework="Django",
            methods=[served.method],
            path=f"/{mount.path}",
            place=place,
            handler=served.handler,
            guards=mount.guards,
            conditions=mount.conditions,
        )
