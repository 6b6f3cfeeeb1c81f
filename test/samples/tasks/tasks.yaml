version: 1
tasks:
  - task_id: tidy
    title: Simplify ages.py
    priority: P1
    workflow: refactor
    options:
      paths: [ages.py]
  - task_id: seniors
    title: Add is_senior to ages.py
    depends_on: tidy
