"""Fits diagrams to Material's instant navigation.

That feature assigns to the `href` of every element that has one. On a link inside an SVG the property is
read-only, and the error freezes the whole site. Material passes over `xlink:href`, which browsers follow
just the same. Other sites keep `href`, since link checkers and users' scripts look for that.
"""

import re

from mkdocs.config.defaults import MkDocsConfig

_DRAWING = re.compile(r"<svg\b.*?</svg>", re.DOTALL)
_HREF = re.compile(r'(<a\b[^<>]*?\s)href="')


def with_xlink_hrefs(html: str, config: MkDocsConfig) -> str:
    """Return a page's content, with `xlink:href` in its drawings if the site navigates instantly."""
    if "navigation.instant" not in (config.theme.get("features") or ()):
        return html
    return _DRAWING.sub(lambda drawing: _HREF.sub(r'\1xlink:href="', drawing[0]), html)
