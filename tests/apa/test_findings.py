"""What the text makes of curves, parallel findings and several outcomes."""

import re

import numpy as np
import pandas
import pytest
from reports import drafted, exhibits, prose
from scipy import stats
from statsmodels.formula.api import ols

from reportgen.document.nodes import Table, plain_text

X = np.linspace(1, 9, 120)
NOISE = np.random.default_rng(3).normal(size=(4, 120))


def document_of(columns, formula, **keys):
    return drafted({"models": {"m": {"formula": formula, **keys}}}, pandas.DataFrame(columns))


@pytest.mark.parametrize(
    ("y", "shape"),
    [
        (
            -((X - 5) ** 2),
            r"increased with x to a fitted peak where x was about 5(\.1)?, beyond which the curve fell",
        ),
        (
            (X - 5) ** 2,
            r"decreased with x to a fitted minimum where x was about (5|4\.9), beyond which the curve rose",
        ),
        (-((X - 12) ** 2), "increased with x at a decreasing rate"),
        (-(X**2), "decreased with x at an increasing rate"),
    ],
)
def test_the_shape_of_a_curve(y, shape):
    assert re.search(shape, prose(document_of({"x": X, "y": y + NOISE[0] / 20}, "y ~ x + x^2")))


def test_a_cubic_is_described_once():
    text = prose(document_of({"x": X, "y": (X - 4) ** 3 + NOISE[0]}, "y ~ x + x^2 + x^3"))
    assert text.count("term was significant") == text.count("The mean change was") == 1


def test_a_logged_predictor_that_never_doubles_has_a_step_within_its_data():
    columns = {"x": 60 + X, "y": (60 + X) ** 2 * np.exp(NOISE[0] / 50)}
    elasticity = ols("np.log(y) ~ np.log(x)", pandas.DataFrame(columns)).fit().params.iloc[1]
    text = prose(document_of(columns, "ln(y) ~ ln(x)"))
    assert f"by {100 * (1.1**elasticity - 1):.1f}% per 10% increase" in text


def test_outcomes_with_the_same_finding_share_a_sentence_and_a_table():
    treated = np.arange(120) % 2
    columns = {name: NOISE[index] + treated * (index < 3) for index, name in enumerate(["a", "b", "c", "d"])}
    document = document_of(columns | {"arm": np.array(["control", "drug"])[treated]}, "a + b + c + d ~ arm")
    assert (
        "a, b, and c were higher in the drug group than in the control group".casefold()
        in prose(document).casefold()
    )
    (table,) = (table for table in exhibits(document, Table) if table.anchor.endswith("means"))
    theirs = stats.ttest_ind(columns["a"][treated == 1], columns["a"][treated == 0])
    assert f"{theirs.statistic:.2f}" in map(plain_text, table.rows[0].cells)
    assert "df = 118." in plain_text(table.note).replace("\xa0", " ")


def test_the_methods_name_no_adjustment_that_the_report_does_not_use():
    groups = np.arange(120) % 3
    frame = pandas.DataFrame({"g": np.array(["a", "b", "c"])[groups], "x": X, "y": groups + X + NOISE[0]})
    spec = {
        "models": {"one": "y ~ g", "two": "y ~ g + x"},
        "comparisons": {"steps": {"models": ["one", "two"]}},
    }
    assert "Tukey" not in prose(drafted(spec, frame))
