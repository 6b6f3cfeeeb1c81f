version: 1
phases:
  - name: total
    artifact: total.json
    prepare: [{ run: [node, scripts/total.cjs] }]
