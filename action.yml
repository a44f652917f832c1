name: reportgen
description: Build APA 7 results sections from YAML specs, verify their numbers and upload them.

inputs:
  specs:
    description: Paths or glob patterns of the specs, one on each line.
    required: true
  against:
    description: >-
      Where each spec's stored results.json lies. {dir} stands for the spec's folder and {name} for its
      name without the suffix. If empty, nothing is verified.
    default: ""
  out:
    description: The folder for the reports.
    default: reports
  formats:
    description: Such as html,pdf,docx. If empty, each spec decides.
    default: ""
  strict:
    description: If true, a notice that the spec does not acknowledge fails the job.
    default: "false"
  data-root:
    description: A folder outside the repository from which the specs may read data and styles.
    default: ""
  artifact:
    description: The name of the uploaded artifact. If empty, nothing is uploaded.
    default: reports
  python-version:
    description: The Python that runs reportgen.
    default: "3.11"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: pango
      name: Install Pango and fonts
      if: inputs.formats == '' || contains(inputs.formats, 'pdf')
      shell: bash
      run: |
        as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
        as_root apt-get update -qq
        as_root apt-get install -y -qq --no-install-recommends \
          libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation

    - id: install
      name: Install reportgen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps a venv.py or pip.py in the checkout from being run.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/reportgen"
        "$RUNNER_TEMP/reportgen/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/requirements.lock" "${GITHUB_ACTION_PATH}[parquet]"

    # Before the build, which replaces stored results that lie in the output folder.
    - id: verify
      name: Verify the results
      if: inputs.against != ''
      shell: bash
      env:
        SPECS: ${{ inputs.specs }}
        AGAINST: ${{ inputs.against }}
        DATA_ROOT: ${{ inputs.data-root }}
      run: |
        shopt -s globstar
        IFS=$'\n'
        options=(--against="$AGAINST")
        if [ -n "$DATA_ROOT" ]; then options+=(--data-root="$DATA_ROOT"); fi
        # shellcheck disable=SC2086  # split into lines, and expand the patterns
        "$RUNNER_TEMP/reportgen/bin/reportgen" verify "${options[@]}" -- $SPECS

    # Also after drift, so that the new report can be read.
    - id: build
      name: Build the reports
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        SPECS: ${{ inputs.specs }}
        OUT: ${{ inputs.out }}
        FORMATS: ${{ inputs.formats }}
        STRICT: ${{ inputs.strict }}
        DATA_ROOT: ${{ inputs.data-root }}
      run: |
        shopt -s globstar
        IFS=$'\n'
        options=(--out="$OUT")
        if [ -n "$FORMATS" ]; then options+=(--format="$FORMATS"); fi
        if [ -n "$DATA_ROOT" ]; then options+=(--data-root="$DATA_ROOT"); fi
        case $STRICT in
          true) options+=(--strict) ;;
          false) ;;
          *) echo "::error::The input 'strict' must be true or false."; exit 2 ;;
        esac
        # shellcheck disable=SC2086  # split into lines, and expand the patterns
        "$RUNNER_TEMP/reportgen/bin/reportgen" build "${options[@]}" -- $SPECS

    - name: Upload the reports
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.artifact != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        if-no-files-found: ignore
