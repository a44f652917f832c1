"""Fits that take a shortcut or meet an edge, against a general optimiser or a closed form."""

import numpy as np
import pytest
from family_data import fit, sample, slopes, with_intercept
from pytest import approx
from scipy import optimize, special, stats

from reportgen.families.fitted import Request


def test_firth_adds_half_an_event_to_each_level_of_a_wide_factor():
    group = np.arange(1200) % 30
    y = (np.random.default_rng(1).random(1200) < 0.3) & (group != 1)
    fitted = fit("logistic", np.eye(30)[group][:, 1:], y, ["estimator"])
    log_odds = special.logit((np.bincount(group, y) + 0.5) / 41)
    assert fitted.equations[0][1:] @ fitted.coordinates == approx(log_odds[1:] - log_odds[0], abs=1e-7)


@pytest.mark.parametrize(("n", "columns"), [(30, 2), (1500, 16)], ids=["several starts", "one start"])
def test_firth_limits_are_where_the_penalised_deviance_is_critical(n, columns):
    rng = np.random.default_rng(2)
    design = np.column_stack([np.arange(n) < 8, rng.normal(size=(n, columns - 1))])
    y, rows = (design[:, 1] + rng.logistic(size=n) > 0) & (design[:, 0] == 0), with_intercept(design)

    def deviance(slope, others):
        eta = rows @ np.insert(others, 1, slope)
        information = (rows.T * special.expit(eta) * special.expit(-eta)) @ rows
        return -2 * special.log_expit(np.where(y, eta, -eta)).sum() - np.linalg.slogdet(information)[1]

    found = slopes(fit("logistic", design, y, ["estimator"]))[0]
    best, *at = (
        optimize.minimize(lambda others, slope=slope: deviance(slope, others), np.zeros(columns)).fun
        for slope in (found.estimate, found.ci.low, found.ci.high, 0)
    )
    assert np.array(at) - best == approx([*[stats.chi2.ppf(0.95, 1)] * 2, found.test.value], abs=1e-4)


def test_a_negative_binomial_intercept_far_from_the_data_has_a_test():
    design, y, _ = sample("negative_binomial")
    fitted = fit("negative_binomial", design + 2000, y)
    assert fitted.inference(Request(0.95)).estimate(fitted.equations[0][0]).test.p < 1e-3


@pytest.mark.parametrize("name", ["ordinal", "multinomial"])
def test_cooks_distance_is_close_to_refitting_without_the_row(name):
    design, y, keys = sample(name)
    fitted = fit(name, design, y, **keys)
    row = fitted.influence.cooks_distance.argmax()
    without = fit(name, np.delete(design, row, axis=0), np.delete(y, row), **keys)
    own, other = (
        np.vstack([*(each.contrast for each in model.other_parameters), *model.equations])
        for model in (fitted, without)
    )
    shift = other @ without.coordinates - own @ fitted.coordinates
    distance = shift @ np.linalg.pinv(own @ fitted.fit.covariance @ own.T) @ shift / len(fitted.coordinates)
    assert fitted.influence.cooks_distance[row] == approx(distance, rel=0.15)


def test_the_only_row_of_a_category_is_not_influential_for_that_alone():
    design, y, _ = sample("ordinal")
    y = np.where(np.arange(240) == np.argmax(y == 2), 2, y + (y >= 2))
    assert fit("ordinal", design, y, categories=tuple("abcde")).diagnostics().max_cooks_distance < 1
