"""Regression with AR(1) errors through whole specs. Stored numbers are those of nlme's gls."""

import pytest
from mixed_models import dataset
from pytest import approx

import reportgen
from reportgen.errors import InputError


def results(data, formula="level ~ year", **spec):
    spec = {
        "models": {"m": {"formula": formula, "time": "year"}},
    } | spec
    return reportgen.build(spec, data).results


def test_a_trend_in_any_row_order():
    found = results(dataset("huron").sample(frac=1, random_state=1)).models["m"]
    trend = found.coefficients["year"]
    assert (trend.estimate, trend.se, trend.test.p) == approx(
        (-0.01943459, 0.012664139, 0.12816741), rel=1e-4
    )
    assert trend.test.df == (96,)
    assert (found.fit.ar1, found.fit.sigma, found.fit.aic) == approx(
        (0.82476741, 1.260554, 218.45015), rel=1e-5
    )


def test_a_logged_outcome():
    trend = results(dataset("huron"), "ln(level) ~ year").models["m"].coefficients["year"]
    assert (trend.estimate, trend.se) == approx((-3.3555199e-05, 2.1878931e-05), rel=1e-4)
    assert trend.ratio is not None


@pytest.mark.parametrize(
    ("smaller", "chi2"),
    [("level ~ year", 89.645508), ({"formula": "level ~ 1", "time": "year"}, 2 * (106.59797 - 105.22507))],
)
def test_steps_are_likelihood_ratio_tests(smaller, chi2):
    found = results(
        dataset("huron"),
        models={"a": smaller, "b": {"formula": "level ~ year", "time": "year"}},
        comparisons={"c": {"models": ["a", "b"]}},
        acknowledge=[{"notice": "serial-correlation", "reason": "A baseline."}],
    )
    test = found.comparisons["c"].steps["b"].test
    assert (test.value, *test.df) == approx((chi2, 1), abs=1e-4)


def test_a_short_series_gets_a_caution():
    notices = results(dataset("huron").head(30)).notices
    assert [notice.value for notice in notices if notice.code == "short-series"] == [30]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.drop(index=40), "goes from 1914 to 1916"),
        (lambda data: data.assign(year=data.year // 2), "more than once"),
        (lambda data: data.assign(level=2 * data.year), "too little error"),
    ],
)
def test_refusal(change, cause):
    with pytest.raises(InputError, match=cause):
        results(change(dataset("huron")))
