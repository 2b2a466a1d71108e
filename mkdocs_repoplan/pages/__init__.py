"""Gives each planned page its content, as records with citations. Nothing here knows a URL or a host.

- model.py has the records: a `Page` has sections, a section has blocks, and a block has lines.
- writers/ has a module for each kind of page. A writer reads a `PageContext` (context.py), and takes its
  words from templates/wording.yml (wording.py). components/ holds the sections of a component page.
- system/, flows/ and behaviour/ word what `system/` and `analysis/` have found, for any page to show.
- guides/ adds the sections of the authors' guides, and mermaid.py draws their diagrams.
- prose/ adds what a model wrote, and anchors.py tells whether the code under that text has changed.
- citations.py makes citations and proves them.
"""
