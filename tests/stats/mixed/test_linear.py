"""Stored numbers are from lme4 2.0 and lmerTest, with the bobyqa optimiser run to 1e-10."""

import numpy as np
import pytest
from mixed_models import (
    DESIGNS,
    basis_of,
    coefficients,
    dataset,
    dense_gls,
    effects,
    loadings,
    random_design,
    roots_of,
    sds,
)
from pytest import approx
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from reportgen.stats.mixed.linear import fit_linear
from reportgen.stats.mixed.terms import Effects


def fitted(y, predictors, terms, **options):
    basis = basis_of(len(y), *predictors)
    return basis, fit_linear(basis.columns, np.asarray(y, dtype=float), terms, **options)


def check(basis, fit, b, se, df, sd, sigma, criterion):
    assert coefficients(basis, fit) == (approx(b, rel=1e-5), approx(se, rel=1e-5))
    assert [fit.degrees.df(row) for row in basis.to_coefficients] == approx(df, rel=1e-4)
    assert [*sds(fit), fit.sigma] == approx([*sd, sigma], rel=1e-5)
    assert fit.criterion(basis.to_coefficients) == approx(criterion, abs=1e-6)


def test_correlated_slope():
    d = dataset("sleepstudy")
    basis, fit = fitted(d.Reaction, [d.Days], [effects(d.Subject, d.Days)])
    b, se = [251.4051, 10.46729], [6.824556, 1.545789]
    check(basis, fit, b, se, [17, 17], [24.74045, 5.922133], 25.59182, 1743.628272)
    assert fit.terms[0].correlations[0, 1] == approx(0.06555134, rel=1e-4)
    assert fit.terms[0].modes[0] == approx([2.258566, 9.198972], rel=1e-5)
    assert fit.fitted[:2] == approx([253.6637, 273.3299])
    assert fit.n - fit.residual_df == approx(29.02207)
    assert (fit.r2_marginal, fit.r2_conditional) == approx((0.2786520, 0.7992189))
    assert (fit.parameters, fit.singular, fit.icc) == (6, False, None)


def test_uncorrelated_slope_by_maximum_likelihood():
    d = dataset("sleepstudy")
    terms = [effects(d.Subject), effects(d.Subject, d.Days, intercept=False)]
    basis, fit = fitted(d.Reaction, [d.Days], terms, reml=False)
    b, se = [251.4051, 10.46729], [6.707674, 1.519314]
    check(basis, fit, b, se, [19.3489, 19.3489], [24.17127, 5.799409], 25.55613, 1752.0032551)


def test_crossed():
    d = dataset("penicillin")
    basis, fit = fitted(d.diameter, [], [effects(d.plate), effects(d["sample"])])
    check(basis, fit, [22.97222], [0.8085734], [5.487093], [0.8467043, 1.931558], 0.5499231, 330.86058899)
    shares = np.square([0.8467043, 1.931558]) / np.square([0.8467043, 1.931558, 0.5499231]).sum()
    assert [fit.icc, *(term.icc for term in fit.terms)] == approx([shares.sum(), *shares], rel=1e-5)


def test_nested():
    d = dataset("pastes")
    basis, fit = fitted(d.strength, [], [effects(d.batch), effects(d.batch + d.cask)])
    check(basis, fit, [60.05333], [0.6768701], [9], [1.287365, 2.904078], 0.8234075, 246.99074585)


def test_a_variance_of_zero():
    d = dataset("dyestuff")
    basis, fit = fitted(d.Yield, [], [effects(d.Batch)])
    check(basis, fit, [5.6656], [0.678388], [29], [0], 3.715684, 161.82827781)
    assert fit.singular and not fit.terms[0].modes.any()


def test_a_correlation_of_one():
    d = dataset("oats")
    predictors = [d.nitro, d.Variety == "Marvellous", d.Variety == "Victory"]
    basis, fit = fitted(d["yield"], predictors, [effects(d.Block + d.Variety), effects(d.Block, d.nitro)])
    b, se = [82.4, 73.66667, 5.291667, -6.875], [7.703061, 6.954667, 7.072726, 7.072726]
    df = [9.190219, 24.57703, 10.04085, 10.04085]
    check(basis, fit, b, se, df, [10.4357, 13.46301, 3.969934], 12.83224, 578.64522692)
    assert [term.singular for term in fit.terms] == [False, True]
    assert fit.terms[1].correlations[0, 1] == approx(1, abs=1e-12)
    assert fit.degrees.joint_df(basis.to_coefficients[1:]) == approx(12.23811, rel=1e-4)


def test_joint_df_with_dropouts():
    d = dataset("chicks")
    basis, fit = fitted(d.weight, [d.Time, *(d.Diet == i for i in (2, 3, 4))], [effects(d.Chick, d.Time)])
    joint = [fit.degrees.joint_df(basis.to_coefficients[first:]) for first in (2, 1)]
    assert joint == approx([45.53152, 46.2741], rel=1e-4)


def test_two_conditions_give_the_paired_t_test():
    random = np.random.default_rng(0)
    pairs = random.normal(size=(15, 2)) + 2 * random.normal(size=(15, 1))
    basis, fit = fitted(pairs.ravel(), [np.arange(30) % 2], [effects(np.arange(30) // 2)])
    b, se = coefficients(basis, fit)
    assert b[1] / se[1] == approx(stats.ttest_rel(pairs[:, 1], pairs[:, 0]).statistic)
    assert fit.degrees.df(basis.to_coefficients[1]) == approx(14, rel=1e-4)


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize("kind", DESIGNS)
def test_agrees_with_the_dense_likelihood(kind, reml):
    random = np.random.default_rng([DESIGNS.index(kind), reml])
    basis, terms, eta = random_design(kind, random)
    y = eta + random.normal(size=len(eta))
    fit = fit_linear(basis.columns, y, terms, reml=reml)

    def dense(point):
        part = loadings(terms, point[:-1])
        return dense_gls(basis.columns, y, part @ part.T + point[-1] ** 2 * np.eye(len(y)), reml)

    point = np.append(roots_of(fit), fit.sigma)
    deviance, estimates, covariance = dense(point)
    assert -2 * fit.log_likelihood == approx(deviance, abs=1e-7)
    assert (fit.coordinates, fit.covariance) == (approx(estimates, abs=1e-7), approx(covariance, abs=1e-7))
    assert (
        optimize.minimize(lambda at: dense(at)[0], np.full(len(point), 0.5), tol=1e-2).fun > deviance - 1e-7
    )

    part = loadings(terms, point[:-1])
    shrunk = np.linalg.solve(part @ part.T / fit.sigma**2 + np.eye(len(y)), y - basis.columns @ estimates)
    assert fit.residuals == approx(shrunk, abs=1e-7)
    own = sum(np.sum(t.columns * f.modes[t.units], axis=1) for t, f in zip(terms, fit.terms, strict=True))
    assert fit.fitted == approx(basis.columns @ estimates + own, abs=1e-7)

    row = basis.to_coefficients[1]
    slopes = approx_fprime(point, lambda at: np.log(row @ dense(at)[2] @ row), centered=True)
    hessian = approx_hess(point, lambda at: dense(at)[0])
    assert fit.degrees.df(row) == approx(1 / (slopes @ np.linalg.solve(hessian, slopes)), rel=1e-3)


def test_units_origins_row_order_and_a_warm_start_change_nothing():
    d = dataset("sleepstudy")
    basis, fit = fitted(d.Reaction, [d.Days], [effects(d.Subject, d.Days)])
    d = d.sample(frac=1, random_state=1)
    seconds = 1.7e9 + 86_400 * d.Days
    term = Effects(-d.Subject.to_numpy(), np.column_stack([np.ones(len(d)), seconds]))
    other_basis, other = fitted(1e3 + d.Reaction / 1e3, [seconds], [term], start=fit)
    assert coefficients(other_basis, other)[1][1] * 86_400e3 == approx(
        coefficients(basis, fit)[1][1], rel=1e-5
    )
    assert other.terms[0].modes[::-1, 1] * 86_400e3 == approx(fit.terms[0].modes[:, 1], abs=1e-4)
    assert other.degrees.df(other_basis.to_coefficients[1]) == approx(17, rel=1e-4)
    assert not other.singular


def test_a_warm_start_from_a_singular_fit_leaves_the_boundary():
    d = dataset("dyestuff")
    terms, shifted = [effects(d.Batch)], d.Yield + 3 * (np.arange(30) // 5)
    warm = fitted(shifted, [], terms, start=fitted(d.Yield, [], terms)[1])[1]
    groups = shifted.groupby(d.Batch)
    assert sds(warm) ** 2 == approx(groups.mean().var() - groups.var().mean() / 5, rel=1e-5)


def test_an_offset_is_a_known_part_of_the_outcome():
    d = dataset("sleepstudy")
    offset = np.sin(np.arange(180)) * 100
    basis, fit = fitted(d.Reaction + offset, [d.Days], [effects(d.Subject, d.Days)], offset=offset)
    assert coefficients(basis, fit)[0] == approx([251.4051, 10.46729])
    assert fit.fitted[:2] - offset[:2] == approx([253.6637, 273.3299])


def test_variances_that_dwarf_the_error():
    random, rows = np.random.default_rng(2), np.arange(120)
    person, cells = rows // 12, [rows // 12 * 2 + rows % 2, rows // 12 * 3 + rows % 3]
    y = random.normal(size=120) + 1e3 * sum(random.normal(size=30)[units] for units in [person, *cells])
    fit = fitted(y, [], [effects(units) for units in [person, *cells]])[1]
    dummies = np.hstack([np.eye(30)[units] for units in cells])
    left = y - dummies @ np.linalg.lstsq(dummies, y)[0]
    assert fit.sigma**2 == approx(left @ left / 80, rel=1e-4)


def test_cooks_distance_is_that_of_leaving_out_the_unit():
    d = dataset("chicks")
    terms = [effects(d.Chick, d.Time)]
    basis, fit = fitted(d.weight, [d.Time, d.Diet == 3], terms)
    part = loadings(terms, roots_of(fit))
    covariance, y = part @ part.T + fit.sigma**2 * np.eye(len(d)), d.weight.to_numpy()
    for unit in np.argsort(fit.terms[0].cooks_distance)[-3:]:
        kept = terms[0].units != unit
        shift = dense_gls(basis.columns[kept], y[kept], covariance[kept][:, kept], True)[1] - fit.coordinates
        exact = shift @ np.linalg.solve(fit.covariance, shift) / 3
        assert fit.terms[0].cooks_distance[unit] == approx(exact, rel=0.05)


def test_thousands_of_nested_units_match_the_analysis_of_variance():
    random = np.random.default_rng(4)
    y = random.normal(size=(3000, 4, 2)) + random.normal(size=(3000, 4, 1)) + random.normal(size=(3000, 1, 1))
    rows = np.arange(y.size)
    fit = fitted(y.ravel(), [], [effects(rows // 8), effects(rows // 2)])[1]
    error, inner = y.var(axis=2, ddof=1).mean(), y.mean(axis=2).var(axis=1, ddof=1).mean()
    assert sds(fit) ** 2 == approx([y.mean(axis=(1, 2)).var(ddof=1) - inner / 4, inner - error / 2], rel=1e-5)


def test_a_large_crossed_model_has_the_df_of_the_classical_analysis():
    side = 310
    random, (person, item) = np.random.default_rng(1), np.divmod(np.arange(side**2), side)
    y = random.normal(size=side)[person] + random.normal(size=side)[item] + random.normal(size=side**2)
    basis = basis_of(side**2, person % 2)
    fit = fit_linear(basis.columns, y, [effects(person), effects(item)])
    assert fit.degrees.df(basis.to_coefficients[1]) == approx(side - 2, rel=1e-4)
