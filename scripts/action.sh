#!/usr/bin/env bash
# The GitHub action's main step. It leaves failing the job to the last step, so that the findings are uploaded first.
set -euo pipefail

if [[ -n $GATE_BASE ]]; then
  base=$GATE_BASE
elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
  # Not the event's base commit, which can be older than the one that GitHub merged the pull request into.
  base=origin/$GITHUB_BASE_REF
elif [[ $EARLIER_COMMIT == *[!0]* ]]; then
  base=$EARLIER_COMMIT
else
  base=origin/$DEFAULT_BRANCH
fi

# actions/checkout takes one commit. If a fetch fails, the gate says what is missing.
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" || true; }
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  fetch --unshallow origin "$(git rev-parse HEAD)"
fi
if ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" >/dev/null; then
  if [[ $base =~ ^[0-9a-f]{40,64}$ ]]; then
    fetch origin "$base"
  else
    base=origin/${base#origin/}
    fetch origin "+${base#origin/}:refs/remotes/$base"
  fi
fi

reports=$(mktemp -d "$RUNNER_TEMP/xiyou-reports.XXXXXX")
args=("--base=$base" --annotations --sarif "$reports/gate.sarif" --junit "$reports/junit.xml" --markdown "$reports/summary.md")
while read -r arg; do
  [[ -z $arg ]] || args+=("$arg")
done <<<"${GATE_ARGS//$'\r'/}"

code=0
node "$GITHUB_ACTION_PATH/dist/cli.js" gate "${args[@]}" || code=$?

echo "exit-code=$code" >>"$GITHUB_OUTPUT"
if [[ -s $reports/summary.md ]]; then
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  printf 'reports=%s\ncheckout=%s\n' "$reports" "$(git rev-parse --show-toplevel)" >>"$GITHUB_OUTPUT"
fi
