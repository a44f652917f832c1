"""What a model's one estimate, or its one test, would hide."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_studies import results_of, tables_of, text_of
from statsmodels.formula.api import logit, ols


def test_a_line_through_a_peak_says_that_the_direction_changes():
    random = np.random.default_rng(1)
    x = random.uniform(0, 10, 200)
    text = text_of({"x": x, "y": random.normal(0, 3, 200) - (x - 6) ** 2}, models={"m": "y ~ x"})
    assert "y increased with x" in text.lower()
    assert re.search(
        r"fitted mean change in y was \+[\d.]+ per unit as x went from .* and −[\d.]+ per unit from 6", text
    )


def test_a_clear_association_that_overlap_hides_is_named():
    shared, one, other, noise = np.random.default_rng(2).normal(size=(4, 60))
    frame = pd.DataFrame({"a": shared + one / 3, "b": shared + other / 3})
    frame["y"] = 2 * frame.a + noise
    alone = ols("y ~ b", frame).fit()
    assert alone.pvalues.b < 0.001 < 0.05 < ols("y ~ a + b", frame).fit().pvalues.b
    text = text_of(frame, models={"m": "y ~ a + b"}, standard_errors="classical")
    assert f"significant only before adjustment; unadjusted, b = {alone.params.b:.2f}" in text


def test_each_threshold_has_the_odds_ratios_of_its_own_logistic_model():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"g": random.choice(["a", "b", "c"], 900)})
    frame["y"] = np.digitize(random.logistic(size=900) * np.where(frame.g == "c", 3, 1), [-1, 1])
    spec = {"models": {"m": {"formula": "y ~ g", "family": "ordinal"}}}
    slopes = results_of(frame, **spec).models["m"].diagnostics.threshold_slopes["g"]
    for cut in (0, 1):
        theirs = logit("above ~ g", frame.assign(above=(frame.y > cut).astype(int))).fit(disp=False)
        found = slopes[1][str(cut)]
        assert (found.estimate, found.se) == approx((theirs.params["g[T.c]"], theirs.bse["g[T.c]"]), rel=1e-5)
        assert f"{np.exp(found.estimate):.2f} (above “{cut}”" in text_of(frame, **spec)


@pytest.mark.parametrize(("label", "is_time"), [("year", True), ("year of construction", False)])
def test_only_years_of_observation_are_time(label, is_time):
    random = np.random.default_rng(4)
    year = random.integers(1920, 2000, 300)
    frame = {"x": year, "y": (year - 1950) ** 2 / 100 + random.normal(size=300)}
    text = text_of(frame, variables={"x": {"label": label}}, models={"m": "y ~ x + x^2"})
    assert ("over time" in text) == is_time


def test_a_group_that_differs_from_all_others_is_set_apart():
    means = np.repeat([0, 10, 10, 11, 12], 20)
    frame = {"g": np.repeat(["ash", "elm", "fir", "oak", "yew"], 20), "y": means + np.tile([-1.5, 1.5], 50)}
    assert "lower in the ash group than in every other group" in text_of(frame, models={"m": "y ~ g"})


def test_several_outcomes_of_a_factorial_design_have_their_cell_means():
    random = np.random.default_rng(5)
    frame = pd.DataFrame(random.normal(10, 2, (40, 2)), columns=["y", "z"])
    frame = frame.assign(a=["ash", "elm"] * 20, b=np.repeat(["wet", "dry"], 20))
    cell = frame.query("a == 'elm' and b == 'wet'").z
    tables = tables_of(frame, models={"m": "y + z ~ a * b"}).values()
    assert any(f"{cell.mean():.2f} ({cell.std():.2f})" in table.to_string() for table in tables)


def test_a_finding_that_an_unmodeled_curve_makes_is_named():
    random = np.random.default_rng(6)
    frame = pd.DataFrame({"x": random.uniform(0, 10, 200)})
    frame["z"] = (frame.x - 5) ** 2 + random.normal(0, 12, 200)
    frame["y"] = frame.x + (frame.x - 5) ** 2 / 4 + random.normal(size=200)
    curved = ols("y ~ x + I(x**2) + z", frame).fit().pvalues.z
    assert ols("y ~ x + z", frame).fit().pvalues.z < 0.05 < curved
    text = text_of(frame, models={"m": "y ~ x + z"}, standard_errors="classical")
    assert "the association with z lost significance after adding a quadratic term for x" in text
    assert f"p = {curved:.3f}".replace("0.", ".") in text


@pytest.mark.parametrize("spread", [0, 2])
def test_slopes_that_vary_between_units_raise_a_notice(spread):
    random, (unit, x) = np.random.default_rng(7), np.divmod(np.arange(200), 10)
    intercepts, slopes = random.normal(size=(2, 20))
    y = 3 * intercepts[unit] + (1 + spread * slopes[unit]) * x + random.normal(size=200)
    notices = results_of({"id": unit, "x": x, "y": y}, models={"m": "y ~ x + (1 | id)"}).notices
    assert ("missing-slopes" in [notice.code for notice in notices]) == bool(spread)


def test_a_turn_of_one_group_casts_no_doubt_on_the_rise_of_another():
    x, group = np.tile(np.repeat([1, 3, 5, 7, 9, 11], 4), 2), np.repeat(["covered", "open"], 24)
    y = -((x - np.where(group == "open", 7.5, 4)) ** 2) + np.random.default_rng(8).normal(0, 4, 48)
    text = text_of({"x": x, "g": group, "y": y}, models={"m": "y ~ (x + x^2) * g"})
    assert "form of the curve" not in text
    assert re.search(r"varied with x: at a value of 1, b = −.* and at a value of 11, b = \d", text)


def test_a_refit_with_a_higher_power_keeps_the_step():
    random = np.random.default_rng(9)
    x = random.uniform(10, 30, 300)
    frame = {"x": x, "y": np.log(x / 10) ** 2 + random.normal(0, 0.05, 300)}
    model = results_of(frame, models={"m": "y ~ ln(x)"}).models["m"]
    assert model.robustness["higher_powers"].effects["x"].step == model.effects["x"].step == approx(np.log(2))


def test_no_row_of_a_ratio_per_doubling_is_named_ln():
    random = np.random.default_rng(10)
    frame = {"x": random.uniform(1, 20, 300), "g": ["ash", "elm", "oak"] * 100, "y": random.poisson(3, 300)}
    table = tables_of(frame, models={"m": {"formula": "y ~ ln(x) * g", "family": "poisson"}})["Table 2"]
    assert [name for name in table["Predictor"] if "×" in name] == [
        "log2(x) × g",
        "log2(x) × elm",
        "log2(x) × oak",
    ]


def test_a_refit_within_units_does_not_depend_on_the_origin_of_time():
    random, (unit, visit) = np.random.default_rng(11), np.divmod(np.arange(240), 6)
    start = random.uniform(0, 8, 40)[unit]
    frame = pd.DataFrame({"id": unit, "x": start + visit, "g": np.where(unit % 2, "drug", "placebo")})
    frame["y"] = visit - start * (1 + unit % 2) + random.normal(size=40)[unit] + random.normal(size=240)
    effects = [
        results_of(each, models={"m": "y ~ x * g + (1 | id)"})
        .models["m"]
        .robustness["within_units"]
        .effects["g"]
        for each in (frame, frame.assign(x=frame.x - 100))
    ]
    assert effects[0].estimate == approx(effects[1].estimate, rel=1e-4)


@pytest.mark.parametrize("season", [0, 3])
def test_a_season_that_a_series_leaves_out_raises_a_notice(season):
    month = np.arange(180)
    y = season * (month % 12 == 0) * 2 + np.random.default_rng(12).normal(size=180)
    notices = results_of(
        {"month": month, "y": y}, models={"m": {"formula": "y ~ month", "time": "month"}}
    ).notices
    assert ("remaining-autocorrelation" in [notice.code for notice in notices]) == bool(season)


def test_unequal_slopes_of_a_covariate_are_given_for_the_groups_at_the_ends():
    random = np.random.default_rng(5)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm", "oak"], 40), "x": random.normal(10, 2, 120)})
    frame["y"] = np.repeat([1, 3, -1], 40) * (frame.x - 10) + random.normal(size=120)
    slopes = ols("y ~ 0 + g + g:x", frame).fit().params
    model = {"formula": "y ~ g + x", "focus": ["g"], "standard_errors": "classical"}
    text = text_of(frame, models={"m": model})
    assert f"slope was highest in the elm group, b = {slopes['g[elm]:x']:.2f}" in text
    assert f"lowest in the oak group, b = −{-slopes['g[oak]:x']:.2f}" in text
