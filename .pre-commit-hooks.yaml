# Both look at the whole repository, and also run for a commit that only deletes files.
- id: repoplan-check
  name: repoplan check
  description: Verify the wiki's plan, citations, prose and code links.
  entry: repoplan check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: repoplan-map-validate
  name: repoplan map validate
  description: Verify that the directory maps fit the code.
  entry: repoplan map validate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
