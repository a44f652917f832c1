"""What the checks of steps, curves, units, series and thresholds find, and what the text makes of it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_studies import dataset, refusal_of, results_of, tables_of, text_of
from statsmodels.formula.api import logit, mixedlm, ols


def test_a_step_is_tested_again_with_classical_errors():
    x, a, b, error = np.random.default_rng(0).normal(size=(4, 80))
    spec = {
        "models": {"one": "y ~ x", "two": "y ~ x + a + b"},
        "comparisons": {"c": {"models": ["one", "two"]}},
    }
    for slope in np.arange(0.1, 2, 0.05):
        frame = pd.DataFrame({"x": x, "a": a, "b": b, "y": x + slope * (a + b) + error * (1 + 2 * a**2)})
        fits = (ols("y ~ x + a + b", frame).fit(cov_type=kind) for kind in ("nonrobust", "HC3"))
        classical, robust = (float(each.f_test("a = 0, b = 0").pvalue) for each in fits)
        if classical < 0.05 < robust:
            break
    step = results_of(frame, **spec).comparisons["c"].steps["two"]
    assert (step.test.p, step.changed["classical"].p) == approx((robust, classical))
    assert "the improvement in Step 2 became significant" in text_of(frame, **spec)


def test_the_stretches_of_a_curve_are_checked():
    x = np.linspace(0, 10, 40)
    frame = pd.DataFrame({"x": x, "y": 1.4 * x - 0.095 * x**2 + np.random.default_rng(1).normal(size=40)})
    spec = {"models": {"m": {"formula": "y ~ x + x^2", "standard_errors": "classical"}}}
    frame.loc[39, "y"] -= 9
    refit = results_of(frame, **spec).models["m"].robustness["without_influential"]
    (stretch,) = refit.follow_ups
    chord = [0, 1, stretch.values["x"] + stretch.until]
    assert stretch.test.p == approx(float(ols("y ~ x + I(x**2)", frame[:39]).fit().t_test(chord).pvalue))
    assert "the slope of x from" in text_of(frame, **spec)


def _panel(between):
    random, unit = np.random.default_rng(2), np.repeat(np.arange(60), 4)
    level, change = random.normal(size=60)[unit], random.normal(size=240)
    y = between * level - 0.3 * change + 0.3 * random.normal(size=60)[unit] + random.normal(size=240)
    return pd.DataFrame({"school": unit, "x": level + change, "y": y})


def test_a_slope_that_differs_within_and_between_units_is_checked_within_them():
    frame, spec = _panel(between=1), {"models": {"m": "y ~ x + (1 | school)"}}
    refit = results_of(frame, **spec).models["m"].robustness["within_units"]
    frame["own"] = frame.groupby("school").x.transform("mean")
    expected = mixedlm("y ~ x + own", frame, groups="school").fit().params["x"]
    assert refit.effects["x"].estimate == approx(expected, rel=1e-4)
    assert (
        "x blends two associations, which differed in a refit that added the predictors’ means within schools"
        in text_of(frame.drop(columns="own"), **spec).lower()
    )
    assert "within_units" not in results_of(_panel(between=-0.3), **spec).models["m"].robustness


@pytest.mark.parametrize(("bend", "is_noticed"), [(0, False), (0.4, True)])
def test_a_mixed_model_of_counts_is_checked_for_a_curve(bend, is_noticed):
    random, unit = np.random.default_rng(3), np.repeat(np.arange(30), 10)
    x = random.uniform(-1, 1, 300)
    y = random.poisson(np.exp(2 + 0.3 * x - bend * x**2 + 0.4 * random.normal(size=30)[unit]))
    model = {"formula": "y ~ x + (1 | id)", "family": "poisson"}
    notices = results_of({"id": unit, "x": x, "y": y}, models={"m": model}).notices
    assert ("nonlinearity" in [each.code for each in notices]) == is_noticed


def test_two_series_in_one_file_get_a_caution():
    steps = np.random.default_rng(4).normal(size=(2, 40))
    frame = {"g": ["a"] * 40 + ["b"] * 40, "year": [*range(1980, 2020)] * 2}
    spec = {"models": {"m": "y ~ year + g"}}
    assert "the residuals at successive" in text_of(frame | {"y": steps.cumsum(1).ravel()}, **spec)
    assert "successive" not in text_of(frame | {"y": steps.ravel()}, **spec)


def test_a_series_is_refitted_without_an_influential_row():
    frame = dataset("huron")
    frame["x"] = np.append(np.random.default_rng(5).normal(size=len(frame) - 1), 30)
    frame.loc[len(frame) - 1, "level"] += 8
    spec = {"models": {"m": {"formula": "level ~ x", "time": "year"}}}
    refit = results_of(frame, **spec).models["m"].robustness["without_influential"]
    assert (refit.cases_removed, refit.changed) == ((len(frame),), ("x",))


def test_odds_that_are_not_proportional_are_given_by_threshold():
    random = np.random.default_rng(6)
    x = random.binomial(1, 0.5, 600)
    frame = pd.DataFrame({"x": x, "y": np.digitize(random.logistic(size=600) * (1 + 2 * x), [-1, 1])})
    ratios = [np.exp(logit(f"I(1 * (y > {cut})) ~ x", frame).fit(disp=False).params["x"]) for cut in (0, 1)]
    text = text_of(frame, models={"m": {"formula": "y ~ x", "family": "ordinal"}})
    assert f"ranged from {ratios[0]:.2f} (above “0”) to {ratios[1]:.2f} (above “1”)" in text


def test_a_label_with_the_word_within_stays_as_typed():
    x, error = np.random.default_rng(7).normal(size=(2, 80))
    g = np.arange(80) % 2
    variables = {"g": {"levels": {0: "within the city", 1: "outside it"}, "phrase": "for homes LEVEL"}}
    text = text_of(
        {"x": x, "g": g, "y": x * (1 + 2 * g) + error}, variables=variables, models={"m": "y ~ x * g"}
    )
    assert "for homes within the city" in text
    assert "for homes in the city" not in text


@pytest.mark.parametrize("seed", range(5))
def test_noise_in_thin_cells_does_not_pass_for_unequal_spread(seed):
    a, b, block = np.indices((6, 5, 2)).reshape(3, -1).astype(str)
    frame = {"a": a, "b": b, "run": block, "y": np.random.default_rng(seed).normal(size=60)}
    variables = {name: {"type": "categorical"} for name in ("a", "b", "run")}
    results = results_of(frame, variables=variables, models={"m": "y ~ a * b + run"})
    assert results.models["m"].inference == "t"
    assert "hc3" not in results.models["m"].robustness
    assert "heteroscedasticity" not in [each.code for each in results.notices]


def test_events_that_happen_once_are_not_overdispersed():
    random = np.random.default_rng(8)
    x, lifetime = random.normal(size=400), random.exponential(size=400)
    frame = {"x": x, "y": (lifetime < 1).astype(int), "t": np.minimum(lifetime, 1)}
    spec = {"models": {"m": {"formula": "y ~ x", "family": "poisson", "exposure": "t"}}}
    model = results_of(frame, **spec).models["m"]
    assert model.fit.dispersion > 2
    assert model.inference == "profile"
    assert "dispers" not in text_of(frame, **spec)


def test_a_curve_whose_terms_matter_only_together_is_not_called_null():
    x, error = np.random.default_rng(9).normal(size=(2, 100))
    x -= x.mean()
    for size in np.arange(0.02, 0.5, 0.005):
        frame = pd.DataFrame({"x": x, "y": error + size * (x + 0.6 * x**2)})
        fit = ols("y ~ x + I(x**2)", frame).fit()
        if fit.f_pvalue < 0.05:
            break
    assert fit.pvalues.iloc[1:].min() > 0.05
    spec = {"standard_errors": "classical", "models": {"m": "y ~ x + x^2"}}
    assert results_of(frame, **spec).models["m"].curve_tests["x"].p == approx(fit.f_pvalue)
    assert "was associated with x when the terms of its curve were tested together" in text_of(frame, **spec)


def test_a_clustered_model_is_refitted_without_its_most_influential_cluster():
    random, school = np.random.default_rng(10), np.repeat(np.arange(25), 8)
    x = random.normal(size=200) * np.where(school == 7, 3, 1)
    frame = pd.DataFrame({"school": school, "x": x, "y": x * (school == 7) + random.normal(size=200)})
    assert ols("y ~ x", frame).fit().get_influence().cooks_distance[0].max() < 1
    model = results_of(frame, models={"m": {"formula": "y ~ x", "cluster": "school"}}).models["m"]
    refit = model.robustness["without_most_influential"]
    assert refit.units_removed == {"school": 1}
    assert refit.effects["x"].estimate == approx(ols("y ~ x", frame[school != 7]).fit().params["x"])


def test_every_curved_predictor_is_named():
    a, b, c, error = np.random.default_rng(11).normal(size=(4, 300))
    frame = {"a": a, "b": b, "c": c, "y": a**2 + b**2 + c + error}
    (notice,) = (
        each
        for each in results_of(frame, models={"m": "y ~ a + b + c"}).notices
        if each.code == "nonlinearity"
    )
    assert set(notice.variables) == {"a", "b"}


def test_curves_at_two_values_of_a_moderator_share_their_stretches():
    x, w, error = np.random.default_rng(12).normal(size=(3, 500))
    w += x / 2
    frame = {"x": x, "w": w, "y": 3 * x + x**2 / 3 + x * w / 3 + error}
    breakdowns = results_of(frame, models={"m": "y ~ x * w + x^2"}).models["m"].breakdowns
    (curves,) = (each for each in breakdowns if each.is_curves_by_group)
    low, high = (
        [(each.values["x"], each.until) for each in curves.probes if each.positions["w"] == at]
        for at in ("low", "high")
    )
    assert low == high
    assert "The rise was steeper at higher values of w" in text_of(frame, models={"m": "y ~ x * w + x^2"})


def test_a_counter_named_t_orders_rows_that_are_days():
    x, steps = np.random.default_rng(13).normal(size=(2, 80))
    frame = {"t": np.arange(80), "x": x, "y": x + steps.cumsum()}
    assert "serially correlated along 't'" in refusal_of(
        frame, data={"row": "trading day"}, models={"m": "y ~ x"}
    )
    assert results_of(frame, models={"m": "y ~ x"}).models["m"].n == 80


def test_crossed_years_do_not_hide_autocorrelation_within_firms():
    random = np.random.default_rng(14)
    firm, year = np.divmod(np.arange(300), 20)
    y = random.normal(size=(15, 20)).cumsum(1).ravel() + random.normal(size=20)[year]
    frame = {"firm": firm, "year": year + 1990, "x": random.normal(size=300), "y": y}
    text = text_of(frame, models={"m": "y ~ x + (1 | year) + (1 | firm)"})
    assert "Within firms, the residuals at successive times were correlated" in text


def test_two_trends_are_not_collinear_in_their_changes():
    steps = np.random.default_rng(15).normal(size=(3, 120))
    a, b, error = (steps + np.array([[2], [2], [0]])).cumsum(1)
    frame = {"year": np.arange(1900, 2020), "a": a, "b": b, "y": a + error}
    assert np.corrcoef(a, b)[0, 1] > 0.99
    notices = results_of(frame, models={"m": {"formula": "y ~ a + b", "time": "year"}}).notices
    assert "collinearity" not in [each.code for each in notices]


def test_a_row_for_one_level_of_a_moderator_has_no_count_of_the_whole_sample():
    wine = dataset("wine")[["rating", "temp", "contact"]]
    table = tables_of(wine, models={"m": {"formula": "rating ~ temp * contact", "family": "ordinal"}})[
        "Table 2"
    ]
    assert "36" not in table.to_numpy()


def test_a_multinomial_table_says_where_a_slope_applies():
    random = np.random.default_rng(16)
    frame = {"x": random.normal(size=200), "g": ["men", "women"] * 100, "y": random.choice(list("abc"), 200)}
    table = tables_of(frame, models={"m": {"formula": "y ~ x * g", "family": "multinomial"}})[
        "Table 2"
    ].to_string()
    assert "for men" in table
    assert "Average effects" in table


def test_a_curve_between_units_is_not_taken_for_one_within_them():
    random, site = np.random.default_rng(17), np.repeat(np.arange(40), 6)
    level, change = 2 * random.normal(size=40)[site], random.normal(size=240)
    frame = pd.DataFrame(
        {"site": site, "x": level + change, "y": level**2 + change + random.normal(size=240)}
    )
    refit = results_of(frame, models={"m": "y ~ x + x^2 + (1 | site)"}).models["m"].robustness["within_units"]
    assert refit.effects["x^2"].estimate == approx(
        ols("y ~ x + I(x**2) + C(site)", frame).fit().params["I(x ** 2)"]
    )


def test_only_a_plain_correlation_is_given_without_its_outlier():
    frame = pd.DataFrame(np.random.default_rng(18).normal(size=(30, 3)), columns=["x", "y", "z"])
    frame.loc[0] = -9.3, -9.6, 1
    plain = text_of(frame, correlations={"c": {"variables": ["x", "y"]}})
    expected = f"{frame[1:].corr().x.y:.2f}".replace("0.", ".").replace("-", "−")
    assert f"would otherwise have been {expected}" in plain
    partial = text_of(frame, correlations={"c": {"variables": ["x", "y"], "controlling_for": ["z"]}})
    assert "had a strong influence" in partial
    assert "otherwise" not in partial


def test_few_cases_of_an_ordinal_outcome_are_counted_as_they_are_named():
    x, z = np.random.default_rng(19).normal(size=(2, 32))
    frame = {"x": x, "z": z, "y": [1] * 23 + [2] * 7 + [3] * 2}
    text = text_of(frame, models={"m": {"formula": "y ~ x + z", "family": "ordinal"}})
    assert "Categories other than the most frequent occurred only nine times" in text


def test_a_trend_is_not_said_to_rest_on_short_run_changes():
    x, steps = np.random.default_rng(20).normal(size=(2, 150))
    frame = {"month": np.arange(150), "elapsed": np.arange(150) / 12, "x": x, "y": steps.cumsum() + x}
    trend, other = (
        text_of(frame, models={"m": {"formula": f"y ~ {name}", "time": "month"}}) for name in ("elapsed", "x")
    )
    assert "long-run" in other
    assert "long-run" not in trend


def test_grossly_unequal_spread_in_thin_cells_gets_a_notice():
    a, b, _ = np.indices((4, 4, 3)).reshape(3, -1)
    frame = {"a": a, "b": b, "y": np.random.default_rng(21).normal(size=48) * 4.0**a}
    variables = {name: {"type": "categorical"} for name in "ab"}
    notices = results_of(frame, variables=variables, models={"m": "y ~ a * b"}).notices
    assert "heteroscedasticity" in [each.code for each in notices]
