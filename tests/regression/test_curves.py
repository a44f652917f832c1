"""No stretch of a curve hides a turn."""

import numpy as np
import pandas as pd
from pytest import approx
from small_studies import results_of, text_of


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
    assert signs_of(peaks_apart(), "y ~ (x + x^2) * g")[0] == [1, -1, -1, 1, 1, -1]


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
