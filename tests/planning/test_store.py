import json
import logging

import pytest

from mkdocs_repoplan.config import PageSetting
from mkdocs_repoplan.planning.document import plan_document

MINE = [{"slug": "money", "title": "Money", "files": ["billing/"]}]


def stored(root):
    return root / ".repoplan/plan.json"


def store(root, content):
    stored(root).parent.mkdir(exist_ok=True)
    stored(root).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return stored(root).read_bytes()


def backups(root):
    return sorted(file.read_bytes() for file in stored(root).parent.glob("*.bak"))


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def test_a_matching_plan_is_reused_and_not_rewritten(shop, plan):
    first = plan(shop)
    assert [page["slug"] for page in json.loads(stored(shop).read_text())["pages"]] == [
        page.slug for page in first.plan.pages
    ]
    before = stored(shop).stat()
    second = plan(shop)
    assert (first.reused, first.current, second.reused, second.current) == (False, False, True, True)
    assert second.plan == first.plan
    assert stored(shop).stat().st_ino == before.st_ino
    assert not plan(shop, force=True).reused


@pytest.mark.parametrize("options", [{"dry_run": True}, {"writable": False}])
@pytest.mark.parametrize("content", [None, b"{oops"])
def test_a_dry_run_or_read_only_state_plans_and_writes_nothing(shop, pages, options, content):
    if content:
        store(shop, content)
    assert "component-billing" in pages(shop, **options)
    assert [file.read_bytes() for file in shop.glob(".repoplan/plan*")] == ([content] if content else [])


@pytest.mark.parametrize(
    ("path", "text", "same"),
    [
        ("billing/tax.py", '\n\ndef run():\n    """Tax."""\n    rate = 2\n    return rate\n', True),
        ("README.md", "# Shop\n\nMore words.\n\n```sh\n# a comment\n```\n", True),
        ("notes.txt", "Buy milk.\n", True),
        ("billing/tax.py", "def levy():\n    return 1\n", False),
        ("billing/tax.py", "import billing.invoice\ndef run():\n    return 1\n", False),
        ("billing/empty.py", "", False),
        ("README.md", "# Shop\n\nRefunds\n-------\n", False),
        ("pyproject.toml", '[project]\nname = "shop"\n', False),
    ],
)
def test_the_fingerprint_follows_structure_and_not_text(shop, plan, path, text, same):
    before = plan(shop).plan.fingerprint
    (shop / path).write_text(text)
    after = plan(shop)
    assert (after.plan.fingerprint == before) == same
    # Only a source file that comes or goes changes the stored plan.
    assert after.reused == after.current == (path != "billing/empty.py")
    assert not backups(shop)


def test_the_plan_is_the_same_in_another_folder(make_repo, plan):
    roots = [make_repo({"a.py": "x = 1\n", "b.py": "y = 1\n"}, name=name) for name in ("one", "two")]
    assert plan(roots[0]).plan == plan(roots[1]).plan
    assert stored(roots[0]).read_bytes() == stored(roots[1]).read_bytes()


def test_corrupt_plans_are_set_aside_and_planned_again(shop, plan, caplog):
    contents = [b"", b"{not json", b'{"pages": 3}', b"null", b"\xff\xfe\xfd", b"[" * 100_000]
    for content in contents:
        store(shop, content)
        outcome = plan(shop)
        assert (outcome.plan.pages[0].slug, outcome.current) == ("overview", False)
        assert plan(shop).reused
    assert backups(shop) == sorted(filter(None, contents))
    assert not warnings(caplog)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{\r\n<<<<<<< HEAD\r\n1\r\n=======\r\n2\r\n>>>>>>> other\r\n}", "merge conflicts"),
        (b'{"version": 4, "pages": {}}', "newer version"),
    ],
)
def test_a_conflicted_or_newer_plan_is_untouched_and_reported(shop, plan, content, cause):
    store(shop, content)
    outcome = plan(shop)
    assert (outcome.plan.pages[0].slug, outcome.current) == ("overview", False)
    assert stored(shop).read_bytes() == content
    assert [cause in problem.message for problem in outcome.problems] == [True]
    plan(shop, force=True)
    assert plan(shop).reused
    assert backups(shop) == [content]


@pytest.mark.parametrize(
    "content", [MINE, {"pages": MINE}, {"version": 1, "planner": "Manual", "pages": MINE}]
)
def test_a_manual_plan_is_followed_as_written(shop, plan, caplog, content):
    caplog.set_level(logging.INFO)
    written = store(shop, content)
    outcome = plan(shop)
    assert (outcome.plan.planner, outcome.current) == ("manual", True)
    assert [page.slug for page in outcome.plan.pages] == ["overview", "money"]
    assert "gives no page to stock/order.py, stock/shelf.py" in caplog.text
    assert stored(shop).read_bytes() == written


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_the_plan_in_another_editor_is_no_edit(shop, plan, encoding):
    plan(shop)
    document = json.loads(stored(shop).read_text())
    store(shop, json.dumps(document, indent=4, sort_keys=True).replace("\n", "\r\n").encode(encoding))
    assert plan(shop).reused
    (shop / "stock/new.py").write_text("x = 1\n")
    plan(shop)
    assert "stock/new.py" in stored(shop).read_text()


def test_a_hand_edited_plan_is_replaced_only_by_force(shop, plan, pages):
    plan(shop)
    edited = store(shop, stored(shop).read_bytes().replace(b'"Stock"', b'"Warehouse"'))
    assert plan(shop).current
    (shop / "stock/new.py").write_text("x = 1\n")
    page = pages(shop)["component-stock"]
    assert (page.title, "stock/new.py" in page.files) == ("Warehouse", True)
    assert not plan(shop).current
    assert stored(shop).read_bytes() == edited
    assert pages(shop, force=True)["component-stock"].title == "Stock"
    assert backups(shop) == [edited]


HAND_EDITS = {
    "purpose": lambda pages: pages[0].update(purpose="Mine."),
    "parent": lambda pages: pages[4].update(parent="component-billing"),
    "slug": lambda pages: pages[4].update(slug="stock"),
    "kind": lambda pages: pages[4].update(kind="remainder"),
    "after": lambda pages: pages[3].update(after="component-stock"),
    "own key": lambda pages: pages[3].update(note="Ask Zoë."),
    "removed file": lambda pages: pages[3]["files"].pop(),
    "moved file": lambda pages: pages[4]["files"].append(pages[3]["files"].pop()),
    "shared file": lambda pages: pages[4]["files"].append("billing/tax.py"),
    "missing file": lambda pages: pages[4]["files"].append("stock/missing.py"),
    "folder": lambda pages: pages[4].update(files=["stock/"]),
    "added page": lambda pages: pages.append({"slug": "mine"}),
    "removed first page": lambda pages: pages.pop(0),
    "removed last page": lambda pages: pages.pop(),
    "moved page": lambda pages: pages.insert(3, pages.pop()),
}


@pytest.mark.parametrize("edit", HAND_EDITS)
def test_no_kind_of_hand_edit_is_overwritten(shop, plan, edit):
    plan(shop)
    document = json.loads(stored(shop).read_text())
    HAND_EDITS[edit](document["pages"])
    edited = store(shop, document)
    (shop / "mail.py").write_text("x = 1\n")
    assert plan(shop).protected
    assert stored(shop).read_bytes() == edited


def test_added_pages_keep_their_place_and_the_main_list_stays(shop, plan):
    plan(shop)
    before = json.loads(stored(shop).read_text())["pages"]
    for folder in ("web", "mail", "audit"):
        (shop / folder).mkdir()
        for name in "ab":
            (shop / folder / f"{name}.py").write_text("def run(): ...\n")
        unsaved = plan(shop, dry_run=True).plan
        assert unsaved == plan(shop).plan == plan(shop).plan
    assert json.loads(stored(shop).read_text())["pages"][: len(before)] == before
    assert [page.title for page in unsaved.pages[3:]] == ["Audit", "Billing", "Mail", "Stock", "Web"]
    plan(shop, force=True)
    assert '"after"' not in stored(shop).read_text()


def test_a_purpose_that_was_edited_is_no_stock_one(shop, pages):
    pages(shop)
    assert pages(shop)["component-stock"].has_stock_purpose
    store(shop, stored(shop).read_bytes().replace(b"The code in stock/.", b"The code in store."))
    assert not pages(shop)["component-stock"].has_stock_purpose


def test_a_comment_is_a_hand_edit(shop, plan):
    plan(shop)
    edited = store(shop, b"// Ask before you change this.\n" + stored(shop).read_bytes())
    assert plan(shop).current
    (shop / "mail.py").write_text("x = 1\n")
    plan(shop)
    assert stored(shop).read_bytes() == edited


def test_a_heuristic_plan_of_version_1_is_planned_again(shop, plan):
    first = plan(shop, dry_run=True).plan
    store(shop, plan_document(first))
    outcome = plan(shop)
    assert (outcome.plan, outcome.current) == (first, False)
    assert (json.loads(stored(shop).read_text())["version"], backups(shop)) == (3, [])


def test_an_edited_version_1_is_followed_and_never_rewritten(shop, plan, pages):
    document = plan_document(plan(shop, dry_run=True).plan)
    document["pages"][-1]["title"] = "Warehouse"
    written = store(shop, document)
    assert plan(shop).current
    (shop / "stock/new.py").write_text("x = 1\n")
    assert pages(shop)["component-stock"].title == "Warehouse"
    assert stored(shop).read_bytes() == written


def test_a_backup_is_not_left_to_commit(shop, plan, git):
    store(shop, b"{oops")
    plan(shop)
    assert backups(shop) == [b"{oops"]
    assert git(shop, "status", "--porcelain", "-uall") == "?? .repoplan/plan.json"


def test_a_page_taken_out_of_the_settings_leaves_no_trace(shop, plan):
    first = plan(shop).plan.pages
    plan(shop, pages=(PageSetting("pay", files=("billing/tax.py",)), PageSetting("component-stock", "Mine")))
    assert plan(shop).plan.pages == first


def test_a_growing_project_is_regrouped(make_repo, pages):
    root = make_repo({"shop/cart.py": "def add(): ...\n"})
    pages(root)
    for folder in ("billing", "stock", "mail"):
        (root / "shop" / folder).mkdir()
        for name in "abcd":
            code = "".join(f"def {name}{n}(): ...\n" for n in range(12))
            (root / "shop" / folder / f"{name}.py").write_text(code)
        grown = pages(root)
    assert {page.files for page in grown.values()} == {
        page.files for page in pages(root, force=True).values()
    }


def test_an_outdated_model_plan_is_kept_and_fitted(shop, plan, caplog):
    money = {"slug": "money", "title": "Money", "files": ["billing/tax.py", "billing/gone.py"]}
    written = store(shop, {"version": 1, "planner": "model", "fingerprint": "old", "pages": [money]})
    outcome = plan(shop)
    assert (outcome.plan.planner, outcome.reused, outcome.current) == ("model", False, False)
    slugs = [page.slug for page in outcome.plan.pages]
    assert slugs == ["overview", "installation", "architecture", "money", "component-stock"]
    assert outcome.plan.pages[3].files == ("billing/tax.py", "billing/invoice.py")
    assert stored(shop).read_bytes() == written
    assert not warnings(caplog)


def test_a_replan_keeps_slugs_by_file_overlap(make_repo, pages):
    root = make_repo({f"{folder}/{name}.py": "x = 1\n" for folder in ("foo-bar", "other") for name in "ab"})
    assert pages(root)["component-foo-bar"].files[0] == "foo-bar/a.py"
    (root / "Foo Bar").mkdir()
    for name in "ab":
        (root / f"Foo Bar/{name}.py").write_text("x = 1\n")
    after = pages(root)
    assert after["component-foo-bar"].files[0] == "foo-bar/a.py"
    assert after["component-foo-bar-2"].files[0] == "Foo Bar/a.py"


def test_pages_of_the_settings_claim_their_slugs_and_files(shop, plan, pages):
    asked = (
        PageSetting("component-stock", "Taxes", files=("billing/tax.py",), parent="architecture"),
        PageSetting("overview", "Welcome"),
    )
    plan(shop)
    assert not plan(shop, pages=asked, dry_run=True).current
    planned = pages(shop, pages=asked)
    assert planned == pages(shop, pages=asked)
    assert (planned["overview"].title, planned["overview"].files[0]) == ("Welcome", "README.md")
    assert [p.slug for p in planned.values() if p.is_component and "billing/tax.py" in p.files] == [
        "component-stock"
    ]
    assert planned["component-stock"].parent == "architecture"
    assert planned["component-stock-2"].files == ("stock/order.py", "stock/shelf.py")


def test_the_settings_take_files_from_a_manual_plan(shop, pages):
    store(shop, MINE)
    assert list(pages(shop, pages=(PageSetting("pay", files=("billing",)),))) == ["overview", "pay"]


def test_hidden_pages_stay_hidden_and_their_children_move_up(shop, pages, caplog):
    options = {
        "hide": ("Component-Stock", "changelog"),
        "pages": (PageSetting("tax", files=("billing/tax.py",), parent="component-stock"),),
    }
    for _ in range(2):
        planned = pages(shop, **options)
        assert not any("stock/order.py" in page.files for page in planned.values() if page.is_component)
        assert planned["tax"].parent is None
    assert not warnings(caplog)


def test_hiding_an_unknown_page_suggests_the_right_slug(shop, plan):
    [problem] = plan(shop, hide=("stock",)).problems
    assert "Did you mean 'component-stock'?" in problem.message
