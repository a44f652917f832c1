import pytest


@pytest.fixture(autouse=True)
def outside_ci(tmp_path, monkeypatch):
    """The tests may themselves be running under GitHub Actions."""
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
