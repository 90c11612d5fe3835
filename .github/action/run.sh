#!/usr/bin/env bash
# Runs mutant and records its exit code, so that the comment is updated before the job fails.
set -euo pipefail

# A composite action runs on the job's Node.js, and a runner's default can be older than package.json's "engines".
check_node_version() {
  local minimum_major=26 version
  version=$(node --version 2>/dev/null) || version=none
  if [[ $version =~ ^v([0-9]+) ]] && ((BASH_REMATCH[1] >= minimum_major)); then return; fi
  echo "::error title=mutant::mutant requires Node.js $minimum_major or later (found: $version). Add actions/setup-node with \"node-version: $minimum_major\" before this step."
  return 2
}

# The project's own installation has priority, so that the reproduction commands work in a teammate's clone.
find_mutant() {
  local directory=$PWD
  while [ -n "$directory" ]; do
    if [ -d "$directory/node_modules/diff-mutant" ]; then
      mutant=(npx --no-install mutant)
      return
    fi
    directory=${directory%/*}
  done
  if [ ! -f "$GITHUB_ACTION_PATH/dist/cli.js" ]; then
    (cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build)
  fi
  # When started through PATH, mutant prints reproduction commands that contain no path of this runner.
  mkdir "$reports/bin"
  ln -s "$GITHUB_ACTION_PATH/dist/cli.js" "$reports/bin/mutant"
  PATH="$reports/bin:$PATH"
  mutant=(mutant)
}

if [ -n "$INPUT_RESULTS" ]; then
  arguments=(report)
  # Unquoted to expand the glob; with IFS empty it is not split at spaces.
  IFS=
  for file in $INPUT_RESULTS; do arguments+=("$file"); done
  unset IFS
else
  arguments=(--accept-all)
  [ -z "$INPUT_TEST" ] || arguments+=("--test=$INPUT_TEST")
  [ -z "$INPUT_BASE" ] || arguments+=("--base=$INPUT_BASE")
  [ -z "$INPUT_BUDGET" ] || arguments+=("--budget=$INPUT_BUDGET")
  [ -z "$INPUT_SHARD" ] || arguments+=("--shard=$INPUT_SHARD")
fi
[ "$INPUT_REPORT_ONLY" != true ] || arguments+=(--report-only)
while IFS= read -r line; do
  line=${line%$'\r'}
  [ -z "$line" ] || arguments+=("$line")
done <<<"$INPUT_ARGUMENTS"

reports=$(mktemp -d "$RUNNER_TEMP/mutant.XXXXXX")
json="$reports/results${INPUT_SHARD:+-${INPUT_SHARD//[^0-9]/-}}.json"
markdown="$reports/report.md"
unset INPUT_TEST INPUT_BASE INPUT_REPORT_ONLY INPUT_BUDGET INPUT_SHARD INPUT_RESULTS INPUT_ARGUMENTS

code=0
check_node_version || code=$?
if [ "$code" = 0 ]; then
  find_mutant
  "${mutant[@]}" "${arguments[@]}" "--report=json=$json" "--report=markdown=$markdown" || code=$?
fi

# Without this, the comment would go on showing the results of an earlier commit.
if [ ! -s "$markdown" ]; then
  printf '## ❌ Mutation testing\n\nmutant stopped with exit code %s before it had results. The log says why.\n' "$code" >"$markdown"
fi
printf 'exit-code=%s\njson=%s\nmarkdown=%s\n' "$code" "$json" "$markdown" >>"$GITHUB_OUTPUT"
