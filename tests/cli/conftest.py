import pytest


@pytest.fixture(autouse=True)
def outside_ci(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_WORKSPACE", "REPORTGEN_DATA_ROOT"):
        monkeypatch.setenv(name, "")  # so that what --data-root sets is undone too
        monkeypatch.delenv(name)
