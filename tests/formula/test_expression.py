import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose

from reportgen.errors import InputError, refusal
from reportgen.formula.expression import parse_expression
from reportgen.formula.expression_evaluation import evaluate
from reportgen.formula.expression_values import Values

VARIABLES = {
    "x": Values("x", np.array([0, 2, 4, nan])),
    "g": Values("g", np.array([0, 1, nan, 1]), ("Pilot", "main")),
    "sex": Values("sex", np.array([1, 0, 1, nan]), ("1", "2"), {"1": "male", "2": "female"}),
    "done": Values("done", np.array([0.0, 1, 1, 0]), ("TRUE", "FALSE")),
}


def lookup(name):
    if name not in VARIABLES:
        raise refusal("Unknown.", "Use another.")
    return VARIABLES[name]


def run(source):
    return evaluate(parse_expression(source), lookup, np.ones(4, dtype=bool), "It")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 2 * x - 6 / 3 / 2", [0, 4, 8, nan]),
        ("-x^2 + 2**-1", [0.5, -3.5, -15.5, nan]),
        ("x^0", [1, 1, 1, nan]),
        ("exp(x)", [1, np.e**2, np.e**4, nan]),
        ("log2(x + 4) * sqrt(abs(-4))", [4, 2 * np.log2(6), 6, nan]),
        ("z(x) + center(x)", [-3, 0, 3, nan]),
        ("0 < x <= 2", [0, 1, 0, nan]),
        ("x != 2", [1, 0, 1, nan]),
        ("0.1 + 0.2 == 0.3", [1, 1, 1, 1]),
        ("missing(x) or x < 1", [1, 0, 0, 1]),
        ("x > 1 and g == 'pilot'", [0, 0, nan, 0]),
        ("x > 1 or g == 'main'", [0, 1, 1, 1]),
        ("not x > 1 or x == 4 and x == 2", [1, 0, 0, nan]),
        ("x not in [-1, 2]", [1, 0, 1, nan]),
        ("g in ['main', 'absent']", [0, 1, nan, 1]),
        ("sex == 2 and 'female' == sex", [1, 0, 1, nan]),
        ("not done", [0, 1, 1, 0]),
        ("x > 0 and ln(x) < 1", [0, 1, 0, nan]),
        ("+".join(["x"] * 4000), [0, 8000, 16000, nan]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_results(source, expected):
    result = run(source)
    assert_allclose(result.numbers, expected)
    assert not any(fault.rows.any() for fault in result.faults)


@pytest.mark.parametrize(
    ("source", "row", "step"),
    [("ln(x)", 0, "ln(0)"), ("1 / (x - 2)", 1, "1 / 0"), ("x^600 > 1", 2, "4 ^ 600")],
)
def test_an_undefined_step_is_a_fault_of_its_row(source, row, step):
    (fault,) = run(source).faults
    assert np.flatnonzero(fault.rows).tolist() == [row]
    assert step in fault.explain(row)[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 2", "Write =="),
        ("x > 1 & x < 3", "Write 'and'"),
        ("log(x)", "ambiguous"),
        ("2^3^2", "ambiguous"),
        ("x == 0 or 2", "used as a condition"),
        ("g + 1", "holds words"),
        ("g > 'a'", "no order"),
        ("g == 'pilto'", 'Did you mean "Pilot"'),
        ("g == ''", r"missing\(g\)"),
        ("x == 'two'", "holds numbers"),
        ("z(1)", "does not vary"),
        ("1e999", "too large"),
        ("__import__('os')", "not a function"),
        ("(" * 31 + "x" + ")" * 31, "limit of 30"),
    ],
)
def test_refusals(source, words):
    with pytest.raises(InputError, match=words):
        run(source)


ATOMS = st.sampled_from([*VARIABLES, "0", "1", "1e308", "'main'", "'2024-01-01'", "''"])
OPERATORS = st.sampled_from(["+", "-", "*", "/", "^", "<", "==", "!=", "and", "or"])
CALLS = st.sampled_from(["ln", "sqrt", "z", "center", "missing", "not", "-", "x in [", ")"])
WELL_FORMED = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, OPERATORS, inner) | st.builds("{}({})".format, CALLS, inner)
    ),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.text() | WELL_FORMED | st.lists(ATOMS | OPERATORS | CALLS).map(" ".join))
def test_any_text_gives_a_result_or_an_input_error(source):
    try:
        numbers = run(source).numbers
    except InputError as error:
        assert error.problems[0].remedy
    else:
        assert numbers.shape == (4,)
        assert not np.isinf(numbers).any()
