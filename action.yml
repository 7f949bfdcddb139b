name: pulumi-k8s-lsp
description: Check Kubernetes YAML, Pulumi Stacks and Pulumi programs, and annotate the pull request.

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  kubernetes-version:
    description: The release to check against, in quotes. The default is that of the settings file, or the newest.
    default: ""
  schemas:
    description: CRDs, OpenAPI documents or folders of them, one on each line.
    default: ""
  baseline:
    description: A baseline file, whose findings are not reported.
    default: ""
  since:
    description: A git revision that the checkout has. Changes since then are also checked as updates.
    default: ""
  fail-on:
    description: The mildest severity that fails the step (error, warning or never).
    default: error
  output:
    description: The format of the report (github, text, json, sarif, gitlab or junit).
    default: github
  output-file:
    description: A file to write the report to, in place of the log.
    default: ""
  args:
    description: Further arguments for lint, one on each line.
    default: ""
  binary:
    description: The path of an installed pulumi-k8s-lsp. Without it, the action installs Go and builds its own source.
    default: ""

runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - if: inputs.binary == ''
      name: Build pulumi-k8s-lsp
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -trimpath -o "$RUNNER_TEMP/pulumi-k8s-lsp$(go env GOEXE)" ./cmd/pulumi-k8s-lsp

    # Inputs reach the script only through its environment, so none of them is ever run.
    - name: Run pulumi-k8s-lsp
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBERNETES_VERSION: ${{ inputs.kubernetes-version }}
        INPUT_SCHEMAS: ${{ inputs.schemas }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        command=("${INPUT_BINARY:-$RUNNER_TEMP/pulumi-k8s-lsp}" lint)
        add_lines() {
          while IFS= read -r line; do
            if [[ -n $line ]]; then command+=("$1$line"); fi
          done <<<"$2"
        }
        add_lines --kubernetes-version= "$INPUT_KUBERNETES_VERSION"
        add_lines --schemas= "$INPUT_SCHEMAS"
        add_lines --baseline= "$INPUT_BASELINE"
        add_lines --since= "$INPUT_SINCE"
        add_lines --fail-on= "$INPUT_FAIL_ON"
        add_lines --output= "$INPUT_OUTPUT"
        add_lines "" "$INPUT_ARGS"
        command+=(--)
        add_lines "" "$INPUT_PATHS"
        if [[ -n $INPUT_OUTPUT_FILE ]]; then exec >"$INPUT_OUTPUT_FILE"; fi
        exec "${command[@]}"
