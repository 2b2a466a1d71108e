"""Pages whose members are classes and functions."""

import pytest

from mkdocs_repoplan.config import PageSetting
from mkdocs_repoplan.planning.document import plan_document


@pytest.mark.parametrize(
    "typed", ["billing/tax.py::run", "tax.py::run", " tax.py::run() ", ".\\billing\\tax.py::run"]
)
def test_a_page_of_the_settings_takes_a_symbol_and_leaves_its_file(shop, plan, typed):
    outcome = plan(shop, pages=(PageSetting("tax", symbols=(typed,)),))
    pages = {page["slug"]: page for page in plan_document(outcome.plan)["pages"]}
    assert (pages["tax"]["files"], pages["tax"]["symbols"]) == ([], ["billing/tax.py::run"])
    assert "billing/tax.py" in pages["component-billing"]["files"]
    assert not outcome.problems


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("run", "fits 4 symbols"), ("runn", "Did you mean"), ("tax.py", "belongs under `files`")],
)
def test_a_name_that_fits_no_single_definition_is_a_problem(shop, plan, typed, advice):
    [problem] = plan(shop, pages=(PageSetting("tax", symbols=(typed,)),)).problems
    assert advice in problem.message
