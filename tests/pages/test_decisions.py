"""The page on the reasons that the authors gave."""

import pytest

CODE = '''
def store():
    # We keep prices in cents rather than as floats, because sums of floats drift after many orders.
    pass


def fetch():
    """Read an order.

    This deliberately skips the cache, since a stale order would be charged to the customer twice.
    """
    # Loop over the lines because each one has its own price and its own tax and its own discount.
    pass


def send():
    # TODO: we use a file instead of a queue because nobody has had the time to set up a broker yet.
    pass
'''
README = """# Shop

Sells things to people who walk in from the street.

## Why a single process?

A shop has one till and few customers, so that a second process would only add ways to fail.

## Why do I get an error?

You have not opened the shop yet, which must be done each morning before the first customer comes.
"""


def record(title, status):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\nWe store all in {title}.\n"


@pytest.fixture
def decisions_of(make_repo, build_site):
    def build(files, **options):
        page = build_site(make_repo({"shop.py": CODE} | files), options).wiki().get("decisions")
        return page and " ".join(page.text.split())

    return build


def test_the_page_gathers_sections_records_and_comments_that_give_a_reason(decisions_of):
    records = {"adr/1.md": record("CSV", "Superseded by 2"), "adr/2.md": record("SQLite", "Accepted")}
    said = decisions_of({"README.md": README} | records)
    assert "Why a single process? A shop has one till" in said
    assert "CSV superseded SQLite accepted We store all in SQLite." in said
    assert "store: We keep prices in cents" in said and "fetch: This deliberately skips" in said
    assert not any(words in said for words in ("get an error", "all in CSV", "Loop over", "broker"))


def test_a_comparison_and_a_limit_are_reasons_but_advice_and_jottings_are_none(decisions_of):
    sections = {
        "How is it different from a mall?": "It has one till",
        "Feature requests": "It is in a feature freeze",
        "Why run it in a container?": "That is quick",
    }
    more = ", as all who have worked here for long will gladly tell a newcomer."
    readme = "# Shop\n\n" + "\n\n".join(f"## {title}\n\n{text}{more}" for title, text in sections.items())
    jotting = "# since this is the same line, we add the counts rather than the prices of both\ncount = 1\n"
    said = decisions_of({"README.md": readme, "lines.py": jotting})
    assert "one till" in said and "feature freeze" in said
    assert "is quick" not in said and "same line" not in said


def test_a_comment_or_two_make_no_page(decisions_of):
    assert decisions_of({}) is None


def test_a_site_without_source_quotes_no_comment(decisions_of):
    said = decisions_of({"README.md": README}, publish_source=False)
    assert "deliberately skips" in said and "in cents" not in said
