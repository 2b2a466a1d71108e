name: Django REST framework
language: python
imports: rest_framework

inherited:
  - {base: &view "rest_framework.*{View,ViewSet,Mixin}", method: get_queryset, reads: queryset, gives: queryset}
  - {base: *view, method: get_object, runs: get_queryset, gives: &rows [get_queryset, queryset, serializer_class.Meta.model]}
  - {base: *view, method: filter_queryset, gives: *rows}
  - {base: *view, method: get_serializer, gives: [serializer_class, get_serializer_class]}
  - {base: *view, method: list, serves: GET, runs: get_queryset}
  - {base: *view, method: retrieve, runs: get_object}
  - {base: *view, method: create, serves: POST, runs: perform_create}
  - {base: *view, method: update, serves: [PUT, PATCH], runs: [get_object, perform_update]}
  - {base: *view, method: partial_update, runs: update}
  - {base: *view, method: destroy, serves: DELETE, runs: [get_object, perform_destroy]}
  - {base: *view, method: perform_create, runs: [serializer_class.create, get_serializer_class.create], receives: serializer_class}
  - {base: *view, method: perform_update, runs: [serializer_class.update, get_serializer_class.update], receives: serializer_class}
  - {base: *view, method: perform_destroy, writes: *rows, deletes: true, receives: *rows}
  - {base: &serializer "rest_framework.*Serializer", method: save, runs: [create, update], gives: Meta.model}
  - {base: *serializer, method: is_valid, runs: [validate, "validate_*"]}
  - {base: *serializer, method: create, writes: Meta.model, gives: Meta.model}
  - {base: *serializer, method: update, writes: Meta.model, gives: Meta.model, receives: Meta.model}

access:
  statuses: {404: NotFound, 405: MethodNotAllowed, 429: Throttled}
  responders: Response
  checks:
    login: IsAuthenticated
    login_to_write: IsAuthenticatedOrReadOnly
    staff: IsAdminUser
    model_permission: [DjangoModelPermissions, DjangoObjectPermissions]
  settings:
    - {variable: REST_FRAMEWORK, key: DEFAULT_AUTHENTICATION_CLASSES}
    - {variable: REST_FRAMEWORK, key: DEFAULT_PERMISSION_CLASSES}

examples:
  - files:
      urls.py: |
        from django.db import models
        from rest_framework import routers, serializers, viewsets
        class Boat(models.Model): ...
        class Log(models.Model): ...
        class BoatSerializer(serializers.ModelSerializer):
            class Meta:
                model = Boat
        class Boats(viewsets.ModelViewSet):
            http_method_names = ["get", "post", "delete"]
            queryset = Boat.objects.all()
            serializer_class = BoatSerializer
            def perform_create(self, serializer):
                serializer.save()
                Log.objects.create()
        router = routers.SimpleRouter()
        router.register("boats", Boats)
        urlpatterns = router.urls
    effects:
      - "GET /boats/: read Boat"
      - "POST /boats/: write Boat"
      - "POST /boats/: write Log"
      - "GET /boats/{pk}/: read Boat"
      - "DELETE /boats/{pk}/: read Boat"
      - "DELETE /boats/{pk}/: write Boat"
