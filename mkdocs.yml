site_name: mkdocs-repoplan
site_description: Turn a repository into a wiki whose every section cites the lines behind it.

site_url: !ENV READTHEDOCS_CANONICAL_URL

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.prune
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Start: index.md
  - The wiki:
      - reading.md
      - customising.md
      - privacy.md
      - publishing.md
      - models.md
  - Agents and changes:
      - agents.md
      - impact.md
      - fix-plans.md
      - apply.md
  - Reference:
      - commands.md
      - settings.md
      - system.md
      - rules.md
      - languages.md
      - benchmarks.md
  - contributing.md

plugins:
  - search
  - repoplan:
      exclude: [example-site/]
      # The heuristic plan follows from the code, so there is nothing to keep in git.
      write_state: false
