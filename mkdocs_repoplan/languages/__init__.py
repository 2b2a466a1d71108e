"""Facts about one file at a time, from a tree-sitter query per language."""
