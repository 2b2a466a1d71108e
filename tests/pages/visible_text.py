"""What a reader sees of a built page's HTML."""


def words(element):
    """Return an element's text with single spaces."""
    return " ".join(element.text.split())


def rows(element):
    """Return the text of each cell, row by row, of the tables in an element."""
    return [[words(cell) for cell in row.select("td")] for row in element.select("tbody tr")]
