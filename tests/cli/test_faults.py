"""Whole builds that meet a fault. tests/test_output.py tries a fault at every step of publishing."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from programs import require
from studies import MODEL, REPORTGEN, contents, run, run_apart, write_study

import reportgen

FOLDER = Path("reports/s")
BUILD = ("build", "s.yaml", "--format", "json")


@pytest.fixture
def old(outside_ci):
    """The last report, with a file of the user's. The spec has changed since."""
    reportgen.build(write_study(Path(), "title: Old")).save(FOLDER, ["html", "md"])
    (FOLDER / "notes.txt").write_text("mine")
    write_study(Path())
    return contents(FOLDER)


def build_after(preparation):
    return run_apart(sys.executable, "-c", f"{preparation}\nfrom reportgen.cli import main\nmain()", *BUILD)


@pytest.mark.parametrize("keys", ["titel: a", "models: {m: y ~ ln(w)}", "report: {body: text.md}"])
def test_bad_input_at_any_stage_leaves_the_last_report(old, keys):
    Path("text.md").write_text("{{ absent }}")
    assert run("build", write_study(Path(), keys), "--format", "html").code == 2
    assert contents(FOLDER) == old


def test_a_killed_build_leaves_the_last_results_and_the_next_one_tidies_up(old):
    killer = """
import os, signal, sys
def kill(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("results.json"):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
"""
    assert build_after(killer).code == -signal.SIGKILL
    assert all(contents(FOLDER)[name] == old[name] for name in ("results.json", "notes.txt"))
    assert run(*BUILD).code == 0
    assert set(contents(FOLDER)) == {".reportgen-manifest", "notes.txt", "results.json"}
    assert {path.name for path in FOLDER.parent.iterdir()} == {"s", ".s.reportgen-spec"}


def test_running_out_of_room(old):
    code, _, err = build_after(
        "import resource, sys; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    )
    assert (code, "Could not write" in err, "Traceback" in err) == (3, True, False)
    assert contents(FOLDER) == old


def test_a_read_only_folder(old):
    as_a_user = [require("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    FOLDER.parent.chmod(0o555)
    code, _, err = run_apart(*as_a_user, *REPORTGEN, *BUILD)
    FOLDER.parent.chmod(0o755)
    assert (code, "Permission denied" in err, "--out" in err) == (3, True, True)
    assert contents(FOLDER) == old


def test_racing_builds_of_two_specs_with_one_name_leave_one_report_and_refuse_the_other(old):
    specs = [write_study(Path(str(count)), MODEL, count=count) for count in (30, 31)]
    with ThreadPoolExecutor() as pool:
        ran = list(pool.map(lambda spec: run_apart(*REPORTGEN, "build", spec, "--format", "json"), specs))
    assert sorted(each.code for each in ran) == [0, 2]
    for spec in specs:
        run("build", spec, "--format", "json", "--out", spec.parent)
    assert contents(FOLDER) in [contents(spec.parent / "s") | {"notes.txt": b"mine"} for spec in specs]


def test_without_pango_the_html_is_written_and_the_message_says_what_to_install(tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/weasyprint.py").write_text("print('its own advice')\nraise OSError('no libpango')")
    code, out, err = run_apart(
        *REPORTGEN, "build", write_study(Path(), ""), PYTHONPATH=str(tmp_path / "broken")
    )
    assert code == 3
    assert set(contents(FOLDER)) == {".reportgen-manifest", "report.html", "results.json"}
    assert all(words in err for words in ("apt install libpango", "brew install pango", "Windows"))
    assert "Traceback" not in err and "its own advice" not in out
