"""`repoplan check` as a gate against pages that drift away from the code they cite."""

import json
from pathlib import Path

import pytest

PAY = "def pay(sum):\n    return sum\n"
FORMATS = Path(__file__).parents[1] / "formats"
VERSION_1 = (FORMATS / "accepted_v1.json").read_text("utf-8")


@pytest.fixture
def root(shop):
    config = "site_name: Shop\nplugins: [repoplan]\n"
    return shop({"mkdocs.yml": config, "docs/index.md": "# Hi\n\n[Pay](code:pay).\n", "shop/till.py": PAY})


@pytest.fixture
def problems(repoplan, root):
    def check(*flags):
        result = repoplan(root, "check", "--json", *flags)
        found = json.loads(result.stdout)["problems"]
        assert result.exit_code == bool(found)
        return [(problem["kind"], problem["where"]) for problem in found]

    return check


def test_changed_code_fails_the_check_but_no_build_until_it_is_accepted(root, problems, build_site):
    assert problems("--accept") == problems() == []
    (root / "shop/till.py").write_text(PAY.replace("return", "return 2 *"))
    build_site(root)
    assert problems() == [("drift", "docs/index.md:3")]
    assert problems("--accept") == problems() == []


def test_code_and_pages_may_move_and_are_still_watched(root, problems, git):
    problems("--accept")
    (root / "docs/index.md").rename(root / "docs/paying.md")
    (root / "shop/till.py").unlink()
    (root / "shop/bank.py").write_bytes(b"import os\r\n\r\n" + PAY.replace("\n", "\r\n").encode())
    git(root, "add", "-A")
    assert problems() == []
    (root / "shop/bank.py").write_text(PAY + "    log()\n")
    assert problems() == [("drift", "docs/paying.md:3")]


def test_the_first_acceptance_turns_the_gate_on_for_new_links(root, problems, repoplan):
    assert problems() == []
    assert "check --accept" in repoplan(root, "check").stderr
    problems("--accept")
    (root / "docs/new.md").write_text("[A cart](code:Cart), [lost](code:Kart)\n")
    assert problems() == [("code-link", "docs/new.md:1"), ("unaccepted", "docs/new.md:1")]
    assert problems("--accept") == [("code-link", "docs/new.md:1")]


def test_comments_and_layout_are_no_drift_and_leave_the_record_alone(root, problems):
    problems("--accept")
    record = (root / ".repoplan/accepted.json").read_bytes()
    (root / "shop/till.py").write_text(
        'def pay(\n  sum,\n):\n  """Pay."""\n  return (\n    sum  # Gross.\n  )\n'
    )
    assert problems() == problems("--accept") == []
    assert (root / ".repoplan/accepted.json").read_bytes() == record


def test_the_first_format_is_read_and_then_replaced(root, problems):
    (root / ".repoplan").mkdir()
    file = root / ".repoplan/accepted.json"
    file.write_bytes(("\ufeff" + VERSION_1.replace("\n", "\r\n")).encode())
    assert problems() == problems("--accept") == []
    assert file.read_text() == (FORMATS / "accepted_v2_scattered.json").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_record_may_have_comments_and_trailing_commas(root, problems, encoding):
    (root / ".repoplan").mkdir()
    typed = "// Read by Zoë\n" + VERSION_1.replace("\n  }", ", /* the last */\n  },")
    (root / ".repoplan/accepted.json").write_text(typed, encoding)
    assert problems() == []
    (root / "shop/till.py").write_text(PAY.replace("return", "return 2 *"))
    assert problems() == [("drift", "docs/index.md:3")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}", "merge conflicts"),
        (b'{"version": 3, "code": []}', "Upgrade"),
        (b'{"version": 1,\n"code": {"a" ""}}', "cannot be read (line 2"),
        (b"", "cannot be read"),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--accept",)])
def test_an_unusable_record_is_named_and_left_alone(root, repoplan, content, cause, flags):
    (root / ".repoplan").mkdir()
    (file := root / ".repoplan/accepted.json").write_bytes(content)
    result = repoplan(root, "check", *flags)
    assert (result.exit_code, file.read_bytes()) == (1, content)
    assert cause in result.stdout


def test_sphinx_roles_are_checked_unless_they_are_only_shown(root, problems, git):
    (root / "mkdocs.yml").unlink()
    (root / "docs/conf.py").write_text('extensions = ["mkdocs_repoplan.sphinx"]\n')
    (root / "docs/index.md").write_text(
        "{repoplan}`pay`\n\n```{note}\n{repoplan}`a cart <Kart>`\n```\n\n```md\n{repoplan}`no`\n```\n"
    )
    (root / "docs/guide.rst").write_bytes(
        b"Type ``:repoplan:`no` x`` for :repoplan:`pay`::\r\n\r\n   :repoplan:`no`\r\n\r\n"
        b".. code-block:: rst\r\n\r\n   :repoplan:`no`\r\n\r\n.. :repoplan:`no`\r\n\r\n"
        b".. note::\r\n\r\n   See :repoplan:`a\r\n   cart <Kart>`.\r\n"
    )
    git(root, "add", "-A")
    broken = [("code-link", "docs/guide.rst:13"), ("code-link", "docs/index.md:4")]
    assert problems("--accept") == broken
    (root / "shop/till.py").write_text(PAY + "    log()\n")
    assert problems() == [*broken, ("drift", "docs/guide.rst:1"), ("drift", "docs/index.md:1")]
