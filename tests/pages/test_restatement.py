"""Documentation that only says a name again is left out."""

import pytest

from mkdocs_repoplan.pages.model import Prose
from mkdocs_repoplan.pages.restatement import restates, restates_symbol


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Database.CreateClient", "CreateClient creates a client.", True),
        ("PluginConf.License", "The license of the plugin.", True),
        ("ErrorHandler.__invoke", "Invoke <code>error</code> handler.", True),
        ("Database.CreateClient", "CreateClient creates a client with a token.", False),
        ("Order.paid", "The order is not paid.", False),
        ("Order", "注文を保存する", False),
    ],
)
def test_a_sentence_must_add_a_word_to_the_name(name, text, expected):
    assert restates((Prose(text, "a.go"),), name) is expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("App.run", "Run application.", True),
        ("App.run", "Run only once.", False),
        ("App.run", "Run handles POST /api/jobs/start.", True),
        ("App.prepare_url", "Prepares the given HTTP URL.", True),
        ("App.prepare_url", "Prepares the URL by quoting its path.", False),
        ("App.send", "Sends the Parcel object.", True),
        ("App.send", "Sends the parcel asynchronously.", False),
        ("App", "Simple domain object representing an app.", True),
        ("App", "A WSGI app.", False),
    ],
)
def test_stock_words_and_the_signature_add_nothing_to_a_definition(run_of, name, text, expected):
    code = "class App:\n def run(self): ...\n def prepare_url(self): ...\n def send(self, it: Parcel): ...\n"
    symbol = run_of({"a.py": code}).graph.find(name)
    assert restates_symbol((Prose(text, "a.py"),), symbol) is expected


def test_a_go_comment_on_another_name_is_not_quoted(make_repo, build_site):
    code = (
        "package gate\n\n// CheckToken reads the bearer header.\nfunc CheckToken() {}\n\n"
        "// CheckToken reads a session cookie.\nfunc TrustProxy() {}\n"
    )
    pages = {"pages": [{"slug": "gate", "files": ["gate.go"]}]}
    text = build_site(make_repo({"gate.go": code}), pages).wiki()["gate"].text
    assert "bearer header" in text and "session cookie" not in text
