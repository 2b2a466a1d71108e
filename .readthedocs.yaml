version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.13"

python:
  install:
    - path: .

mkdocs:
  configuration: mkdocs.yml
  fail_on_warning: true
