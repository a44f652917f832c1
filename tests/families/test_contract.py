"""What every family and variant must do, whatever it is."""

import copy
from dataclasses import replace
from string import Formatter

import numpy as np
import pytest
import statsmodels.api as sm
from family_data import model_data, plot_words, sample, slopes, with_intercept
from probit_family import Probit
from pytest import approx

from reportgen.families import FAMILIES
from reportgen.families.fitted import Request
from reportgen.stats.bootstrap import Resampling

DEPENDENT_ROWS = {"random", "time"}  # these variants need data of their own


def with_variants(family, options=()):
    yield pytest.param((family, options), id="+".join((family.name, *options)))
    for key, variant in family.variants.items():
        if key not in DEPENDENT_ROWS:
            yield from with_variants(variant, (*options, key))


@pytest.fixture(
    scope="module", params=[v for each in (*FAMILIES.values(), Probit()) for v in with_variants(each)]
)
def case(request):
    family, options = request.param
    design, y, keys = sample(family.name, options)
    return family, family.fit(model_data(design, y, **keys)), keys


def test_its_words_use_known_fields_and_its_measures_exist(case):
    family, fitted, _ = case
    words = family.vocabulary
    fields = {
        part[1] for text in (words.response, words.scale, words.fitted) for part in Formatter().parse(text)
    }
    assert fields - {None} <= {"outcome", "event", "exposure", "category", "reference"}
    statistics = fitted.statistics(fitted.inference(Request(0.95)))
    assert all(np.isfinite(getattr(statistics, measure.key)) for measure in words.measures)
    assert set(family.variants) <= family.options


@pytest.mark.parametrize("method", ["own", "wald", "hc3", "cluster", "bootstrap"])
def test_each_method_finds_the_slope_and_agrees_with_its_test(case, method):
    family, fitted, _ = case
    option = {"own": None, "wald": "inference"}.get(method, method)
    if option and option not in family.options:
        pytest.skip("not one of its options")
    if method == "cluster":
        fitted = family.fit(replace(fitted.data, clusters=np.arange(240) % 24))
    resampling = Resampling(200, 1, lambda done, total: None) if method == "bootstrap" else None
    inference = fitted.inference(Request(0.95, method == "wald", method == "hc3", resampling))
    assert inference.is_robust == (method in ("hc3", "cluster", "bootstrap"))
    assert inference.resamples == (200 if resampling else None)
    assert (fitted.statistics(inference).aic is None) == (method == "cluster")
    strong, weak = fitted.equations[-1][1:3]
    found = inference.estimate(strong)
    assert 0 < found.ci.low < found.estimate < found.ci.high
    assert found.se == approx(slopes(fitted, -1, wald=True)[0].se, rel=0.35)
    at_its_p = inference.limits_at(weak, 1 - inference.test_of(weak).p)
    assert min(map(abs, at_its_p)) < 1e-4 * inference.estimate(weak).se
    assert fitted.overall_test(inference).p < 0.05


def test_averages_are_of_fitted_values_and_their_contrasts_are_derivatives(case):
    _, fitted, _ = case
    rows, weights = with_intercept(fitted.data.design_matrix())[:5], np.arange(1, 6) / 15
    found = fitted.average(rows, weights)
    each = [fitted.inverse_link(fitted.average(row[None], None).values) for row in rows]
    assert fitted.inverse_link(found.values) == approx(weights @ each)
    moved, step = copy.copy(fitted), np.random.default_rng(1).normal(0, 1e-6, len(fitted.coordinates))
    moved.coordinates = fitted.coordinates + step
    assert moved.average(rows, weights).values - found.values == approx(found.contrasts @ step, rel=1e-3)


def test_centring_and_row_order_change_nothing(case):
    family, fitted, keys = case
    order = np.random.default_rng(2).permutation(240)
    keys = {key: value[order] if isinstance(value, np.ndarray) else value for key, value in keys.items()}
    other = family.fit(model_data(fitted.data.design_matrix()[order] + 1000, fitted.data.y[order], **keys))
    before, after = (slopes(each, -1)[0] for each in (fitted, other))
    assert (after.ci.low, after.se, after.test.value) == approx((before.ci.low, before.se, before.test.value))
    assert other.influence.cooks_distance == approx(fitted.influence.cooks_distance[order], rel=1e-5)


def test_a_step_from_no_predictors_is_the_overall_test(case):
    family, fitted, keys = case
    empty = family.fit(model_data(np.empty((240, 0)), fitted.data.y, **keys))
    inference = fitted.inference(Request(0.95))
    assert fitted.extends(empty) and not empty.extends(fitted)
    assert fitted.step_test(empty, inference).value == approx(fitted.overall_test(inference).value)
    assert empty.overall_test(empty.inference(Request(0.95))) is None
    assert empty.diagnostics().max_cooks_distance > 0


def test_a_true_model_raises_no_concern_and_has_a_plot(case):
    _, fitted, _ = case
    assert fitted.concerns(fitted.inference(Request(0.95))) == []
    drawn = fitted.diagnostic_plot(plot_words(fitted.data))
    assert [panel.title[0] for panel in drawn.plot.panels] == list("ABCDE"[: len(drawn.plot.panels)])
    assert drawn.note.endswith(".") and not drawn.thinned


def test_a_new_link_gives_the_numbers_of_statsmodels():
    design, y, _ = sample("probit")
    theirs = sm.GLM(y, with_intercept(design), sm.families.Binomial(sm.families.links.Probit())).fit(
        tol=1e-12
    )
    ours = slopes(Probit().fit(model_data(design, y)))
    assert [each.estimate for each in ours] == approx(theirs.params[1:], rel=1e-5)
    assert [each.se for each in ours] == approx(theirs.bse[1:], rel=1e-5)
