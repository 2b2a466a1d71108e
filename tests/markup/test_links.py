"""Links and images lead somewhere real, or become text."""

import pytest

from mkdocs_repoplan.markup import read_document, repair_links


def locate(path, fragment, is_image):
    return None if "gone" in path else f"{'images' if is_image else 'files'}/{path}#{fragment}".rstrip("#")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("[a](../src/my%20cart.py?plain=1#L2)", '<a href="files/src/my cart.py#L2">a</a>'),
        ("[a](/LICENSE)", '<a href="files/LICENSE">a</a>'),
        ("[a](#top)", '<a href="files/docs/guide.md#top">a</a>'),
        ("[*a*](gone.md)", "<em>a</em>"),
        ("[a](../../outside) [b](%2e%2e/%2e%2e/outside) [c](/../outside)", "a b c"),
        ("[a](ftp://example.com)", "a"),
        ("[a](mailto:a@example.com)", '<a href="mailto:a@example.com">a</a>'),
        ("At https://example.com/a.", 'At <a href="https://example.com/a">https://example.com/a</a>.'),
        ("![a](logo.png)", '<img src="images/docs/logo.png" alt="a">'),
        ("![a & b](gone.png)", "a &amp; b"),
        ("![a](//example.com/a.png)", '<a href="https://example.com/a.png">a</a>'),
        ("[![a](https://example.com/a.png)](https://example.com)", '<a href="https://example.com">a</a>'),
    ],
)
def test_targets_are_resolved_against_the_document(markdown, expected):
    (block,) = read_document("docs/guide.md", markdown).parts[0].blocks
    assert repair_links(block.html, "docs/guide.md", locate) == f"<p>{expected}</p>"
