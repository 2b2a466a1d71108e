site_name: Shelfmark

theme:
  name: material
  font: false

plugins:
  - search
  - repoplan:
      # This project lies inside another git repository, whose root would be the default.
      repo: .
      pages:
        - slug: lending
          title: Lending
          purpose: Who may borrow what, for how long, and what it costs to be late.
          files: [shelfmark/loans.py, shelfmark/fines.py]
