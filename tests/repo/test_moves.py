"""Where a missing file has gone, by real git."""

import pytest

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.kept_back import find_kept_back

LICENCE = "# Anyone may use this file for any purpose, provided that this notice stays in it.\n"
FILES = {
    ".gitignore": "vault/\n",
    "app/cart.py": f"{LICENCE}from app.rates import rate\n",
    "app/rates.py": f"{LICENCE}def rate(kind):\n    return {{'low': 1, 'high': 2}}[kind]\n",
}


def test_a_file_is_found_by_its_lines_within_a_larger_and_reformatted_one(make_repo, git):
    root = make_repo(FILES)
    git(root, "rm", "-q", "app/rates.py")
    git(root, "commit", "-qm", "Remove the rates")
    (root / "vault").mkdir()
    (root / "vault/other.py").write_text(f"{LICENCE}x = 1\n")
    assert find_kept_back({"app/rates.py": ""}, take_inventory(root)) == set()
    text = FILES["app/rates.py"].replace("'", '"') + "".join(f"x{n} = {n}\n" for n in range(99))
    (root / "vault/all.py").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert find_kept_back({"app/rates.py": ""}, take_inventory(root)) == {"app/rates.py", "vault/all.py"}


def test_a_rename_on_a_merged_branch_is_followed_within_a_subfolder(make_repo, git):
    root = make_repo(FILES)
    git(root, "switch", "-qc", "side")
    git(root, "mv", "app/rates.py", "app/tarifé.py")
    git(root, "commit", "-qm", "Rename the rates")
    git(root, "switch", "-q", "main")
    git(root, "merge", "-q", "--no-ff", "--no-edit", "side")
    (root / "app/tarifé.py").write_text("x = 1\n")
    assert find_kept_back({"rates.py": ""}, take_inventory(root / "app")) == set()
    inventory = take_inventory(root / "app", ["tarifé.py"])
    assert find_kept_back({"rates.py": ""}, inventory) == {"rates.py", "tarifé.py"}


@pytest.mark.parametrize(
    "path", ["", "/vault/a.py", "../vault/a.py", "a\0.py", "--all", ":(a", "a" * 300 + "/a.py"], ids=range(7)
)
def test_a_stored_path_that_names_no_file_is_not_kept_back(make_repo, path):
    assert find_kept_back({path: "Falcon"}, take_inventory(make_repo(FILES))) == set()
