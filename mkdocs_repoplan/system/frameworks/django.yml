name: django
language: python
imports: django

hooks:
  - django_routes.find_routes

examples:
  - files:
      site_/settings.py: ROOT_URLCONF = "site_.urls"
      site_/urls.py: |
        from django.urls import include, path
        urlpatterns = [path("a/", include([path("polls/", include("polls.urls"))]))]
      polls/__init__.py: ""
      polls/views.py: |
        from django.contrib.auth.mixins import LoginRequiredMixin
        from django.views import generic
        from django.views.decorators.http import require_POST
        def index(request): ...
        @require_POST
        def vote(request): ...
        class Detail(LoginRequiredMixin, generic.DetailView): ...
      polls/urls.py: |
        from django.urls import path, re_path
        from . import views
        urlpatterns = [
            path("", views.index),
            path("<int:pk>/", views.Detail.as_view()),
            re_path(r"^(?P<pk>\d+)/vote/$", views.vote),
        ]
    routes:
      - ANY /a/polls/ -> index
      - GET /a/polls/{pk}/ -> Detail [LoginRequiredMixin]
      - POST /a/polls/{pk}/vote/ -> vote
