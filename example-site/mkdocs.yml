site_name: Shelfmark

theme:
  name: material
  font: false

plugins:
  - search
  - repoplan:
      # This project lies inside another git repository, whose root would be the default.
      repo: .
