"""Finds the `code:` links and citation roles in hand-written pages."""
