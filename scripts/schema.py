"""Prints the JSON schema of the settings: `python scripts/schema.py > mkdocs_repoplan/schema.json`."""

import json

import msgspec

from mkdocs_repoplan.config import Settings


def schema():
    """Return a schema of mkdocs.yml that speaks only of `repoplan`, so that it can stand beside others."""
    (settings,), records = msgspec.json.schema_components([Settings], ref_template="#/definitions/{name}")
    for record in records.values():
        for name, field in record["properties"].items():
            notes = {key: field.pop(key) for key in ("description", "default") if key in field}
            # As in `parse_settings`, one value may stand for a list, and an empty one for the default.
            forms = [*field.get("anyOf", [field]), *([field["items"]] if "items" in field else [])]
            if name not in record["required"] and {"type": "null"} not in forms:
                forms.append({"type": "null"})
            record["properties"][name] = notes | {"anyOf": forms}
    plugin = {"properties": {"repoplan": {"anyOf": [settings, {"type": "null"}]}}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The settings of mkdocs-repoplan in mkdocs.yml",
        # MkDocs takes its plugins as a list or as a mapping.
        "properties": {"plugins": {"items": plugin} | plugin},
        "definitions": records,
    }


if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
