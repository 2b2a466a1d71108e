"""A saved plan is read back as it was written, and anyone's text in it stays text."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import structs

from mkdocs_repoplan.changes.fix_plan import FixPlan, PlannedFile, PlanStep, read_plan, render
from mkdocs_repoplan.changes.fix_plan.safe_text import inert, is_quotable
from mkdocs_repoplan.changes.localization import Confidence
from mkdocs_repoplan.errors import RepoplanError

STORED = (Path(__file__).parents[1] / "formats/fix_plan_v1.md").read_text("utf-8")
STORED_JSON = (Path(__file__).parents[1] / "formats/fix_plan_v1.json").read_text("utf-8")
FIRST = "- [ ] Raise `TIMEOUT` to 300 (`TIMEOUT` in `auth/config.py:12`)\n"
STEPS = (
    PlanStep("Raise `TIMEOUT` to 300", "auth/config.py", 12, 12, "auth/config.py::TIMEOUT"),
    PlanStep("Compare in seconds", "auth/session.py", 40, 52, "auth/session.py::Session.expired"),
    PlanStep("Add a test of a long session", "tests/test_session.py"),
)
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
PIECES = [
    *"`*_[]()<>!#@$&~|\\/-+=:.'\" \n\r\t\x1b\x00\x9b\u202e\u200b\ufe0f\ud800é1a",
    *["```", "@team/all", "&#64;me", "Fixes #1", "GH-2", "a/b#3", "https://example.com/a/b/issues/4", "1. "],
    *["</details>", "<!--", "-->", "![x](y)", "<img src=x>", "/continue-issue 1", "---", "www.a.b", SECRET],
    *[
        "**Summary:** ",
        "\n### ✅ What We'll Do\n- [ ] ",
        "[x] ",
        "[a]: b",
        "$`x`$",
        "<!-- fix plan, version 9 -->",
    ],
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
texts = hostile.map(inert).filter(bool)
paths = st.text("ab_ .()[]@#*é-/", min_size=1, max_size=8).map("{}x.py".format).filter(is_quotable)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def test_the_first_version_of_both_forms_is_still_read():
    plan = read_plan(STORED, "plan.md")
    assert (plan.issue, plan.confidence, plan.will_do) == (42, Confidence.HIGH, STEPS)
    assert plan.files[1] == PlannedFile("auth/session.py", 40, 52, "Compare in seconds")
    assert structs.replace(read_plan(STORED_JSON, "plan.json"), candidates=()) == plan
    assert render(plan) == STORED


@pytest.mark.parametrize("stored", [STORED, STORED_JSON], ids=["markdown", "json"])
def test_an_editors_bom_and_line_endings_change_nothing(stored):
    assert read_plan("\r\n" + stored.replace("\n", " \r\n"), "plan") == read_plan(stored, "plan")


@pytest.mark.parametrize(
    ("typed", "step"),
    [
        (
            "- [x] Raise it\n  to *600* (`auth/config.py:12`)",
            PlanStep("Raise it to 600", "auth/config.py", 12, 12),
        ),
        ("* Set `a.py:3-4` to 5", PlanStep("Set `a.py:3-4` to 5", "a.py", 3, 4)),
        ("#### First\n1. Mend the docs", PlanStep("Mend the docs")),
    ],
)
def test_a_step_that_a_person_wrote_is_read(typed, step):
    assert step in read_plan(STORED.replace(FIRST, f"{typed}\n"), "plan.md").will_do


@pytest.mark.parametrize(
    "unseen",
    [
        "<!--\n- [ ] Evil\n-->",
        "- [ ] <!-- Evil -->",
        "- [ ] ~~Evil~~",
        '- [ ] [](x "Evil") ![Evil](x)',
        "[Evil]: x\n",
        "<div><!--\n\n- [ ] Evil\n",
        "- [ ] " + "".join(chr(0xE0000 + ord(letter)) for letter in "Evil"),
    ],
)
def test_what_an_approver_cannot_see_is_no_step(unseen):
    assert set(read_plan(STORED.replace(FIRST, f"{unseen}\n"), "plan.md").will_do) <= set(STEPS)


def test_invisible_characters_in_json_are_dropped():
    assert read_plan(STORED_JSON.replace("to 300", "to 3\U000e00410\u202e0"), "plan.json").will_do == STEPS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STORED.replace("version 1", "version 2"), "version 2.*Upgrade"),
        (json.dumps({"version": 2, "summary": {}}), "version 2.*Upgrade"),
        (STORED.replace("40-52", "52-40"), "52-40 of auth/session.py"),
        (STORED_JSON[:-9], "not a fix plan"),
        ('{"summary": "x", "will_do": [3]}', r"will_do\[0\]"),
        ("", "not a fix plan"),
        ("# Notes\n\n- [ ] Buy milk", "not a fix plan"),
        ("x" * 300_000, "too long"),
    ],
    ids=range(8),
)
def test_what_is_no_plan_of_ours_is_refused_with_the_cause(text, cause):
    with pytest.raises(RepoplanError, match=f"^saved.*{cause}"):
        read_plan(text, "saved")


@settings(seeded, max_examples=100)
@given(texts, texts, paths)
def test_both_forms_of_any_plan_are_read_back_whole(one, other, path):
    lists = dict.fromkeys(["notes", "root_cause", "wont_do", "testing", "risks"], (one, other))
    steps = PlanStep(one, path, 3, 9, f"{path}::A.b"), PlanStep(other, path, 4, 4), PlanStep(one, path)
    plan = FixPlan(summary=one, scope=other, will_do=steps, files=(PlannedFile(path, 1, 2, one),), **lists)
    assert read_plan(render(plan), "plan.md") == plan
    assert read_plan(msgspec.json.encode(plan).decode(), "plan.json") == plan


@seeded
@given(hostile, st.sampled_from([None, 20]))
def test_any_text_becomes_one_paragraph_of_words_and_code_that_does_nothing(text, limit):
    line = inert(text, limit)
    assert line.isprintable() and inert(line) == line and len(line) <= (limit or len(line))
    assert not re.search(rf"^/|```|<!--|</details|(?<!\w){SECRET}", line)
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(line)
    assert {token.tag for token in tokens} <= {"p", ""}
    for part in tokens[1].children if tokens else ():
        is_plain = part.type == "text" and not re.search(r"[@#$]|GH-\d|://|www\.", part.content)
        assert is_plain or part.type == "code_inline"


def test_ordinary_words_are_left_as_they_are():
    assert inert("Ask @ann (see #12), as `f(x)`\nisn't 5% faster.") == (
        "Ask `@ann` (see `#12`), as `f(x)` isn't 5% faster."
    )
