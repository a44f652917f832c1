"""Effects, means and the default inference, against from_r.R."""

import numpy as np
import pandas
import pytest
from pytest import approx
from statsmodels.formula.api import ols

CLASSICAL = {"standard_errors": "classical"}
CASES = {
    "classical": ("duncan", "prestige ~ education + income * type", CLASSICAL),
    "hc3": ("duncan", "prestige ~ education + income * type", {"standard_errors": "hc3"}),
    "cluster": ("chicks", "weight ~ Time * Diet", {"cluster": "Chick"}),
    "logistic": ("births", "low ~ lwt * race + smoke", {"family": "logistic", "inference": "wald"}),
    "overdispersed": ("quine", "Days ~ Eth * Age", {"family": "poisson"}),
    "three_numbers": ("cars", "mpg ~ wt * hp * qsec", CLASSICAL),
    "square": ("cars", "mpg ~ wt + wt^2", CLASSICAL),
    "two_factors": ("moore", "conformity ~ status * fcategory", CLASSICAL),
}


def with_limits(values):
    return np.array([(value.estimate, value.ci.low, value.ci.high) for value in values.values()])


@pytest.mark.parametrize("case", CASES)
def test_effects_average_over_the_rows(request, fit, from_r, case):
    data, formula, keys = CASES[case]
    effects = fit(request.getfixturevalue(data), formula, **keys).effects
    for key, expected in from_r["effects"][case].items():
        found = effects[key]
        parts = found.differences.values() if found.differences else [found]
        assert [part.estimate for part in parts] == approx(expected["b"], rel=1e-5)
        assert [part.se for part in parts] == approx(expected["se"], rel=1e-5)
        assert found.test.p == approx(expected["p"], rel=1e-4, abs=0)
        if "family" in keys:
            assert [part.ratio.estimate for part in parts] == approx(np.exp(expected["b"]), rel=1e-5)
        else:
            assert found.partial_eta2 == approx(expected["eta2"])


@pytest.mark.parametrize("keys", [{}, {"standard_errors": "hc3"}, {"family": "logistic"}], ids=str)
def test_without_products_effects_are_the_coefficients_and_type_two_tests(fit, births, keys):
    model = fit(births, "low ~ race + ln(lwt) + age", **keys)
    assert model.effects["lwt"].ci == model.coefficients["ln(lwt)"].ci
    assert model.effects["race"].differences["r3"].ci == model.coefficients["race[r3]"].ci
    assert [effect.test.p for effect in model.effects.values()] == approx(
        [t.test.p for t in model.terms.values()]
    )


@pytest.mark.parametrize(
    ("case", "data", "formula"),
    [
        ("factors", "moore", "conformity ~ status * fcategory"),
        ("covariate", "duncan", "prestige ~ income * type"),
    ],
)
def test_equal_averaging_gives_type_three_tests(request, fit, from_r, case, data, formula):
    effects = fit(request.getfixturevalue(data), formula, averaging="equal", **CLASSICAL).effects.values()
    found = [(e.test.value ** (2 if e.test.name == "t" else 1), e.test.p, e.partial_eta2) for e in effects]
    assert np.array(found) == approx(np.array(from_r["type3"][case]))


@pytest.mark.parametrize(("ours", "theirs"), [("sample", "proportional"), ("equal", "equal")])
def test_means_under_each_kind_of_averaging(fit, from_r, moore, ours, theirs):
    means = fit(moore, "conformity ~ status * fcategory", averaging=ours, **CLASSICAL).marginal_means
    assert with_limits(means["fcategory"]) == approx(np.array(from_r["means"][theirs])[:, [0, 2, 3]])


def test_probabilities_and_counts_are_standardised_to_the_sample(fit, from_r, births, quine):
    risks = fit(births, "low ~ lwt + race * smoke", family="logistic").marginal_means["race"]
    days = fit(quine, "Days ~ Eth + Age", family="poisson", **CLASSICAL).marginal_means["Age"]
    assert with_limits(risks) == approx(np.array(from_r["standardised"]["logistic"]), rel=1e-5)
    assert with_limits(days) == approx(np.array(from_r["standardised"]["poisson"]), rel=1e-5)


def test_an_ln_outcome_has_geometric_means(fit, births):
    means = fit(births, "ln(bwt) ~ race").marginal_means["race"]
    assert with_limits(means)[:, 0] == approx(np.exp(np.log(births.bwt).groupby(births.race).mean()))


def test_per_rescales_the_step_and_not_the_coefficient(fit, from_r, births):
    model = fit(births, "low ~ lwt + smoke", {"variables": {"lwt": {"per": 10}}}, family="logistic")
    ratio = model.effects["lwt"].per_step.ratio
    assert [ratio.estimate, ratio.low, ratio.high] == approx(from_r["per"], rel=1e-5)
    assert model.coefficients["lwt"].estimate == approx(np.log(from_r["per"][0]) / 10)


def test_a_moderator_is_probed_only_at_values_that_occur(fit, births):
    assert births.ptl.mean() - births.ptl.std() < 0
    model = fit(births, "bwt ~ lwt * ptl", simple_slopes=[{"of": "lwt", "by": "ptl"}])
    assert model.simple_slopes["lwt"]["ptl"].moderator_values["low"] == 0


def test_a_turning_point_is_the_vertex_of_the_parabola(fit, cars):
    (curve,) = fit(cars, "mpg ~ disp + disp^2").breakdowns
    square, linear, _ = np.polyfit(cars.disp, cars.mpg, 2)
    assert [(turn.at, turn.is_peak) for turn in curve.turns] == [(approx(-linear / (2 * square)), False)]


@pytest.mark.parametrize(("term", "scale"), [("x", np.asarray), ("ln(x)", np.log)])
def test_a_stretch_of_a_curve_has_its_mean_slope(fit, term, scale):
    x = np.linspace(1, 9, 80)
    y = (scale(x) + 1) ** 2 + np.random.default_rng(1).normal(0, 0.2, 80)
    (curve,) = fit(pandas.DataFrame({"x": x, "y": y}), f"y ~ {term} + {term}^2").breakdowns
    knots = [curve.probes[0].values["x"], *(probe.until for probe in curve.probes)]
    assert knots == approx(np.quantile(x, [0.05, 0.5, 0.95]), abs=0.11)
    slopes = np.diff(np.polyval(np.polyfit(scale(x), y, 2), scale(knots))) / np.diff(scale(knots))
    assert [probe.effect.estimate for probe in curve.probes] == approx(list(slopes))


def test_three_rows_are_too_few_to_show_a_turn(fit, cars):
    (curve,) = fit(cars, "mpg ~ disp + disp^2").breakdowns
    assert curve.turns and not curve.inner_turns


def test_a_cubic_turns_where_its_derivative_has_roots(fit):
    x = np.linspace(-2, 2, 80)
    y = x**3 - 3 * x + np.random.default_rng(1).normal(0, 0.2, 80)
    (curve,) = fit(pandas.DataFrame({"x": x, "y": y}), "y ~ x + x^2 + x^3").breakdowns
    roots = np.sort(np.roots(np.polyder(np.polyfit(x, y, 3))))
    assert [turn.at for turn in curve.inner_turns] == approx(roots)
    assert [turn.is_peak for turn in curve.turns] == [True, False]
    assert [np.sign(probe.effect.estimate) for probe in curve.probes] == [1, -1, 1]


def test_unequal_spread_switches_to_hc3_and_keeps_the_classical_result(fit, assert_matches, chicks):
    rows = chicks[["weight", "Time"]].rename(columns={"Time": "age"})
    model, theirs = fit(rows, "weight ~ age"), ols("weight ~ age", rows)
    assert (model.inference, model.robust_because.code) == ("hc3", "heteroscedasticity")
    assert_matches(model.coefficients, theirs.fit(cov_type="HC3", use_t=True))
    assert_matches(model.robustness["classical"].coefficients, theirs.fit())
    assert_matches(fit(rows, "weight ~ age", CLASSICAL).coefficients, theirs.fit())
    assert fit(rows, "weight ~ age", CLASSICAL, standard_errors="auto").inference == "hc3"


def test_overdispersion_leaves_no_criteria_except_against_a_negative_binomial_model(analyse, fit, quine):
    models = {
        family: {"formula": "Days ~ Eth + Age", "family": family}
        for family in ("poisson", "negative_binomial")
    }
    alone = fit(quine, **models["poisson"], predict=[{"Eth": "A", "Age": "F0"}])
    assert (alone.inference, alone.fit.aic, alone.predictions[0].prediction_interval) == ("hc3", None, None)
    compared = analyse(quine, models=models, comparisons={"c": {"models": list(models)}})
    assert compared.comparisons["c"].best == "negative_binomial"


@pytest.mark.parametrize(
    ("formula", "centered"),
    [
        ("mpg ~ wt * hp + am", "mpg ~ center(wt) * center(hp) + am"),
        ("mpg ~ ln(hp) * am + wt", "mpg ~ center(np.log(hp)) * am + wt"),
        ("mpg ~ wt + wt^2 + wt^3", "mpg ~ center(wt) + I(center(wt)**2) + I(center(wt)**3)"),
    ],
)
def test_coefficients_that_would_apply_outside_the_data_are_also_given_centered(fit, cars, formula, centered):
    ours, theirs = fit(cars, formula).recentered.coefficients.values(), ols(centered, cars).fit()
    assert sorted(each.estimate for each in ours) == approx(sorted(theirs.params))
    assert sorted(each.se for each in ours) == approx(sorted(theirs.bse))


def test_a_model_that_centering_would_change_keeps_its_coefficients(fit, cars):
    assert fit(cars, "mpg ~ wt + wt^3").recentered is None
