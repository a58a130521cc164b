name: tombcheck
description: Find where deleted rows and personal data end up in SQL, dbt projects and BI files.
branding:
  icon: database
  color: gray-dark

inputs:
  paths:
    description: The files and folders to report on, one on each line. The default is the working directory.
    default: ""
  new-since:
    description: Report only the findings that this git revision lacks, and all those in the paths. The checkout must have the revision.
    default: ""
  sarif-file:
    description: Write SARIF to this file and text to the log, in place of annotations.
    default: ""
  args:
    description: More arguments for tombcheck check, one on each line, such as --preset=strict.
    default: ""
  fail-on-findings:
    description: Whether a warning or an error fails the step, true or false. A check that cannot run always does.
    default: "true"
  working-directory:
    description: The folder to run in.
    default: "."

runs:
  using: composite
  steps:
    # The action's own files are outside the workspace, where hashFiles cannot see them.
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        files=$(find go.mod go.sum cmd internal lint rules -type f | LC_ALL=C sort)
        hash=$(git hash-object --stdin-paths <<<"$files" | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/tombcheck-bin
        key: tombcheck-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build tombcheck
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -o "$RUNNER_TEMP/tombcheck-bin/" ./cmd/tombcheck

    # Now, since a job that findings fail saves nothing at its end.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/tombcheck-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run tombcheck
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PATHS: ${{ inputs.paths }}
        NEW_SINCE: ${{ inputs.new-since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        ARGS: ${{ inputs.args }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: |
        if [[ $FAIL_ON_FINDINGS != true && $FAIL_ON_FINDINGS != false ]]; then
          echo "::error::fail-on-findings must be true or false"
          exit 2
        fi
        args=(check --format=github)
        if [[ $SARIF_FILE ]]; then
          args=(check --format=sarif "--output=$SARIF_FILE")
          # The text quotes the files, and the runner must not obey what they say.
          resume=tombcheck-$RANDOM$RANDOM$RANDOM$RANDOM
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
        fi
        if [[ $NEW_SINCE ]]; then args+=("--new-since=$NEW_SINCE"); fi
        while read -r line; do
          if [[ $line ]]; then args+=("$line"); fi
        done <<<"$ARGS"$'\n--\n'"$PATHS"

        status=0
        "$RUNNER_TEMP/tombcheck-bin/tombcheck" "${args[@]}" || status=$?
        if [[ $status == 1 && $FAIL_ON_FINDINGS == false ]]; then status=0; fi
        exit "$status"
