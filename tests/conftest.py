import os

# Most tests pair a spec in a scratch folder with data elsewhere, which reportgen refuses in CI.
for name in ("CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "REPORTGEN_DATA_ROOT"):
    os.environ.pop(name, None)
