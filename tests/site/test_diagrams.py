"""The geometry of diagrams, and the SVG that shows it."""

import random
from itertools import combinations
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from material.plugins.search.plugin import Parser

from mkdocs_repoplan.pages.model import Arrow, Box, CallSequence, Citation, Diagram, PageLink, Stroke
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.site.diagrams import lay_out, layers
from mkdocs_repoplan.site.diagrams.text_metrics import wrap_text
from mkdocs_repoplan.site.links import Links, Site
from mkdocs_repoplan.site.render import Renderer

PROOF = Citation("cart.py", 3, 4)


def boxes(*names):
    return tuple(Box(name, name, PageLink("cart", name)) for name in names)


def show(node):
    site = Site(Inventory(Path(), {}), None, {"cart": "wiki/cart/"})
    return str(Renderer(None).blank(Links(site, "wiki/")).html(node))


def distance(point, area):
    return max(abs(point.x - area.x) - area.width / 2, abs(point.y - area.y) - area.height / 2)


@pytest.mark.parametrize("seed", range(12))
def test_arrows_join_their_boxes_and_no_text_is_covered(seed):
    chance = random.Random(seed)
    names = [f"{'Part' * chance.randint(1, 5)}{index}" for index in range(chance.randint(1, 15))]
    arrows = tuple(
        Arrow(*chance.choices(names, k=2), chance.choice(["", "3 calls"]), PROOF, chance.choice(list(Stroke)))
        for _ in range(chance.randint(0, 25))
    )
    drawing = lay_out(Diagram("Parts", boxes(*names), arrows))
    areas = {shape.box.key: shape.area for shape in drawing.boxes}
    assert tuple(connector.arrow for connector in drawing.connectors) == arrows
    for connector in drawing.connectors:
        assert abs(distance(connector.curve[0], areas[connector.arrow.source])) < 3
        assert abs(distance(connector.tip, areas[connector.arrow.target])) < 3
        assert len(connector.curve) % 3 == 1
    tags = [connector.label.area for connector in drawing.connectors if connector.label]
    for a, b in combinations([*areas.values(), *tags], 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2


@pytest.mark.parametrize(("count", "axis"), [(3, "y"), (14, "x")])
def test_heirs_stand_below_their_base_or_beside_it_when_many(count, axis):
    heirs = [f"PaymentMethod{index}" for index in range(count)]
    arrows = tuple(Arrow(heir, "Base", "extends", PROOF, Stroke.INHERITS) for heir in heirs)
    drawing = lay_out(Diagram("Payments", boxes("Base", *heirs), arrows))
    base, *others = drawing.boxes
    assert all(getattr(base.centre, axis) < getattr(heir.centre, axis) for heir in others)
    assert drawing.frame.width <= 750


def test_a_style_in_which_graphviz_loses_an_arrow_is_passed_over():
    names = """BlockMatrix/blockmatrix.py,BlockDiagMatrix/blockmatrix.py,MatMul/matmul.py,Inverse/inverse.py,
        MatPow/matpow.py,Determinant/determinant.py,Identity/special.py,ZeroMatrix/special.py,
        KroneckerProduct/kronecker.py,PrettyPrinter/in Pretty,MatrixExpr/in Expressions,
        Mul/in Core: Function"""
    texts = [name.strip().split("/") for name in names.split(",")]
    parts = tuple(Box(f"{key:x}", label, PROOF, note) for key, (label, note) in enumerate(texts))
    heirs, makers = ["2b", "0a", "8a", "7a", "10", "4a", "2a", "6a", "34"], ["90", "05", "07", "42"]
    arrows = [Arrow(*ends, "extends", PROOF, Stroke.INHERITS) for ends in heirs]
    arrows += [Arrow(*ends, "creates", PROOF, Stroke.CALLS) for ends in makers]
    drawing = lay_out(Diagram("Matrices", parts, tuple(arrows)))
    assert len(drawing.connectors) == len(arrows) and drawing.frame.width <= 750


def test_a_diagram_without_any_layout_is_shown_as_text(monkeypatch):
    monkeypatch.setattr(layers, "_statements", lambda *_: ["->"])
    figure = BeautifulSoup(
        show(Diagram("Parts", boxes("a", "b"), (Arrow("a", "b", "", PROOF),))), "html.parser"
    )
    assert figure.select_one("details[open] li").text == "a uses b, cart.py:L3-L4"


def test_calls_run_down_the_lanes_in_order():
    calls = [("a", "b"), ("b", "b"), ("b", "c"), ("c", "a")]
    arrows = tuple(Arrow(*call, "send_single_request", PROOF, Stroke.CALLS) for call in calls)
    drawing = lay_out(CallSequence("Paying", boxes(*"abc"), arrows))
    lanes = {shape.centre.x: shape.box.key for shape in drawing.boxes}
    assert [(lanes[each.curve[0].x], lanes[each.tip.x]) for each in drawing.connectors] == calls
    for earlier, later in combinations(drawing.connectors, 2):
        assert earlier.tip.y < later.label.area.top


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", ()),
        ("AsyncBaseTransport", ("AsyncBase", "Transport")),
        ("Client._send_request", ("Client._send_", "request")),
        ("注文" * 5, ("注文" * 4, "注文")),
        ("注" * 99, ("注" * 8, "注" * 8, "注" * 8 + "…")),
    ],
)
def test_labels_wrap_where_names_divide(text, lines):
    assert wrap_text(text, 10, 80).lines == lines


@pytest.mark.parametrize("kind", [Diagram, CallSequence])
def test_a_figure_is_links_and_text(kind):
    odd = '</title><b id="x">"]; a->b \\N'
    parts = (Box(odd, odd, PageLink("cart", odd), odd), Box("pay", "pay", Citation("pay.py", 1, 9, "pay")))
    node = kind(odd, parts, (Arrow(odd, "pay", odd, PROOF),), "Two helpers are left out.")
    html = show(node)
    figure = BeautifulSoup(html, "html.parser").select_one(".repoplan-diagram")
    assert html == show(node) and not figure.select("b, [id]")
    page, symbol = figure.select("svg .repoplan-box a")
    assert (page["href"], symbol["data-symbol"]) == ("../wiki/cart/", "pay")
    arrow = figure.select_one("svg .repoplan-arrow a.repoplan-cite")
    assert (arrow["data-path"], arrow["data-start"], arrow["data-end"]) == ("cart.py", "3", "4")
    assert figure.li.text == f"{odd} uses pay ({odd}), cart.py:L3-L4"
    assert "Two helpers are left out." in figure.figcaption.text


def test_search_skips_a_figure_and_nothing_else():
    parser = Parser()
    parser.feed(f"<p>Before</p>{show(Diagram('Parts', boxes('Cart'), ()))}<p>After</p>")
    assert "".join(parser.data[0].text) == "<p>Before</p><p>After</p>"
