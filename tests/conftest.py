import os
from pathlib import Path

import pytest

# Most tests pair a spec in a scratch folder with data elsewhere, which reportgen refuses in CI.
for name in ("CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "REPORTGEN_DATA_ROOT"):
    os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """What a command prints must not depend on how busy the machine is."""
    monkeypatch.setattr("reportgen.cli.progress._SECONDS_BETWEEN_LINES", 3600)


def pytest_terminal_summary(terminalreporter):
    """.ci/run tries the skipped tests again once their programs are installed."""
    if path := os.environ.get("REPORTGEN_LIST_SKIPPED"):
        tests = {report.nodeid.partition("[")[0] for report in terminalreporter.stats.get("skipped", [])}
        Path(path).write_text("".join(f"{test}\n" for test in sorted(tests)))
