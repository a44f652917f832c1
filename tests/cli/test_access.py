"""In CI a spec reads only what belongs to the project."""

from pathlib import Path

import pytest
from studies import rows, run

import reportgen
from reportgen.errors import InputError
from reportgen.spec.access import check_access

FOLDER = Path("repo/analysis")


@pytest.fixture(autouse=True)
def project(outside_ci, monkeypatch):
    monkeypatch.setenv("CI", "true")
    for name in ("repo/.git/d.csv", "repo/.env", "repo/.keys/d.csv", "repo/d.csv", "out/d.csv", "out/.env"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(rows())
    FOLDER.mkdir()
    (FOLDER / "away.csv").symlink_to("../../out/d.csv")
    (FOLDER / "env.csv").symlink_to("../.env")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../../out/d.csv", "outside the repository"),
        ("../../out/absent.csv", "outside the repository"),
        ("away.csv", "outside the repository"),
        ("../.git/d.csv", "hidden"),
        ("../.keys/d.csv", "hidden"),
        ("../.env", "hidden"),
        ("env.csv", "hidden"),
    ],
)
def test_what_is_refused_in_ci_is_allowed_elsewhere(monkeypatch, name, words):
    with pytest.raises(InputError, match=words):
        check_access(FOLDER / name, FOLDER, None)
    monkeypatch.delenv("CI")
    check_access(FOLDER / name, FOLDER, None)


def test_without_a_repository_the_specs_folder_is_the_limit():
    check_access(FOLDER / "../d.csv", FOLDER, None)
    Path("repo/.git").rename("git")
    with pytest.raises(InputError, match="outside the spec's folder"):
        check_access(FOLDER / "../d.csv", FOLDER, None)


def test_the_data_root_holds_in_workers_and_opens_no_dotfile():
    for name, data in (("a", "away.csv"), ("b", "../../out/.env")):
        (FOLDER / f"{name}.yaml").write_text(f"data: {data}")
    assert run("validate", FOLDER / "a.yaml").code == 2
    code, out, err = run("build", FOLDER / "*.yaml", "--format", "json", "--data-root", "out")
    assert (code, "1 of 2 reports built" in out, "b.yaml:1" in err, "hidden" in err) == (2, True, True, True)


def test_the_api_is_confined_too(monkeypatch):
    (FOLDER / "a.yaml").write_text("data: away.csv")
    with pytest.raises(InputError, match="outside"):
        reportgen.build(FOLDER / "a.yaml")
    monkeypatch.setenv("REPORTGEN_DATA_ROOT", "out")
    assert reportgen.build(FOLDER / "a.yaml").to_dict()["data"]["rows_read"] == 40
