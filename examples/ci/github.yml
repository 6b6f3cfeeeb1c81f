# Save as .github/workflows/xiyou.yml. Replace OWNER with the GitHub user or organisation that holds your copy of xiyou.
name: xiyou

on:
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # The gate runs your code, so install what your code imports.
      - run: python -m pip install -r requirements.txt
      - uses: OWNER/xiyou@main
        with:
          upload-sarif: true
          args: |
            --budget=20s
