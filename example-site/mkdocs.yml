site_name: Shelfmark

theme:
  name: material
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

plugins:
  - search
  - repoplan:
      # This project lies inside another git repository, whose root would be the default.
      repo: .
