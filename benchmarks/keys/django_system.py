"""Prints the routes, entities and relations that Django reports of a project.

    python django_system.py SETTINGS_MODULE

A route that is mounted under a condition is listed only if the environment meets that condition.
HEAD and OPTIONS, which every class-based view answers by itself, are left out.
"""

import inspect
import os
import sys
from collections.abc import Iterator
from typing import Any

import django
from django.apps import apps
from django.urls import URLPattern, get_resolver
from key_parts import Item, django_path, is_own, is_own_file, key_text, load, standing


def record_declarations() -> None:
    """Make each URL pattern remember the file whose call of `path` or `re_path` made it."""
    initialize = URLPattern.__init__

    def initialize_and_record(pattern: Any, *arguments: Any, **keywords: Any) -> None:
        initialize(pattern, *arguments, **keywords)
        frame = sys._getframe(1)
        while frame.f_globals["__name__"].startswith("django.urls"):
            frame = frame.f_back
        pattern.declared_in = frame.f_code.co_filename
        pattern.is_format_suffix = frame.f_globals["__name__"] == "rest_framework.urlpatterns"

    URLPattern.__init__ = initialize_and_record


def required_methods(view: Any) -> list[str] | None:
    """Return the methods that `require_http_methods` lets through to a function, if it wraps it."""
    while inspect.isfunction(view):
        if "request_method_list" in view.__code__.co_freevars:
            return inspect.getclosurevars(view).nonlocals["request_method_list"]
        view = getattr(view, "__wrapped__", None)
    return None


def methods_of(view: Any) -> list[str]:
    view_class = getattr(view, "cls", None) or getattr(view, "view_class", None)
    if view_class is None:
        return required_methods(view) or ["ANY"]
    actions = getattr(view, "actions", None) or {}
    allowed = [name for name in view_class.http_method_names if name not in ("head", "options")]
    return [name.upper() for name in allowed if name in actions or hasattr(view_class, name)]


def routes(patterns: list[Any], prefix: str = "") -> Iterator[Item]:
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if not isinstance(pattern, URLPattern):
            yield from routes(pattern.url_patterns, route)
            continue
        # A router makes the patterns of a viewset, but the project declares them by registering it.
        is_registered = is_own(getattr(pattern.callback, "cls", None)) and not pattern.is_format_suffix
        is_declared = is_own_file(pattern.declared_in) or is_registered
        for method in methods_of(pattern.callback):
            yield {"method": method, "path": django_path(route), "standing": standing(is_declared)}


def name_of(model: Any) -> str:
    """Return a model's name, with its application's label where another model has the same."""
    namesakes = [other for other in apps.get_models() if other.__name__ == model.__name__]
    return model._meta.label if len(namesakes) > 1 else model.__name__


def standing_of(model: Any) -> str:
    return "optional" if model._meta.auto_created or model._meta.proxy else standing(is_own(model))


def relations(model: Any) -> Iterator[Item]:
    for field in (*model._meta.local_fields, *model._meta.local_many_to_many):
        for cardinality in ("one_to_one", "many_to_one", "many_to_many"):
            if getattr(field, cardinality):
                yield {
                    "source": name_of(model),
                    "target": name_of(field.related_model),
                    "cardinality": cardinality.replace("_", "-"),
                    "standing": standing_of(model),
                }


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = sys.argv[1]
    record_declarations()
    load(sys.argv[1])
    django.setup()
    entities, links = [], []
    for model in apps.get_models(include_auto_created=True):
        table = None if model._meta.proxy else model._meta.db_table
        entities.append({"name": name_of(model), "table": table, "standing": standing_of(model)})
        links.extend(relations(model))
    origin = f"Django {django.__version__}: URL resolver and model registry"
    print(
        key_text(origin, routes=list(routes(get_resolver().url_patterns)), entities=entities, relations=links)
    )


if __name__ == "__main__":
    main()
