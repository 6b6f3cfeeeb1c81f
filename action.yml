name: xiyou gate
description: Runs the code before and after a change, and fails if it behaves differently.
branding:
  icon: shield
  color: orange

inputs:
  base:
    description: The branch or commit to compare with. By default, the pull request's base, or the commit before a push.
    default: ""
  args:
    description: More arguments for `xiyou gate`, one to a line, such as `--accept=parse_date`.
    default: ""
  working-directory:
    description: The checkout to judge.
    default: "."
  upload-sarif:
    description: "`true` sends the findings to code scanning. The job then needs `security-events: write`."
    default: "false"

outputs:
  exit-code:
    description: 0 passed, 1 differs or fails a threshold, 2 could not run, 3 unverified.
    value: ${{ steps.gate.outputs.exit-code }}
  reports:
    description: The folder that holds gate.sarif, junit.xml and summary.md. Empty if the gate could not run.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build xiyou
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build

    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_BASE: ${{ inputs.base }}
        GATE_ARGS: ${{ inputs.args }}
        EARLIER_COMMIT: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"

    - name: Upload the findings
      if: inputs.upload-sarif == 'true' && steps.gate.outputs.reports != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.gate.outputs.reports }}/gate.sarif
        checkout_path: ${{ steps.gate.outputs.checkout }}

    - name: Pass or fail
      shell: bash
      env:
        CODE: ${{ steps.gate.outputs.exit-code }}
      run: exit "$CODE"
