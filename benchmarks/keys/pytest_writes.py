"""A pytest plugin that records which tables each route writes while an application's own tests run.

    PYTHONPATH=<this folder> pytest -p pytest_writes --writes-key FILE

It sees the requests of Django and of Starlette (so of FastAPI), and the SQL of Django and of SQLAlchemy.
What a test itself writes, outside a request, is left out. Run it in one process.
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

request_tables: ContextVar[set[str]] = ContextVar("request_tables")
"""The tables that the current request has written. A worker thread inherits it with the context."""
writes: list[Item] = []


def record_statement(sql: object) -> None:
    tables, write = request_tables.get(None), WRITE.match(str(sql))
    if tables is not None and write:
        tables.add(write[1])


@contextmanager
def tables_written() -> Iterator[set[str]]:
    tables: set[str] = set()
    token = request_tables.set(tables)
    try:
        yield tables
    finally:
        request_tables.reset(token)


def record_request(method: str, path: str, tables: set[str]) -> None:
    writes.extend({"method": method, "path": path, "table": table} for table in tables)


def watch_django() -> None:
    from django.core.handlers.base import BaseHandler
    from django.db.backends.utils import CursorWrapper

    get_response, execute = BaseHandler.get_response, CursorWrapper._execute_with_wrappers

    def get_response_and_record(handler: Any, request: Any) -> Any:
        with tables_written() as tables:
            response = get_response(handler, request)
        if request.resolver_match:
            record_request(request.method, django_path(request.resolver_match.route), tables)
        return response

    def execute_and_record(cursor: Any, sql: str, *arguments: Any, **keywords: Any) -> Any:
        record_statement(sql)
        return execute(cursor, sql, *arguments, **keywords)

    BaseHandler.get_response = get_response_and_record
    CursorWrapper._execute_with_wrappers = execute_and_record


def watch_starlette() -> None:
    from starlette.routing import Route

    handle = Route.handle

    async def handle_and_record(route: Any, scope: Any, receive: Any, send: Any) -> None:
        mount = scope.get("root_path", "").removeprefix(scope.get("app_root_path", ""))
        with tables_written() as tables:
            await handle(route, scope, receive, send)
        record_request(scope["method"], starlette_path(mount + route.path), tables)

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
