"""The table of contents reads as a maintainer would write it."""

from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.survey import Source, Survey


def components(weights, needs=None, manifests=None):
    sources = {p: Source((), (), (), w, (needs or {}).get(p, ())) for p, w in sorted(weights.items())}
    pages = plan_pages(Survey(sources, (), (), (), manifests or {}, {}, ()))
    return [page for page in pages if page.is_component]


def test_a_name_in_another_script_gets_a_readable_slug():
    pages = components({"платежи.py": 20, "支付.py": 20})
    assert {page.slug for page in pages} == {"component-platezhi", "component-zhifu"}


def test_the_module_named_after_the_project_comes_first_with_what_it_alone_uses_beside_it():
    weights = {"shop.ts": 20, "cart.ts": 40, "compose.ts": 2, "plugins/a.ts": 9, "plugins/b.ts": 9}
    needs = dict.fromkeys(["shop.ts", "plugins/a.ts", "plugins/b.ts"], ("compose.ts",))
    first = components(weights, needs, {"package.json": "@acme/shop"})[0]
    assert first.files == ("compose.ts", "shop.ts")


def test_internals_get_one_level_of_pages():
    inner = {f"internal/{a}/{b}/{n}.java": 30 for a in "ab" for b in "xy" for n in "pqr"}
    pages = components(inner | {"internal/Z.java": 9} | {f"api/{n}/N.java": 5 for n in range(200)})
    [section] = [page for page in pages if page.title == "Internal"]
    assert [len(page.files) for page in pages if page.parent == section.slug] == [6, 6]


def test_each_package_of_a_monorepo_has_a_page_but_a_crowd_of_trial_apps_shares_one():
    weights = {f"packages/{name}/src/index.ts": 30 for name in ("core", "react")}
    weights |= {f"trials/app{n}/main.ts": 2 for n in range(9)}
    manifests = {"/".join(path.split("/")[:2]) + "/package.json": "" for path in weights}
    assert {page.title for page in components(weights, manifests=manifests)} == {"Core", "React", "Trials"}
