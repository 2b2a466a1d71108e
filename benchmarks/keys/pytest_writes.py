"""A pytest plugin that records which tables each route writes while an application's own tests run.

    PYTHONPATH=<this folder> pytest -p pytest_writes --writes-key FILE

It sees the requests of Django and of Starlette (so of FastAPI), and the SQL of Django and of SQLAlchemy.
What a test itself writes is left out, and so is what middleware writes around every route. Run it in one
process.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest
from key_parts import Item, django_path, key_text, starlette_path

WRITE = re.compile(
    r"""\s*(?:(?:INSERT|REPLACE)(?:\s+OR)?(?:\s+\w+)??\s+INTO|UPDATE|DELETE\s+FROM)\s+
        (?:["`]?\w+["`]?\.)?["`]?(\w+)""",
    re.IGNORECASE | re.VERBOSE,
)

current_route: ContextVar[Item] = ContextVar("current_route")
"""The route that is being served. A worker thread inherits it with the context."""
writes: list[Item] = []


def record_statement(sql: object) -> None:
    route, write = current_route.get(None), WRITE.match(str(sql))
    if route and write:
        writes.append(route | {"table": write[1]})


@contextmanager
def recording(method: str, path: str) -> Iterator[None]:
    """Count the writes inside the block for this route, also if the request ends in an exception."""
    token = current_route.set({"method": method, "path": path})
    try:
        yield
    finally:
        current_route.reset(token)


def watch_django() -> None:
    from django.core.handlers.base import BaseHandler
    from django.db.backends.utils import CursorWrapper

    get_response, execute = BaseHandler._get_response, CursorWrapper._execute_with_wrappers

    def get_response_and_record(handler: Any, request: Any) -> Any:
        with recording(request.method, django_path(handler.resolve_request(request).route)):
            return get_response(handler, request)

    def execute_and_record(cursor: Any, sql: str, *arguments: Any, **keywords: Any) -> Any:
        record_statement(sql)
        return execute(cursor, sql, *arguments, **keywords)

    BaseHandler._get_response = get_response_and_record
    CursorWrapper._execute_with_wrappers = execute_and_record


def watch_starlette() -> None:
    from starlette.routing import Route

    handle = Route.handle

    async def handle_and_record(route: Any, scope: Any, receive: Any, send: Any) -> None:
        mount = scope.get("root_path", "").removeprefix(scope.get("app_root_path", ""))
        with recording(scope["method"], starlette_path(mount + route.path)):
            await handle(route, scope, receive, send)

    Route.handle = handle_and_record


def watch_sqlalchemy() -> None:
    from sqlalchemy import event
    from sqlalchemy.engine import Engine

    event.listen(Engine, "before_cursor_execute", lambda _connection, _cursor, sql, *_: record_statement(sql))


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--writes-key", type=Path, required=True, help="the file for the writes per route")


def pytest_configure() -> None:
    watchers = {"django": watch_django, "starlette": watch_starlette, "sqlalchemy": watch_sqlalchemy}
    for package, watch in watchers.items():
        if find_spec(package):
            watch()


def pytest_sessionfinish(session: pytest.Session) -> None:
    origin = "The SQL that each request ran in the application's own tests"
    session.config.getoption("writes_key").write_text(key_text(origin, writes=writes), encoding="utf-8")
