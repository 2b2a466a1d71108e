"""Documentation that only says a name again is left out."""

import pytest

from mkdocs_repoplan.pages.model import Prose
from mkdocs_repoplan.pages.restatement import restates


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
def test_a_sentence_must_add_a_word_to_the_name(name: str, text: str, expected: bool) -> None:
    assert restates((Prose(text, "a.go"),), name) is expected
