"""The JSON schema that editors check the settings with."""

import json
import re
import runpy
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from mkdocs_repoplan.config import parse_settings
from mkdocs_repoplan.errors import SettingsError

ROOT = Path(__file__).parent.parent
SCHEMA = json.loads((ROOT / "mkdocs_repoplan/schema.json").read_text())


def test_the_schema_is_current():
    Draft7Validator.check_schema(SCHEMA)
    made = json.loads(json.dumps(runpy.run_path(str(ROOT / "scripts/schema.py"))["schema"]()))
    assert made == SCHEMA, "Run: python scripts/schema.py > mkdocs_repoplan/schema.json"


def test_the_manuals_examples_are_accepted():
    manual = "".join(file.read_text() for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    blocks = re.findall(r"^```yaml\n((?:plugins|llm):.*?)^```", manual, re.DOTALL | re.MULTILINE)
    assert len(blocks) > 3
    for example in map(yaml.safe_load, blocks):
        Draft7Validator(SCHEMA).validate(
            example if "plugins" in example else {"plugins": {"repoplan": example}}
        )


@pytest.mark.parametrize("settings", [None, {"exclude": "vendor/", "hide": None, "pages": {"slug": "a"}}])
def test_short_forms_are_accepted(settings):
    assert Draft7Validator(SCHEMA).is_valid({"plugins": ["search", {"repoplan": settings}]})


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ({"sektion": "a"}, "`section`"),
        ({"llm": {"modle": "a"}}, "`model`"),
        ({"llm": {"provider": "antropic"}}, "`anthropic`"),
        ({"pages": [{"slug": "a", "titel": "A"}]}, "`title`"),
        ({"model": "a"}, "to put it under `repoplan.llm`"),
    ],
)
def test_the_editor_and_the_build_both_catch_a_slip(settings, hint):
    assert not Draft7Validator(SCHEMA).is_valid({"plugins": [{"repoplan": settings}]})
    with pytest.raises(SettingsError, match=f"Did you mean {hint}"):
        parse_settings(settings, "mkdocs.yml")
