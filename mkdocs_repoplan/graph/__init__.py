"""The code graph: every definition, and the proved relations between them."""
