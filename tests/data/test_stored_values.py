"""What workbooks, SPSS files, R files and DataFrames store besides plain cells."""

import datetime
import struct
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
from numpy import nan
from numpy.testing import assert_array_equal
from studies import load_study

from reportgen.cli.starter import write_starter
from reportgen.data.prepare import prepare
from reportgen.errors import InputError


def workbook(path, *rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for reference, value in cells.items():
        book.active[reference] = value
    book.save(path)
    return path


def with_results(path, result):
    """As if a program had stored this result with each formula."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(
                name, content.replace(b"<v />", result).replace(b"<v></v>", result).replace(b"<v/>", result)
            )
    return path


def test_formulas_that_were_never_calculated(prepared, refused, tmp_path):
    path = workbook(tmp_path / "d.xlsx", ["x", "y"], [1, 2], [2, "=A3*2"])
    assert "d.xlsx:3: 'y' holds formulas" in refused(path)
    assert prepared(path, "variables: {x: {}}").rows == 2
    assert "'y' holds formulas" in refused(with_results(path, b"<v>0</v>"))
    path = with_results(workbook(path, ["x", "y"], [1, 2], [2, "=A3*2"]), b"<v>4</v>")
    assert prepared(path).variables["y"].values.tolist() == [2, 4]


def test_an_uncalculated_total_does_no_harm(prepared, tmp_path):
    rows = [["who", "x", "y"], ["a", 1, 2], ["b", 2, 5], ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)"]]
    assert prepared(workbook(tmp_path / "d.xlsx", *rows)).rows == 2


def test_a_stray_cell(prepared, refused, tmp_path):
    rows = [["x", "y"], [1, 2], [2, 5], [4, 4]]
    assert "XFD1048576" in refused(workbook(tmp_path / "d.xlsx", *rows, XFD1048576=" "))
    assert prepared(workbook(tmp_path / "d.xlsx", *rows, Z900="x")).rows == 3


def test_durations_are_seconds(prepared, tmp_path):
    durations = [datetime.timedelta(seconds=90), datetime.timedelta(hours=26)]
    excel = workbook(tmp_path / "d.xlsx", ["x", "y"], [1, datetime.time(0, 1, 30)], [2, durations[1]])
    spss = tmp_path / "d.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"x": [1, 2], "y": [90.0, 93600]}), spss, variable_format={"y": "TIME8"}
    )
    frame = prepare(load_study({"data": "d.csv", "variables": {"y": None}}), pd.DataFrame({"y": durations}))
    for dataset in (prepared(excel), prepared(spss), frame):
        assert (dataset.variables["y"].values.tolist(), dataset.variables["y"].unit) == ([90, 93600], "s")


@pytest.mark.parametrize(("text", "slot"), [("a", 4), ("a" * 20, 6), ("a" * 300, 41)])
def test_the_weight_of_an_spss_file(prepared, tmp_path, text, slot):
    path = tmp_path / "d.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"x": [1, 2], "s": [text] * 2, "y": [3, 5], "w": [1, 9], "z": [0, 0]}), path
    )
    assert prepared(path).weight_variable is None
    content = path.read_bytes()
    assert struct.unpack("<i", content[68:72]) == (slot + 1,)  # the slots of a case; z has the last
    path.write_bytes(content[:76] + struct.pack("<i", slot) + content[80:])
    assert prepared(path).weight_variable == "w"


def test_an_impossible_date_stops_nothing_else(prepared, refused, tmp_path):
    path = tmp_path / "d.sav"
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 5], "odd": [1e18, 1.39e10], "day": [1.38e10, 1.39e10]})
    pyreadstat.write_sav(frame, path, variable_format={"odd": "DATE11", "day": "DATE11"})
    assert list(prepare(load_study(write_starter(path))).variables) == ["x", "y"]
    assert "dates or times" in refused(path, "models: {m: y ~ odd}")
    assert prepared(path, """exclude: [{when: day < "2022-01-01", reason: pilot}]""").cases.tolist() == [2]


def test_a_portable_spss_file(prepared, tmp_path):
    pyreadstat.write_por(pd.DataFrame({"x": [1, 2], "y": [0.5, nan]}), tmp_path / "d.por")
    assert_array_equal(prepared(tmp_path / "d.por").variables["y"].values, [0.5, nan])


def test_r_files(prepared, refused, tmp_path):
    frame = pd.DataFrame({"x": pd.Categorical(["low", "high", "low"], ["low", "high"]), "y": [0.5, nan, 2]})
    rdata.write_rds(tmp_path / "d.rds", frame)
    rdata.write_rda(tmp_path / "d.RData", {"pilot": frame[:1], "k": 3, "main": frame})
    for dataset in (prepared(tmp_path / "d.rds"), prepared(tmp_path / "d.RData", sheet="main")):
        assert_array_equal([v.values for v in dataset.variables.values()], [[0.5, nan, 2], [0, 1, 0]])
    assert "'sheet: main'" in refused(tmp_path / "d.RData")
    rdata.write_rds(tmp_path / "d.rds", 3)
    assert "no data frame" in refused(tmp_path / "d.rds")


@pytest.mark.parametrize(
    ("name", "words"), [("d.omv", "In jamovi"), ("d.jasp", "In JASP"), ("d.rds", "as R data")]
)
def test_files_that_have_to_be_exported(refused, tmp_path, name, words):
    (tmp_path / name).write_bytes(b"cut off")
    assert words in refused(tmp_path / name)


def test_unusual_frames():
    study = load_study({"data": "d.csv", "variables": {"y": None}})
    sparse = pd.DataFrame({"y": pd.arrays.SparseArray([0, 2, 0])})
    assert prepare(study, sparse).variables["y"].values.tolist() == [0, 2, 0]
    with pytest.raises(InputError, match=r"Row 2: 'b\\udce9' in 'y' holds a broken character"):
        prepare(study, pd.DataFrame({"y": pd.Series(["a", "b\udce9"], dtype=object)}))


@pytest.mark.parametrize("ordered", [True, False])
def test_only_an_ordered_categorical_is_a_ranking(ordered):
    frame = pd.DataFrame({"y": pd.Categorical(["b", "a", "c"], ordered=ordered)})
    assert (
        prepare(load_study({"data": "d.csv", "variables": {"y": None}}), frame).variables["y"].ordered
        == ordered
    )
