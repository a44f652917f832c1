import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from reportgen.data.dataset import Level, Variable
from reportgen.data.events import as_binary
from reportgen.data.prepare import prepare
from reportgen.errors import InputError, Problems
from reportgen.spec.load import load_sound_parts


def column(cells: str) -> str:
    return "z,g\n" + "".join(f"0,{cell}\n" for cell in cells.split(","))


@pytest.mark.parametrize(
    ("cells", "keys", "levels", "values"),
    [
        ("b,Zed,Émile,a", "", "a b Émile Zed", [1, 3, 2, 0]),
        ("10,2,1.0,1,NA", "type: categorical", "1 2 10", [2, 1, 0, 0, nan]),
        ("010,None,no", "levels: [None, no, 010]", "None no 010", [2, 0, 1]),
        ("007,7", "type: categorical", "007 7", [0, 1]),
        ("None,low,NA,", "", "low None", [1, 0, nan, nan]),
        ("EU,NA", "levels: [NA, EU]", "NA EU", [1, 0]),
        ("Male,male,female", "levels: [male, female, other]", "male female other", [0, 0, 1]),
        ("a,A", "levels: [a, A]", "a A", [0, 1]),
        ("m,male,f", "levels: {m: men, male: men, f: women}", "m f", [0, 0, 1]),
        ("a,b,-9", "missing_values: -9", "a b", [0, 1, nan]),
        ("died,lived", "event: died", "lived died", [1, 0]),
        ("TRUE,FALSE,NA", "type: binary", "FALSE TRUE", [1, 0, nan]),
        ("1,2", "event: 1", "2 1", [1, 0]),
        ("1,1", "type: binary", "0 1", [1, 1]),
    ],
)
def test_levels(prepared, cells, keys, levels, values):
    variable = prepared(column(cells), f"variables: {{g: {{{keys}}}}}").variables["g"]
    assert [level.key for level in variable.levels] == levels.split()
    assert_array_equal(variable.values, values)


@pytest.mark.parametrize(
    ("cells", "keys", "words"),
    [
        ("Male,male", "", "differ only in case"),
        ("control,control.", "", "differ only in case or spelling"),
        ("EU,NA,AS", "", "d.csv:3: 'NA' in 'g' could be a level"),
        (
            "drug,drgu",
            "levels: [drug, placebo]",
            "d.csv:3: 'drgu' is not among the levels of 'g'. Did you mean",
        ),
        ("drug,placebo", "reference: placbo", "Did you mean 'placebo'?"),
        ("1,2", "type: binary", "'event'"),
        ("a,b,c", "event: a", "more than two values"),
        ("1,2", "reference: 1", "'reference' does not apply"),
        ("a,b", "range: [0, 1]", "'range' does not apply"),
        ("1,2", "type: numeric, levels: [1, 2]", "'levels' does not apply"),
        ("1,2", "column: g, compute: z", "both 'column' and 'compute'"),
        ("1,2", "compute: z, missing_values: 9", "is calculated"),
        ("1,9", "range: [1, 5]", "d.csv:3: 'g' is 9 here"),
        (",".join(map(str, range(101))), "type: categorical", "limit is 100"),
    ],
)
def test_refusals(refused, cells, keys, words):
    assert words in refused(column(cells), f"variables: {{g: {{{keys}}}}}")


def test_labels_reference_and_order_of_variables(prepared):
    spec = """variables:
  g: {levels: {1: drug, 2: placebo}, reference: placebo}
  y: {column: Error (cm)}
  full_score: {column: s}
exclude: [{when: age < 0, reason: impossible}]
models: {m: y ~ hit + wc}"""
    variables = prepared("wc,hit,age,s,Error (cm),g\nno,0,1,1,2,1\nyes,1,2,1,3,2\n", spec).variables
    assert [(v.id, v.label, v.kind) for v in variables.values()] == [
        ("g", "g", "categorical"),
        ("y", "Error (cm)", "numeric"),
        ("full_score", "full score", "numeric"),
        ("hit", "hit", "numeric"),
        ("wc", "wc", "categorical"),
    ]
    assert (variables["g"].levels, variables["g"].reference) == (
        (Level("1", "drug"), Level("2", "placebo")),
        1,
    )


def test_independent_problems_come_together(refused):
    spec = "variables:\n  a: {compute: 1 +}\n  b: {column: huors}\nmodels:\n  m: y ~ x + a + w"
    problems = refused("x,y,hours\n1,2,3\n2,oops,4\n3,4,5\n", spec).splitlines()
    assert [problem.split(": ")[0].rpartition("s.yaml")[2][-7:] for problem in problems] == [
        ":3",
        ":4",
        ":6",
        "d.csv:3",
    ]
    assert "Did you mean 'hours'?" in problems[1]


def test_parts_that_the_loader_left_out_cause_no_further_problems(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2\n")
    spec = "data: d.csv\nvariables: {s: {scale: {items: [x]}}}\nmodels: {m: y ~ s, n: y ~ log(x)}"
    (tmp_path / "s.yaml").write_text(spec)
    problems = Problems()
    assert list(prepare(load_sound_parts(tmp_path / "s.yaml", problems)[0]).variables) == ["y"]
    assert len(problems.found) == 2


def test_as_binary_follows_the_convention_not_the_order():
    levels = (Level("Yes", "agreed"), Level("No", "declined"))
    binary = as_binary(Variable("v", "v", "categorical", np.array([0, 1, nan]), levels=levels))
    assert (binary.kind, binary.levels) == ("binary", levels[::-1])
    assert_array_equal(binary.values, [1, 0, nan])
    assert_array_equal(as_binary(Variable("v", "v", "numeric", np.array([1, nan, 0]))).values, [1, nan, 0])


@pytest.mark.parametrize(
    ("values", "words"), [([1, 2], "'1' and '2'.*'event'"), ([0, 1, 2], "more than two")]
)
def test_as_binary_does_not_guess(values, words):
    with pytest.raises(InputError, match=words):
        as_binary(Variable("v", "v", "numeric", np.array(values, dtype=float)))
