# Django, with the smaller task queues that are made for it: Django Q and django-background-tasks.
name: Django
language: python
imports: django
files: "{*/,}management/commands/*.py"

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
    cascades: [{argument: 1, keyword: on_delete, written: "*CASCADE", means: deleted-with-target}]
    defines_schema: true
    conventions: django

queries:
  reads: ["{a,}{get,first,last,latest,earliest,count,exists,aggregate,iterator,in_bulk,refresh_from_db}", all, filter, exclude, raw, values, values_list, dates]
  writes: ["{a,}{save,delete,create,update,get_or_create,update_or_create,bulk_create,bulk_update}", create_user, create_superuser]
  deletes: "{a,}delete"
  passes: [objects, "*_objects", _default_manager, _base_manager, order_by, annotate, alias, distinct, only, defer, using, union, reverse, none,
           select_related, prefetch_related, select_for_update, get_queryset]
  one_row: "{a,}{get,first,last,latest,earliest,create}"
  links: "{a,}{add,remove,set,clear}"
  reverse_to_many: "{}_set"
  reverse_to_one: "{}"
  library_entities:
    User: ["django.contrib.auth.models.User{,()}", "django.contrib.auth.get_user_model(){,()}"]
    Group: "django.contrib.auth.models.Group{,()}"
  current_user: {written: "{,this.}request.user", base: "django.contrib.auth.*.Abstract{,Base}User"}
  calls:
    - {call: "django.contrib.auth.{a,}authenticate", does: read, of_user: true}
    - {call: "django.shortcuts.{a,}get_{object,list}_or_404", does: read}
    - {call: rest_framework.generics.get_object_or_404, does: read}

inherited:
  - {base: ["django.forms.*Form", "django.contrib.auth.forms.*Form"], method: is_valid, runs: "clean*"}
  - {base: "django.forms.*ModelForm", method: save, writes: Meta.model, gives: Meta.model, only_if: {argument: 0, keyword: commit}}
  - {base: "django.views.*.{List,Detail,Update,Delete}View", method: get, serves: GET, runs: get_queryset}
  - {base: "django.views.*View", method: get_queryset, reads: &view-model [queryset, model], gives: *view-model}
  - {base: "django.views.*View", method: get_object, runs: get_queryset, gives: [get_queryset, queryset, model]}
  - {base: "django.views.*.{Create,Update,Delete,Form}View", method: post, serves: [POST, PUT], runs: form_valid}
  - {base: "django.views.*.{Create,Update}View", method: form_valid, runs: form_class.save, writes: model, receives: form_class}
  - {base: "django.views.*.DeleteView", method: form_valid, writes: [get_queryset, queryset, model], deletes: true}
  - {base: "django.views.*.DeleteView", method: delete, serves: DELETE, writes: [get_queryset, queryset, model], deletes: true}
  - {base: "django.views.*.FormView", method: form_valid, receives: form_class}

calls_out:
  - {call: ["django.core.mail.{send_mail,send_mass_mail,mail_admins,mail_managers}", "django.core.mail.*Email*().send"], kind: mail}
  - {call: "django.core.files.storage.default_storage.{save,open,delete}", kind: file}

events:
  - call: django.dispatch{,.dispatcher}.receiver
    name: {argument: 0, keyword: signal}
    subject: {keyword: sender}
  - call: ["django.*Signal().connect", "{django,allauth,django_auth_ldap,axes,corsheaders}.*signals.*.connect"]
    name: receiver
    handler: {argument: 0, keyword: receiver}
    subject: {argument: 1, keyword: sender}

emits:
  - {method: [send, send_robust, asend, asend_robust], subject: {argument: 0, keyword: sender}}

command_line:
  classes:
    # Django loads the class `Command` from each file of the folder, whatever its base.
    - named: Command
      files: "{*/,}management/commands/*.py"
      other_files: "{*/,}management/commands/{_*,*/*}.py"
      runs: [handle, handle_label, handle_app_config]
      help: help
      options: add_arguments
  options:
    - {method: add_argument, help: {keyword: help}, default: {keyword: default}}

jobs:
  - call: "{django.tasks,django_tasks}.task"
  - {call: background_task.background, queued_by_calling: true}
  - call: [django_q.tasks.schedule, "django_q.models.Schedule.objects.{create,get_or_create,update_or_create}"]
    handler: {argument: 0, keyword: func}
    schedule: {keyword: [cron, schedule_type]}
    schedule_parts: minutes

queues:
  - method: [enqueue, aenqueue]
  - {call: "django_q.tasks.{async_task,AsyncTask}", target: {argument: 0, keyword: func}}

access:
  statuses:
    400: [HttpResponseBadRequest, BadRequest, SuspiciousOperation]
    403: [HttpResponseForbidden, PermissionDenied]
    404: [Http404, HttpResponseNotFound]
    405: HttpResponseNotAllowed
    410: HttpResponseGone
  responders: [HttpResponse, JsonResponse]
  redirects: [redirect, redirect_to_login, HttpResponseRedirect]
  checks:
    login: [login_required, LoginRequiredMixin, LoginRequiredMiddleware]
    staff: staff_member_required
    permission: [permission_required, PermissionRequiredMixin]
    test: [user_passes_test, UserPassesTestMixin]
  settings:
    - {variable: AUTHENTICATION_BACKENDS}
    - {variable: MIDDLEWARE, only: "*{Authentication,Login,RemoteUser}*"}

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
  - files:
      models.py: |
        from django.db import models
        class Flag(models.Model): ...
        class Boat(models.Model):
            notes = models.JSONField()
            flags = models.ManyToManyField(Flag)
        class Trip(models.Model):
            boat = models.ForeignKey(Boat, related_name="trips")
      urls.py: |
        from django import forms
        from django.core.mail import send_mail
        from django.shortcuts import get_object_or_404
        from django.urls import path
        from models import Boat, Trip
        class TripForm(forms.ModelForm):
            class Meta:
                model = Trip
        def store(row):
            row.save()
        def peek(request):
            Boat.objects.filter(pk=1).first().notes.update(seen=True)
        def flag(request):
            get_object_or_404(Boat).flags.add(1)
        def rename(request):
            for boat in Boat.objects.all():
                store(boat)
        def cancel(request):
            Boat.objects.get().trips.all().delete()
        def book(request):
            TripForm(request.POST).save()
            send_mail("Booked")
        urlpatterns = [
            path("peek", peek), path("flag", flag), path("rename", rename), path("cancel", cancel), path("book", book)]
    effects:
      - "ANY /peek: read Boat"
      - "ANY /flag: read Boat"
      - "ANY /flag: write Boat"
      - "ANY /rename: read Boat"
      - "ANY /rename: write Boat"
      - "ANY /cancel: read Boat"
      - "ANY /cancel: read Trip"
      - "ANY /cancel: write Trip"
      - "ANY /book: write Trip"
      - "ANY /book: mail"
  - files:
      signals.py: |
        import sqlite3
        from django.db.models.signals import post_delete, post_save
        from django.dispatch import Signal, receiver
        moored, sunk = Signal(), Signal()
        class Boat: ...
        class Dock: ...
        @receiver([post_save, post_delete], sender=Boat)
        def index(): ...
        def greet(): ...
        moored.connect(greet)
        sqlite3.connect(greet)
        def moor():
            moored.send(sender=Boat)
            post_save.send(Boat)
        def other():
            sunk.send(sender=Boat)
            post_save.send(Dock)
    events: [post_save (Boat) -> index, post_delete (Boat) -> index, moored -> greet]
    callers: [moored <- moor, post_save (Boat) <- moor]
  - files:
      shop/management/commands/restock.py: &command |
        from django.core.management import BaseCommand
        class Command(BaseCommand):
            def handle(self): ...
      shop/management/commands/_shared.py: *command
      shop/other.py: *command
    commands: [restock -> Command.handle]
  - files:
      shop/tasks.py: |
        from django.tasks import task
        from django_q.tasks import async_task, schedule
        @task
        def moor(): ...
        def bill(): ...
        def order():
            moor.using(priority=1).enqueue()
            async_task("shop.tasks.bill")
        schedule("shop.tasks.bill", cron="0 3 * * *")
    jobs: [moor -> moor, bill -> bill at 0 3 * * *]
    callers: [moor <- order, bill <- order]
  - files:
      settings.py: ROOT_URLCONF = "urls"
      port/models.py: |
        from django.db import models
        class Dock(models.Model): ...
        class Boat(models.Model):
            dock = models.ForeignKey(Dock, on_delete=models.CASCADE)
        class Sail(models.Model):
            boat = models.ForeignKey(Boat, models.CASCADE)
        class Sailor(models.Model):
            boat = models.ForeignKey(Boat, models.SET_NULL, null=True)
        class Attempt(models.Model): ...
      urls.py: |
        from django import forms
        from django.urls import path
        from port.models import Attempt, Boat, Dock
        def counted(view):
            def wrapper(request):
                Attempt.objects.create()
                return view(request)
            return wrapper
        class Entry(forms.Form):
            def clean_name(self): Attempt.objects.create()
        def close(request): Dock.objects.delete()
        @counted
        def rename(request): Dock.objects.update()
        def enter(request): Entry(request.POST).is_valid()
        def dismiss(request): Boat().sailor_set.update()
        urlpatterns = [path("close", close), path("rename", rename), path("enter", enter), path("dismiss", dismiss)]
    effects:
      - "ANY /close: write Dock"
      - "ANY /close: write Boat"
      - "ANY /close: write Sail"
      - "ANY /rename: write Attempt"
      - "ANY /rename: write Dock"
      - "ANY /enter: write Attempt"
      - "ANY /dismiss: write Sailor"
