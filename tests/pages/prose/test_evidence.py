"""What a model is shown for a page."""

import re

import pytest

from mkdocs_repoplan.llm import count_tokens


def method(name, about, lines=55):
    body = "".join(f"        step_{n} = self.state + {n}\n" for n in range(lines))
    return f'    def {name}(self):\n        """{about}"""\n{body}        return "end of {name}"\n\n'


SESSION = "class Session:\n    state = 0\n\n" + "".join(
    [
        method("__eq__", "Compare two.", 3),
        method("follow_redirect", "Follow a redirect to its location."),
        method("keep_cookies", "Keep the cookies of a response."),
        *(method(f"chore_{letter}", "Tidy up.") for letter in "abcdefghijkl"),
    ]
)
FILES = {
    "shop/session.py": SESSION,
    "shop/adapter.py": 'def cert_verify(url):\n    """Verify the TLS certificate."""\n    return url\n',
    "shop/certs.py": "BUNDLE = 'roots.pem'\n",
    "docs/guide.md": "# Guide\n\n## Redirects\n\nA redirect is followed ten times.\n\n## Hats\n\nWear one.\n",
    "tests/test_session.py": "def test_a_redirect_loses_its_body():\n    assert follow() is None\n",
}
PAGES = {
    "redirects": {"files": ["shop/session.py"], "purpose": "How a redirect is followed."},
    "cookies": {"files": ["shop/session.py"], "questions": ["Where are cookies kept?"]},
    "tls": {"files": ["shop/certs.py"], "purpose": "How a certificate is verified."},
}


@pytest.fixture
def shop(make_shop):
    return make_shop(FILES)


def request_for(shop, slug, **llm):
    shop.run(pages=PAGES, only=slug, **llm)
    return shop.server.requests[0]


def test_two_pages_on_one_file_each_get_the_whole_functions_of_their_subject(shop):
    redirects, cookies = (request_for(shop, slug, max_input_tokens=1400) for slug in ("redirects", "cookies"))
    assert "How a redirect is followed." in redirects.prompt
    assert "Where are cookies kept?" in cookies.prompt
    for request, own, other in (
        (redirects, "follow_redirect", "keep_cookies"),
        (cookies, "keep_cookies", "follow_redirect"),
    ):
        assert f"end of {own}" in request.prompt
        assert f"end of {other}" not in request.prompt
        assert count_tokens(request.system + request.prompt) <= 1400
    assert redirects.system == cookies.system


def test_a_page_gets_what_its_purpose_names_from_other_files(shop):
    assert "function `cert_verify` in shop/adapter.py" in request_for(shop, "tls").evidence.values()


def test_the_authors_text_and_the_tests_are_evidence(shop):
    prompt = request_for(shop, "redirects").prompt
    assert "followed ten times" in prompt
    assert "test_a_redirect_loses_its_body" in prompt
    assert "Wear one" not in prompt


@pytest.mark.parametrize("name", ["mkdocs.yml", "site/base.yaml", "docs/conf.py", ".gitignore"])
def test_settings_that_keep_files_back_are_no_evidence(make_shop, name):
    shop = make_shop({name: "# repoplan leaves out the cart of the falcon deal\nsite_name: 'Cart'\n"})
    shop.server.replies = [{"more": [name]}]
    shop.run(only="cart")
    assert not any("falcon" in request.prompt for request in shop.server.requests)


def test_a_part_of_a_class_says_what_it_lacks(shop):
    prompt = request_for(shop, "redirects").prompt
    assert re.search(
        r"the start of class `Session` in shop/session.py\nNot shown here: .*keep_cookies", prompt
    )


def test_what_is_defined_under_a_condition_is_shown_with_it(make_shop):
    code = "try:\n    import fast\nexcept ImportError:\n    SPEED = 1\n\n"
    code += "if fast.is_new:\n\n    def add():\n        pass\n"
    shop = make_shop({"shop/cart.py": code})
    shop.run(only="cart")
    prompt = shop.server.requests[0].prompt
    assert "except ImportError:\n    SPEED = 1" in prompt
    assert "function `add` in shop/cart.py\nWithin: if fast.is_new:" in prompt


def test_a_question_gets_the_class_and_the_heading_that_it_names(make_shop):
    lookup = "class Lookup:\n" + method("__getitem__", "Or else None.") + method("size", "Count.", 3)
    shop = make_shop(
        {"shop/lookup.py": lookup, "docs/guide.md": "# Guide\n\n## Odd ones\n\nThey are kept.\n"}
    )
    asking = {"cart": {"files": ["shop/cart.py"], "questions": ["What does Lookup do with odd ones?"]}}
    shop.run(only="cart", pages=asking)
    assert all(text in shop.server.requests[0].prompt for text in ("Or else None.", "They are kept."))


def test_a_function_that_no_context_holds_is_marked_as_cut(make_shop):
    shop = make_shop({"shop/cart.py": "class Cart:\n" + method("total", "Add up.", 150)})
    shop.run(
        only="cart", max_input_tokens=900, pages={"cart": {"files": ["shop/cart.py"], "purpose": "Add up."}}
    )
    request = shop.server.requests[0]
    assert "only the start of method `Cart.total` in shop/cart.py" in request.evidence.values()
    assert count_tokens(request.system + request.prompt) <= 900
    assert shop.texts() == ["It does its work."]


def test_the_model_gets_what_it_asks_for_but_must_write_in_the_end(make_shop):
    helpers = {
        f"shop/{name}.py": f"def {name}():\n    return '{name} found'\n" for name in ("one", "two", "three")
    }
    shop = make_shop(helpers | {"shop/cart.py": SESSION + method("more", "More.", 600)})
    shop.server.replies = [{"more": [name], "sections": []} for name in ("one", "shop/two.py", "three")]
    shop.run(only="cart", max_input_tokens=6000)
    first, second, third, retry = (request.prompt for request in shop.server.requests[:4])
    assert ("one found" in first, "one found" in second, "two found" in second) == (False, True, False)
    assert "one found" in third and "two found" in third
    assert '"more"' in first and '"more"' not in third
    assert "no section with a claim" in retry
    assert shop.texts() == ["It does its work."]


def test_a_handler_comes_with_its_route_and_a_claim_on_that_cites_the_declaration(make_shop):
    urls = "import flask\nfrom shop.pay import charge\napp = flask.Flask(__name__)\n"
    urls += "app.add_url_rule('/pay', view_func=charge)\n"
    shop = make_shop({"shop/urls.py": urls})
    shop.writes(("", [("`GET /pay` debits the card.", "`charge`")]))
    shop.run(only="pay")
    assert "Handles: route GET /pay" in shop.server.requests[0].prompt
    shop.edit("'/pay'", "'/buy'", "shop/urls.py")
    assert len(shop.run(model=False).stale) == 1


def test_the_overview_is_written_last_from_the_readme_and_the_other_pages(shop):
    shop.server.answer = lambda request: request.prose(f"It is part {len(request.prompt)} of the shop.")
    shop.run(language="French", audience="testers", instructions="Be brief.", concurrency=1)
    asked = [request for request in shop.server.requests if request.name == "page"]
    assert [re.search(r'Write the page ".*" \((.+?)\)', each.prompt)[1] for each in asked[-2:]] == [
        "overview",
        "architecture",
    ]
    assert "A shop on PayFast" in asked[-2].prompt
    assert all(shop.texts(slug)[0] in asked[-2].prompt for slug in ("cart", "pay"))
    assert len({each.system for each in asked}) == 1
    assert all(word in asked[0].system for word in ("French", "testers", "Be brief."))


def test_the_schema_offers_just_the_ids_of_the_evidence(shop):
    request = request_for(shop, "tls")
    block = request.schema["properties"]["sections"]["items"]["properties"]["blocks"]["items"]
    claim = block["properties"]["claims"]["items"]
    assert claim["properties"]["evidence"]["items"]["enum"] == list(request.evidence)
    assert (claim["required"], claim["additionalProperties"]) == (["text", "evidence"], False)


def test_a_page_without_code_gets_the_start_of_a_text_that_is_too_long(make_shop):
    readme = "# Shop\n\n" + "It sells all sorts of things to people who want them. " * 80
    shop = make_shop({"README.md": readme, "shop/cart.py": "_a = 1\n", "shop/pay.py": "_b = 2\n"})
    shop.run(only="overview", max_input_tokens=900)
    assert "It sells all sorts" in shop.server.requests[0].prompt
    assert shop.texts("overview")
