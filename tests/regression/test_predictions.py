import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.formula.api import glm, ols


def with_limits(value):
    return [value.estimate, value.ci.low, value.ci.high]


@pytest.mark.parametrize(
    ("ours", "theirs", "back"),
    [
        ("error ~ center(time)", "error ~ time", lambda y: y),
        ("ln(error + 1) ~ ln(time)", "np.log1p(error) ~ np.log(time)", np.expm1),
    ],
)
def test_linear_predictions_are_in_the_outcomes_units(fit, memory, ours, theirs, back):
    (found,) = fit(memory, ours, predict=[{"time": 10}]).predictions
    expected = back(
        ols(theirs, memory).fit().get_prediction(pd.DataFrame({"time": [10]})).summary_frame().iloc[0]
    )
    interval = found.prediction_interval
    assert [*with_limits(found), interval.low, interval.high] == approx(list(expected.drop("mean_se")))


def test_a_prediction_says_when_it_is_extrapolated_or_impossible(fit, memory):
    spec = {"variables": {"error": {"range": [0, None]}}}
    found = fit(memory, "error ~ time", spec, predict=[{"time": t} for t in (18, 19, 25)]).predictions
    assert [(p.extrapolated, p.impossible) for p in found] == [(False, False), (True, False), (True, True)]


def test_an_unseen_combination_of_seen_values_is_extrapolated(fit, cars):
    settings = [{"wt": 1.6, "disp": 460}, {"wt": "mean", "disp": "mean"}]
    odd, typical = fit(cars, "mpg ~ wt + disp", predict=settings).predictions
    assert (odd.extrapolated, typical.extrapolated, typical.estimate) == (
        True,
        False,
        approx(cars.mpg.mean()),
    )


@pytest.mark.parametrize("keys", [{"standard_errors": "hc3"}, {"bootstrap": 200}])
def test_no_prediction_interval_where_the_error_distribution_is_doubted(fit, cars, keys):
    assert fit(cars, "mpg ~ wt", predict=[{"wt": 3}], **keys).predictions[0].prediction_interval is None


def test_a_predicted_count_scales_with_its_exposure(fit, dataset):
    claims, at = dataset("insurance"), {"District": 2, "Holders": 5000}
    (found,) = fit(
        claims,
        "Claims ~ District",
        family="poisson",
        exposure="Holders",
        standard_errors="classical",
        predict=[at],
    ).predictions
    reference = glm("Claims ~ District", claims, family=sm.families.Poisson(), exposure=claims.Holders).fit()
    rate = reference.t_test([1, 2])
    assert with_limits(found) == approx(5000 * np.exp([rate.effect[0], *rate.conf_int()[0]]))
    rng = np.random.default_rng(1)
    counts = rng.poisson(5000 * stats.lognorm(rate.sd.item(), scale=np.exp(rate.effect[0])).rvs(200_000, rng))
    interval = found.prediction_interval
    assert [interval.low, interval.high] == approx(np.quantile(counts, [0.025, 0.975]), abs=1)


def test_marginal_means(fit, duncan):
    # emmeans::emmeans(lm(prestige ~ education + income * type, Duncan), ~type)
    means = fit(duncan, "prestige ~ education + income * type", standard_errors="classical").marginal_means[
        "type"
    ]
    assert with_limits(means["bc"]) == approx([46.5398451, 38.5006246, 54.5790657])
    assert with_limits(means["wc"]) == approx([29.8126607, 20.8406964, 38.7846250])


def test_marginal_probabilities_under_equal_averaging(fit, births):
    # emmeans(glm(low ~ lwt + race * smoke, binomial, birthwt), ~race, type = "response")
    means = fit(births, "low ~ lwt + race * smoke", family="logistic", averaging="equal").marginal_means[
        "race"
    ]
    assert with_limits(means["r2"]) == approx([0.4974503, 0.2957457, 0.6999883])


def test_equal_averaging_weights_the_levels_of_other_factors_equally(fit, dataset):
    quine = dataset("quine")
    means = fit(quine, "Days ~ Eth * Age", averaging="equal").marginal_means["Eth"]
    expected = quine.groupby(["Eth", "Age"]).Days.mean().groupby("Eth").mean().to_dict()
    assert {level: mean.estimate for level, mean in means.items()} == approx(expected)
