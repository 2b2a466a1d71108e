version: 1
name: Acme
language: python
imports: acme
path_syntax: colons
routers:
  - {new: acme.web.App, root: always}
  - {new: acme.web.Section, prefix: {argument: 0}}
routes:
  - {call: "on", path: {argument: 0}, methods: {keyword: verb}, method: GET}
mounts:
  - {call: attach, child: {argument: 0}}
jobs:
  - {call: acme.jobs.every, schedule: {argument: 0}}
