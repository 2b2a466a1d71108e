"""The methods that the view classes of Django and of common libraries define.

The HEAD and OPTIONS that every class answers by itself are left out.
"""

from mkdocs_repoplan.system.code.values import OutsideValue

_GENERIC = "django.views.*"
_AUTH = "django.contrib.auth.views."
_REST = "rest_framework.*"
_FORM = "get post put"
_METHODS = {
    "django.views.{View,*.View}": "",
    _GENERIC + ".{Template,*List,*Detail,*Archive,*ArchiveIndex}View": "get",
    _GENERIC + ".{*Form,*Create,*Update}View": _FORM,
    _GENERIC + ".*DeleteView": "get post delete",
    _GENERIC + ".DeletionMixin": "post delete",
    _GENERIC + ".RedirectView": "get post put patch delete",
    "django.views.i18n.*Catalog": "get",
    _AUTH + "{Login,PasswordReset,PasswordResetConfirm,PasswordChange}View": _FORM,
    _AUTH + "*{Done,Complete}View": "get",
    _AUTH + "LogoutView": "post",
    _REST + ".{APIView,GenericAPIView,ViewSet,GenericViewSet}": "",
    _REST + ".CreateAPIView": "post create",
    _REST + ".ListAPIView": "get list",
    _REST + ".RetrieveAPIView": "get retrieve",
    _REST + ".DestroyAPIView": "delete destroy",
    _REST + ".UpdateAPIView": "put patch update partial_update",
    _REST + ".ListCreateAPIView": "get post list create",
    _REST + ".RetrieveUpdateAPIView": "get put patch retrieve update partial_update",
    _REST + ".RetrieveDestroyAPIView": "get delete retrieve destroy",
    _REST + ".RetrieveUpdateDestroyAPIView": "get put patch delete retrieve update partial_update destroy",
    _REST + ".CreateModelMixin": "create",
    _REST + ".ListModelMixin": "list",
    _REST + ".RetrieveModelMixin": "retrieve",
    _REST + ".UpdateModelMixin": "update partial_update",
    _REST + ".DestroyModelMixin": "destroy",
    _REST + ".ReadOnlyModelViewSet": "list retrieve",
    _REST + ".ModelViewSet": "list create retrieve update partial_update destroy",
    _REST + ".ObtainAuthToken": "post",
    "rest_framework_simplejwt.views.Token*": "post",
    "drf_spectacular.views.Spectacular{API,YAMLAPI,JSONAPI,Swagger,SwaggerSplit,Redoc}View": "get",
    "drf_yasg.views.get_schema_view()": "get",
    "django_filters.views.*FilterView": "get",
    "django_tables2.*SingleTableView": "get",
    "{graphene_django,strawberry.django}.views.*GraphQLView": "get post",
}
_WITHOUT_METHODS = ("*Mixin", "object", "builtins.object", "abc.*", "typing.*")


def methods_of(base: OutsideValue) -> list[str] | None:
    """Return the methods and actions that a library's class defines, or None if that is not known."""
    for names, methods in _METHODS.items():
        if base.matches(names):
            return methods.split()
    return [] if base.matches(_WITHOUT_METHODS) else None
