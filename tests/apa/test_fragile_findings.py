"""What the text says where a finding rests on little, or on a choice of method."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy import stats
from small_studies import results_of, tables_of, text_of
from statsmodels.formula.api import ols


def noise(count):
    return np.sin(np.arange(count) * 2.4)


def test_a_bare_event_of_zero_is_not_guessed_to_mean_absence():
    frame = {"x": np.arange(60), "y": (noise(60) * 30 > np.arange(60) - 30).astype(int)}
    variables = {"y": {"label": "malignancy", "event": 0}}
    text = text_of(frame, variables=variables, models={"m": {"formula": "y ~ x", "family": "logistic"}})
    assert "the odds of malignancy being 0 increased" in text.lower()
    assert "no malignancy" not in text


def test_a_level_without_events_is_called_separated():
    frame = {"g": np.repeat(["a", "b"], 30), "y": [0] * 30 + [0, 1] * 15}
    model = {"formula": "y ~ g", "family": "logistic", "estimator": "firth"}
    assert "none of the 30 observations for g a (separation)" in text_of(frame, models={"m": model})


def test_a_level_of_two_rows_is_named():
    frame = {"g": ["a"] * 2 + ["b", "c"] * 24, "x": np.arange(50), "y": np.arange(50) / 10 + noise(50)}
    assert "The estimate for g a rests on only two observations" in text_of(frame, models={"m": "y ~ g + x"})


def test_pairs_that_correlate_negatively_still_get_the_paired_test():
    before, after = noise(20), 1 - noise(20) / 2 + np.cos(np.arange(20))
    frame = {"id": np.tile(np.arange(20), 2), "g": np.repeat(["a", "b"], 20), "y": [*before, *after]}
    theirs = stats.ttest_rel(after, before)
    low, high = theirs.confidence_interval()
    text = text_of(frame, models={"m": "y ~ g + (1 | id)"})
    assert "paired-samples t test" in text
    assert f"95% CI [{low:.2f}, {high:.2f}], t(19) = {theirs.statistic:.2f}" in text


def test_an_event_that_happens_once_gets_no_negative_binomial_refit():
    frame = {"x": noise(80), "years": np.geomspace(0.01, 20, 80), "died": np.tile([1, 0], 40)}
    model = {"formula": "died ~ x", "family": "poisson", "exposure": "years"}
    assert "negative_binomial" not in results_of(frame, models={"m": model}).models["m"].robustness


def test_curves_differ_if_their_products_are_significant_only_together():
    x, g = np.tile(np.linspace(-1, 1, 20), 2), np.repeat([0, 1], 20)
    for size in np.arange(0.1, 2, 0.01):
        frame = pd.DataFrame({"x": x, "g": g, "y": size * g * (x + 2.1 * x**2) + noise(40)})
        theirs = ols("y ~ (x + I(x**2)) * g", frame).fit()
        joint = theirs.compare_f_test(ols("y ~ x + I(x**2) + g", frame).fit())
        if joint[1] < 0.05:
            break
    assert theirs.pvalues[["x:g", "I(x ** 2):g"]].min() > 0.05
    text = text_of(frame, standard_errors="classical", models={"m": "y ~ (x + x^2) * g"})
    assert f"along a curve that depended on g, F(2, 34) = {joint[0]:.2f}" in text


def test_a_significant_effect_is_never_said_to_have_fallen_to_zero():
    x = np.append(np.linspace(-2, 2, 40), 12)
    frame = {"x": x, "y": np.append(x[:40] / 2 + noise(40) / 4, 150)}
    text = text_of(frame, standard_errors="classical", models={"m": "y ~ x"})
    assert "was weaker" in text
    assert "about zero" not in text


def test_a_cluster_with_most_of_the_rows_is_pointed_out():
    frame = {"site": [0] * 60 + list(range(1, 31)) * 2, "x": np.cos(np.arange(120)), "y": noise(120)}
    text = text_of(frame, models={"m": {"formula": "y ~ x", "cluster": "site"}})
    assert "One site supplied 50.0% of the observations" in text


def test_a_random_product_is_per_step_whatever_the_order_of_its_parts():
    random, unit = np.random.default_rng(0), np.repeat(np.arange(20), 20)
    frame = pd.DataFrame(
        {"id": unit, "t": np.tile(np.arange(10.0), 40), "g": np.tile(np.repeat([0, 1], 10), 20)}
    )
    frame["y"] = frame.t * frame.g * random.normal(size=20)[unit] + random.normal(size=20)[unit] + noise(400)
    spec = {"variables": {"t": {"per": 10}}, "models": {"m": "y ~ t * g + (1 + g:t || id)"}}
    table = tables_of(frame, **spec)["Table 2"]
    (printed,) = table[table.iloc[:, 0].str.contains("SD of slope")].iloc[:, 1]
    by_unit = frame[frame.g == 1].groupby("id")[["t", "y"]].apply(lambda own: np.polyfit(own.t, own.y, 1)[0])
    assert float(printed) == approx(10 * by_unit.std(), rel=0.1)
