"""Finds how one more of a kind is added to a repository.

A *family* is a set of siblings: the subclasses of one base (class_families.py), or the entries of one folder
that have the same shape (folder_families.py). mentions.py finds the other files that name most of them, and
additions.py what the commits that added one changed. families.py puts these together.
"""
