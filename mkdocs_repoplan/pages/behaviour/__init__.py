"""Tells what `analysis/behaviour/` finds.

States, dispatch tables and refusals are sections of a component's page, and access checks one of `routes`.
`phrases.py` has the words that they share.
"""
