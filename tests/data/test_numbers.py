import pytest
from numpy import nan
from numpy.testing import assert_array_equal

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


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(["1", "1,2", "2", "2,3"]), "ticked options"),
        (table(["1", "1,2", "2", "2,3"], ";", "0,5"), "ticked options"),
        (table(["700", "1.137", "850", "1.020"], "\t"), "decimal"),
        (table(["700", "1.137", "850"], ",", "0.5"), "decimal"),
        (table(["700", "1,137", "850"], ";", "0,5"), "decimal"),
        (table(["12:30", "14:05"]), "h:mm:ss"),
        (table(["0:12:30", "14"]), "one unit"),
        (table(["1", "2", "6 - don't know"]), "is not a number"),
    ],
)
def test_cells_with_two_readings_are_refused(refused, content, words):
    assert words in refused(content, Y)


@pytest.mark.parametrize(
    ("content", "keys", "expected"),
    [
        (table(["1,5", "2", "2,5"], ";"), "", [1.5, 2, 2.5]),
        (table(["1,3", "2", "3,3"], ";"), "", [1.3, 2, 3.3]),
        (table(["700", "1.137", "0.25"]), "", [700, 1.137, 0.25]),
        (table(["700", "512.345", "640.125"]), "", [700, 512.345, 640.125]),
        (table(["47", "54 years", "1 Year"]), "unit: years", [47, 54, 1]),
        (table(["5 - strongly agree", "3", "1 (never)", "Agree (4)", "2 Disagree"]), "", [5, 3, 1, 4, 2]),
        (table(["1", "2", "6 - don't know"]), "missing_values: 6", [1, 2, nan]),
        (table(["0:01:30", "26:00:00.5", "2:03.25"]), "unit: s", [90, 93600.5, 123.25]),
    ],
)
def test_cells_with_one_reading(prepared, content, keys, expected):
    assert_array_equal(prepared(content, f"variables: {{y: {{{keys}}}}}").variables["y"].values, expected)


def test_another_unit_than_the_declared_one(refused):
    assert "'8 months'" in refused(table(["4", "5 years", "8 months"]), "variables: {y: {unit: years}}")
    assert "read in seconds" in refused(table(["0:01:30", "0:02:00"]), "variables: {y: {unit: min}}")


@pytest.mark.parametrize(
    ("others", "code"), [([1, 2, 3, 4, 5], -9), ([*range(200, 2000, 90)], -99), ([18, 25, 31, 47, 60], 999)]
)
def test_an_undeclared_code_for_no_answer_stops(prepared, refused, others, code):
    content = table([str(value) for value in [code, *others]])
    assert f"d.csv:2: 'y' is {code} here" in refused(content, Y)
    assert f"missing_values: [{code}]" in refused(content, Y)
    assert_array_equal(prepared(content, Y, missing_values=code).variables["y"].values, [nan, *others])
    assert prepared(content, "variables: {y: {range: [-100, 2000]}}").variables["y"].values[0] == code
    assert prepared(content, Y + f"\nexclude: [{{when: y == {code}, reason: none}}]").rows == len(others)


@pytest.mark.parametrize("values", [[-9, -4, 0, 3, 8, 12], [99, 45, 60, 72, 85, 51]])
def test_the_same_number_among_its_like_is_a_value(prepared, values):
    assert prepared(table(list(map(str, values))), Y).variables["y"].values.tolist() == values
