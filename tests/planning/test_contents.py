"""The table of contents reads as a maintainer would write it."""

import pytest

from mkdocs_repoplan.planning.heuristic import plan_pages
from mkdocs_repoplan.planning.survey import SourceSummary, Survey


def components(weights, needs=None, manifests=None):
    sources = {p: SourceSummary((), (), (), w, (needs or {}).get(p, ())) for p, w in sorted(weights.items())}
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


def test_the_types_of_a_typescript_library_are_no_utilities():
    weights = {f"{folder}/{name}.ts": 5 for folder in ("core", "types", "utils") for name in "abcde"}
    assert [page.title for page in components(weights)] == ["Core", "Types", "Utilities"]


def test_a_small_tool_has_few_pages():
    sources = {f"{name}.rs": SourceSummary((), (), (), 20, ()) for name in [*"abcdefghijklmnopq", "main"]}
    survey = Survey(sources, (), (), (), {}, {}, (), commands=("main.rs",), starts=("main.rs",))
    titles = [page.title for page in plan_pages(survey) if page.is_component]
    assert len(titles) <= 5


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


def workspace(weights):
    files = {f"packages/{name}/src/index.ts": weight for name, weight in weights.items()}
    pages = components(files, manifests={f"packages/{name}/package.json": "" for name in weights})
    assert sorted(path for page in pages for path in page.files) == sorted(files)
    return pages


@pytest.mark.parametrize("weight", [1, 7, 40])
@pytest.mark.parametrize("count", [101, 120, 140, 1000])
def test_a_workspace_of_many_packages_is_spread_over_pages(count, weight):
    pages = workspace({f"p{number:03}": weight for number in range(count)})
    assert 8 <= len(pages) <= 135
    assert max(len(page.files) for page in pages) <= count / 8


def test_small_packages_share_pages_by_family_or_by_alphabet_and_a_large_one_keeps_its_own():
    names = [f"acme-plugin-{letter}" for letter in "abcdefgh"] + [f"acme-x{n:03}" for n in range(120)]
    pages = {page.title: page for page in workspace(dict.fromkeys(names, 1) | {"acme-core": 60})}
    assert len(pages["Acme core"].files) == 1
    assert pages["Plugin packages"].purpose.startswith("The packages acme-plugin-a, acme-plugin-b, ")
    assert len(pages["Acme x000 to acme x011"].files) == 12


def homes(pages):
    return {page.title: set(page.files) for page in pages}


def test_an_interface_an_implementation_and_an_inline_half_share_their_namesakes_page():
    weights = {"Cart.h": 20, "Cart-inl.h": 20, "CartInterface.h": 6, "RealCart.h": 40, "CartStore.h": 40}
    assert homes(components(weights)) == {"Cart": {*weights} - {"CartStore.h"}, "Cart store": {"CartStore.h"}}


def test_each_platforms_folder_of_one_name_is_one_page():
    platforms = {f"src/{name}Main/kotlin/zip/{name}.kt": 9 for name in ("common", "jvm")}
    assert homes(components(platforms | {"src/jvmMain/kotlin/Cart.kt": 20}))["Zip"] == {*platforms}


def test_a_package_that_is_nearly_the_whole_monorepo_has_its_parts_at_the_top():
    weights = {"shop/src/cart.ts": 90, "shop/src/till.ts": 90, "plugin/a.ts": 9}
    pages = components(weights, manifests={"shop/package.json": "", "plugin/package.json": ""})
    assert {page.title: page.parent for page in pages} == {"Cart": None, "Till": None, "Plugin": None}


def test_the_projects_own_module_comes_first_from_beside_its_main_folder():
    weights = {"lib/cart.js": 40, "lib/till.js": 40, "shop.js": 3, "index.d.ts": 9}
    titles = [page.title for page in components(weights, manifests={"package.json": "shop"})]
    assert titles == ["Shop", "Cart", "Till", "Entry points"]


def test_a_title_makes_way_only_for_a_standard_page_that_exists():
    assert "Commands" in homes(components({"commands/a.py": 9, "commands/b.py": 9, "cart.py": 20}))


def test_what_the_readme_teaches_gets_a_page_and_comes_first(make_repo, pages):
    functions = "".join(f"def f{n}(): ...\n" for n in range(8))
    files = {
        "README.md": "# A\n\n```sh\npython train.py\n```\n\n```python\nModel().run()\n```\n",
        "layers.py": functions,
        "model.py": "class Model: ...\ndef load(): ...\n",
        "train.py": "import layers\nsteps = 1\n",
    }
    titles = [page.title for page in pages(make_repo(files)).values() if page.is_component]
    assert titles[0] == "Model"
    assert "Train" in titles


def test_a_long_word_is_not_taken_for_two_short_ones():
    source = SourceSummary((), ("temp", "late"), (), 20, ())
    pages = plan_pages(Survey({"templates.py": source}, (), (), (), {}, {}, ()))
    assert pages[-1].title == "Templates"


def test_a_folder_that_defines_nothing_has_no_page():
    weights = {"shop/cart.py": 20, "shop/stubs/__init__.py": 0, "shop/stubs/a/__init__.py": 0}
    assert homes(components(weights)) == {"Cart": {*weights}}


def test_one_small_exception_is_no_page():
    weights = {"Cart.cs": 20, "SoldOutException.cs": 6, "Tag.cs": 1}
    assert set(homes(components(weights))) == {"Cart", "Other code"}
