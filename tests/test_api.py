import html
import io
import json
import re
import shutil
import sys
from pathlib import Path

import pandas
import pytest
from matplotlib.figure import Figure
from programs import require_pango
from studies import MODEL, ROOT, contents, rows, run, run_apart, snippets, write_study

import reportgen
from reportgen.writers import Writer

SPEC = {"models": {"m": "y ~ x"}}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame():
    return pandas.read_csv(io.StringIO(rows()))


def test_the_snippets_of_the_page_run(capfd):
    for name in ("memory", "penguin_mass"):
        shutil.copytree(ROOT / "examples" / name, f"examples/{name}")
    exec("\n".join(snippets("api.md", "python")), {})
    assert Path("reports/memory/report.docx").exists()
    assert capfd.readouterr() == ("", "")


def test_a_path_a_mapping_a_frame_and_the_command_line_agree(frame):
    spec = write_study(Path())
    reports = [reportgen.build(spec), reportgen.build({"data": Path("s.csv"), **SPEC})]
    reports += [reportgen.build(SPEC, frame), reportgen.build("s.yaml", frame)]
    assert set(contents(Path())) == {"s.csv", "s.yaml"}
    run("build", spec, "--format", "json")
    written = json.loads(Path("reports/s/results.json").read_bytes())
    assert reports[0].to_dict() == written
    assert all(report.to_dict()["models"] == written["models"] for report in reports)


def test_a_frame_replaces_the_file_and_keeps_the_other_data_keys(frame):
    before = frame.copy()
    spec = {
        "data": {"path": "absent.csv", "missing_values": [40]},
        "correlations": {"c": {"variables": frame.columns[:2]}},
    }
    assert reportgen.build(spec, frame).results.correlations["c"].pairs["x,y"].n == 39
    pandas.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("key", ["sheet", "header_row", "delimiter", "encoding"])
def test_keys_for_reading_a_file_are_refused_with_a_frame(frame, key):
    Path("s.yaml").write_text(f"data:\n  path: s.csv\n  {key}: 1\n")
    for spec, place in (("s.yaml", "s.yaml:3"), ({"data": {key: 1}}, "spec")):
        with pytest.raises(reportgen.InputError, match=f"^{place}: 'data.{key}' says how to read a file"):
            reportgen.build(spec, frame)


def test_tables(frame):
    spec = {
        "correlations": {"c": {"variables": ["x", "y"]}},
        "models": {"m": "y ~ x", "n": "y ~ x + g"},
        "comparisons": {"both": {"models": ["m", "n"]}},
    }
    report = reportgen.build(spec, frame)
    tables, slope = report.tables, report.results.models["n"].coefficients["g[b]"]
    assert tables["coefficients"].loc[("n", "g[b]"), ["estimate", "ci_low"]].tolist() == [
        slope.estimate,
        slope.ci.low,
    ]
    assert tables["correlations"].loc[("c", "x,y"), "estimate"] == pytest.approx(frame.x.corr(frame.y))
    assert tables["descriptives"].loc["x", "mean"] == 20.5
    assert [len(tables[name]) for name in ("models", "terms", "comparisons")] == [2, 3, 2]
    assert "20.50" in report.printed_tables["Table 1"].to_numpy()


def test_tables_of_a_study_without_analyses_are_empty(frame):
    tables = reportgen.build({"variables": {"x": None}}, frame).tables
    assert [name for name, table in tables.items() if len(table)] == ["descriptives"]


def test_a_notebook_shows_the_report_in_a_frame_with_its_acknowledged_notice(frame):
    spec = SPEC | {"acknowledge": [{"notice": "small-sample", "reason": "A pilot."}]}
    report = reportgen.build(spec, frame[:12])
    shown = re.fullmatch(r'<iframe sandbox [^>]*srcdoc="([^"]*)"></iframe>', report._repr_html_())
    assert html.unescape(shown[1]) == report.to_html()
    assert report.results.notices[0].acknowledged == "A pilot."
    assert report.to_html() == reportgen.build(SPEC, frame[:12]).to_html()


def test_save_tells_what_it_wrote_and_what_it_moved(frame, capfd):
    report = reportgen.build({"report": {"formats": "md"}}, frame)
    saved = report.save("out")
    assert (saved.files, saved.messages) == ([Path("out/report.md"), Path("out/results.json")], [])
    Path("out/report.md").write_text("mine")
    (message,) = report.save("out").messages
    assert "kept-1: report.md" in message
    assert Path("out/kept-1/report.md").read_text() == "mine"
    assert capfd.readouterr() == ("", "")


def test_without_pango_the_rest_is_saved_and_a_move_is_still_told(frame, monkeypatch):
    def load(writer, usual=Writer.load):
        if writer.module == "pdf":
            raise reportgen.SetupError("No Pango.")
        return usual(writer)

    monkeypatch.setattr(Writer, "load", load)
    Path("out").mkdir()
    Path("out/report.html").write_text("mine")
    with pytest.raises(reportgen.SetupError, match=r"No Pango\.\n.*kept-1: report\.html"):
        reportgen.build({}, frame).save("out")
    assert Path("out/report.html").read_text(encoding="utf-8").startswith("<!DOCTYPE")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda frame: reportgen.build("absent.yaml"), "cannot be read"),
        (lambda frame: reportgen.build("a\0.yaml"), "Pass a path or a mapping"),
        (lambda frame: reportgen.build(None), "Pass a path or a mapping"),
        (lambda frame: reportgen.build(frame, SPEC), "Pass a pandas DataFrame"),
        (lambda frame: reportgen.build(SPEC), "'data' is missing"),
        (lambda frame: reportgen.build({("a", "b"): 1}, frame), "Unknown key"),
        (lambda frame: reportgen.build(SPEC, frame[:0]), "no rows"),
        (lambda frame: reportgen.build(SPEC, pandas.DataFrame([[1, 2]])), "'y'"),
        (lambda frame: reportgen.build(SPEC, frame).save("out", ["doc"]), "Did you mean 'docx'"),
        (lambda frame: reportgen.build(SPEC, frame).save("out", 1), "not a format"),
        (lambda frame: reportgen.build(SPEC, frame).save(None), "Pass a path"),
        (lambda frame: reportgen.build(SPEC, frame).save("."), "Name a folder"),
    ],
)
def test_misuse_raises_an_input_error(frame, call, words):
    with pytest.raises(reportgen.InputError, match=words):
        call(frame)


def test_a_folder_that_cannot_be_written_raises_a_setup_error(frame):
    Path("file").touch()
    with pytest.raises(reportgen.SetupError, match="Could not write"):
        reportgen.build(SPEC, frame).save("file/out", "json")


def test_from_its_first_import_it_prints_nothing_and_leaves_global_state_alone():
    write_study(Path(), MODEL)
    program = """
import logging, os
import matplotlib, numpy
matplotlib.use("template")
from matplotlib import font_manager, pyplot
matplotlib.rcParams["font.size"] = 31
pyplot.figure()

def state():
    return (
        dict(matplotlib.rcParams), matplotlib.get_backend(), pyplot.get_fignums(),
        len(font_manager.fontManager.ttflist), logging.getLogger("matplotlib").level,
        numpy.geterr(), numpy.random.get_state()[1].tolist(), dict(os.environ),
    )

before = state()
import reportgen
reportgen.build("s.yaml").save("out", ["html", "docx", "tex"])
assert state() == before
"""
    assert run_apart(sys.executable, "-c", program) == (0, "", "")


def test_figures_are_matplotlibs_under_their_numbers(frame):
    report = reportgen.build(SPEC, frame)
    assert list(report.figures) == re.findall(r'class="number">(Figure \w+)<', report.to_html())
    assert report.figures and all(isinstance(figure, Figure) for figure in report.figures.values())


def styled(frame, style):
    Path("house.yaml").write_text(style)
    return reportgen.build({**SPEC, "report": {"style": "house.yaml"}}, frame)


def test_a_house_style_sets_the_font_colours_and_width_of_figures(frame):
    report = styled(frame, "figure_font: DejaVu Serif\nfigure_colors: [crimson, '#00f']\nfigure_width: 4")
    report.save("out", "html")
    for path in Path("out/figures").iterdir():
        assert all(
            part in path.read_text() for part in ("font-family: 'DejaVu Serif'", "#dc143c", 'width="288pt"')
        )
    assert {figure.get_figwidth() for figure in report.figures.values()} == {4}


@pytest.mark.parametrize("word", ["greyscale", "grayscale"])
def test_greyscale_figures_have_no_colour(frame, word):
    styled(frame, f"figure_colors: {word}").save("out", "html")
    svg = "".join(path.read_text() for path in Path("out/figures").iterdir())
    colors = re.findall(r": #(..)(..)(..)", svg)
    assert colors and all(red == green == blue for red, green, blue in colors)


@pytest.mark.parametrize(
    ("style", "remedy"),
    [
        ("figure_colors: [bleu]", "names such as navy"),
        ("figure_colors: []", "at least 1"),
        ("figure_width: 85", "6.5"),
    ],
)
def test_a_faulty_figure_style_is_refused(frame, style, remedy):
    with pytest.raises(reportgen.InputError, match=f"house.yaml:1: .*{remedy}"):
        styled(frame, style)


@pytest.mark.parametrize("formats", [["html", "pdf"], ["html", "pdf", "docx", "tex", "md"]])
def test_a_missing_font_fails_only_the_formats_that_need_it(frame, formats):
    require_pango()
    report = reportgen.build({**SPEC, "variables": {"x": {"label": "Dose \U0010fffd"}}}, frame)
    with pytest.raises(reportgen.SetupError, match=r"U\+10FFFD"):
        report.save("out", formats)
    assert {path.name for path in Path("out").glob("re*")} == {"report.html", "results.json"}
    assert {path.suffix for path in Path("out/figures").iterdir()} == {".svg"}
