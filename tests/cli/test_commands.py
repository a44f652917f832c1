import re
import sys
from pathlib import Path

import pytest
from studies import MODEL, contents, page, rows, run, run_apart, write_study

JSON = ("--format", "json")
TWO_MODELS = "models:\n  a: y ~ x\n  b: y ~ w\n"


def test_help_imports_no_numeric_library():
    code, out, imports = run_apart(sys.executable, "-X", "importtime", "-m", "reportgen", "--help")
    assert (code, "exit codes" in out, "reportgen.cli" in imports) == (0, True, True)
    assert not re.search(r"\b(numpy|pandas|scipy|matplotlib|weasyprint|pydantic)\b", imports)


def test_the_page_names_every_command_and_option():
    for command in re.findall(r"^    (\w+) ", run("--help").out, re.M):
        (usage,) = re.findall(rf"^\| `reportgen {command} .*?`", page("cli.md"), re.M)
        assert {*re.findall(r"--[\w-]+", usage), "--help"} == set(
            re.findall(r"--[\w-]+", run(command, "-h").out)
        )


def test_init_validate_build():
    Path("d.csv").write_text(rows())
    assert run("init", "d.csv").code == 0
    before = contents(Path())
    assert run("validate", "d.yaml") == (0, "d.yaml: valid\n", "")
    assert contents(Path()) == before
    assert run("build", "d.yaml", *JSON) == (0, f"wrote {Path('reports/d/results.json')}\n", "")


def test_bad_input_goes_to_stderr_and_writes_nothing():
    code, out, err = run("build", write_study(Path(), "titel: a\nseed: b"), *JSON)
    assert (code, out) == (2, "")
    assert sorted(line[:16] for line in err.splitlines()) == ["error: s.yaml:2:", "error: s.yaml:3:"]
    assert not Path("reports").exists()


def test_validate_goes_on_after_a_bad_spec():
    code, out, err = run("validate", "absent.yaml", write_study(Path()))
    assert (code, out) == (2, "s.yaml: valid\n")
    assert "absent.yaml: The file cannot be read" in err


@pytest.mark.parametrize("command", [("validate",), ("build", *JSON)])
def test_the_terminal_is_told_of_a_skipped_summary_row(command):
    Path("s.csv").write_text("id,x,y\na,1,2\nb,2,5\nc,3,4\nd,4,9\ne,5,10\nMean,3,6\n")
    Path("s.yaml").write_text(f"data: s.csv\n{MODEL}")
    assert re.search(r"^s\.yaml: .*(Mean|\b7\b)", run(*command, "s.yaml").out, re.M)


def test_a_mistyped_format():
    code, _, err = run("build", "s.yaml", "--format", "html,doc")
    assert (code, "Did you mean 'docx'?" in err) == (2, True)


def test_a_bug_is_exit_3_with_its_traceback(monkeypatch):
    monkeypatch.setattr("reportgen.cli.reporting.run_spec", lambda *_: 1 / 0)
    code, _, err = run("validate", "s.yaml")
    assert (code, "Traceback" in err, "report this as a bug" in err) == (3, True, True)


def test_an_influential_row_is_given_with_its_line():
    rows = [f"{x},{x % 3}" for x in range(20)]
    Path("d.csv").write_text("\n".join(["x,y", *rows[:5], ",", "", *rows[5:], "90,50"]))
    Path("s.yaml").write_text("data: d.csv\nmodels: {m: y ~ x}\n")
    _, out, _ = run("validate", "s.yaml")
    assert "Data row 21 is influential" in out
    assert "See line 24 of d.csv." in out


def test_a_notice_shared_by_models_is_printed_once():
    code, out, _ = run("validate", write_study(Path(), TWO_MODELS + "  c: y ~ x + w", count=8))
    shared, own = (line for line in out.splitlines() if "small-sample" in line)
    assert code == 0
    assert shared.startswith("s.yaml:3: notice [small-sample] a, b: With 8 rows for 2")
    assert own.startswith("s.yaml:5: notice [small-sample] c: With 8 rows for 3")


@pytest.mark.parametrize(
    ("entry", "code", "lines"),
    [
        ("", 1, ["notice [small-sample] a, b"]),
        (
            "{notice: small-sample, reason: r, model: a}",
            1,
            ["acknowledged [small-sample] a:", "notice [small-sample] b:"],
        ),
        ("{notice: small-sample, reason: r}", 0, ["acknowledged [small-sample] a, b"]),
    ],
)
def test_strict_fails_on_what_is_not_acknowledged(entry, code, lines):
    ran = run("build", write_study(Path(), f"{TWO_MODELS}acknowledge: [{entry}]", count=8), "--strict", *JSON)
    assert (ran.code, "not acknowledged: small-sample" in ran.err) == (code, bool(code))
    assert all(line in ran.out for line in lines)
    assert Path("reports/s/results.json").exists()


def test_an_acknowledgement_without_effect_is_pointed_out():
    keys = """\
acknowledge:
  - {notice: small-sample, reason: used}
  - {notice: small-sample, reason: covered by the one above, model: m}
  - {notice: few-events, reason: the wrong code}
"""
    code, _, err = run("build", write_study(Path(), keys + MODEL, count=8), "--strict", *JSON)
    assert code == 0
    assert re.findall(r"^warning: s.yaml:(\d): This entry has no effect", err, re.M) == ["4", "5"]


def test_the_user_hears_of_an_edited_file_that_was_moved():
    run("build", write_study(Path()), *JSON)
    Path("reports/s/results.json").write_text("mine")
    assert "kept-1: results.json" in run("build", "s.yaml", *JSON).out
    assert Path("reports/s/kept-1/results.json").read_text() == "mine"
