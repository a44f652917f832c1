import os
from pathlib import Path

# Most tests pair a spec in a scratch folder with data elsewhere, which reportgen refuses in CI.
for name in ("CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "REPORTGEN_DATA_ROOT"):
    os.environ.pop(name, None)


def pytest_terminal_summary(terminalreporter):
    """.ci/run tries the skipped tests again once their programs are installed."""
    if path := os.environ.get("REPORTGEN_LIST_SKIPPED"):
        tests = {report.nodeid.partition("[")[0] for report in terminalreporter.stats.get("skipped", [])}
        Path(path).write_text("".join(f"{test}\n" for test in sorted(tests)))
