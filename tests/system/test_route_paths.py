"""Paths are written in one syntax, whatever the framework's own is."""

import pytest

from mkdocs_repoplan.system.routes.paths import PathSyntax, join_paths, plain_path


@pytest.mark.parametrize(
    ("syntax", "written", "plain"),
    [
        ("colons", "/boats/:id/:part?", "/boats/{id}/{part}"),
        ("colons", r"/:id(\d+(?:[)x]))/:day{[0-9]{2}}/:n<int>", "/{id}/{day}/{n}"),
        ("colons", "/files/*rest", "/files/{rest}"),
        ("colons", "/files/*", "/files/*"),
        ("colons", "/:from-:to.:format", "/{from}-{to}.{format}"),
        ("colons", "/boats/:id(/:part(.:format))", "/boats/{id}/{part}.{format}"),
        ("colons", "/boats{/:id}/{*rest}", "/boats/{id}/{rest}"),
        ("colons", r"/boats\:moor/:id(", "/boats:moor/{id}"),
        ("braces", "/{id:[0-9]{2}}/{a?}/{b=1}/{**c}/{d...}", "/{id}/{a}/{b}/{c}/{d}"),
        ("braces", "/boats:moor/{$}", "/boats:moor/"),
        ("angles", "/<int:id>/<name>/<any(a, b):kind>/<rest..>", "/{id}/{name}/{kind}/{rest}"),
        ("brackets", "/[id]/[[...rest]]", "/{id}/{rest}"),
        ("regex", r"^boats/(?P<id>[^/)]+)/log\.txt$", "boats/{id}/log.txt"),
        ("regex", r"^boats/(\d+)(?:/(?P<page>\d+))?/?$", "boats/{1}/{page}/"),
        ("regex", r"^(?:a|b)/\d+", r"(?:a|b)/\d+"),
    ],
)
def test_parameters_are_written_in_braces(syntax, written, plain):
    assert plain_path(written, PathSyntax(syntax)) == plain


@pytest.mark.parametrize(
    ("parts", "path"),
    [
        ((), "/"),
        (("/v1/", "/boats"), "/v1/boats"),
        (("v1", "", "boats/"), "/v1/boats/"),
        (("/v1", ""), "/v1"),
    ],
)
def test_parts_are_joined_by_one_slash(parts, path):
    assert join_paths(*parts) == path
