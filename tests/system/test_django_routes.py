"""Django's URLconfs and views, and REST framework's routers."""

from tests.system.listings import LISTS

URLS = "from django.conf import settings\nfrom django.urls import include, path, re_path\n"


def routes(system):
    return sorted(LISTS["routes"](system))


def gaps(system):
    return LISTS["gaps"](system)


def test_lists_modules_pairs_and_loops_are_followed_with_their_conditions(system_of):
    system = system_of(
        {
            "views.py": "def a(request): ...\ndef b(request): ...",
            "crew/__init__.py": "",
            "crew/base.py": URLS + "import views\nurlpatterns = [path('', views.a)]",
            "crew/urls.py": "from .base import urlpatterns",
            "docks.py": URLS
            + "import views\nfrom crew.base import *\nurlpatterns += [path('free', views.b)]",
            "urls.py": URLS
            + """\
from django.conf.urls.i18n import i18n_patterns
import docks, views
def pair(name):
    return [path(f"{name}/new", views.a), path(f"{name}/<slug:key>", views.b)]
trial = [path("trial", views.a)]
urlpatterns = [
    path("v1/", include((pair("boats"), "boats"), namespace="v1")),
    re_path(r"^crew/(?P<id>\\d+)/", include("crew.urls")),
    path("docks/", include(docks)),
    *[path(page, views.b) for page in ("help", "terms")],
] + i18n_patterns(path("about", views.a))
if settings.DEBUG:
    urlpatterns += trial
else:
    urlpatterns.append(path("live", views.b))
""",
        }
    )
    assert routes(system) == [
        "ANY /crew/{id}/ -> a",
        "ANY /docks/ -> a",
        "ANY /docks/free -> b",
        "ANY /help -> b",
        "ANY /live -> b if not settings.DEBUG",
        "ANY /terms -> b",
        "ANY /trial -> a if settings.DEBUG",
        "ANY /v1/boats/new -> a",
        "ANY /v1/boats/{key} -> b",
        "ANY /{language}/about -> a",
    ]
    assert gaps(system) == []


def test_a_prefix_that_the_operator_may_set_has_its_default(system_of):
    system = system_of(
        {
            "settings.py": "import os\nROOT_URLCONF = 'urls'\nBASE = os.getenv('BASE', '')\nAPI = 'api'",
            "urls.py": URLS
            + """\
def a(request): ...
urlpatterns = [path(f"{settings.API}/a", a)]
if settings.BASE:
    urlpatterns = [path(settings.BASE, include(urlpatterns))]
if settings.OTHER:
    urlpatterns = [path(settings.OTHER, include(urlpatterns))]
""",
        }
    )
    assert routes(system) == ["ANY /api/a -> a"]


def test_what_cannot_be_listed_is_a_gap(system_of):
    system = system_of(
        {
            "settings.py": "ROOT_URLCONF = 'urls'",
            "unused.py": URLS + "urlpatterns = [path('old', print)]",
            "loop.py": URLS + "urlpatterns = [path('again/', include('urls'))]",
            "urls.py": URLS
            + """\
from django.contrib import admin
from library.views import OddView
urlpatterns = [
    path("admin/", admin.site.urls),
    path("accounts/", include("allauth.urls")),
    path("odd", OddView.as_view()),
    path("loop/", include("loop")),
]
""",
        }
    )
    assert routes(system) == []
    assert gaps(system) == ["unused.py:3", "urls.py:6", "urls.py:7", "urls.py:8"]


def test_a_function_that_is_only_called_path_makes_no_route(system_of):
    source = "import django\ndef path(a, b): ...\ndef a(request): ...\nurlpatterns = [path('a', a)]"
    assert routes(system_of({"urls.py": source})) == []


def test_views_have_their_real_methods_and_guards(system_of):
    source = """\
from django.contrib.auth.decorators import login_required, permission_required
from django.utils.decorators import method_decorator
from django.views import View, generic
from django.views.decorators.cache import cache_page
from django.views.decorators.http import require_GET, require_http_methods

class CrewOnly:
    def dispatch(self, request): ...
@login_required
@require_http_methods(["GET", "POST"])
def edit(request): ...
def plain(request): ...
class Base(View):
    def get(self, request): ...
@method_decorator(login_required, name="dispatch")
class Boat(CrewOnly, Base):
    @method_decorator(permission_required("sail"))
    def patch(self, request): ...
    put = patch
class Sink(generic.DeleteView):
    http_method_names = ["post"]
class Proxy(View):
    def dispatch(self, request): ...
urlpatterns = [
    path("edit", edit),
    path("plain", cache_page(60)(require_GET(plain))),
    path("boat", Boat.as_view()),
    path("sink", login_required(Sink.as_view())),
    path("proxy", Proxy.as_view()),
    path("about", generic.TemplateView.as_view(template_name="about.html")),
]
"""
    system = system_of({"urls.py": URLS + source})
    assert routes(system) == [
        "ANY /proxy -> Proxy.dispatch",
        "GET /about",
        "GET /boat -> Base.get [login_required, CrewOnly]",
        "GET /edit -> edit [login_required]",
        "GET /plain -> plain [cache_page]",
        "PATCH /boat -> Boat.patch [login_required, CrewOnly, permission_required]",
        "POST /edit -> edit [login_required]",
        "POST /sink -> Sink [login_required]",
        "PUT /boat -> Boat.patch [login_required, CrewOnly, permission_required]",
    ]
    assert {each.handler_class for each in system.entry_points if each.name == "/boat"} == {"urls.py::Boat"}


def test_viewsets_have_the_routes_of_their_mixins_methods_and_actions(system_of):
    source = """\
from rest_framework import mixins, permissions, routers, viewsets
from rest_framework.decorators import action, list_route
from rest_framework_nested.routers import NestedSimpleRouter

class Boats(mixins.ListModelMixin, viewsets.GenericViewSet):
    lookup_field = "slug"
    def destroy(self, request, slug): ...
    @action(["post"], detail=True, url_path="set-sail", permission_classes=[permissions.IsAdminUser])
    def sail(self, request, slug): ...
    @sail.mapping.delete
    def moor(self, request, slug): ...
    @list_route()
    def free(self, request): ...
class Crew(viewsets.ReadOnlyModelViewSet):
    lookup_url_kwarg = "member"
    permission_classes = [permissions.AllowAny]
fleet = routers.SimpleRouter()
fleet.register("boats", Boats)
router = routers.DefaultRouter(trailing_slash=False)
router.registry.extend(fleet.registry)
aboard = NestedSimpleRouter(router, "boats", lookup="boat")
aboard.register(r"crew", Crew)
unused = routers.SimpleRouter()
unused.register("old", Crew)
urlpatterns = [path("api/", include(router.urls + aboard.urls)), path("all", Crew.as_view({"get": "list"}))]
"""
    settings = "ROOT_URLCONF = 'urls'\nREST_FRAMEWORK = {'DEFAULT_PERMISSION_CLASSES': ['rules.IsCrew']}"
    assert routes(system_of({"urls.py": URLS + source, "settings.py": settings})) == [
        "DELETE /api/boats/{slug} -> Boats.destroy [IsCrew]",
        "DELETE /api/boats/{slug}/set-sail -> Boats.moor [IsAdminUser]",
        "GET /all -> Crew",
        "GET /api/boats -> Boats [IsCrew]",
        "GET /api/boats/free -> Boats.free [IsCrew]",
        "GET /api/boats/{boat_slug}/crew -> Crew",
        "GET /api/boats/{boat_slug}/crew/{member} -> Crew",
        "POST /api/boats/{slug}/set-sail -> Boats.sail [IsAdminUser]",
    ]


def test_generic_views_api_views_and_a_router_with_its_own_table(system_of):
    source = """\
from rest_framework import generics, permissions, routers, viewsets
from rest_framework.decorators import api_view, permission_classes

class Docks(generics.ListCreateAPIView):
    permission_classes = [permissions.IsAdminUser | permissions.IsAuthenticated]
    def create(self, request): ...
@api_view(["PUT"])
@permission_classes([permissions.IsAdminUser])
def flag(request): ...
@api_view()
def wind(request): ...
class Flat(routers.SimpleRouter):
    routes = [routers.Route(url=r"^{prefix}/all$", mapping={"get": "list"}, name="", detail=False)]
class Boats(viewsets.ModelViewSet): ...
router = Flat()
router.register("boats", Boats)
urlpatterns = [path("docks", Docks.as_view()), path("flag", flag), path("wind", wind), *router.urls]
"""
    either = "[permissions.IsAdminUser | permissions.IsAuthenticated]"
    assert routes(system_of({"urls.py": URLS + source})) == [
        "GET /boats/all -> Boats",
        f"GET /docks -> Docks {either}",
        "GET /wind -> wind",
        f"POST /docks -> Docks.create {either}",
        "PUT /flag -> flag [IsAdminUser]",
    ]


def test_get_permissions_is_read_for_each_action(system_of):
    source = """
from rest_framework import permissions, routers, viewsets
class Boats(viewsets.ViewSet):
    permission_classes = [permissions.IsAuthenticated]
    def get_permissions(self):
        if self.action in ("list",):
            return [permissions.AllowAny()]
        if self.action == "update" and self.request.user.is_staff:
            return [permissions.AllowAny()]
        if self.request.method == "DELETE":
            self.permission_classes = [permissions.IsAdminUser]
        return super().get_permissions()
    def list(self, request): ...
    def create(self, request): ...
    def update(self, request, pk): ...
    def destroy(self, request, pk): ...
router = routers.SimpleRouter()
router.register("boats", Boats)
urlpatterns = router.urls
"""
    assert routes(system_of({"urls.py": URLS + source})) == [
        "DELETE /boats/{pk}/ -> Boats.destroy [IsAdminUser]",
        "GET /boats/ -> Boats.list",
        "POST /boats/ -> Boats.create [IsAuthenticated]",
        "PUT /boats/{pk}/ -> Boats.update [get_permissions]",
    ]
