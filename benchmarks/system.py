"""Scores the system model of an application against an answer key.

    system.py REPO KEY...            runs `repoplan system --json` in REPO
    system.py SYSTEM.json KEY...     scores what that command printed
    system.py REPO KEY... --sample 50

The scripts in `keys/` each print some parts of a key; `SystemKey` below is the format.

Routes      A method and a path. The names of parameters are erased and a trailing slash is ignored;
            nothing else is. ANY is a method like the others: it equals only ANY, so ANY for a route that
            takes GET and POST is one extra and two misses.
Entities    By name or, failing that, by table. A second record for the same entity is an extra.
Relations   Two entities and a cardinality. A relation and its inverse are one, and so are two relations of
            the same cardinality between the same entities.
Settings    By the name or one of its aliases. A default is wrong if it is stated and differs from the key's
            in more than its quotes or the spelling of a number, a boolean or nothing.
Writes      A route and an entity whose table it wrote at run time. A run proves no claim false, so there is
            no precision: `--sample` prints claims to read against the source.

Each part is scored twice: `declared` leaves out what libraries add, on both sides, and `all` owes that too.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

Record = dict[str, Any]
"""An object in the output of `repoplan system --json`."""

PARAMETER = re.compile(r"\{[^{}/]*\}")
NOTHING = {"", "none", "null", "nil", "undefined"}


class Standing(StrEnum):
    """Whether a true item is owed. The members are in order, from the most owed to the least."""

    DECLARED = "declared"
    LIBRARY = "library"
    """Added by a third-party package, as Django's admin adds routes."""
    OPTIONAL = "optional"
    """Neither owed nor wrong, such as the join table of a many-to-many relation."""


class KeyItem(Struct, kw_only=True):
    standing: Standing = Standing.DECLARED


class KeyRoute(KeyItem):
    method: str
    path: str


class KeyEntity(KeyItem):
    name: str
    table: str | None = None


class KeyRelation(KeyItem):
    source: str
    target: str
    cardinality: str


class KeySetting(KeyItem):
    name: str
    aliases: list[str] = []
    defaults: list[Any] = []
    """One for each way in which it is read, with null for none. If it is computed, the list is empty."""


class KeyWrite(Struct):
    method: str
    path: str
    table: str


class SystemKey(Struct):
    """What is true of an application. A part that is left out is not scored."""

    origins: dict[str, str] = {}
    """Where each part comes from."""
    routes: list[KeyRoute] | None = None
    entities: list[KeyEntity] | None = None
    relations: list[KeyRelation] | None = None
    settings: list[KeySetting] | None = None
    writes: list[KeyWrite] | None = None


class Comparison(Struct):
    """The items of one part, each as a line of text."""

    true: dict[str, Standing]
    found: set[str]
    is_exhaustive: bool = True
    """False where the key may lack true items, so that nothing counts as an extra."""

    def owed(self, standings: Iterable[Standing]) -> set[str]:
        return {item for item, standing in self.true.items() if standing in standings}

    def extra(self) -> set[str]:
        return self.found - self.true.keys() if self.is_exhaustive else set()

    def figures(self, *standings: Standing) -> dict[str, float | None]:
        """Return precision and recall where the items of these standings are owed."""
        owed = self.owed(standings)
        right, extra = len(owed & self.found), len(self.extra())
        return {
            "precision": round(right / (right + extra), 3) if self.is_exhaustive and right + extra else None,
            "recall": round(right / len(owed), 3) if owed else None,
            "right": right,
            "owed": len(owed),
            "extra": extra,
        }


def most_owed(items: Iterable[tuple[str, Standing]]) -> dict[str, Standing]:
    """Return the standing of each item. One that the key lists twice has the stronger of the two."""
    order = list(Standing)
    standings: dict[str, Standing] = {}
    for item, standing in items:
        standings[item] = min(standing, standings.get(item, standing), key=order.index)
    return standings


def route_label(method: str, path: str) -> str:
    return f"{method} {PARAMETER.sub('{}', path).removesuffix('/') or '/'}"


def relation_label(source: str, cardinality: str, target: str) -> str:
    """Return the same text for a relation and for its inverse."""
    if cardinality == "one-to-many":
        return f"{target} many-to-one {source}"
    if cardinality != "many-to-one":
        source, target = sorted((source, target))
    return f"{source} {cardinality} {target}"


def routes_of(system: Record) -> list[Record]:
    return [entry for entry in system["entry_points"] if entry["kind"] == "route"]


def key_names(entities: list[Record], key: SystemKey) -> dict[str, str]:
    """Return the key's name for each entity found. Each of the key's names is given out once."""
    true_names = {entity.name for entity in key.entities or ()}
    names = {entity["name"]: entity["name"] for entity in entities if entity["name"] in true_names}
    unmatched = {e.table: e.name for e in key.entities or () if e.table and e.name not in names}
    for entity in entities:
        if entity["name"] not in names and entity["table"] in unmatched:
            names[entity["name"]] = unmatched.pop(entity["table"])
    return names


def compare_relations(system: Record, relations: list[KeyRelation], names: dict[str, str]) -> Comparison:
    found = set()
    for entity in system["entities"]:
        source = names.get(entity["name"], entity["name"])
        for relation in entity["relations"]:
            target = names.get(relation["target"], relation["target"])
            found.add(relation_label(source, relation["cardinality"], target))
    true = most_owed((relation_label(r.source, r.cardinality, r.target), r.standing) for r in relations)
    return Comparison(true, found)


def compare_writes(system: Record, key: SystemKey, names: dict[str, str]) -> Comparison:
    """Compare writes. One is owed no more than its route and its entity are."""
    found = set()
    for route in routes_of(system):
        label = route_label(route["method"], route["name"])
        found.update(f"{label} writes {names.get(name, name)}" for name in route["writes"])

    routes = most_owed((route_label(route.method, route.path), route.standing) for route in key.routes or ())
    entities = {entity.table: entity for entity in key.entities or ()}
    true = {}
    for write in key.writes or ():
        label = route_label(write.method, write.path)
        if label not in routes and route_label("ANY", write.path) in routes:
            label = route_label("ANY", write.path)
        entity = entities.get(write.table, KeyEntity(write.table))
        standings = routes.get(label, Standing.DECLARED), entity.standing
        true[f"{label} writes {entity.name}"] = max(standings, key=list(Standing).index)
    return Comparison(true, found, is_exhaustive=False)


def settings_by_name(key: SystemKey) -> dict[str, KeySetting]:
    return {name: setting for setting in key.settings or () for name in (setting.name, *setting.aliases)}


def compare(system: Record, key: SystemKey) -> dict[str, Comparison]:
    """Return a comparison for each part that the key has."""
    names = key_names(system["entities"], key)
    parts = {}
    if key.routes is not None:
        true = most_owed((route_label(route.method, route.path), route.standing) for route in key.routes)
        found = {route_label(route["method"], route["name"]) for route in routes_of(system)}
        parts["routes"] = Comparison(true, found)
    if key.entities is not None:
        true = most_owed((entity.name, entity.standing) for entity in key.entities)
        found = {names.get(entity["name"], entity["name"]) for entity in system["entities"]}
        parts["entities"] = Comparison(true, found)
    if key.relations is not None:
        parts["relations"] = compare_relations(system, key.relations, names)
    if key.settings is not None:
        known = settings_by_name(key)
        true = most_owed((setting.name, setting.standing) for setting in key.settings)
        found = {known[s["name"]].name if s["name"] in known else s["name"] for s in system["settings"]}
        parts["settings"] = Comparison(true, found)
    if key.writes is not None:
        parts["writes"] = compare_writes(system, key, names)
    return parts


def plain_default(value: object) -> str | float | None:
    """Return a default without the spelling that differs between languages."""
    text = value if isinstance(value, str) else json.dumps(value)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`":
        text = text[1:-1]
    if text.lower() in NOTHING:
        return None
    if text.lower() in ("true", "false"):
        return text.lower()
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text


def check_defaults(system: Record, key: SystemKey) -> dict[str, list[str]]:
    """Return the defaults that are `wrong`, and those that the key has and that are `unstated`."""
    known = settings_by_name(key)
    faults: dict[str, list[str]] = {"wrong": [], "unstated": []}
    for setting in system["settings"]:
        defaults = known[setting["name"]].defaults if setting["name"] in known else []
        stated = plain_default(setting["default"])
        if defaults and stated not in map(plain_default, defaults):
            fault = "unstated" if stated is None else "wrong"
            faults[fault].append(f"{setting['name']} = {setting['default']!r}, not {defaults[0]!r}")
    return faults


def report(system: Record, key: SystemKey) -> None:
    """Print each miss and extra, and then the figures."""
    parts = compare(system, key)
    for part, comparison in parts.items():
        for item in sorted(comparison.owed([Standing.DECLARED]) - comparison.found):
            print(f"{part}: missed: {item}")
        for item in sorted(comparison.extra()):
            print(f"{part}: extra: {item}")
    faults = check_defaults(system, key)
    for fault, lines in faults.items():
        for line in lines:
            print(f"defaults: {fault}: {line}")

    for part, comparison in parts.items():
        print(f"== {part} declared: {json.dumps(comparison.figures(Standing.DECLARED))}")
        if comparison.owed([Standing.LIBRARY]):
            print(f"== {part} all: {json.dumps(comparison.figures(Standing.DECLARED, Standing.LIBRARY))}")
    if key.settings is not None:
        print(f"== defaults: {json.dumps({fault: len(lines) for fault, lines in faults.items()})}")


def print_sample(system: Record, key: SystemKey, size: int, seed: int) -> None:
    """Print random claims that a route writes an entity, and whether a run confirmed each."""
    writes = compare_writes(system, key, key_names(system["entities"], key))
    claims = random.Random(seed).sample(sorted(writes.found), min(size, len(writes.found)))
    for number, claim in enumerate(sorted(claims), 1):
        print(f"{number}. {claim}: {'seen at run time' if claim in writes.true else 'to be read'}")


def read_key(files: list[Path]) -> SystemKey:
    """Return the key whose parts are in these files."""
    merged: dict[str, Any] = {"origins": {}}
    for file in files:
        parts = json.loads(file.read_bytes())
        merged["origins"] |= parts.pop("origins", {})
        for part, items in parts.items():
            merged.setdefault(part, []).extend(items)
    return msgspec.convert(merged, SystemKey)


def read_system(source: Path) -> Record:
    if source.is_file():
        return json.loads(source.read_bytes())
    command = [sys.executable, "-P", "-m", "mkdocs_repoplan", "system", "--json"]
    return json.loads(subprocess.check_output(command, cwd=source))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path, help="a repository, or the JSON of its system")
    parser.add_argument("keys", type=Path, nargs="+", metavar="KEY")
    parser.add_argument("--sample", type=int, metavar="N", help="print N claimed writes to read")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    key, system = read_key(arguments.keys), read_system(arguments.source)
    if arguments.sample:
        print_sample(system, key, arguments.sample, arguments.seed)
        return
    for part, origin in key.origins.items():
        print(f"{part}: origin: {origin}")
    report(system, key)


if __name__ == "__main__":
    main()
