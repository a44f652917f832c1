"""Inputs for mixed models, and their likelihoods written out with dense matrices."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import linalg, optimize, special

from reportgen.stats.basis import factorise
from reportgen.stats.mixed.terms import Effects


def dataset(name):
    return pd.read_csv(Path(__file__).parent / "datasets" / f"{name}.csv")


def basis_of(n, *columns):
    return factorise(np.column_stack([np.zeros((n, 0)), *columns]).astype(float))


def effects(units, *slopes, intercept=True):
    codes = np.unique(np.asarray(units), return_inverse=True)[1]
    return Effects(codes, np.column_stack([np.ones((len(codes), int(intercept))), *slopes]).astype(float))


def coefficients(basis, fit):
    """Estimates and standard errors."""
    rows = basis.to_coefficients
    return rows @ fit.coordinates, np.sqrt(np.diag(rows @ fit.covariance @ rows.T))


def sds(fit):
    return np.concatenate([term.sd for term in fit.terms])


class Bernoulli:
    mean, link = staticmethod(special.expit), staticmethod(special.logit)

    def kernel_and_score(self, y, eta):
        sign = 2 * y - 1
        return special.log_expit(sign * eta), sign * special.expit(-sign * eta)

    def curvature(self, y, eta):
        return special.expit(eta) * special.expit(-eta)

    def constant(self, y):
        return 0.0


class Poisson:
    mean, link = staticmethod(np.exp), staticmethod(np.log)

    def kernel_and_score(self, y, eta):
        return y * eta - np.exp(eta), y - np.exp(eta)

    def curvature(self, y, eta):
        return np.exp(eta)

    def constant(self, y):
        return -special.gammaln(y + 1).sum()


DESIGNS = ["slope", "uncorrelated", "crossed", "nested", "two_within", "nested_and_crossed"]


def random_design(kind, random):
    """An unbalanced design in shuffled rows: its basis, its terms, and a linear predictor drawn from them."""
    rows = random.permutation(144)[:120]
    person, item, x = rows // 12, rows % 6, random.normal(1, 1, len(rows))
    terms = {
        "slope": [effects(person, x)],
        "uncorrelated": [effects(person), effects(item), effects(person, x, intercept=False)],
        "crossed": [effects(item, x), effects(person, x)],
        "nested": [effects(person // 3), effects(rows // 3), effects(person, x)],
        "two_within": [effects(person), effects(2 * person + rows % 2), effects(3 * person + rows % 3)],
        "nested_and_crossed": [effects(rows // 4), effects(person, x), effects(item), effects(rows % 5)],
    }[kind]
    eta = 0.3 * x
    for term in terms:
        drawn = random.normal(size=(term.units.max() + 1, term.columns.shape[1])) * random.choice(
            [0, 0.4, 0.7]
        )
        eta = eta + np.sum(drawn[term.units] * term.columns, axis=1)
    return basis_of(len(rows), x, person % 2), terms, eta


def roots_of(fit):
    """The entries of a square root of each term's covariance, in one vector."""
    roots = []
    for term in fit.terms:
        values, vectors = np.linalg.eigh(term.covariance)
        triangle = np.linalg.qr((vectors * np.sqrt(np.maximum(values, 0))).T, mode="r").T
        roots.append(triangle[np.tril_indices(len(values))])
    return np.concatenate(roots)


def loadings(terms, entries):
    """The matrix that turns independent standard normal variables into each row's random part."""
    blocks, entries = [], iter(entries)
    for term in terms:
        k = term.columns.shape[1]
        root = np.zeros((k, k))
        root[np.tril_indices(k)] = [next(entries) for _ in range(k * (k + 1) // 2)]
        blocks += [(term.units == unit)[:, None] * (term.columns @ root) for unit in np.unique(term.units)]
    return np.hstack(blocks)


def dense_gls(fixed, y, covariance, reml):
    """The deviance, estimates and their covariance, from the covariance of the rows."""
    n, p = fixed.shape
    precision = linalg.inv(covariance)
    information = fixed.T @ precision @ fixed
    estimates = linalg.solve(information, fixed.T @ precision @ y)
    residuals = y - fixed @ estimates
    deviance = np.linalg.slogdet(covariance)[1] + residuals @ precision @ residuals + n * np.log(2 * np.pi)
    if reml:
        deviance += np.linalg.slogdet(information)[1] - p * np.log(2 * np.pi)
    return deviance, estimates, linalg.inv(information)


def dense_laplace(distribution, y, fixed_part, random_part):
    def score(u):
        return random_part.T @ distribution.kernel_and_score(y, fixed_part + random_part @ u)[1] - u

    def curvature(u):
        weights = distribution.curvature(y, fixed_part + random_part @ u)
        return random_part.T * weights @ random_part + np.eye(len(u))

    u = optimize.root(score, np.zeros(random_part.shape[1]), jac=lambda u: -curvature(u), method="lm").x
    u += linalg.solve(curvature(u), score(u))
    kernel = distribution.kernel_and_score(y, fixed_part + random_part @ u)[0].sum()
    return u @ u + np.linalg.slogdet(curvature(u))[1] - 2 * (kernel + distribution.constant(y))
