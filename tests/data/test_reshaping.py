import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from studies import load_study

from reportgen.data.prepare import prepare
from reportgen.errors import InputError

WIDE = "who,g,pre,post\nann,a,1,2.5\nbob,b,3,NA\n"
LONG = "{index: time, values: {y: {before: pre, after: post}}}"


@pytest.fixture
def stacked(tmp_path):
    def run(files, path="*.csv", **data):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        paths = [str(tmp_path / name) for name in path] if isinstance(path, list) else str(tmp_path / path)
        variables = dict.fromkeys(["x", "y", *filter(None, [data.get("file_column")])])
        return prepare(load_study({"data": {"path": paths, **data}, "variables": variables}))

    return run


@pytest.mark.parametrize("path", ["*.csv", ["b.csv", "a.csv"], ["a.csv", "?.csv"]])
def test_files_are_stacked_in_name_order_and_matched_by_column_name(stacked, path):
    files = {"b.csv": "Y;z;x\n6,5;0;3\n", "a.csv": "x,y\n1,4.5\n2,5\nTotal,9.5\n"}
    dataset = stacked(files, path, file_column="site")
    x, y, site = dataset.variables.values()
    assert (x.values.tolist(), y.values.tolist(), site.values.tolist()) == (
        [1, 2, 3],
        [4.5, 5, 6.5],
        [0, 0, 1],
    )
    assert [level.key for level in site.levels] == ["a", "b"]
    assert "row 4 of a.csv" in dataset.remarks[1]


@pytest.mark.parametrize(
    ("second", "keys", "words"),
    [
        ("x,y\n3,4\n4,oops\n", {}, "b.csv:3: 'oops'"),
        ("x,why\n3,4\n", {}, "no column 'y' in .*b.csv"),
        ("x,y\n3,4\n", {"file_column": "x"}, "has a column 'x' already"),
        ("x,y\n3,4\n", {"path": "*.tsv"}, "No file matches"),
    ],
)
def test_a_fault_names_its_file(stacked, second, keys, words):
    with pytest.raises(InputError, match=words):
        stacked({"a.csv": "x,y\n1,2\n", "b.csv": second}, **keys)


def test_a_name_with_brackets_is_no_pattern(stacked):
    assert stacked({"d[1].csv": "x,y\n1,2\n", "d1.csv": "x,y\n3,4\n"}, "d[1].csv").variables["x"].values == [
        1
    ]


def test_in_ci_each_match_must_lie_within_reach(tmp_path, monkeypatch):
    (tmp_path / "study").mkdir()
    (tmp_path / "outside.csv").write_text("x\n1\n")
    (tmp_path / "study/a.csv").symlink_to(tmp_path / "outside.csv")
    (tmp_path / "study/s.yaml").write_text("data: '*.csv'\nvariables: {x: {}}")
    monkeypatch.setenv("CI", "true")
    with pytest.raises(InputError, match="leads outside"):
        prepare(load_study(tmp_path / "study/s.yaml"))


def test_wide_to_long(prepared):
    dataset = prepared(WIDE, "variables: {y: {}, time: {}, g: {}, pre: {}}", id="who", long=LONG)
    y, time, g, pre = dataset.variables.values()
    assert_array_equal([y.values, time.values, pre.values], [[1, 2.5, 3, nan], [0, 1, 0, 1], [1, 1, 3, 3]])
    assert [level.key for level in time.levels] == ["before", "after"]
    assert (time.ordered, time.within, g.within, dataset.participants_read) == (True, True, False, 2)


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        (WIDE, {"long": LONG}, "needs 'data.id'"),
        (WIDE, {"id": "who", "long": LONG.replace("time", "g")}, "there is one of that name"),
        (WIDE, {"id": "who", "long": LONG.replace("post", "pots")}, "Did you mean 'post'?"),
        (WIDE, {"id": "who", "long": LONG.replace("post", "pre")}, "the same column"),
        (WIDE, {"id": "who", "long": LONG.replace("}}}", "}, z: {a: pre, b: post}}}")}, "other occasions"),
        (WIDE.replace("NA", "4x"), {"id": "who", "long": LONG}, "d.csv:3: '4x'"),
    ],
)
def test_faulty_reshaping(refused, content, keys, words):
    assert words in refused(content, "variables: {y: {}}", **keys)


def test_unused_columns(prepared):
    content = """x,y,site,trial,dose,day,visit
1,1,b,10,0.5,2024-10-02,01/02/2024
2,9,c,7,0.1,2024-01-01,01/03/2024
3,2,a,2,,2024-09-30,01/04/2024
4,3,NA,10,0.25,2023-12-31,13/04/2024
"""
    spec = "variables: {v: {compute: 2 * x}}\nmodels: {m: y ~ v}\nexclude: [{when: y > 5, reason: high}]"
    columns = {name: read() for name, read in prepared(content, spec).unused_columns.items()}
    assert {name: (column.holds, column.grouping.codes.tolist()) for name, column in columns.items()} == {
        "site": ("text", [1, 0, -1]),
        "trial": ("whole numbers", [1, 0, 1]),
        "dose": ("numbers", [1, -1, 0]),
        "day": ("dates", [2, 1, 0]),
        "visit": ("dates", [0, 1, 2]),
    }
    assert (columns["site"].grouping.keys, columns["trial"].grouping.keys) == (("a", "b"), ("2", "10"))
    assert not prepared(content, spec, aggregate="{by: trial}").unused_columns


def test_too_many_files(stacked, monkeypatch):
    monkeypatch.setattr("reportgen.limits.DATA_FILES", 1)
    with pytest.raises(InputError, match="the limit is 1"):
        stacked({"a.csv": "x,y\n1,2\n", "b.csv": "x,y\n1,2\n"})
