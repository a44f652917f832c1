"""Slips that would otherwise give a plausible report of the wrong data."""

import json
import shutil
import sys

import pytest
from studies import MODEL, ROOT, rows, run, run_apart, write_study


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("variables:\n  x:\n    missing_values: -99, 999\n", "such as [-99, 999]"),
        ("variables:\n  x:\n    missing_values: [-99 999]\n", "such as [-99, 999]"),
        ("models:\n  m: y ~ x\n  family: linear\n", "Indent it under the model's id"),
        ("exclude:\n  - when: g == control\n    reason: r\n", 'put it in quotes: "control"'),
        ("variables:\n  x:\n    compute: if(y = 1, 1, 0)\n", "Write == to compare"),
        ('title: "C:\\data"\n', "use single quotes"),
    ],
)
def test_a_slip_in_the_spec_is_refused_with_its_remedy(tmp_path, keys, said):
    ran = run("validate", write_study(tmp_path, keys))
    assert ran.code == 2
    assert said in ran.err


def validated(folder, data, keys):
    spec = write_study(folder, keys)
    (folder / "s.csv").write_text(data)
    return run("validate", spec)


def test_a_dash_among_words_needs_a_decision(tmp_path):
    data = rows().replace(",a\n", ",drug\n").replace(",b\n", ",placebo\n") + "1,2,3,-\n"
    assert "could be a level or a mark" in validated(tmp_path, data, "models:\n  m: y ~ g\n").err


def test_a_row_of_standard_deviations_is_not_a_case(tmp_path):
    data = "x,y\n1,2\n2,4\n3,8\n4,6\n5,10\n1.58113883008419,3.16227766016838\n"
    assert "Skipped row 7 of s.csv" in "".join(validated(tmp_path, data, MODEL)[1:])


def test_gorilla_s_id_column_is_recognised(tmp_path):
    data = rows().replace("x,y,w", "x,y,Participant Private ID")
    assert "'repeated-ids'" in validated(tmp_path, data, MODEL).err


def test_an_idle_exclusion_and_rows_without_an_id_are_pointed_out(tmp_path):
    (tmp_path / "s.csv").write_text(rows() + ",3,4,a\n")
    keys = "data: {path: s.csv, id: x}\nexclude: [{when: y > 999, reason: r}]\nmodels: {m: y ~ w}"
    (tmp_path / "s.yaml").write_text(keys)
    ran = run("validate", tmp_path / "s.yaml")
    assert "This exclusion drops no row" in ran.out + ran.err
    assert "'x' is missing in 1 of the analysed rows, from data row 41" in ran.out + ran.err


def test_init_refuses_a_file_without_a_header(tmp_path):
    (tmp_path / "d.csv").write_text("46.86,3.25,drug\n41.20,2.50,placebo\n39.75,4.10,drug\n")
    assert "The first row holds data" in run("init", tmp_path / "d.csv").err


def test_one_column_with_decimal_commas_is_read(tmp_path):
    (tmp_path / "s.csv").write_text("x\n1,5\n2,5\n5\n")
    (tmp_path / "s.yaml").write_text('data: {path: s.csv, decimal: ","}\nvariables: {x: }')
    assert run("build", tmp_path / "s.yaml", "--out", tmp_path, "--format", "json").code == 0
    assert json.loads((tmp_path / "s" / "results.json").read_text())["descriptives"]["x"]["mean"] == 3


def test_a_build_says_which_earlier_formats_it_removed(tmp_path):
    build = ("build", write_study(tmp_path), "--out", tmp_path / "out", "--format")
    run(*build, "html")
    assert f"removed {tmp_path / 'out' / 's' / 'report.html'}" in run(*build, "json").out


def test_a_checkout_runs_without_being_installed(tmp_path):
    for name in ("reportgen", "templates", "configs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "templates" / "report.md.jinja").write_text("From this copy.")
    command = (sys.executable, "-m", "reportgen", "build", write_study(tmp_path), "--format", "md")
    assert run_apart(*command, cwd=tmp_path).code == 0
    assert "From this copy." in (tmp_path / "reports" / "s" / "report.md").read_text()


def test_verify_sees_two_labels_swapped(tmp_path):
    keys = "variables:\n  g:\n    levels: {{a: {}, b: {}}}\nmodels:\n  m: y ~ g\n"
    run("build", write_study(tmp_path, keys.format("men", "women")), "--out", tmp_path, "--format", "json")
    swapped = write_study(tmp_path, keys.format("women", "men"))
    ran = run("verify", swapped, "--against", tmp_path / "s" / "results.json")
    assert (ran.code, "descriptives.g.labels.a" in ran.out) == (1, True)
