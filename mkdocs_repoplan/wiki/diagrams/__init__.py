"""Gives diagrams their geometry. templates/diagram.html.jinja draws it."""

from mkdocs_repoplan.memo import remembered
from mkdocs_repoplan.wiki.diagrams.geometry import Drawing
from mkdocs_repoplan.wiki.diagrams.lanes import in_lanes
from mkdocs_repoplan.wiki.diagrams.layers import in_layers
from mkdocs_repoplan.wiki.model import CallSequence, Diagram

__all__ = ["lay_out"]

# Shrunk by a tenth at most, this fills Material's column of 690 pixels.
_WIDTH = 750


@remembered
def lay_out(node: Diagram | CallSequence) -> Drawing:
    """Return the roomiest drawing that fits a page's column, else the narrowest."""
    if not node.boxes:
        return Drawing((), ())
    tried = []
    for drawing in in_layers(node) if isinstance(node, Diagram) else in_lanes(node):
        if drawing.frame.width <= _WIDTH:
            return drawing
        tried.append(drawing)
    return min(tried, key=lambda drawing: drawing.frame.width)
