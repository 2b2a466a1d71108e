theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.prune
    - navigation.top
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

# Naming any plugin turns the implicit search off, so it is listed too.
plugins:
  - search
  - repoplan
