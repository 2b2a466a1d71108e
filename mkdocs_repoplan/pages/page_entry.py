"""The line that stands for a page in a list of pages, also on the home page that a site gets."""

from mkdocs_repoplan.pages.model import Line, Page, PageLink
from mkdocs_repoplan.planning.model import PlannedPage


def page_entry(page: PlannedPage | Page) -> Line:
    """Return a link to a page, with its purpose."""
    link = PageLink(page.slug, page.title)
    return (link, f": {page.purpose}") if page.purpose else (link,)
