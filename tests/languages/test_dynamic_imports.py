"""Code that is loaded on demand is linked to the code that loads it."""

import pytest

CHART = "export default function Main() {}\nexport function Chart() {}\n"


@pytest.mark.parametrize(
    ("loader", "component"),
    [
        ('lazy(() => import("./chart"))', "Main"),
        ('React.lazy(async () => await import(/* webpackChunkName: "a" */ "./chart"))', "Main"),
        ("dynamic(function () { return import(`./chart`) }, { ssr: false })", "Main"),
        ('lazy(() => import("./chart").then((m) => ({ default: m.Chart })))', "Chart"),
        ('dynamic(() => import("./chart").then(m => m.Chart))', "Chart"),
    ],
)
def test_showing_a_lazy_component_calls_it(graph_of, loader, component):
    app = f"const Late = {loader}\nexport function App() {{ return <Late /> }}\n"
    found = graph_of({"chart.tsx": CHART, "app.tsx": app})
    assert found.ids("App") == {f"chart.tsx::{component}"}


@pytest.mark.parametrize(
    ("statement", "relation", "export"),
    [
        ('import("./chart").then((m) => m.Chart())', "calls", "Chart"),
        ('import("./chart").then(m => { m.default() })', "calls", "Main"),
        ('import("./chart").then(function ({ Chart: draw }) { draw() })', "calls", "Chart"),
        ('(await import("./chart")).Chart()', "calls", "Chart"),
        ('const [a, { Chart }] = await Promise.all([go(), import("./chart")]); Chart()', "calls", "Chart"),
        ('route({ component: () => import("./chart") })', "uses", "Main"),
        ('route({ loadComponent: () => import("./chart").then((m) => m.Chart) })', "uses", "Chart"),
        ('withRetry(() => import("./chart").then(({ Chart }) => ({ default: Chart })))', "uses", "Chart"),
    ],
)
def test_every_form_of_import_reaches_the_export(graph_of, statement, relation, export):
    found = graph_of({"chart.ts": CHART, "app.ts": f"export async function load() {{ {statement} }}\n"})
    assert found.targets("load", relation) == {export}


def test_the_handler_of_a_failed_import_is_not_given_the_module(graph_of):
    app = 'export function load() { import("./chart").then(null, (error) => error.Chart()) }\n'
    assert graph_of({"chart.ts": CHART, "app.ts": app}).ids("load") == set()


@pytest.mark.parametrize(
    "statement",
    [
        'importlib.import_module("shop.chart").draw()',
        'import_module(".chart", __package__).draw()',
        'import_module(".chart", package="shop").draw()',
        '__import__("shop.chart").chart.draw()',
        '__import__("shop.chart", fromlist=["draw"]).draw()',
        'import_string("shop.chart.draw")()',
    ],
)
def test_python_imports_by_a_written_name(graph_of, statement):
    app = f"import importlib\nfrom importlib import import_module\ndef load():\n    {statement}\n"
    found = graph_of({"shop/__init__.py": "", "shop/chart.py": "def draw(): ...\n", "shop/app.py": app})
    assert "shop/chart.py" in found.targets("shop/app.py", "imports")
    assert [edge.target for edge in found.graph.edges if edge.relation == "calls"] == ["shop/chart.py::draw"]
