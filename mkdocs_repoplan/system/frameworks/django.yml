name: django
language: python
imports: django

hooks:
  - django_routes.find_routes

entities:
  - extends:
      - "django{,.contrib.gis}.db.models{,.base}.Model"
      - "django.contrib.auth.{models,base_user}.{AbstractUser,AbstractBaseUser,PermissionsMixin,User,Group}"
      - "{model_utils,django_extensions.db,mptt,polymorphic}.models.*Model"
      - "wagtail{,.core}.models.{Page,Orderable}"
    abstract: [{member: Meta.abstract}]
    table: [{member: Meta.db_table}]
    ignore: "*.GenericForeignKey"
    fields:
      - {call: "*Field", states: {keyword: choices}}
    relations:
      - call: "*{ForeignKey,ParentalKey}"
        cardinality: many-to-one
        target: {argument: 0, keyword: to}
        inverse: {keyword: related_name}
      - call: "*OneToOneField"
        cardinality: one-to-one
        target: {argument: 0, keyword: to}
        inverse: {keyword: related_name}
      - call: "*ManyToManyField"
        cardinality: many-to-many
        target: {argument: 0, keyword: to}
        inverse: {keyword: related_name}
      - call: "django.contrib.contenttypes.fields.GenericRelation"
        cardinality: one-to-many
        target: {argument: 0, keyword: to}
    defines_schema: true
    conventions: django

examples:
  - files:
      settings.py: |
        AUTH_USER_MODEL = "crew.Sailor"
      crew/models.py: |
        from django.contrib.auth.models import AbstractUser
        from django.db import models

        class Sailor(AbstractUser):
            pass

        class Log(models.Model):
            day = models.DateField(primary_key=True)
      port/apps.py: |
        from django.apps import AppConfig

        class PortConfig(AppConfig):
            name = "port"
            label = "harbour"
      port/models.py: |
        from django import forms
        from django.conf import settings
        from django.db import models

        class Owned(models.Model):
            owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

            class Meta:
                abstract = True

        class Boat(Owned):
            class State(models.TextChoices):
                MOORED = "moored", "Moored"
                AWAY = "away", "Away"

            SAIL = "sail"
            state = models.CharField(choices=State.choices)
            drive = models.CharField(choices=[(SAIL, "Sail"), ("oar", "Oar")])
            tows = models.ManyToManyField("self")

        class Ferry(Boat):
            seats = models.IntegerField()

        class OldBoat(Boat):
            class Meta:
                proxy = True

        class Log(models.Model):
            boat = models.OneToOneField(OldBoat, models.CASCADE, related_name="log")
            copy = models.ForeignKey("crew.Log", models.CASCADE)

            class Meta:
                db_table = "logs"

        class BoatForm(forms.Form):
            name = forms.CharField()
    entities:
      - "Boat in harbour_boat: id, owner, state(moored|away), drive(sail|oar)"
      - "Ferry in harbour_ferry: boat_ptr, seats"
      - "Sailor in crew_sailor: id"
      - "crew.Log in crew_log: day"
      - "harbour.Log in logs: id, boat, copy"
    relations:
      - Boat.owner many-to-one Sailor
      - Boat.tows many-to-many Boat
      - Boat.log one-to-one harbour.Log
      - Ferry.boat_ptr one-to-one Boat
      - harbour.Log.boat one-to-one Boat
      - harbour.Log.copy many-to-one crew.Log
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
