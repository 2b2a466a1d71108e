"""The output and exit codes of `scan`, `plan` and `check`."""

import json


def test_scan_lists_used_and_skipped_files(repoplan, shop):
    root = shop({"blob.bin": b"\0"})
    report = json.loads(repoplan(root, "scan", "--json").stdout)
    assert {"path": "shop/cart.py", "language": "python", "role": "source"} in report["files"]
    assert report["skipped"] == [{"path": "blob.bin", "reason": "binary"}]
    result = repoplan(root, "scan")
    assert ["source", "python", "shop/cart.py"] in map(str.split, result.stdout.splitlines())
    assert result.stderr == "3 files used, 1 skipped.\n"


def test_plan_is_stored_then_reused_unless_forced(repoplan, shop):
    root = shop()
    first = json.loads(repoplan(root, "plan", "--json").stdout)
    stored = json.loads((root / ".repoplan/plan.json").read_text())
    assert [page["slug"] for page in first["pages"]] == [page["slug"] for page in stored["pages"]]
    assert not first["reused"]
    assert json.loads(repoplan(root, "plan", "--json").stdout) == first | {"reused": True}
    assert json.loads(repoplan(root, "plan", "--json", "--force").stdout) == first


def test_a_dry_run_shows_the_plan_and_stores_none(repoplan, shop):
    root = shop()
    assert repoplan(root, "plan", "--dry-run").stdout.startswith("overview ")
    assert not (root / ".repoplan/plan.json").exists()


def test_plan_check_fails_while_the_plan_is_missing_or_stale(repoplan, shop, git):
    root = shop()
    assert repoplan(root, "plan", "--check").exit_code == 1
    repoplan(root, "plan")
    stored = (root / ".repoplan/plan.json").read_bytes()
    assert repoplan(root, "plan", "--check").exit_code == 0
    (root / "shop/till.py").write_text("def pay(): ...\n")
    git(root, "add", "shop")
    assert repoplan(root, "plan", "--check").exit_code == 1
    assert (root / ".repoplan/plan.json").read_bytes() == stored


def test_check_finds_a_link_to_code_that_is_gone(repoplan, shop):
    root = shop({"mkdocs.yml": "plugins: [repoplan]\n", "docs/index.md": "See [it](code:Cart).\n"})
    result = repoplan(root, "check", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"problems": []})
    (root / "shop/cart.py").write_text("class Basket: ...\n")
    result = repoplan(root, "check", "--json")
    [problem] = json.loads(result.stdout)["problems"]
    assert result.exit_code == 1
    assert "index.md" in problem["where"]
    assert "Cart" in problem["message"]
    assert problem["message"] in repoplan(root, "check").stdout
