"""What the text tells after a joint test."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_studies import results_of, tables_of, text_of
from statsmodels.formula.api import ols


def trees(means):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": np.repeat(list(means), 20), "x": random.normal(size=20 * len(means))})
    return frame.assign(y=frame.g.map(means) + frame.x + np.tile([-1, 1], 10 * len(means)))


@pytest.mark.parametrize("reference", ["ash", "elm", "oak"])
def test_each_pair_of_three_levels_is_told_with_any_reference(reference):
    frame = trees({"ash": 0.2, "elm": 0, "oak": 2})
    spec = {"variables": {"g": {"reference": reference}}, "models": {"m": "y ~ g + x"}}
    text = text_of(frame, standard_errors="classical", **spec).replace("−", "")
    for base, other in (("ash", "elm"), ("ash", "oak"), ("elm", "oak")):
        fit = ols(f"y ~ C(g, Treatment('{base}')) + x", frame).fit()
        assert f"b = {abs(fit.params.filter(like=f'T.{other}').iloc[0]):.2f}" in text
    assert re.search("no significant difference between the (ash|elm) group and the (ash|elm) group", text)


def test_an_end_that_the_reference_would_hide_is_named():
    frame = trees({"ash": 0.2, "elm": 0, "fir": 1, "oak": 2})
    assert re.search(
        "highest in the oak group .* lowest in the elm group", text_of(frame, models={"m": "y ~ g + x"})
    )


def test_a_three_way_interaction_has_its_simple_interactions():
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"a": random.choice(["ash", "elm"], 200), "b": random.choice(["dry", "wet"], 200)})
    frame["x"] = random.normal(size=200)
    frame["y"] = frame.x * (frame.a == "elm") * (frame.b == "wet") + random.normal(size=200)
    spec = {"models": {"m": "y ~ x * a * b"}, "standard_errors": "classical"}
    breakdowns = results_of(frame, **spec).models["m"].breakdowns
    (found,) = [each for each in breakdowns if each.simple_interactions]
    for probe in found.simple_interactions:
        fit = ols(f"y ~ x * C(a, Treatment('{probe.positions['a']}')) * b", frame).fit()
        assert probe.effect.test.p == approx(fit.pvalues["x:b[T.wet]"])
    assert re.search(
        r"x × b interaction was significant in the elm group, .*, but not in the ash", text_of(frame, **spec)
    )


def test_curves_that_mostly_rise_are_not_said_to_fall():
    x = np.tile(np.linspace(0, 10, 40), 2)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm"], 40), "x": x})
    frame["y"] = np.where(frame.g == "ash", (x - 7.5) ** 2 / 8, x / 50) + np.tile([-1.5, 1.5], 40)
    assert "y varied with x along a curve that depended on g" in text_of(
        frame, models={"m": "y ~ (x + x^2) * g"}
    )


def test_follow_up_time_does_not_order_the_rows():
    random = np.random.default_rng(3)
    days = random.exponential(100, 80)
    frame = {"g": np.tile(["ash", "elm"], 40), "days": np.minimum(days, random.uniform(50, 200, 80))}
    frame["y"] = (days == frame["days"]).astype(int)
    found = results_of(frame, models={"m": {"formula": "y ~ g", "family": "poisson", "exposure": "days"}})
    assert found.models["m"].autocorrelation is None


def test_an_interaction_that_an_anova_omits_is_named():
    frame = pd.DataFrame({"a": np.repeat(["ash", "elm"], 24), "b": np.tile(["dry", "wet"], 24)})
    noise = np.random.default_rng(4).normal(size=48)
    frame["y"] = 3 * ((frame.a == "elm") & (frame.b == "wet")) + noise
    spec = {"models": {"m": "y ~ a + b"}, "standard_errors": "classical"}
    t = ols("y ~ a * b", frame).fit().tvalues["a[T.elm]:b[T.wet]"]
    assert f"the a × b interaction, F(1, 44) = {t**2:.2f}" in text_of(frame, **spec)
    assert "omits" not in text_of(frame.assign(y=noise), **spec)


def test_a_difference_that_adjustment_doubles_has_its_unadjusted_size():
    random = np.random.default_rng(5)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm"], 100)})
    frame["x"] = random.normal(size=200) - 1.5 * (frame.g == "elm")
    frame["y"] = frame.x + 2.2 * (frame.g == "elm") + random.normal(size=200)
    gap = frame.y[100:].mean() - frame.y[:100].mean()
    text = text_of(frame, models={"m": {"formula": "y ~ g + x", "focus": "g"}})
    assert f"was weaker before adjustment, Mdiff = {gap:.2f}" in text


def test_many_associations_that_adjustment_removes_keep_their_directions():
    x, *noise = np.random.default_rng(1).normal(size=(5, 80))
    frame = {"x": x, "a": x + noise[0], "b": x + noise[1], "c": noise[2] - x, "y": 3 * x + noise[3]}
    frame["d"] = np.random.default_rng(2).normal(size=80) - x
    text = text_of(frame, models={"m": "y ~ x + a + b + c + d"})
    assert "The negative associations with d and c and the positive associations with a and b were" in text


def test_many_cells_of_a_null_interaction_give_way_to_each_factor():
    frame = pd.DataFrame({"a": np.repeat(list("ABCDEF"), 18), "b": np.tile(["dry", "damp", "wet"], 36)})
    frame["y"] = np.repeat(np.arange(6), 18) + np.random.default_rng(7).normal(size=108)
    (means,) = (
        each for each in tables_of(frame, models={"m": "y ~ a * b"}).values() if "Damp" in each.to_string()
    )
    assert f"{frame.y[frame.a == 'C'].mean():.2f}" in means.to_string()
    assert means.to_string().count("Damp") == 1
