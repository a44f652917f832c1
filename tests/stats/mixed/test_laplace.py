"""Stored numbers are from glmer in lme4 2.0, with tolPwrss = 1e-12, and from the performance package."""

import numpy as np
import pytest
from mixed_models import (
    DESIGNS,
    Bernoulli,
    Poisson,
    basis_of,
    coefficients,
    dataset,
    dense_laplace,
    effects,
    loadings,
    random_design,
    roots_of,
    sds,
)
from pytest import approx
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from reportgen.stats.mixed.laplace import fit_laplace


def check(basis, fit, b, se, sd, deviance):
    assert coefficients(basis, fit) == (approx(b, rel=1e-4), approx(se, rel=2e-4))
    assert sds(fit) == approx(sd, rel=1e-4)
    assert fit.criterion(basis.to_coefficients) == approx(deviance, abs=1e-4)


def test_logistic_with_people_crossed_with_items():
    d = dataset("aggression")
    basis = basis_of(len(d), d.Anger, d.btype == "scold", d.btype == "shout")
    y = (d.r2 == "Y").to_numpy(float)
    fit = fit_laplace(Bernoulli(), "binary", basis.columns, y, [effects(d.id), effects(d["item"])])
    b, se = [-0.4544627, 0.04651999, -1.199298, -1.060443], [0.6762986, 0.02899292, 0.3749818, 0.3751772]
    check(basis, fit, b, se, [1.379056, 0.6964586], 2156.9584807)
    assert (fit.r2_conditional, fit.r2_marginal, fit.icc) == approx(
        (0.4547691, 0.05919557, 0.4204631), rel=1e-4
    )
    assert [fit.degrees.df(row) for row in basis.to_coefficients[1:]] == [80 - 2, 24 - 3, 24 - 3]
    assert fit.parameters == 6


def test_poisson():
    d = dataset("errors")
    basis = basis_of(len(d), d.load)
    fit = fit_laplace(Poisson(), "count", basis.columns, d.errors.to_numpy(float), [effects(d.person)])
    check(basis, fit, [1.019055, 0.3062256], [0.1068951, 0.06813441], [0.5022123], 1017.0544131)


def test_poisson_with_an_exposure_and_an_effect_for_each_row():
    d = dataset("cbpp")
    basis, terms = basis_of(len(d), d.period), [effects(d.index), effects(d.herd)]
    y, offset = d.incidence.to_numpy(float), np.log(d["size"].to_numpy())
    fit = fit_laplace(Poisson(), "count", basis.columns, y, terms, offset)
    check(basis, fit, [-1.335182, -0.5289058], [0.3443099, 0.1515339], [0.6890269, 0.176334], 177.06114392)
    assert fit.dispersion is None
    assert fit.icc == approx(0.176334**2 / (0.176334**2 + 0.6890269**2 + np.log(1 + 56 / 99)), rel=1e-3)


@pytest.mark.parametrize("kind", DESIGNS)
@pytest.mark.parametrize("outcome", ["binary", "count"])
def test_agrees_with_the_dense_approximation(kind, outcome):
    random = np.random.default_rng([DESIGNS.index(kind), len(outcome)])
    basis, terms, eta = random_design(kind, random)
    if outcome == "binary":
        distribution, y = Bernoulli(), 1.0 * (eta + random.logistic(size=len(eta)) > 0)
    else:
        distribution, y = Poisson(), 1.0 * random.poisson(np.exp(eta / 2))
    fit = fit_laplace(distribution, outcome, basis.columns, y, terms)

    def dense(point):
        return dense_laplace(distribution, y, basis.columns @ point[:3], loadings(terms, point[3:]))

    point = np.append(fit.coordinates, roots_of(fit))
    assert -2 * fit.log_likelihood == approx(dense(point), abs=1e-6)
    assert approx_fprime(point, dense, centered=True) == approx(0, abs=1e-4)
    hessian = approx_hess(point, dense, epsilon=1e-3)
    assert np.linalg.eigvalsh(hessian)[0] > 0
    assert fit.covariance == approx(2 * np.linalg.inv(hessian)[:3, :3], rel=2e-3, abs=2e-3)


@pytest.mark.parametrize(("extra_sd", "low", "high"), [(0, 0.85, 1.15), (0.4, 2, 5)])
def test_dispersion_allows_for_what_the_random_effects_absorb(extra_sd, low, high):
    random, person = np.random.default_rng(1), np.arange(800) // 2
    y = random.poisson(
        np.exp(2.5 + 0.6 * random.normal(size=400)[person] + extra_sd * random.normal(size=800))
    )
    fit = fit_laplace(Poisson(), "count", basis_of(800).columns, 1.0 * y, [effects(person)])
    assert low < fit.dispersion < high
