"""What a reviewer would find in the data or the appendix is said in the text."""

import re

import numpy as np
import pandas as pd
import pytest
from small_studies import dataset, results_of, tables_of, text_of
from statsmodels.formula.api import mnlogit, ols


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
    assert curve.probes[0].values["x"] == np.quantile(np.repeat(x, trials), 0.05)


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


@pytest.mark.parametrize("gap", [0, 1])
def test_an_ancova_tells_of_slopes_that_are_not_parallel(gap):
    (x, noise), g = np.random.default_rng(1).normal(size=(2, 80)), np.tile(["a", "b"], 40)
    frame = pd.DataFrame({"x": x, "g": g, "y": x + gap * x * (g == "b") + noise})
    spec = {"standard_errors": "classical", "models": {"m": {"formula": "y ~ g + x", "focus": "g"}}}
    theirs = ols("y ~ g * x", frame).fit().tvalues["g[T.b]:x"] ** 2
    assert (f"differed by g, F(1, 76) = {theirs:.2f}" in text_of(frame, **spec)) == bool(gap)


def test_a_moderator_whose_own_slope_runs_both_ways_is_told_both_ways():
    x, w, noise = np.random.default_rng(1).normal(size=(3, 300))
    text = text_of({"x": x, "w": w, "y": 3 * x + x * w + noise}, models={"m": "y ~ x * w"})
    assert "decreased with w at low values of x" in text
    assert "increased with w at high values" in text


def test_curves_that_differ_by_group_are_described_in_each():
    chicks = dataset("chicks")
    spec = {
        "models": {"m": "weight ~ age * Diet + age^2 * Diet"},
        "variables": {"Diet": {"type": "categorical"}, "age": {"unit": "days"}},
        "standard_errors": "classical",
    }
    text = text_of(chicks[["weight", "Time", "Diet"]].rename(columns={"Time": "age"}), **spec)
    parallel, own = (ols(f"weight ~ (Time + I(Time**2)) {sign} C(Diet)", chicks).fit() for sign in "+*")
    assert f"depended on Diet, F(6, 566) = {own.compare_f_test(parallel)[0]:.2f}" in text
    third = chicks[chicks.Diet == 3]
    early, late = np.diff(np.polyval(np.polyfit(third.Time, third.weight, 2), [0, 10, 21])) / [10, 11]
    assert f"for Diet 3, it was {early:.2f} from 0 to 10 days and {late:.2f} from 10 to 21 days" in text
    assert "veraged over Diet" not in text


def test_a_multinomial_table_is_centred_where_zero_is_outside_the_data():
    random = np.random.default_rng(1)
    x, w = 10 + random.normal(size=(2, 300))
    frame = pd.DataFrame(
        {"x": x, "w": w, "y": (np.outer(x - 10, [0, 1, -1]) + random.gumbel(size=(300, 3))).argmax(axis=1)}
    )
    theirs = mnlogit("y ~ center(x) * center(w)", frame).fit(disp=False).params.loc["center(x)"]
    spec = {
        "variables": {"y": {"type": "categorical"}},
        "models": {"m": {"formula": "y ~ x * w", "family": "multinomial"}},
    }
    line = tables_of(frame, **spec)["Table 2"].iloc[0].filter(like=": OR")
    assert line.astype(float).tolist() == pytest.approx(np.exp(theirs).tolist(), abs=0.005)


def test_an_acknowledged_unit_beside_a_modelled_one_keeps_its_caution():
    random, room = np.random.default_rng(1), np.arange(240) // 6
    frame = {"classroom": room, "school": room // 4, "x": random.normal(size=240)}
    frame["y"] = random.normal(size=40)[room] + random.normal(size=240)
    text = text_of(
        frame,
        data={"row": "pupil"},
        models={"m": "y ~ x + (1 | classroom)"},
        acknowledge=[{"notice": "repeated-ids", "reason": "too few schools"}],
    )
    assert "allow for dependence within classrooms" in text


def test_a_ceiling_is_named():
    x, noise = np.random.default_rng(1).normal(size=(2, 200))
    y = np.minimum(x + noise, 0.5)
    said = f"was at its highest observed value (0.5) for {100 * np.mean(y == 0.5):.1f}%"
    assert said in text_of({"x": x, "y": y}, models={"m": "y ~ x"})
    assert "shared by" not in text_of({"x": x, "y": x + noise}, models={"m": "y ~ x"})


def test_a_result_near_the_threshold_gets_no_comfort_from_one_row():
    x = np.linspace(-1, 1, 40)
    noise = ols("y ~ x", pd.DataFrame({"x": x, "y": np.tile([1, -1, -1, 1], 10)})).fit().resid
    assert 0.02 < ols("y ~ x", pd.DataFrame({"x": x, "y": 0.62 * x + noise})).fit().pvalues.x < 0.05
    for slope, is_said in ((0.62, False), (2, True)):
        text = text_of({"x": x, "y": slope * x + noise}, models={"m": "y ~ x"})
        assert bool(re.search("was the same[^.]* without the most influential", text)) == is_said
        assert ("lost significance without the most influential" in text) != is_said


def test_a_number_is_not_said_to_overlap_with_its_own_square():
    random = np.random.default_rng(1)
    x = np.where(np.arange(400) < 380, 0, random.integers(1, 13, 400))
    frame = {"x": x, "y": x - 0.1 * x**2 + random.normal(size=400) / 4}
    text = text_of(frame, models={"m": "y ~ x + x^2"})
    assert "overlapped" not in text
    assert "Averaged over the sample" not in text
