import pytest

from mkdocs_repoplan.analysis.request_paths import find_request_paths
from mkdocs_repoplan.system.model import Cited, Effect, EffectKind, EntryKind, EntryPoint, Place, System
from tests.pages.visible_text import rows, words


def module(name, body=""):
    """A module with enough in it to get a page."""
    extras = "".join(f"def {name}_{n}():\n    return {n}\n\n" for n in range(4))
    return f'"""The {name}."""\n{body}\n\n{extras}'


FILES = {
    "README.md": "# Shop\n\nSells things.\n",
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.front.cli:main"\n',
    "shop/__init__.py": "",
    "shop/front/cli.py": module(
        "cli",
        "from shop.orders.desk import Desk\n\ndef banner(): ...\n\n"
        "def main():\n    banner()\n    Desk().handle_order()\n",
    ),
    "shop/front/colours.py": module("colours", "def paint(): ..."),
    "shop/orders/desk.py": module(
        "desk",
        "from shop.store.base import Store\nfrom shop.front.colours import paint\n\n"
        "class Desk:\n    store: Store\n"
        '    def handle_order(self):\n        """Take an order."""\n        self.store.send_order()\n'
        "    def decorate(self):\n        return paint\n",
    ),
    "shop/orders/lines.py": module("lines"),
    "shop/store/base.py": module("base", "class Store:\n    def send_order(self): ...\n"),
    "shop/store/disk.py": module(
        "disk", "from .base import Store\n\nclass Disk(Store):\n    def send_order(self):\n        return 1\n"
    ),
    "tests/test_store.py": "from shop.store.base import *\nclass Fake(Store):\n def send_order(self): ...\n",
}


@pytest.fixture
def built(make_repo, build_site):
    pages = [
        {"slug": name, "title": name.title(), "files": [f"shop/{name}/"]}
        for name in ("front", "orders", "store")
    ]
    root = make_repo(FILES)
    return root, build_site(root, {"pages": pages}).wiki()


def after(page, heading, tag):
    return next(h for h in page.select("h2") if h.text.startswith(heading)).find_next(tag)


def test_each_part_has_its_place_and_a_mere_mention_makes_no_cycle(built):
    page = built[1]["architecture"]
    parts = rows(after(page, "The parts", "table"))
    assert [[row[0], *row[-2:]] for row in parts[:2]] == [
        ["Front", "shop/front/", "Orders"],
        ["Orders", "shop/orders/", "Store"],
    ]
    assert "depend on each other" not in page.text


def test_parts_that_call_each_other_are_named(make_repo, build_site):
    desk = FILES["shop/orders/desk.py"].replace("return paint", "return paint()")
    pages = [{"slug": name, "files": [f"shop/{name}/"]} for name in ("front", "orders", "store")]
    site = build_site(make_repo(FILES | {"shop/orders/desk.py": desk}), {"pages": pages})
    cycle = after(site.wiki()["architecture"], "Parts that depend", "li")
    assert words(cycle) == "Front uses Desk from Orders, which in turn uses paint."


@pytest.mark.parametrize(
    ("layout", "kinds"),
    [
        ("app/{kind}/{name}.py", ("app/routes/", "app/services/")),
        ("app/{name}/{kind}.py", ("routes.py", "services.py")),
        ("app/{name}/{name}_{kind}.py", ("*_routes.py", "*_services.py")),
    ],
)
def test_requests_pass_through_folders_or_through_files_of_a_kind(layout, kinds):
    routes = []
    for name in ("order", "user"):
        handler, service = (
            Place(layout.format(kind=kind, name=name), 1, 1) for kind in ("routes", "services")
        )
        log = Effect(EffectKind.WRITE, "Log", handler)
        write = Effect(EffectKind.WRITE, name.title(), service, (Cited(f"{service.path}::save", handler),))
        routes.append(EntryPoint(EntryKind.ROUTE, f"/{name}s", handler, "POST", effects=(log, write)))
    [path] = find_request_paths(System(tuple(routes)))
    assert (path.kinds, len(path.accesses)) == (kinds, 2)


def test_every_arrow_leads_to_a_line_that_holds_its_label(built):
    root, wiki = built
    arrows = [
        a
        for a in wiki["architecture"].select(".repoplan-diagram svg a.repoplan-cite")
        if not a.get("data-symbol")
    ]
    proofs = [a for a in arrows if a["data-start"] == a["data-end"]]
    assert len(proofs) >= 2
    for arrow in proofs:
        line = (root / arrow["data-path"]).read_text().splitlines()[int(arrow["data-start"]) - 1]
        label = words(arrow.select_one("text")).removeprefix("new ")
        assert label in line or label.lower() in line


def test_left_overs_stay_off_the_map(make_repo, build_site):
    files = FILES | {
        "shop/__init__.py": "def version(): ...\n",
        "shop/odd.py": "def guard(work):\n    work()\n",
        "shop/end.py": "from shop.odd import guard\ndef stop():\n    guard(print)\n",
    }
    wiki = build_site(make_repo(files)).wiki()
    assert "Other modules" not in [box.text.strip() for box in wiki["architecture"].select(".repoplan-box")]
    assert "Other modules" in after(wiki["architecture"], "The parts", "tbody").select("tr")[-1].text
    assert "What the project is for" not in words(wiki["overview"])


def test_a_page_with_files_of_its_own_stays_a_part_beside_those_under_it(make_repo, build_site):
    pages = [
        {"slug": "orders", "files": ["shop/orders/"]},
        {"slug": "store", "files": ["shop/store/"], "parent": "orders"},
    ]
    page = build_site(make_repo(FILES), {"pages": pages}).wiki()["architecture"]
    parts = rows(after(page, "The parts", "table"))
    assert next(row for row in parts if row[0] == "Orders")[-1] == "Store"
