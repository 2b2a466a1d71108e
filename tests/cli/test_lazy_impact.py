"""`impact` follows imports that are made on demand."""

import json


def test_the_impact_of_a_lazy_component_reaches_the_test_of_its_page(make_repo, repoplan):
    root = make_repo(
        {
            "src/chart.tsx": "export default function Main() {}\n",
            "src/app.tsx": 'const Late = lazy(() => import("./chart"))\n'
            "export function App() { return <Late /> }\n",
            "src/app.test.tsx": 'import { App } from "./app"\ntest("shows", () => { App() })\n',
        }
    )
    report = json.loads(repoplan(root, "impact", "Main", "--json").stdout)
    assert {"src/app.tsx::App", "src/app.test.tsx"} <= {block["id"] for block in report["impacted"]}
