#!/usr/bin/env bash
# Creates this action's pull-request comment, or updates the one that it made before.
set -euo pipefail

export MARKER="<!-- mutant: ${COMMENT_KEY//[^A-Za-z0-9_.]/-} -->"
export GH_HOST=${GITHUB_SERVER_URL#*://} GH_ENTERPRISE_TOKEN=$GH_TOKEN
issues="repos/$GITHUB_REPOSITORY/issues"
body="$MARKDOWN.comment"

# A pull request from a fork has a read-only token. That must not change the job's result.
warn_and_exit() {
  echo '::warning title=mutant::Could not update the pull-request comment. The job needs "pull-requests: write", which a fork does not get. The job summary has the same report.'
  exit 0
}

{
  printf '%s\n' "$MARKER"
  cat "$MARKDOWN"
  printf '\n[Log and job summary](%s)\n' "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
} >"$body"

# Only a personal token has a user; any other posts as a bot. Never edit another user's comment.
LOGIN=$(gh api user --jq .login 2>/dev/null) || LOGIN=
export LOGIN
own_comment_filter='.[] | select(.body | startswith(env.MARKER))
  | select(if env.LOGIN == "" then .user.type == "Bot" else .user.login == env.LOGIN end) | .id'
ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$own_comment_filter") || warn_and_exit

if [ -n "$ids" ]; then
  gh api --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body" --silent || warn_and_exit
else
  gh api --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body" --silent || warn_and_exit
fi
