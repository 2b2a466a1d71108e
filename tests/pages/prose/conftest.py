"""A small shop, whose pages are written by the stand-in for a model."""

import json

import msgspec
import pytest

from mkdocs_repoplan.config import Settings
from mkdocs_repoplan.pages.citations import verify_pages
from mkdocs_repoplan.pages.context import PageContext
from mkdocs_repoplan.pages.model import Explanation
from mkdocs_repoplan.pages.prose.explanations import explain
from mkdocs_repoplan.pages.writers import write_pages
from mkdocs_repoplan.pipeline import Run
from mkdocs_repoplan.project import open_project

CART = '''class Cart:
    """Holds what a customer wants."""

    def __init__(self):
        self.items = []

    def total(self, tax_rate):
        return sum(self.items) * (1 + tax_rate)
'''
PAY = """from shop.cart import Cart


def charge(card, amount):
    return card.debit(amount)


def check_out(card, cart: Cart):
    return charge(card, cart.total(0.2))
"""
FILES = {
    "README.md": "# Shop\n\nA shop on PayFast. It reads `.shoprc`, and sends the `receipt` header.\n",
    "shop/cart.py": CART,
    "shop/pay.py": PAY,
}
PAGES = {"cart": "shop/cart.py", "pay": "shop/pay.py"}


class Shop:
    """A repository and its model. `pages` has by slug a file, or the settings of a page."""

    def __init__(self, root, server):
        self.root, self.server = root, server
        self.stored = root / ".repoplan/prose"
        server.answer = lambda request: request.prose("It does its work.")

    def run(self, *, model=True, dry_run=False, pages=PAGES, only=None, hide=(), **llm):
        planned = [
            {"slug": slug, "title": slug.title()} | ({"files": [page]} if isinstance(page, str) else page)
            for slug, page in pages.items()
        ]
        run = Run(open_project(self.root, msgspec.convert({"pages": planned, "hide": hide}, Settings)))
        context = PageContext(run.planned.plan, run.analysis)
        written = [page for page in write_pages(context) if only in (None, page.slug)]
        client = self.server.client(run.project.state, **llm) if model else None
        self.server.requests.clear()
        result = explain(written, context, run.project.state, client, dry_run=dry_run)
        assert verify_pages(result.pages, run.inventory) == []
        self.pages = {page.slug: page for page in result.pages}
        return result

    def writes(self, *sections):
        """Have the next page be these sections. A claim is its text, and words from its evidence's titles."""

        def page(request):
            def claim(text, *cited):
                ids = [id for id, title in request.evidence.items() if any(word in title for word in cited)]
                return {"text": text, "evidence": ids if cited else ["E1"]}

            def block(given):
                given = given if isinstance(given, dict) else {"claims": given}
                claims = [claim(each) if isinstance(each, str) else claim(*each) for each in given["claims"]]
                return given | {"claims": claims}

            return {
                "sections": [{"heading": each[0], "blocks": list(map(block, each[1:]))} for each in sections]
            }

        self.server.replies.append(page)

    @property
    def calls(self):
        return [request.name for request in self.server.requests]

    def files(self):
        return {file: file.read_bytes() for file in self.stored.rglob("*.json")}

    def texts(self, slug="cart"):
        sections = json.loads((self.stored / slug / "page.json").read_text())["sections"]
        return [claim["text"] for s in sections for block in s["blocks"] for claim in block.get("claims", ())]

    def prose(self, slug="cart"):
        blocks = (block for section in self.pages[slug].sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Explanation)]

    def edit(self, old="1 + tax_rate", new="2 + tax_rate", path="shop/cart.py"):
        file = self.root / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def make_shop(make_repo, model_server):
    return lambda files: Shop(make_repo(FILES | files), model_server)


@pytest.fixture
def shop(make_shop):
    return make_shop({})
