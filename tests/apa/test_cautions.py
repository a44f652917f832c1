"""What a reviewer would find in the data or the appendix is said in the text."""

import numpy as np
import pandas as pd
import pytest
from small_studies import dataset, results_of, text_of
from statsmodels.formula.api import ols


@pytest.mark.parametrize("bend", [0, 0.3])
def test_a_curve_within_units_is_found_however_far_apart_they_lie(bend):
    random, (unit, x) = np.random.default_rng(1), np.divmod(np.arange(120), 6)
    y = 20 * random.normal(size=20)[unit] + x + bend * x**2 + random.normal(size=120)
    notices = results_of({"id": unit, "x": x, "y": y}, models={"m": "y ~ x + (1 | id)"}).notices
    assert ("nonlinearity" in [notice.code for notice in notices]) == bool(bend)


def test_a_path_that_robust_errors_lose_is_named():
    x, m, y = np.random.default_rng(1).normal(size=(3, 60))
    frame = pd.DataFrame({"x": [*x, 7], "m": [*m, 6], "y": [*y, 0]})
    usual, robust = (
        ols("m ~ x", frame).fit(cov_type=kind, use_t=True).pvalues.x for kind in ("nonrobust", "HC3")
    )
    assert usual < 0.05 < robust
    spec = {"mediations": {"m": {"x": "x", "mediators": "m", "y": "y", "bootstrap": 1000}}}
    text = text_of(frame, standard_errors="classical", **spec)
    assert f"the path from x to m was no longer significant, p = {robust:.3f}".replace("0.", ".") in text


def test_the_curve_of_grouped_events_is_probed_where_the_trials_are():
    x, trials = np.arange(21), np.array([200] * 10 + [2] * 11)
    events = np.random.default_rng(1).binomial(trials, 1 / (1 + np.exp(2 - 0.9 * x + 0.03 * x**2)))
    model = {"formula": "events ~ x + x^2", "family": "logistic", "trials": "n"}
    (curve,) = results_of({"x": x, "events": events, "n": trials}, models={"m": model}).models["m"].breakdowns
    assert curve.probes[0].values["x"] == np.quantile(np.repeat(x, trials), 0.1)


def test_a_percentage_of_a_percentage_is_called_relative():
    variables = {"income": {"unit": "%"}}
    assert "by a relative" in text_of(
        dataset("duncan"), variables=variables, models={"m": "ln(income) ~ education"}
    )


def test_a_mean_over_occasions_has_no_pooled_sd():
    variables = {"nitro": {"type": "categorical"}}
    text = text_of(
        dataset("oats"), variables=variables, models={"m": "yield ~ Variety + nitro + (1 | Block)"}
    )
    findings = text.partition("random intercepts")[2]
    assert "M = " in findings
    assert "SD = " not in findings
