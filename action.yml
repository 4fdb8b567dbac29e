name: ekslint
description: Says, before apply, what in a Terraform or OpenTofu deployment of Amazon EKS will fail.

inputs:
  paths:
    description: Folders or plans to check, separated by spaces.
    default: .
  args:
    description: More arguments, such as `--fail-on warning`, separated by spaces.
    default: ""
  sarif-file:
    description: Where to write the SARIF report. It is written even when the step fails.
    default: ekslint.sarif
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  sarif-file:
    description: The absolute path of the SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Build ekslint
      shell: bash
      # From the action's own folder, so that no Cargo settings of the checked repository apply.
      working-directory: ${{ github.action_path }}
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --path . --root "$RUNNER_TEMP/ekslint"
    - name: Run ekslint
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -rd '' -a paths <<<"$PATHS" || true
        read -rd '' -a args <<<"$ARGS" || true
        [[ $SARIF_FILE == /* ]] || SARIF_FILE=$PWD/$SARIF_FILE
        echo "sarif-file=$SARIF_FILE" >>"$GITHUB_OUTPUT"
        "$RUNNER_TEMP/ekslint/bin/ekslint" --format github --output "sarif=$SARIF_FILE" \
          --output "markdown=$GITHUB_STEP_SUMMARY" "${args[@]}" -- "${paths[@]}"
