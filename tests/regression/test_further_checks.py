"""Refits that bear on what a finding may claim, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from small_studies import results_of, text_of
from statsmodels.formula.api import ols


def test_whole_number_weights_are_told_as_a_difference_of_means():
    y = np.repeat([4.0, 1, 2, 0], 9) + np.tile([-1, 0, 1], 12)
    weights = {"first against the rest": {"a": 3, "b": -1, "c": -1, "d": -1}}
    frame, model = {"g": np.repeat(list("abcd"), 9), "y": y}, {"formula": "y ~ g"}
    text = text_of(frame, models={"m": model | {"contrasts": [{"of": "g", "weights": weights}]}})
    assert "combined, Mdiff = 3.00" in text and "estimate =" not in text


def test_squares_that_hide_each_other_are_tested_together():
    x, apart, noise = np.random.default_rng(1).normal(size=(3, 200))
    frame = pd.DataFrame({"x": x, "z": x + 0.05 * apart, "y": x + 0.3 * x**2 + noise})
    theirs = ols("y ~ x + z + I(x**2) + I(z**2)", frame).fit().compare_f_test(ols("y ~ x + z", frame).fit())
    text = text_of(frame, standard_errors="classical", models={"m": "y ~ x + z + x^2 + z^2"})
    assert f"the curved terms were significant, F(2, 195) = {theirs[0]:.2f}" in text


def test_a_region_whose_own_rows_run_the_other_way_is_disowned():
    rng = np.random.default_rng(1)
    z, own = rng.uniform(-2, 2, 3000), rng.normal(0, 0.3, 3000)
    frame = pd.DataFrame({"z": z, "x": z + own, "y": z**2 - 0.3 * own + rng.normal(0, 0.2, 3000)})
    models = {"m": {"formula": "y ~ x * z", "simple_slopes": [{"of": "x", "by": "z"}]}}
    regions = results_of(frame, models=models).models["m"].simple_slopes["x"]["z"].johnson_neyman
    theirs = ols("y ~ x + z", frame[z > regions.limits[-1]]).fit().params["x"]
    assert regions.signs[-1] == 1 and regions.opposed["2"].estimate == pytest.approx(theirs)
    assert "should not be relied on" in text_of(frame, models=models)


def test_a_direct_effect_that_a_curved_mediator_feigns_is_told():
    rng = np.random.default_rng(1)
    m = rng.exponential(size=400)
    frame = pd.DataFrame({"m": m, "x": m**2 + rng.normal(0, 2, 400), "y": m**2 + rng.normal(0, 1, 400)})
    spec = {"standard_errors": "classical", "mediations": {"it": {"x": "x", "mediators": "m", "y": "y"}}}
    theirs = ols("y ~ x + m + I(m**2)", frame).fit()
    assert results_of(frame, **spec).mediations["it"].direct_with_squares.se == pytest.approx(theirs.bse["x"])
    assert "quadratic term for m, the direct effect lost significance" in text_of(frame, **spec)


def test_a_stretch_that_a_poor_curve_misstates_gets_its_own_line():
    x = np.linspace(0, 10, 400)
    frame = pd.DataFrame({"x": x, "y": 10 * np.exp(-3 * x) + np.random.default_rng(1).normal(0, 0.1, 400)})
    (curve, *_) = results_of(frame, models={"m": "y ~ x + x^2 + x^3"}).models["m"].breakdowns
    probe = next(each for each in curve.probes if each.own_line)
    rows = frame[x.clip(probe.values["x"], probe.until) == x]
    assert probe.own_line.estimate == pytest.approx(ols("y ~ x", rows).fit().params["x"])


def test_a_bootstrap_of_clusters_is_checked_by_the_jackknife():
    x, y = np.random.default_rng(1).normal(size=(2, 120))
    frame, model = {"id": np.repeat(range(30), 4), "x": x, "y": y}, {"formula": "y ~ x", "cluster": "id"}
    refit = results_of(frame, models={"m": model | {"bootstrap": 1000}}).models["m"].robustness["jackknife"]
    slopes = np.array([np.polyfit(x[kept], y[kept], 1)[0] for kept in frame["id"] != np.c_[:30]])
    theirs = np.sqrt(29 / 30 * np.sum((slopes - np.polyfit(x, y, 1)[0]) ** 2))
    assert refit.effects["x"].se == pytest.approx(theirs)


def test_a_predictor_that_varies_in_one_unit_keeps_its_estimate_beside_unit_means():
    rng, unit = np.random.default_rng(1), np.repeat(np.arange(60), 5)
    level, trait = rng.normal(size=(2, 60))[:, unit]
    trait[0] += 0.01
    x = level + rng.normal(size=300)
    frame = {"id": unit, "x": x, "z": trait, "y": x + 2 * level + 2 * trait + rng.normal(size=300)}
    refit = results_of(frame, models={"m": "y ~ x + z + (1 | id)"}).models["m"].robustness["within_units"]
    assert refit.effects["z"].ci.low > 1


def test_sphericity_of_one_repeated_factor_is_averaged_over_the_other():
    rng = np.random.default_rng(1)
    y = rng.normal(size=(30, 3, 2)) + rng.normal(size=(30, 3, 1)) * [[0.5], [0.5], [4]]
    y += 3 * rng.normal(size=(30, 1, 1)) + rng.normal(size=(30, 1, 2))
    frame = {"id": np.repeat(range(30), 6), "a": list("ppqqrr") * 30, "b": list("uv") * 90, "y": y.ravel()}
    found = results_of(frame, models={"m": "y ~ a * b + (1 | id) + (1 | id:a) + (1 | id:b)"}).models["m"]
    centered = y.mean(axis=2) - y.mean(axis=(1, 2))[:, None]
    covariance = np.cov(centered.T)
    assert found.sphericity["a"].epsilon == pytest.approx(
        np.trace(covariance) ** 2 / (2 * np.sum(covariance**2))
    )
    assert list(found.sphericity["a"].corrected) == ["a"]


def test_the_lag_of_remaining_autocorrelation_is_named():
    rng, t = np.random.default_rng(1), np.arange(240)
    y = signal.lfilter([1], [1, *[0] * 11, -0.7], rng.normal(size=240))
    models = {"m": {"formula": "y ~ x", "time": "t"}}
    assert "at lag 12)" in text_of({"t": t, "x": rng.normal(size=240), "y": y}, models=models)


def test_a_model_without_predictors_is_a_one_sample_test():
    y = np.random.default_rng(1).normal(1, 1, 21)
    text = text_of({"y": y}, models={"m": "y ~ 1"})
    assert "significantly above zero" in text and f"t(20) = {stats.ttest_1samp(y, 0).statistic:.2f}" in text


def test_the_row_that_a_finding_rests_on_is_found_although_another_is_more_influential():
    x, z, y = np.random.default_rng(24).normal(size=(3, 40))
    x[0], y[0], z[1], y[1] = 6, 3.2, 4, -2.5
    frame = pd.DataFrame({"x": x, "z": z, "y": y + 2 * z})
    assert ols("y ~ x + z", frame).fit().get_influence().cooks_distance[0].argmax() == 1
    refits = results_of(frame, standard_errors="classical", models={"m": "y ~ x + z"}).models["m"].robustness
    theirs = ols("y ~ x + z", frame[1:]).fit().pvalues["x"]
    assert refits["without_decisive"].effects["x"].test.p == pytest.approx(theirs)


def test_two_rows_a_cell_do_not_feign_unequal_spread_in_a_split_plot():
    rng, plot = np.random.default_rng(1), np.repeat(np.arange(10), 4)
    frame = {"block": [f"b{each % 2}" for each in plot], "dose": [f"d{each // 2}" for each in plot]}
    frame |= {"kind": list("pqrs") * 10, "y": rng.normal(size=40) + 3 * rng.normal(size=10)[plot]}
    found = results_of(frame, models={"m": "y ~ dose * kind + block + (1 | block:dose)"})
    assert "heteroscedasticity" not in {each.code for each in found.notices}


def test_separation_is_told_under_firths_penalty():
    frame = {"x": np.arange(40.0), "y": np.arange(40) // 20}
    text = text_of(frame, models={"m": {"formula": "y ~ x", "family": "logistic", "estimator": "firth"}})
    assert "predicted the outcome perfectly (separation)" in text


def test_two_groups_are_compared_with_each_occasions_own_error():
    rng = np.random.default_rng(1)
    y = rng.normal(size=(30, 3)) * [0.2, 0.3, 3] + 2 * rng.normal(size=(30, 1))
    frame = {
        "id": np.repeat(range(30), 3),
        "t": list("abc") * 30,
        "g": np.repeat(["u", "v"], 45),
        "y": y.ravel(),
    }
    found = results_of(frame, models={"m": "y ~ g * t + (1 | id)"}).models["m"].sphericity["t"]
    for ours, values in ((found.level_tests["b"], y[:, 1]), (found.change_test, y[:, 2] - y[:, 0])):
        assert ours.p == pytest.approx(stats.ttest_ind(values[:15], values[15:], equal_var=False).pvalue)


@pytest.mark.parametrize("shared", [True, False])
def test_no_overall_rate_is_given_where_causes_share_their_populations(shared):
    rng = np.random.default_rng(1)
    people = np.tile(rng.integers(500, 900, 12), 2) if shared else rng.integers(500, 900, 24)
    frame = {"cause": np.repeat(["a", "b"], 12), "people": people, "deaths": rng.poisson(people / 20)}
    text = text_of(
        frame, models={"m": {"formula": "deaths ~ cause", "family": "poisson", "exposure": "people"}}
    )
    assert (f"there were {frame['deaths'].sum()} deaths." in text) == shared
