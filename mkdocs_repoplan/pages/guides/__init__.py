"""Shows each section of the authors' guides on the page whose code it is about.

- `subjects` compares headings with the pages' titles and entities, and with the standard pages' topics.
- `placement` weighs that and the code that a passage names, and gives the passage at most one page.
- `sections` quotes a page's best passages and links to the others. It runs after all other writers, so
  that it can leave out what they have quoted.
"""
