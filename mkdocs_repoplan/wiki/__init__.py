"""The content of each planned page, its citations, and its rendering."""
