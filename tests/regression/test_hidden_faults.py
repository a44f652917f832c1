"""Faults that the usual check of a model would miss."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, signal, special, stats
from small_studies import results_of, text_of
from statsmodels.formula.api import ols
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.oneway import anova_oneway

from reportgen.errors import InputError


def test_one_wild_cell_makes_an_anova_switch():
    y = np.tile([-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.4], 4)
    y[0] = 9
    frame = pd.DataFrame({"g": np.repeat(list("abcd"), 8), "y": y})
    theirs = ols("y ~ g", frame).fit(cov_type="HC3")
    assert het_breuschpagan(theirs.resid, theirs.model.exog)[1] > 0.05
    ours = results_of(frame, models={"m": "y ~ g"}).models["m"]
    assert ours.robust_because.test.value == pytest.approx(stats.bartlett(*y.reshape(4, 8)).statistic)
    assert [each.se for each in ours.coefficients.values()] == pytest.approx(theirs.bse.tolist())


def test_unequal_slopes_are_found_beside_a_group_of_two():
    (x, noise), g = np.random.default_rng(1).normal(size=(2, 82)), np.array(["a", "b"] * 40 + ["c"] * 2)
    frame = pd.DataFrame({"x": x, "g": g, "y": x + 2 * x * (g == "b") + noise})
    theirs = ols("y ~ g * x", frame).fit().compare_f_test(ols("y ~ g + x", frame).fit())[0]
    text = text_of(frame, models={"m": {"formula": "y ~ g + x", "focus": "g", "standard_errors": "hc3"}})
    assert f"differed by g, classical F(2, 76) = {theirs:.2f}" in text
    assert "for g c" not in text.partition("estimated slope")[2].partition(". ")[0]


@pytest.mark.parametrize("bend", [0, 0.6])
def test_a_curve_is_found_in_a_logistic_mixed_model(bend):
    random, unit = np.random.default_rng(1), np.repeat(np.arange(100), 8)
    x = random.normal(size=800)
    y = random.random(800) < special.expit(x + bend * x**2 - 0.5 + 2 * random.normal(size=100)[unit])
    model = {"formula": "y ~ x + (1 | id)", "family": "logistic"}
    notices = results_of({"id": unit, "x": x, "y": y.astype(int)}, models={"m": model}).notices
    assert ("nonlinearity" in [notice.code for notice in notices]) == bool(bend)


@pytest.mark.parametrize("shift", [-2, 2])
def test_a_mostly_negative_difference_says_what_lower_means(shift):
    before, x, noise = np.random.default_rng(1).normal(size=(3, 50))
    frame = {"before": before, "after": before + shift + noise, "x": x}
    text = text_of(frame, variables={"change": {"compute": "after - before"}}, models={"m": "change ~ x"})
    assert ("means more negative, not closer to zero" in text) == (shift < 0)


def test_bands_of_a_predictor_are_not_taken_for_units():
    age = np.repeat(np.arange(40, 90), 4)
    y = (age - 60) ** 2 / 50 + np.random.default_rng(1).normal(size=200)
    notices = results_of({"age": age, "A5": age // 5 * 5, "y": y}, models={"m": "y ~ age"}).notices
    assert [notice.code for notice in notices] == ["nonlinearity"]


def test_a_paired_mean_that_most_pairs_contradict_is_told():
    gaps = np.array([-0.1] * 18 + [5, 6, 7] * 4)
    before = np.random.default_rng(1).normal(size=30)
    frame = {"id": np.tile(range(30), 2), "when": np.repeat(["a", "b"], 30), "y": [*before, *(before + gaps)]}
    assert stats.ttest_1samp(gaps, 0).pvalue < 0.05
    assert "opposite sign in 18 of the 30" in text_of(frame, models={"m": "y ~ when + (1 | id)"})


def test_a_parabola_through_a_plateau_is_noticed():
    random = np.random.default_rng(1)
    x = random.uniform(0, 10, 300)
    y = np.minimum(x, 2) + random.normal(0, 0.5, 300)
    assert "nonlinearity" in [
        each.code for each in results_of({"x": x, "y": y}, models={"m": "y ~ x + x^2"}).notices
    ]


def test_underdispersion_is_called_conservative():
    random = np.random.default_rng(1)
    frame = {"x": random.normal(size=60), "y": random.binomial(10, 0.9, 60)}
    assert "tests conservative" in text_of(frame, models={"m": {"formula": "y ~ x", "family": "poisson"}})


def test_outliers_are_those_of_the_bonferroni_test():
    x, y = np.random.default_rng(2).normal(size=(2, 60))
    y[[3, 9]] = 5.5, -5
    frame = pd.DataFrame({"x": x, "y": y})
    theirs = np.flatnonzero(ols("y ~ x", frame).fit().outlier_test()["bonf(p)"] < 0.05) + 1
    refit = results_of(frame, models={"m": "y ~ x"}).models["m"].robustness["without_outliers"]
    assert list(refit.cases_removed) == theirs.tolist() == [4, 10]


def test_small_unequal_groups_get_welchs_test():
    groups = np.random.default_rng(1).normal(size=(3, 7)) * [[1], [1], [8]]
    theirs = anova_oneway(groups, use_var="unequal")
    text = text_of({"g": np.repeat(list("abc"), 7), "y": groups.ravel()}, models={"m": "y ~ g"})
    assert f"gave F(2, {theirs.df[1]:.2f}) = {theirs.statistic:.2f}" in text


def test_a_number_that_is_left_over_from_a_matrix_is_no_attribute():
    frame = dict(zip("abc", np.random.default_rng(1).normal(size=(3, 50)), strict=True))
    assert "present" not in text_of(
        frame, correlations={"r": {"variables": ["a", "b"]}}, models={"m": "a ~ b + c"}
    )


def _drifting(size):
    return signal.lfilter([1], [1, -0.8], np.random.default_rng(1).normal(size=size))


def test_spells_of_a_category_stop_a_multinomial_model():
    frame = {
        "day": range(300),
        "x": np.random.default_rng(2).normal(size=300),
        "y": np.array(["rain", "fog", "sun"])[np.digitize(_drifting(300), [-1, 0])],
    }
    with pytest.raises(InputError, match="serially correlated along 'day'"):
        results_of(frame, models={"m": {"formula": "y ~ x", "family": "multinomial"}})


def test_clock_times_order_the_rows_of_a_unit():
    site, hour = np.divmod(np.arange(480), 24)
    x = np.random.default_rng(2).normal(size=480)
    frame = {"site": site, "time": [f"{each}:30" for each in hour], "x": x, "y": _drifting(480)}
    assert "at successive times were correlated" in text_of(frame, models={"m": "y ~ x + (1 | site)"})


def test_without_sphericity_pairs_are_tested_on_their_own_error():
    random = np.random.default_rng(1)
    y = 3 * random.normal(size=(30, 1)) + [0, 0.2, 4] + random.normal(size=(30, 3)) * [0.1, 0.1, 3]
    frame = {"id": np.repeat(range(30), 3), "g": np.tile(list("abc"), 30), "y": y.ravel()}
    spec = {"models": {"m": "y ~ g + (1 | id)"}}
    theirs = stats.studentized_range.sf(abs(stats.ttest_rel(y[:, 1], y[:, 2]).statistic) * 2**0.5, 3, 29)
    assert results_of(frame, **spec).models["m"].sphericity["g"].paired_p["b,c"] == pytest.approx(
        theirs, rel=1e-3
    )
    assert re.search(
        r"own error term, the difference between [^;]* became significant", text_of(frame, **spec)
    )


def test_one_empty_cell_does_not_leave_proportional_odds_unchecked():
    counts = {"a": (60, 10, 60), "b": (20, 90, 20), "c": (30, 30, 0)}
    frame = pd.DataFrame(
        [(g, y) for g in counts for y in range(3) for _ in range(counts[g][y])], columns=["g", "y"]
    )
    text = text_of(frame, models={"m": {"formula": "y ~ g", "family": "ordinal"}})
    assert "rejected the assumption of proportional odds for g" in text
    assert "used Firth’s penalty" in text


def test_a_product_does_not_hide_that_slopes_differ_between_units():
    random, unit = np.random.default_rng(1), np.repeat(np.arange(60), 8)
    x, w = random.normal(size=(2, 60))[:, unit] + random.normal(size=(2, 480))
    frame = pd.DataFrame({"id": unit, "x": x, "w": w, "xw": x * w})
    means = frame.groupby("id").transform("mean").add_suffix("_mean")
    frame["y"] = x + 2 * means.x_mean + random.normal(size=60)[unit] + random.normal(size=480)
    b = ols("y ~ x + w + xw + x_mean + w_mean + xw_mean", frame.join(means)).fit().params
    refit = results_of(frame, models={"m": "y ~ x * w + (1 | id)"}).models["m"].robustness["within_units"]
    assert refit.between["x"].estimate == pytest.approx(b.x + b.x_mean + (b.xw + b.xw_mean) * w.mean())


def test_two_arms_are_compared_in_their_change_from_the_first_occasion():
    random, arm = np.random.default_rng(1), np.repeat([0, 1], 20)
    y = random.normal(size=(40, 1)) + np.outer(arm, [0, 1, 2]) + random.normal(size=(40, 3))
    frame = {
        "id": np.repeat(range(40), 3),
        "arm": np.repeat(np.where(arm, "drug", "control"), 3),
        "visit": np.tile(["week 1", "week 2", "week 3"], 40),
        "y": y.ravel(),
    }
    gains = y[:, 2] - y[:, 0]
    text = text_of(frame, models={"m": "y ~ arm * visit + (1 | id)"})
    drug, control = gains[20:].mean(), gains[:20].mean()
    expected = f"was {drug:.2f} in the drug group and {control:.2f} in the control group"
    expected += f", difference = {drug - control:.2f}"
    assert expected.replace("-", "−") in text


def test_values_that_recur_in_each_outer_unit_are_counted_as_combinations():
    random, (state, wave) = np.random.default_rng(1), np.divmod(np.repeat(np.arange(60), 3), 4)
    x, noise = random.normal(size=(2, 180))
    y = x + random.normal(size=15)[state] + np.repeat(random.normal(size=60), 3) + noise
    spec = {"variables": {"wave": {"label": "cycle"}}, "models": {"m": "y ~ x + (1 | state/wave)"}}
    assert "the 60 state × cycle combinations" in text_of(
        {"state": state, "wave": wave, "x": x, "y": y}, **spec
    )


def test_groups_that_tie_for_an_end_are_both_named():
    y = np.repeat([1, 5, 9, 1], 6) + np.tile([-1, 0, 1], 8)
    text = text_of({"g": np.repeat(list("abcd"), 6), "y": y}, models={"m": "y ~ g"})
    assert re.search(r"lowest [a-z ]+ \(M = 1.00[^)]*\) and [a-z ]+ \(M = 1.00", text)


def test_sphericity_is_tested_beside_a_number_that_is_constant_within_units():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=40), rng.normal(size=(40, 3)) * [0.2, 0.2, 3] + 3 * rng.normal(size=(40, 1))
    frame = {"id": np.repeat(range(40), 3), "g": list("abc") * 40, "x": np.repeat(x, 3), "y": y.ravel()}
    found = results_of(frame, models={"m": "y ~ g + x + (1 | id)"}).models["m"].sphericity["g"]
    gaps = y @ linalg.null_space(np.ones((1, 3)))
    variances = np.linalg.eigvalsh(np.cov(OLS(gaps, np.column_stack([np.ones(40), x])).fit().resid.T))
    assert found.epsilon == pytest.approx(variances.sum() ** 2 / (2 * variances @ variances))


def test_inner_values_that_recur_are_counted_as_combinations_in_the_sample():
    rng = np.random.default_rng(1)
    frame = {"state": np.repeat(list("abcdefgh"), 12), "cycle": np.tile(np.repeat([1, 2, 3], 4), 8)}
    frame |= {"x": rng.normal(size=96), "y": rng.normal(size=96) + np.repeat(rng.normal(size=24), 4)}
    text = text_of(frame, models={"m": "y ~ x + (1 | state:cycle)"})
    assert "from 24 state × cycle combinations" in text and "24 cycles" not in text
