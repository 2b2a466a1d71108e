"""Prints the routes of an OpenAPI or Swagger file, in JSON or YAML.

    python openapi_routes.py FILE

Such a file is often kept by hand and may lack routes, so read each extra against the source.
"""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from key_parts import Item, key_text

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")


def base_path(document: dict[str, Any]) -> str:
    """Return what stands before every path: Swagger's `basePath`, or the path of the first server."""
    server = (document.get("servers") or [{"url": document.get("basePath", "")}])[0]
    url = server["url"]
    for name, variable in server.get("variables", {}).items():
        url = url.replace(f"{{{name}}}", variable["default"])
    return urlsplit(url).path.rstrip("/")


def routes(document: dict[str, Any]) -> list[Item]:
    found = []
    for path, operations in document["paths"].items():
        for method in METHODS:
            if method in operations:
                found.append({"method": method.upper(), "path": base_path(document) + path})
    return found


if __name__ == "__main__":
    file = Path(sys.argv[1])
    parse = json.loads if file.suffix == ".json" else yaml.safe_load
    print(key_text(f"The application's own {file.name}", routes=routes(parse(file.read_bytes()))))
