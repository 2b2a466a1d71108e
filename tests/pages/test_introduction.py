"""The authors' words at the top of the overview."""

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.introduction import introduction
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project


def test_a_heading_that_the_readme_has_twice_is_quoted_once(make_repo):
    readme = "# Shop\n\nShop is a till.\n\n## Features\n\n- Fast\n\n## Plugins\n\n### Features\n\n- Small\n"
    run = Run(open_project(make_repo({"README.md": readme, "shop.py": "def ring(): ...\n"}), Settings()))
    sections = introduction(PageContext(run.planned.plan, run.analysis))
    assert [section.key for section in sections] == ["about", "quote:Features"]
