"""One page's Markdown, from page data."""

from dataclasses import replace

import pytest

from mkdocs_repoplan.errors import RepositoryError
from mkdocs_repoplan.pages.model import Citation, Explanation, Heading, Page, Paragraph, Section, Statement
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.site.export.pages import Export


def markdown(make_repo, cited):
    prose = Explanation((Paragraph((Statement(("It adds.",), (replace(cited, label="1"),)),)),), stale=True)
    page = Page("sums", "Sums", "", None, (Section("about", Heading("About"), (prose,), (cited,)),))
    inventory = take_inventory(make_repo({"a.py": "x = 1\n"}, commit=False))
    return Export([page], inventory, None, publish_source=False).markdown("sums")


def test_a_models_words_are_marked(make_repo):
    assert markdown(make_repo, Citation("a.py", 1, 1)) == (
        "# Sums\n\n## About\n\n"
        "> **Written by a model. Stale: the code has changed since, so this may be out of date.**\n>\n"
        "> It adds. a.py:L1-L1\n\nSources: a.py:L1-L1\n"
    )


def test_a_false_citation_is_refused(make_repo):
    with pytest.raises(RepositoryError, match="lies outside the file"):
        markdown(make_repo, Citation("a.py", 1, 9))
