- id: xiyou-gate
  name: xiyou gate
  description: Runs the code before and after the staged change, and stops the commit if it behaves differently.
  language: node
  entry: xiyou gate --staged
  pass_filenames: false
  # pre-commit would skip a commit that only deletes files.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
