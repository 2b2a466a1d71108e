import json

import pytest

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.planning.model import PageKind, PlannedPage
from mkdocs_repoplan.planning.validation import MAX_EVIDENCE_FILES, arrange, evidence_files, validate_pages
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.state import State


@pytest.fixture
def problems():
    return []


@pytest.fixture
def validate(shop, problems):
    inventory = take_inventory(shop)

    def run(*entries):
        valid = validate_pages(entries, inventory)
        problems.extend(valid.problems)
        return valid.pages

    return run


def test_each_entry_that_is_no_page_is_dropped_and_reported(validate, problems):
    bad = ["text", None, {}, *({"slug": slug} for slug in ("../evil", "Upper", "a\n", 3, "a" * 300))]
    assert [page.slug for page in validate(*bad, {"slug": "good"})] == ["good"]
    assert len(problems) == len(bad)


def test_the_first_of_two_equal_slugs_stays(validate, problems):
    assert [page.title for page in validate({"slug": "a", "title": "1"}, {"slug": "a", "title": "2"})] == [
        "1"
    ]
    assert "second page 'a'" in problems[0]


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ({"slug": "routes"}, PageKind.ROUTES),
        ({"slug": "routes", "kind": "remainder"}, PageKind.ROUTES),
        ({"slug": "a", "kind": "routes"}, PageKind.COMPONENT),
        ({"slug": "a", "kind": "Remainder"}, PageKind.REMAINDER),
        ({"slug": "a", "purpose": "The code in a/ that belongs to no other page."}, PageKind.REMAINDER),
        (
            {"slug": "a", "kind": "component", "purpose": "All that belongs to no other page."},
            PageKind.COMPONENT,
        ),
    ],
)
def test_a_page_gets_its_kind_when_it_is_read(validate, entry, kind):
    assert validate(entry)[0].kind is kind


def test_null_files_are_no_files(validate):
    assert validate({"slug": "a", "title": None, "files": None}) == [PlannedPage("a", "")]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../evil", "leaves the repository"),
        ("/outside.py", "leaves the repository"),
        ("gone.py", "no such file"),
        ("", "no such file"),
        ("Billing/Tax.py", "spells it 'billing/tax.py'"),
        (7, "must be text"),
    ],
)
def test_an_unusable_path_is_dropped_with_its_cause(validate, problems, path, cause):
    assert validate({"slug": "a", "files": [path, "stock/order.py"]})[0].files == ("stock/order.py",)
    assert cause in problems[0]


def test_a_page_that_loses_every_file_is_anchored_on_the_readme(validate):
    assert validate({"slug": "a", "files": ["gone.py"]})[0].files == ("README.md",)


@pytest.mark.parametrize("typed", ["stock", ["./stock/"], ["stock/**/*.py"], ["stock\\order.py", "stock/*"]])
def test_files_may_be_named_by_folder_or_pattern(validate, typed):
    assert validate({"slug": "a", "files": typed})[0].files == ("stock/order.py", "stock/shelf.py")


def test_pages_follow_their_parents_and_impossible_parents_are_dropped():
    parents = {"child": "a", "a": "b", "b": "a", "lost": "nowhere"}
    pages = [PlannedPage(slug, "", parent=parent) for slug, parent in parents.items()]
    arranged = arrange(pages)
    assert [(p.title, p.parent) for p in arranged.pages] == [
        ("A", None),
        ("Child", "a"),
        ("B", "a"),
        ("Lost", None),
    ]
    assert len(arranged.problems) == 2


def test_a_stored_plan_is_validated_whenever_it_is_loaded(shop, plan):
    good = plan(shop).plan
    file = shop / ".repoplan/plan.json"
    document = json.loads(file.read_text())
    document["pages"].append({"slug": "../evil", "title": "Evil", "files": []})
    file.write_text(json.dumps(document))
    outcome = plan(shop)
    assert (outcome.plan, outcome.current) == (good, False)
    assert "dropped page '../evil'" in outcome.problems[0].message


def test_evidence_is_capped_and_best_first_while_membership_is_whole(make_repo):
    files = {f"m{number:02}.py": "x = 1\n" for number in range(30)}
    root = make_repo(files | {"z.py": "class Main: ...\n", "empty.py": "", "README.md": "# A\n"})
    inventory = take_inventory(root)
    graph = build_graph(inventory, Cache(State(root / ".repoplan")))
    [page] = validate_pages([{"slug": "a", "files": ["."]}], inventory).pages
    evidence = evidence_files(page, inventory, graph)
    assert (len(page.files), len(evidence), evidence[0]) == (32, MAX_EVIDENCE_FILES, "z.py")
    assert evidence_files(PlannedPage("a", "A", files=("empty.py",)), inventory, graph) == ["README.md"]
