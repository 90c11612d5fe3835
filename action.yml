name: mutant
description: Mutation testing for a pull request. Shows, on its lines, where the tests pass against broken code. Requires Node.js 26 or later.
branding:
  icon: check-circle
  color: red

inputs:
  test:
    description: The test command. Default is the config's, then the package's test script.
  base:
    description: The ref to compare with. Default is the pull request's target.
  working-directory:
    description: Where to run.
    default: .
  report-only:
    description: With true, survivors do not fail the job. A failed baseline or a modified working tree still does.
    default: "false"
  budget:
    description: A duration such as 10m, after which no more mutants run.
  shard:
    description: K/N, this job's part of the plan. A shard posts nothing; merge the shards with `results`.
  results:
    description: A glob of results files to merge and report, in place of a run.
  arguments:
    description: Further arguments for mutant, one on each line. No shell reads them.
  comment:
    description: With true, keep one pull-request comment up to date. Needs `pull-requests write` permission.
    default: "false"
  comment-key:
    description: Distinguishes this step's comment from that of another mutant step on the same pull request.
    default: default
  github-token:
    description: Used for the comment only. The tests never see it.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: mutant's exit code.
    value: ${{ steps.run.outputs.exit-code }}
  json:
    description: The path of the JSON results.
    value: ${{ steps.run.outputs.json }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.run.outputs.markdown }}

# Inputs reach the scripts as variables, never as script text, so a branch name or a title cannot become code.
runs:
  using: composite
  steps:
    - id: run
      name: Run mutant
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_TEST: ${{ inputs.test }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"

    - name: Update the comment
      if: inputs.comment == 'true' && inputs.shard == '' && github.event.pull_request.number
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        COMMENT_KEY: ${{ inputs.comment-key }}
        MARKDOWN: ${{ steps.run.outputs.markdown }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/comment.sh"

    - name: Exit with mutant's exit code
      shell: bash
      env:
        EXIT_CODE: ${{ steps.run.outputs.exit-code }}
      run: exit "$EXIT_CODE"
