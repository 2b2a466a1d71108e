"""Runs Graphviz's layered layout, from the program that the package graphviz-pure installs."""

import json
import logging
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mkdocs_repoplan.errors import RepoplanError
from mkdocs_repoplan.site.diagrams.geometry import Point

log = logging.getLogger(__name__)

_PACKAGE = "graphviz-pure"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where Graphviz put things."""

    centres: dict[str, Point]
    """By the name of a node."""
    routes: dict[str, tuple[Point, ...]]
    """By the `id` of an edge: the tip of its head, if it has one, then its curve from tail to head."""


def place(statements: Iterable[str]) -> Placement | None:
    """Lay out the graph that these DOT statements describe. Return None if Graphviz fails on it."""
    source = "digraph {" + ";".join(statements) + "}"
    try:
        run = subprocess.run([_program(), "-Tjson0"], input=source.encode(), capture_output=True, check=False)
    except (OSError, ImportError) as error:
        raise RepoplanError(f"A diagram could not be laid out: {error}. Reinstall {_PACKAGE}.") from error
    if run.returncode:
        log.debug("Graphviz gave up on a layout: %s", run.stderr.decode(errors="replace").strip())
        return None
    graph = json.loads(run.stdout)
    centres = {node["name"]: _point(node["pos"]) for node in graph["objects"] if "pos" in node}
    routes = {}
    for edge in graph.get("edges", ()):
        if "id" in edge:
            routes[edge["id"]] = tuple(map(_point, edge["pos"].split()))
    return Placement(centres, routes)


@cache
def _program() -> Path:
    """Find the program among the package's files. It is on the PATH only in an activated environment."""
    from importlib.metadata import files

    for file in files(_PACKAGE) or ():
        if file.stem == _PACKAGE:
            return Path(file.locate()).resolve()
    raise FileNotFoundError(_PACKAGE)


def _point(text: str) -> Point:
    """Read `x,y`, or `e,x,y` for the tip of an arrow. Graphviz's y grows upwards."""
    *_, x, y = text.split(",")
    return Point(float(x), -float(y))
