"""The populations that the calibration study draws from. docs/calibration.md describes them."""

import numpy as np
from numpy.random import Generator
from scipy import special

from reportgen.support.arrays import Floats, Ints

INTERCEPT, SLOPE, THETA = 0.5, 0.5, 2


def normals(rng: Generator, n: int, columns: int = 2, r: float = 0.3) -> Floats:
    """Standard normal columns, each pair with the correlation r."""
    return r**0.5 * rng.normal(size=(n, 1)) + (1 - r) ** 0.5 * rng.normal(size=(n, columns))


def outcome(rng: Generator, family: str, eta: Floats) -> Floats:
    if family == "linear":
        return rng.normal(eta)
    if family == "logistic":
        return (rng.logistic(size=len(eta)) < eta).astype(float)
    frailty = rng.gamma(THETA, 1 / THETA, len(eta)) if family == "negative_binomial" else 1
    return rng.poisson(np.exp(eta) * frailty).astype(float)


def linear_predictor(design: Floats) -> Floats:
    """Only the first column has an effect."""
    return INTERCEPT + SLOPE * design[:, 0]


def clustered(rng: Generator, n: int, family: str) -> tuple[Floats, Floats, Ints]:
    """The design, outcome and clusters. The first predictor, and half of the error, belong to the cluster."""
    clusters = np.arange(n) % min(n // 3, 50)
    design = np.column_stack([rng.normal(size=n)[clusters], rng.normal(size=n)])
    error = (rng.normal(size=n)[clusters] + rng.normal(size=n)) / 2**0.5
    if family == "linear":
        return design, linear_predictor(design) + error, clusters
    # A normal copula leaves the marginal model logistic, so its slope is still SLOPE.
    return design, (special.logit(special.ndtr(error)) < linear_predictor(design)).astype(float), clusters
