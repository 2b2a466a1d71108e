"""Prints the routes of a FastAPI or Starlette application.

    python fastapi_routes.py MODULE:APP

The HEAD that Starlette adds to a GET is left out. A WebSocket, and a mounted application that has no routes
of its own, such as static files, are optional.
"""

import sys
from collections.abc import Iterator
from typing import Any

from key_parts import Item, is_own, key_text, load, standing, starlette_path
from starlette.routing import Mount, WebSocketRoute


def routes(mounted: list[Any], prefix: str = "") -> Iterator[Item]:
    for route in mounted:
        path = starlette_path(prefix + route.path)
        if isinstance(route, Mount) and route.routes:
            yield from routes(route.routes, path)
        elif isinstance(route, Mount):
            yield {"method": "ANY", "path": path + "/{path}", "standing": "optional"}
        elif isinstance(route, WebSocketRoute):
            yield {"method": "GET", "path": path, "standing": "optional"}
        else:
            methods = route.methods or {"ANY"}
            for method in methods - {"HEAD"} if "GET" in methods else methods:
                yield {"method": method, "path": path, "standing": standing(is_own(route.endpoint))}


if __name__ == "__main__":
    print(key_text("The routes of the application object", routes=list(routes(load(sys.argv[1]).routes))))
