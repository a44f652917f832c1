"""No stretch of a curve hides a turn."""

import numpy as np
import pandas as pd
from pytest import approx
from small_studies import results_of, tables_of, text_of
from statsmodels.formula.api import logit, ols


def signs_of(frame, formula, **keys):
    found = results_of(frame, models={"m": {"formula": formula, **keys}}).models["m"].breakdowns[0]
    return [int(np.sign(probe.effect.estimate)) for probe in found.probes], found


def test_few_rows_of_many_trials_show_both_sides_of_a_peak():
    x = np.arange(1.0, 9)
    events = np.round(150 / (1 + np.exp(0.1 * (x - 4.4) ** 2)))
    signs, found = signs_of(
        {"x": x, "y": events, "n": np.full(8, 150)}, "y ~ x + x^2", family="logistic", trials="n"
    )
    assert signs == [1, -1]
    assert found.turns[0].at == approx(4.4, abs=0.1)


def peaks_apart():
    random = np.random.default_rng(1)
    x, g = random.uniform(0, 10, 400), np.tile(["a", "b"], 200)
    return pd.DataFrame(
        {"x": x, "g": g, "y": -((x - np.where(g == "a", 2.5, 7.5)) ** 2) + random.normal(size=400)}
    )


def test_groups_that_peak_apart_each_rise_and_fall():
    assert signs_of(peaks_apart(), "y ~ (x + x^2) * g")[0] == [1, -1, 1, -1]


def test_differences_that_are_asked_for_stand_beside_the_curves():
    model = {"formula": "y ~ (x + x^2) * g", "simple_slopes": [{"of": "g", "by": "x"}]}
    text = text_of(peaks_apart(), models={"m": model})
    assert "along a curve that depended on g" in text
    assert "t low values" in text


def test_a_turn_before_the_last_of_few_values_needs_the_data_to_show_it():
    x, noise = np.repeat([1.0, 2, 3, 4], 100), np.random.default_rng(2).normal(size=400)
    assert signs_of({"x": x, "y": np.repeat([0, 5, 7, 5.4], 100) + noise}, "y ~ x + x^2")[0] == [1, -1]
    assert signs_of({"x": x, "y": np.repeat([0, 6, 8, 8], 100) + noise}, "y ~ x + x^2")[0] == [1, 1]


def test_two_curves_of_nearly_one_variable_are_collinear():
    x, jitter, y = np.random.default_rng(3).normal(size=(3, 200))
    found = results_of({"x": x, "z": x + jitter / 30, "y": y}, models={"m": "y ~ x + x^2 + z + z^2"})
    assert "collinearity" in [notice.code for notice in found.notices]


def test_a_curved_trend_in_a_series_is_noticed():
    year, noise = np.arange(1900, 2020), np.random.default_rng(4).normal(size=120)
    model = {"formula": "y ~ year", "time": "year"}
    for bend in (0, 0.0005):
        found = results_of({"year": year, "y": noise + bend * (year - 1940) ** 2}, models={"m": model})
        assert ("nonlinearity" in [notice.code for notice in found.notices]) == bool(bend)


def test_a_parabola_through_data_that_level_off_gets_no_decline():
    x = np.linspace(0, 10, 200)
    frame = pd.DataFrame({"x": x, "y": 5 * (1 - np.exp(-x)) + np.random.default_rng(2).normal(0, 0.3, 200)})
    signs, found = signs_of(frame, "y ~ x + x^2", standard_errors="classical")
    beyond = ols("y ~ x", frame[frame.x >= found.turns[0].at]).fit()
    assert (signs, found.probes[0].unconfirmed) == ([1, -1], None)
    assert found.probes[1].unconfirmed.test.p == approx(beyond.pvalues["x"])
    text = text_of(frame, models={"m": "y ~ x + x^2"})
    assert "may reflect only the form of the curve" in text
    assert "beyond which the curve fell" not in text


def test_a_real_peak_is_confirmed_on_both_sides():
    x = np.linspace(0, 10, 200)
    frame = {"x": x, "y": -0.2 * (x - 6) ** 2 + np.random.default_rng(2).normal(0, 0.3, 200)}
    assert not any(probe.unconfirmed for probe in signs_of(frame, "y ~ x + x^2")[1].probes)


def test_log10_is_told_per_tenfold_increase():
    x = np.geomspace(1, 1000, 40)
    frame = pd.DataFrame({"x": x, "y": 3 * np.log10(x) + np.sin(np.arange(40) * 2.4)})
    slope = ols("y ~ np.log10(x)", frame).fit().params.iloc[1]
    assert f"{slope:.2f} per tenfold increase" in text_of(frame, models={"m": "y ~ log10(x)"})


def test_a_table_of_ratios_has_a_logged_predictor_per_doubling_in_an_interaction_too():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"x": np.exp(random.normal(size=300)), "g": np.tile(["a", "b"], 150)})
    frame["y"] = (random.logistic(size=300) < np.log(frame.x) * np.where(frame.g == "a", 2, 0.5)).astype(int)
    ratios = np.exp(logit("y ~ np.log2(x) * g", frame).fit(disp=False).params)
    tables = tables_of(frame, models={"m": {"formula": "y ~ ln(x) * g", "family": "logistic"}})[
        "Table 2"
    ].to_string()
    assert all(f"{ratio:.2f}" in tables for ratio in ratios.iloc[2:])


def test_a_logged_predictor_with_a_narrow_range_keeps_its_turn():
    x = np.arange(1960.0, 2021)
    frame = pd.DataFrame({"x": x, "y": (x - 1985) ** 2 / 100 + np.sin(x * 2.4) / 2})
    frame["u"] = np.log(x) - np.log(x).mean()
    _, slope, square = ols("y ~ u + I(u**2)", frame).fit().params
    signs, found = signs_of(frame, "y ~ ln(x) + ln(x)^2")
    assert signs == [-1, 1]
    assert found.turns[0].about == round(np.exp(np.log(x).mean() - slope / (2 * square)))


def test_a_long_tail_does_not_round_the_stretches_away():
    x = np.concatenate([np.tile(np.arange(5.0), 96), np.linspace(30, 900, 20).round()])
    signs, _ = signs_of(
        {"x": x, "y": x / 10 + x**2 / 1000 + np.sin(np.arange(500) * 2.4) / 10}, "y ~ x + x^2"
    )
    assert signs == [1, 1]


def test_a_peak_between_two_ratings_is_not_moved_to_either():
    x = np.tile(np.arange(1.0, 6), 40)
    _, found = signs_of({"x": x, "y": -((x - 2.5) ** 2) + np.sin(np.arange(200) * 2.4) / 10}, "y ~ x + x^2")
    assert found.turns[0].about == 2.5
