"""Pages follow what an application offers, and what a library's authors write about."""

import json

import pytest

from mkdocs_repoplan.config import PageSetting

MODELS = """from django.db import models

class Order(models.Model):
    total = models.IntegerField()

class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)

class Category(models.Model):
    name = models.TextField()
"""
VIEWS = """from shop import pricing
from shop.models import Category, Order

def list_orders(request):
    return Order.objects.all()

def checkout(request):
    return Order.objects.create(total=rounded(pricing.total()))

def rounded(amount):
    return amount

def list_categories(request):
    return Category.objects.all()

def add_category(request):
    return Category.objects.create()

def health(request):
    return 1
"""
URLS = """from django.urls import path
from shop import views

urlpatterns = [
    path("orders/", views.list_orders),
    path("orders/checkout", views.checkout),
    path("categories/", views.list_categories),
    path("categories/new", views.add_category),
    path("health", views.health),
]
"""
SHOP = {
    "README.md": "# Shop\n",
    "shop/__init__.py": "",
    "shop/settings.py": 'ROOT_URLCONF = "shop.urls"\n',
    "shop/models.py": MODELS,
    "shop/views.py": VIEWS,
    "shop/urls.py": URLS,
    "shop/pricing.py": "def total():\n    return 1\n",
    "shop/category_tree.py": "def depth():\n    return 1\n",
}


def large_class(name, base=""):
    return f"class {name}({base}):\n" + "".join(f"    def step{n}(self): ...\n" for n in range(8))


def titles(pages):
    return [page.title for page in pages.values() if page.is_component]


def names(page):
    return {id.partition("::")[2] for id in page.symbols}


@pytest.fixture
def app(make_repo):
    return make_repo(SHOP)


def test_one_file_of_views_and_one_of_models_serve_several_features(app, pages):
    planned = pages(app)
    orders, categories = planned["feature-orders"], planned["feature-categories"]
    assert names(orders) == {"Order", "OrderLine", "list_orders", "checkout", "rounded"}
    assert names(categories) == {"Category", "list_categories", "add_category"}
    assert (orders.files, categories.files) == (("shop/pricing.py",), ("shop/category_tree.py",))
    homes = [path for page in planned.values() if page.is_component for path in page.files]
    assert sorted(homes) == sorted(path for path in SHOP if path.endswith(".py"))


def test_a_script_that_is_bundled_by_itself_has_a_page(make_repo, pages):
    files = {f"shop/part{n}.py": "def run(): ...\n" for n in range(4)}
    files["rollup.widget.config.js"] = "export default { input: './web/widget/index.js' }\n"
    files["web/widget/index.js"] = "function show() {}\n"
    assert pages(make_repo(SHOP | files))["component-widget"].files == ("web/widget/index.js",)


def test_a_route_for_debugging_is_no_feature(make_repo, pages):
    urls = "from django.conf import settings\nfrom shop import reload\n" + URLS
    urls += 'if settings.DEBUG:\n    urlpatterns.append(path("reload", reload.step0))\n'
    reload = "".join(f"def step{n}(request): ...\n" for n in range(12))
    assert "feature-reload" not in pages(make_repo(SHOP | {"shop/urls.py": urls, "shop/reload.py": reload}))


def test_a_handler_follows_its_url_and_what_it_writes_rather_than_its_name(make_repo, pages):
    renamed = {path: text.replace("checkout", "buy_category") for path, text in SHOP.items()}
    assert "buy_category" in names(pages(make_repo(renamed))["feature-orders"])


def test_a_small_file_joins_the_one_entity_that_it_names_and_uses(make_repo, pages):
    code = "from shop.models import Category\n\ndef rename_category():\n    return Category()\n"
    assert "shop/shelves.py" in pages(make_repo(SHOP | {"shop/shelves.py": code}))["feature-categories"].files


def test_features_come_first_and_supporting_code_last(make_repo, pages):
    functions = "".join(f"def step{n}(): ...\n" for n in range(25))
    support = ["shop/migrations/0001_order.py", "sdk/orders.py", "shop/tests_e2e/order_flow.py"]
    planned = pages(make_repo(SHOP | dict.fromkeys(support, functions)))
    assert titles(planned) == ["Orders", "Categories", "Shop", "Client SDK", "Database migrations"]


def test_the_feature_by_which_the_readme_introduces_the_project_comes_first(make_repo, pages):
    readme = "# Shop\n\nShop sorts what you sell into categories, so that people find what they look for.\n"
    assert titles(pages(make_repo(SHOP | {"README.md": readme})))[:2] == ["Categories", "Orders"]


def test_an_index_file_that_defines_what_the_example_uses_is_the_core(make_repo, pages):
    core = "".join(map(large_class, ("Runner", "State", "Attempt", "Result")))
    files = {"again/__init__.py": core, "again/waits.py": large_class("Wait") + large_class("Pause")}
    files["README.md"] = "# Again\n\n```python\nfrom again import Runner\nRunner()\n```\n"
    assert titles(pages(make_repo(files)))[0] == "Core"


def test_siblings_of_one_base_are_a_feature(make_repo, pages):
    files = {"shop/carriers/base.py": large_class("Carrier")}
    for name in ("air", "bike", "post", "rail", "ship"):
        code = "from shop.carriers.base import Carrier\n" + large_class(f"{name.title()}Carrier", "Carrier")
        files[f"shop/carriers/{name}.py"] = code
    assert set(pages(make_repo(SHOP | files))["feature-carriers"].files) == set(files)


def test_a_subcommand_has_the_code_that_only_it_reaches(make_repo, pages):
    code = "import click\nimport packer, wire\n\n@click.group()\ndef tool(): ...\n"
    for name, call in {"build": "packer.f0()", "upload": "wire.f0()", "version": "pass"}.items():
        code += f"\n@tool.command()\ndef {name}():\n    {call}\n"
    functions = "".join(f"def f{n}(): ...\n" for n in range(12))
    planned = pages(make_repo({"cli.py": code, "packer.py": functions, "wire.py": functions}))
    assert (planned["feature-build"].files, names(planned["feature-build"])) == (("packer.py",), {"build"})
    assert planned["feature-upload"].files == ("wire.py",)
    assert "feature-version" not in planned


def test_a_librarys_headings_name_its_modules_and_divide_a_large_one(make_repo, pages):
    core = "".join(map(large_class, ["Engine", "Option", "Parser", "Reader", "Writer"]))
    files = {
        "README.md": "# Loom\n\n## Custom Authentication\n\n## Option Objects\n",
        "loom/__init__.py": "",
        "loom/core.py": core,
        "loom/auth.py": large_class("Digest"),
        "loom/decorators.py": large_class("Wrapper") + "def help_option(): ...\n",
    }
    planned = pages(make_repo(files))
    assert planned["feature-authentication"].files == ("loom/auth.py",)
    assert names(planned["feature-option"]) == {"Option", "help_option"}


def test_titles_are_spelt_as_the_authors_spell_them(make_repo, pages):
    files = {f"{name}.py": large_class("Client") for name in ("git_hub", "oauth", "feedburner")}
    planned = pages(make_repo(files | {"README.md": "# Loom\n\nIt reads from FeedBurner.\n"}))
    assert set(titles(planned)) == {"GitHub", "OAuth", "FeedBurner"}


def test_a_renamed_symbol_leaves_the_plan_alone(app, plan):
    plan(app)
    before = (app / ".repoplan/plan.json").read_bytes()
    (app / "shop/views.py").write_text(VIEWS.replace("rounded", "to_cents"))
    outcome = plan(app)
    assert (outcome.current, outcome.problems) == (True, ())
    assert (app / ".repoplan/plan.json").read_bytes() == before
    assert all("rounded" not in names(page) for page in outcome.plan.pages)


def test_a_new_file_changes_only_its_feature(app, pages):
    before = pages(app)
    (app / "shop/order_mail.py").write_text("def send(): ...\n")
    after = pages(app)
    assert [slug for slug in after if after[slug].is_component and after[slug] != before[slug]] == [
        "feature-orders"
    ]


def test_a_file_of_the_settings_takes_its_symbols_along(app, pages):
    pages(app)
    planned = pages(app, pages=(PageSetting("tables", files=("shop/models.py",)),))
    assert not any("models.py" in id for page in planned.values() for id in page.symbols)


def test_a_file_that_is_kept_back_leaves_no_symbol_and_no_former_slug(make_repo, plan, git):
    root = make_repo(SHOP | {"shop/falcon_order.py": "def bid(): ...\n"})
    plan(root)
    stored = root / ".repoplan/plan.json"
    earlier = [{"slug": "component-falcon", "files": ["shop/falcon_order.py"]}]
    stored.write_text(json.dumps(earlier))
    assert plan(root, force=True).plan.redirects == (("component-falcon", "feature-orders"),)
    (root / ".gitignore").write_text("falcon_order.py\nmodels.py\n")
    git(root, "rm", "--cached", "shop/falcon_order.py", "shop/models.py")
    assert "component-falcon" not in dict(plan(root).plan.redirects)
    assert "falcon" not in stored.read_text()
    assert "OrderLine" not in stored.read_text()


def test_a_title_from_a_heading_goes_when_its_guide_is_kept_back(make_repo, pages, plan, git):
    code = "".join(f"def step_{n}(): ...\n" for n in range(12))
    guide = "# Falcon hooks\n\nSoon.\n"
    root = make_repo({"loom/hooks.py": code, "loom/threads.py": code, "docs/next.md": guide})
    assert pages(root)["feature-falcon-hooks"].title == "Falcon hooks"
    (root / ".gitignore").write_text("docs/\n")
    git(root, "rm", "--cached", "docs/next.md")
    assert not plan(root, dry_run=True).current
    assert "Hooks" in [page.title for page in pages(root).values()]
    stored = (root / ".repoplan/plan.json").read_text().lower()
    assert not any(word in stored for word in ("falcon", "next"))
    assert plan(root).current


def test_branches_that_add_to_different_features_merge(app, plan, git):
    def commit(branch, path):
        git(app, "checkout", "-q", "-b", branch, "main")
        (app / path).write_text("def send(): ...\n")
        plan(app)
        git(app, "add", path, ".repoplan/plan.json")
        git(app, "commit", "-q", "-m", branch)

    plan(app)
    git(app, "add", ".repoplan/plan.json")
    git(app, "commit", "-q", "-m", "Plan")
    commit("orders", "shop/order_mail.py")
    commit("categories", "shop/category_mail.py")
    git(app, "merge", "-q", "--no-edit", "orders")
    outcome = plan(app)
    assert (outcome.current, outcome.protected) == (True, False)
