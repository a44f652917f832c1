import pytest
from numpy import nan
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.usefixtures("either_parser")

Y = "variables: {y: {}}"


def table(cells: list[str], delimiter: str = ",", other: str = "7") -> str:
    return f"z{delimiter}y\n" + "".join(f'"{other}"{delimiter}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table(["1,286.5", "980", "1,200,000"]), [1286.5, 980, 1200000]),
        (table(["1.286,5", "2.000", "3"], ";"), [1286.5, 2000, 3]),
        (table(["1 286,5", "2\u202f000", "1'500"], ";"), [1286.5, 2000, 1500]),
        (table(["1,286", "0,125"]), [1.286, 0.125]),
        (table(["1.286", "2.435"]), [1.286, 2.435]),
        (table(["1,286", "2,435"], other="0.5"), [1286, 2435]),
        (table(["1,286", "2,435"], ";", "0,5"), [1.286, 2.435]),
        (table(["1.286", "2.435"], ";", "0,5"), [1286, 2435]),
        (table(["−1.5", "+2", "1E-3", ".5", "１２"]), [-1.5, 2, 0.001, 0.5, 12]),
        (table(["1", "NA", "n/a", ".", "", "#N/A", "NaN", " "]), [1, *[nan] * 7]),
        (table(["$1,200.50", "-$3"]), [1200.5, -3]),
    ],
)
def test_numbers_as_written(prepared, content, expected):
    assert_array_equal(prepared(content, Y).variables["y"].values, expected)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(["1,286", "2,435"]), "decimal"),
        (table(["1.286", "2.435"], ";"), "decimal"),
        (table(["1.286", "2.435"], "\t", "1,3"), "decimal"),
        (table(["1,286", "2,435"], other="1,3"), "decimal"),
        (table(["1,3", "2", "2,4"], other="0.5"), "decimal"),
        (table(["3.9", "1,286", "2.5"]), "d.csv:3: '1,286'"),
        (table(["3.9", "1,2", "2.5"]), "d.csv:3: '1,2'"),
        (table(["45%", "0.5"]), "one unit"),
        (table(["1", "2.3x", "3"]), "d.csv:3: '2.3x'"),
        (table(["1", "<5", "3"]), "'<5' in 'y' is not a number"),
        (table(["a", "b", "3"]), "mixes numbers such as '3' with words such as 'a'"),
        (table([f"{height} cm" for height in range(160, 170)]), "type: numeric"),
        (table(["", "NA"]), "has no values"),
    ],
)
def test_doubtful_numbers_are_refused(refused, content, words):
    assert words in refused(content, Y)


@pytest.mark.parametrize(("cells", "unit"), [(["45%", "7.5 %"], "%"), (["45 cm", "7.5cm"], "cm")])
def test_a_sign_on_every_number_is_the_unit(prepared, cells, unit):
    variable = prepared(table(cells), "variables: {y: {type: numeric}}").variables["y"]
    assert (variable.values.tolist(), variable.unit) == ([45, 7.5], unit)


def test_missing_codes_match_by_value_or_by_text(prepared):
    content = table(["1", "-99.0", "Refused", "999"])
    dataset = prepared(content, "variables: {y: {missing_values: [refused, 999]}}", missing_values="-99")
    assert_array_equal(dataset.variables["y"].values, [1, nan, nan, nan])


def test_missing_codes_follow_the_column_under_its_own_name(prepared):
    dataset = prepared(
        "x,y\n1,2\n2,-1\n", "variables: {v: {column: y, missing_values: -1}}\nmodels: {m: y ~ x}"
    )
    assert_array_equal(dataset.variables["y"].values, [2, nan])


def test_none_is_missing_only_where_psychopy_wrote_it(prepared, refused):
    assert_array_equal(prepared("trials.thisN,y\n0,None\n1,2\n", Y).variables["y"].values, [nan, 2])
    assert "'None' in 'y' is not a number" in refused("x,y\n0,None\n1,2\n", Y)
