import datetime
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from studies import load_study

from reportgen import limits
from reportgen.data.dataset import Level
from reportgen.data.prepare import prepare
from reportgen.errors import InputError, SetupError


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(path)
    return path


def test_a_sheet_with_title_offset_merged_cells_and_total(prepared, tmp_path):
    rows = [
        ["Study"],
        [],
        ["g", "x", "y"],
        ["None", 1, "#N/A"],
        [None, 2, "2.5"],
        ["007", 1, 3],
        ["Total", 4, 5.5],
    ]
    path = workbook(
        tmp_path / "d.csv", "B5:B6", notes=[["Read"], ["me"]], raw=[[], *([None, *r] for r in rows)]
    )
    dataset = prepared(path, "variables: {g: {type: categorical}, x: {type: categorical}, y: {}}")
    assert [level.key for name in "gx" for level in dataset.variables[name].levels] == [
        "007",
        "None",
        "1",
        "2",
    ]
    assert dataset.variables["g"].values.tolist() == [1, 1, 0]
    assert_array_equal(dataset.variables["y"].values, [nan, 2.5, 3])
    assert dataset.reading["sheet"] == "raw"


@pytest.mark.parametrize(
    ("cell", "shown"), [("#DIV/0!", "#DIV/0!"), (datetime.date(2024, 3, 1), "2024-03-01")]
)
def test_an_error_or_a_date_among_numbers(refused, tmp_path, cell, shown):
    path = workbook(tmp_path / "d.xlsx", one=[["x", "y"], [1, 2], [2, cell], [3, 4]])
    assert f"d.xlsx:3: '{shown}' in 'y' is not a number" in refused(path)


def test_dates_serve_exclusions_but_not_models(prepared, refused, tmp_path):
    rows = [["x", "y"], *([datetime.datetime(2024, 3, day, 9), day] for day in (1, 2, 3))]
    path = workbook(tmp_path / "d.xlsx", one=rows)
    assert "dates or times" in refused(path)
    assert prepared(path, """exclude: [{when: x <= "2024-03-02", reason: pilot}]""").cases.tolist() == [3]


def test_several_sheets(prepared, refused, tmp_path):
    path = workbook(tmp_path / "d.xlsx", pilot=[["x", "y"], [1, 2]], main=[["x", "y"], [3, 4], [5, 6]])
    assert "'sheet: main'" in refused(path)
    assert "Did you mean 'main'?" in refused(path, sheet="mian")
    assert prepared(path, sheet="Pilot").variables["y"].values.tolist() == [2]


def test_qualtrics_workbook(prepared, tmp_path):
    rows = [
        ["StartDate", "ResponseId", "x", "y"],
        ["Start Date", "Response ID", "Age", "How old do you feel?"],
        [datetime.datetime(2024, 3, 1, 9), "R_1a", "20", "31"],
    ]
    variables = prepared(workbook(tmp_path / "d.xlsx", one=rows)).variables
    assert [(v.label, v.values.tolist()) for v in variables.values()] == [("y", [31]), ("Age", [20])]


def test_open_document(prepared, tmp_path):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = row(word("x"), word("y")) + row(number(1), number(2.5))
    with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>'
        )
    assert prepared(tmp_path / "d.ods").variables["y"].values.tolist() == [2.5]


def test_a_workbook_past_the_limit(refused, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert "the limit is 1,000" in refused(workbook(tmp_path / "d.xlsx", one=[["x", "y"], [1, 2]]))


@pytest.mark.parametrize("name", ["d.xlsx", "d.sav", "d.dta", "d.sas7bdat", "d.xpt", "d.parquet"])
def test_a_damaged_file(refused, tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 cut off" if name == "d.xlsx" else b"cut off")
    assert "cannot be read as" in refused(tmp_path / name)


def test_spss_labels_and_user_missing_codes(prepared, refused, tmp_path):
    path = tmp_path / "d.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"x": [2.0, 1.0, 9.0], "y": [1.5, -1.0, 3.0]}),
        path,
        column_labels={"x": "dose group", "y": "How well did you sleep last night?"},
        variable_value_labels={"x": {1: "low", 2: "high", 9: "unknown"}, "y": {-1: "refused"}},
        missing_ranges={"x": [9], "y": [-1]},
    )
    assert "'type: categorical'" in refused(path)
    x, y = prepared(path, "variables: {x: {type: categorical}}\nmodels: {m: y ~ x}").variables.values()
    assert (x.label, y.label, x.levels) == ("dose group", "y", (Level("1", "low"), Level("2", "high")))
    assert_array_equal([x.values, y.values], [[1, 0, nan], [1.5, nan, 3]])
    assert prepared(path, """exclude: [{when: x == "high", reason: high}]""").cases.tolist() == [2, 3]
    assert prepared(path, "variables: {x: {levels: [high, low]}}").variables["x"].values[0] == 0


WRITERS = {
    "d.dta": lambda frame, path: frame.astype(np.float32).to_stata(path, write_index=False),
    "d.xpt": pyreadstat.write_xport,
    "d.parquet": pd.DataFrame.to_parquet,
    "d.xls": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_other_programs(prepared, tmp_path, name):
    WRITERS[name](pd.DataFrame({"x": [1, 2], "y": [0.1, nan]}), tmp_path / name)
    assert_array_equal(prepared(tmp_path / name).variables["y"].values, [0.1, nan])


def test_parquet_without_its_library(prepared, tmp_path, monkeypatch):
    (tmp_path / "d.parquet").touch()
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(SetupError, match="pip install pyarrow"):
        prepared(tmp_path / "d.parquet")


def from_frame(frame, formula):
    return prepare(load_study({"data": "unused.csv", "models": {"m": formula}}), frame)


def test_a_data_frame():
    frame = pd.DataFrame(
        {
            "y": pd.array([1, None, 3], dtype="Int64"),
            "dose": pd.Categorical(["low", "high", None], ["low", "mid", "high"]),
            "mixed": ["1.5", 2, "NA"],
            "flag": [True, False, True],
            "unused": [[1], {}, object],
        }
    )
    before = frame.copy()
    dataset = from_frame(frame, "y ~ dose + mixed + flag")
    y, dose, mixed, flag = dataset.variables.values()
    assert_array_equal([y.values, dose.values, mixed.values], [[1, nan, 3], [0, 1, nan], [1.5, 2, nan]])
    assert [level.key for level in dose.levels + flag.levels] == ["low", "high", "False", "True"]
    pd.testing.assert_frame_equal(frame, before)


def test_the_hash_of_a_frame_follows_the_used_content():
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4], "z": [5, 6]})
    same, unused, used = (
        from_frame(f, "y ~ x").sha256 for f in (frame, frame.assign(z=0), frame.assign(y=0))
    )
    assert same == unused != used


def test_a_fault_in_a_frame_names_its_row():
    with pytest.raises(InputError, match="Row 2: 'y' is infinite"):
        from_frame(pd.DataFrame({"x": [1, 2], "y": [1, np.inf]}), "y ~ x")
