version: 1
inputs: required
phases:
  - name: requirements
    skill: test-requirements
    artifact: requirements.yaml
    schema: schemas/requirements.yaml
    checks: [{ use: test-design/check-requirements }]

  - name: models
    group: analysis
    needs: [requirements]
    skill: test-models
    artifact: models.yaml
    schema: schemas/models.yaml
    checks: [{ use: test-design/check-models }]
    render: [{ use: test-design/compute }]

  - name: points
    group: analysis
    needs: [models]
    skill: test-points
    artifact: points.yaml
    schema: schemas/points.yaml
    prepare: [{ use: test-design/compute }]
    checks: [{ use: test-design/check-points }]
    render: [{ use: test-design/render-points }]

  - name: point-review
    group: analysis
    needs: [points]
    skill: test-point-review
    artifact: point-review.yaml
    schema: schemas/review.yaml
    prepare: [{ use: test-design/compute }]
    checks: [{ use: test-design/check-point-review }]

  - name: design
    needs: [point-review]
    skill: test-cases
    artifact: cases.yaml
    schema: schemas/design.yaml
    prepare: [{ use: test-design/compute }]
    checks: [{ use: test-design/check-cases }]
    render: [{ use: test-design/render-cases }]

  - name: plan
    needs: [design]
    skill: test-plan
    artifact: plan.yaml
    schema: schemas/plan.yaml
    checks: [{ use: test-design/check-plan }]
    render: [{ use: test-design/render-plan }]

  - name: review
    needs: [plan]
    skill: test-case-review
    artifact: review.yaml
    schema: schemas/review.yaml
    prepare: [{ use: test-design/compute }]
    checks: [{ use: test-design/check-review }]
    render: [{ use: test-design/render-review }]

  - name: lessons
    needs: [review]
    skill: test-lessons
    artifact: lessons.yaml
    schema: schemas/lessons.yaml
    checks: [{ use: test-design/check-lessons }]
    render: [{ use: test-design/remember-lessons }]
