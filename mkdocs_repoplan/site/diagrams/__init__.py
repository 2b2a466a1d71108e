"""Works out where the boxes and arrows of a diagram go. templates/diagram.html.jinja draws them as SVG.

`layers` lays out a `Diagram` with Graphviz, and `sequence` lays out a `CallSequence` by itself. Each
yields ever narrower drawings, and `lay_out` takes the first that fits the page.
"""

import logging

from mkdocs_repoplan.cache import Cache
from mkdocs_repoplan.pages.model import CallSequence, Diagram
from mkdocs_repoplan.site.diagrams.geometry import Drawing
from mkdocs_repoplan.site.diagrams.layers import layered_drawings
from mkdocs_repoplan.site.diagrams.sequence import sequence_drawings

__all__ = ["lay_out"]

log = logging.getLogger(__name__)

# Shrunk by a tenth at most, this fills Material's column of 690 pixels.
_MAX_WIDTH = 750


def lay_out(node: Diagram | CallSequence, cache: Cache | None = None) -> Drawing:
    """Return the roomiest drawing that fits a page's column, else the narrowest."""
    if not node.boxes:
        return Drawing((), ())
    tried = []
    drawings = (
        layered_drawings(node, cache or Cache()) if isinstance(node, Diagram) else sequence_drawings(node)
    )
    for drawing in drawings:
        if drawing.frame.width <= _MAX_WIDTH:
            return drawing
        tried.append(drawing)
    if not tried:
        log.info("Graphviz found no layout for the diagram %r, which is shown as text.", node.title)
    return min(tried, key=lambda drawing: drawing.frame.width, default=Drawing((), ()))
