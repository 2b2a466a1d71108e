"""Tells the flows that `analysis/flows/` finds.

`placement.py` says which page tells which flow, `sections.py` makes the sections, and `sentences.py` words
each step.
"""
