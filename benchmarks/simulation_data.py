"""Unless a part says otherwise, the model is `y ~ x + z`, and the interval is for the slope of *x*. The
predictors are standard normal and correlate .3, and the linear predictor is 0.5 + 0.5*x*. Errors are standard
normal, and the negative binomial has θ = 2. An ordinal outcome has four categories and a multinomial one
three, of about equal size. A row has ten trials.

Clustered data have 6, 20, 50 and 50 clusters at the four sizes. *x* belongs to the cluster, and so does half
of the variance of a normal error, which sets each outcome's quantile.
"""

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from reportgen.support.arrays import Floats, Ints

INTERCEPT, SLOPE, THETA, TRIALS = 0.5, 0.5, 2, 10
THRESHOLDS = np.array([-0.6, 0.5, 1.6])


def normals(rng: Generator, n: int, columns: int = 2, r: float = 0.3) -> Floats:
    """Standard normal columns, each pair with the correlation r."""
    return r**0.5 * rng.normal(size=(n, 1)) + (1 - r) ** 0.5 * rng.normal(size=(n, columns))


def linear_predictor(design: Floats) -> Floats:
    """Only the first column has an effect."""
    return INTERCEPT + SLOPE * design[:, 0]


def overdispersed_counts(rng: Generator, eta: Floats, theta: float) -> Floats:
    return rng.poisson(np.exp(eta) * rng.gamma(theta, 1 / theta, len(eta))).astype(float)


def probabilities(family: str, eta: Floats) -> Floats:
    """Rows × categories. In a multinomial outcome, only the second category's equation has a slope."""
    if family == "multinomial":
        return special.softmax(np.outer(eta - INTERCEPT, [0, 1, 0]), axis=1)
    thresholds = THRESHOLDS if family == "ordinal" else np.zeros(1)
    return np.diff(special.expit(thresholds - eta[:, None]), prepend=0, append=1)


def quantiles(family: str, eta: Floats, shares: Floats) -> Floats:
    if family == "linear":
        return eta + special.ndtri(shares)
    if family == "poisson":
        return stats.poisson.ppf(shares, np.exp(eta))
    if family == "trials":
        return stats.binom.ppf(shares, TRIALS, special.expit(eta))
    return np.sum(probabilities(family, eta).cumsum(axis=1)[:, :-1] < shares[:, None], axis=1).astype(float)


def outcome(rng: Generator, family: str, eta: Floats) -> Floats:
    if family == "linear":
        return rng.normal(eta)
    if family == "logistic":
        return (rng.logistic(size=len(eta)) < eta).astype(float)
    if family == "poisson":
        return rng.poisson(np.exp(eta)).astype(float)
    if family == "negative_binomial":
        return overdispersed_counts(rng, eta, THETA)
    return quantiles(family, eta, rng.random(len(eta)))


def sample(rng: Generator, n: int, family: str) -> tuple[Floats, Floats]:
    design = normals(rng, n)
    return design, outcome(rng, family, linear_predictor(design))


def cluster_numbers(n: int) -> Ints:
    return np.arange(n) % min(n // 3, 50)


def clustered(rng: Generator, n: int, family: str) -> tuple[Floats, Floats, Ints]:
    """Dependence through the quantiles leaves each row's distribution, and so the slope, as it was."""
    clusters = cluster_numbers(n)
    design = np.column_stack([rng.normal(size=n)[clusters], rng.normal(size=n)])
    error = (rng.normal(size=n)[clusters] + rng.normal(size=n)) / 2**0.5
    return design, quantiles(family, linear_predictor(design), special.ndtr(error)), clusters
