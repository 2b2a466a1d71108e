"""Carries a change through a repository as a chain of edits, on a branch of its own."""
