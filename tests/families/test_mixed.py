"""Mixed models through whole specs. Stored numbers are those of lme4 2.0 and lmerTest."""

import numpy as np
import pandas
import pytest
from family_data import plot_words
from mixed_models import dataset
from pytest import approx
from scipy import integrate, special, stats

import reportgen
from reportgen.figures.plot import Points

SLOPES = "Reaction ~ Days + (1 + Days | Subject)"
PERIOD = {"period": {"type": "categorical"}}
HERDS = {"formula": "incidence ~ period + (1 | herd)", "family": "logistic", "trials": "size"}


def model(data, keys, **spec):
    return reportgen.build({"models": {"m": keys}, **spec}, data).results.models["m"]


def table(result):
    return np.array([(each.estimate, each.se) for each in result.coefficients.values()]).T


def compared(data, models, **spec):
    acknowledge = [{"notice": "repeated-ids", "reason": "A baseline."}]
    spec = {
        "models": models,
        "comparisons": {"c": {"models": list(models)}},
        "acknowledge": acknowledge,
        **spec,
    }
    return reportgen.build(spec, data).results.comparisons["c"]


def oats():
    return dataset("oats").drop(index=[2, 9, 10, 29, 46])


def test_random_slopes():
    found = model(dataset("sleepstudy"), SLOPES)
    assert table(found) == approx(np.array([[251.405105, 10.467286], [6.8245967, 1.5457896]]), rel=1e-4)
    assert found.coefficients["Days"].test.df == approx((17,), rel=1e-4)
    assert found.random["Subject"].sd == approx({"intercept": 24.740658, "Days": 5.922138}, rel=1e-4)
    assert found.random["Subject"].correlations == approx({"intercept,Days": 0.065551}, abs=1e-4)
    assert (found.fit.sigma, found.fit.aic, found.fit.bic) == approx(
        (25.591796, 1763.9393, 1783.0971), rel=1e-5
    )
    assert found.fit.icc is None


def test_a_logged_outcome_has_ratios_and_the_likelihood_of_the_outcome():
    found = model(dataset("sleepstudy"), "ln(Reaction) ~ Days + (1 | Subject)")
    assert found.coefficients["Days"].ratio.estimate == approx(np.exp(0.033668036))
    assert found.coefficients["intercept"].test.df == approx((21.798134,), rel=1e-4)
    assert found.fit.log_likelihood == approx(-883.58841)


def test_steps_from_an_ordinary_regression_to_correlated_slopes():
    terms = {"plain": "", "one": "+ (1 | Subject)", "two": "+ (Days || Subject)", "all": "+ (Days | Subject)"}
    found = compared(dataset("sleepstudy"), {key: f"Reaction ~ Days {term}" for key, term in terms.items()})
    assert [step.test.value for step in found.steps.values()] == approx(
        [106.21441, 42.07539, 0.06391], abs=1e-4
    )
    assert [step.test.df for step in found.steps.values()] == [(1,)] * 3
    assert [each.aic for each in found.models.values()] == approx(
        [1906.2931, 1802.0786, 1762.0033, 1763.9393]
    )


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("1 + (1 | Subject)", "Days"),
        ("1 + (1 + Days | Subject)", "Days + Days^2 + Days^3 + (1 | Subject)"),
        ("1 + (1 | Subject)", "Days + (0 + Days | Subject)"),
    ],
)
def test_a_model_that_drops_a_random_effect_is_no_step(smaller, larger):
    assert not compared(
        dataset("sleepstudy"), {"a": f"Reaction ~ {smaller}", "b": f"Reaction ~ {larger}"}
    ).steps


def test_joint_tests_of_an_unbalanced_split_plot_do_not_depend_on_the_coding():
    def tests(data, **variables):
        keys = {"formula": "yield ~ Variety * nitro + (1 | Block/Variety)", "averaging": "equal"}
        found = model(data, keys, variables={"nitro": {"type": "categorical"}, **variables})
        return [
            (each.test.value, each.test.df[1]) for each in (*found.terms.values(), *found.effects.values())
        ]

    found = np.array(tests(oats()))
    assert found[:3, 0] == approx([1.770701, 41.144778, 0.223454], rel=1e-4)  # car's Type II
    assert found[3:, 0] == approx([1.83785, 41.12195, 0.22345], rel=1e-4)  # lmerTest's Type III
    assert found[3:, 1] == approx([9.751416, 40.266525, 40.310104], rel=2e-3)
    shuffled = oats().sample(frac=1, random_state=1)
    assert np.array(tests(shuffled, Variety={"reference": "Victory"})) == approx(found, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "keys", "predictor"),
    [
        ("sleepstudy", SLOPES, "Days"),
        ("errors", {"formula": "errors ~ load + (1 + load | person)", "family": "poisson"}, "load"),
    ],
)
def test_row_order_and_units_do_not_matter(name, keys, predictor):
    data = dataset(name)
    other = data.sample(frac=1, random_state=2).assign(**{predictor: lambda d: 1000 * d[predictor] + 5000})
    before, after = (model(each, keys) for each in (data, other))
    one, two = (each.coefficients[predictor].test for each in (before, after))
    assert (two.value, *two.df) == approx((one.value, *one.df), rel=1e-4)
    assert (after.fit.aic, after.fit.r2_conditional) == approx(
        (before.fit.aic, before.fit.r2_conditional), rel=1e-5
    )


def test_a_prediction_interval_is_for_a_new_unit():
    (found,) = model(dataset("sleepstudy"), {"formula": SLOPES, "predict": [{"Days": 5}]}).predictions
    of_rows = 612.100158 + 2 * 5 * 9.604409 + 25 * 35.071714 + 654.940008
    critical = stats.t.ppf(0.975, 17)
    se = (found.ci.high - found.estimate) / critical
    assert found.prediction_interval.high - found.estimate == approx(
        critical * (se**2 + of_rows) ** 0.5, rel=1e-4
    )


def test_events_among_trials():
    found = model(dataset("cbpp"), HERDS, variables=PERIOD)
    expected = [[-1.398532, -0.992333, -1.128672, -1.580314], [0.232472, 0.306642, 0.326638, 0.427436]]
    assert table(found) == approx(np.array(expected), rel=1e-4)
    assert (found.random["herd"].sd["intercept"], found.fit.aic) == approx((0.6422614, 194.05256), rel=1e-5)
    assert found.marginal_means["period"]["1"].estimate == approx(0.21609293, rel=1e-4)


def test_trials_with_an_effect_for_each_row():
    empty, full = (HERDS | {"formula": f"incidence ~ {term} + (1 | herd/period)"} for term in ("1", "period"))
    step = compared(dataset("cbpp"), {"a": empty, "b": full}, variables=PERIOD).steps["b"].test
    assert (step.value, *step.df) == approx((13.827058, 3), rel=1e-5)
    found = model(dataset("cbpp"), full, variables=PERIOD)
    expected = [[-1.500292, -1.226509, -1.328840, -1.866265], [0.296713, 0.480312, 0.493921, 0.593611]]
    assert table(found) == approx(np.array(expected), rel=1e-3)
    assert found.fit.dispersion is None


def test_rates():
    keys = {"formula": HERDS["formula"], "family": "poisson", "exposure": "size"}
    found = model(dataset("cbpp"), keys, variables=PERIOD)
    expected = [[-1.648365, -0.844064, -0.966289, -1.391047], [0.193857, 0.284533, 0.305518, 0.409189]]
    assert table(found) == approx(np.array(expected), rel=1e-4)
    assert found.fit.aic == approx(190.4833)
    assert found.marginal_means["period"]["1"].estimate == approx(
        np.exp(-1.648365 + 0.491579**2 / 2), rel=1e-4
    )


def fitted(family):
    random, unit = np.random.default_rng(3), np.arange(300) // 10
    x = random.normal(1, 1, 300)
    eta = 0.3 * x + random.normal(0, 0.8, 30)[unit] + random.normal(0, 0.6, 30)[unit] * x
    y = random.poisson(np.exp(eta)) if family == "poisson" else 1 * (eta > random.logistic(size=300))
    data = pandas.DataFrame({"person": unit, "load": x, "errors": y})
    spec = {"models": {"m": {"formula": "errors ~ load + (1 + load | person)", "family": family}}}
    return reportgen.build(spec, data)._renderer.analysis.prepared["models"].models["m"].fit


@pytest.mark.parametrize(("family", "mean"), [("poisson", np.exp), ("logistic", special.expit)])
def test_averages_are_over_the_units_and_their_contrasts_are_derivatives(family, mean):
    fit, row = fitted(family), np.array([1.0, 2.0])
    eta, sd = row @ fit.equations[0] @ fit.coordinates, (row @ fit.fit.terms[0].covariance @ row) ** 0.5
    found = fit.average(row[None], None)
    expected = integrate.quad(lambda z: mean(eta + sd * z) * stats.norm.pdf(z), -12, 12)[0]
    assert fit.inverse_link(found.values) == approx(expected, rel=1e-7)
    step = np.random.default_rng(1).normal(0, 1e-6, len(fit.coordinates))
    fit.coordinates = fit.coordinates + step
    assert fit.average(row[None], None).values - found.values == approx(found.contrasts @ step, rel=1e-3)


def test_influence_is_drawn_by_rank_and_without_ids():
    fit = fitted("poisson")
    panels = fit.diagnostic_plot(plot_words(fit.data)).plot.panels
    assert [panel.title[3:] for panel in panels[1:]] == [
        "Participant: Intercept",
        "Participant: load",
        "Influence by participant",
    ]
    (points,) = (layer for layer in panels[-1].layers if isinstance(layer, Points))
    assert points.y == approx(np.sort(fit.influence.cooks_distance)[::-1])
    assert not points.labels


def test_a_singular_fit_names_its_grouping():
    results = reportgen.build({"models": {"m": "Yield ~ 1 + (1 | Batch)"}}, dataset("dyestuff")).results
    assert [notice.variables for notice in results.notices if notice.code == "singular"] == [("Batch",)]
    assert results.models["m"].random["Batch"].sd == {"intercept": 0}
