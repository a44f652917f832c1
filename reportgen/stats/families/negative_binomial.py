"""Counts with a log link and the variance μ + μ²/θ. θ is estimated, then held fixed for limits and tests."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from reportgen.stats.basis import Basis
from reportgen.stats.distributions import find_root
from reportgen.stats.families.glm import dispersion, fit_glm
from reportgen.stats.families.poisson import Poisson
from reportgen.stats.fit import Family, Fit, FitStatistics
from reportgen.stats.results import NoOverdispersion, NotConverged
from reportgen.support.arrays import Floats


@dataclass(frozen=True)
class NegativeBinomial(Poisson):
    theta: float

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # The log odds of a binomial with y successes and θ failures, which stays exact at any size.
        odds = eta - math.log(self.theta)
        shared = np.log1p(np.exp(-np.abs(odds)))
        success, failure = np.minimum(odds, 0) - shared, -np.maximum(odds, 0) - shared
        return y * success + self.theta * failure, y * np.exp(failure) - self.theta * np.exp(success)

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta - math.log(self.theta)))
        return np.asarray((y + self.theta) * odds / (1 + odds) ** 2)

    def constant(self, y: Floats) -> float:
        return -float(np.sum(special.betaln(self.theta, y + 1) + np.log(self.theta + y)))

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(
            y < 0, 0.0, special.betainc(self.theta, np.maximum(y, 0) + 1, 1 / (1 + mean / self.theta))
        )


def _best_theta(y: Floats, mean: Floats) -> float:
    counts, repeats = np.unique(y, return_counts=True)

    def score(log_theta: float) -> float:
        theta = math.exp(log_theta)
        rising = repeats @ (special.digamma(counts + theta) - special.digamma(theta))
        return theta * float(rising + np.sum((mean - y) / (mean + theta) - np.log1p(mean / theta)))

    # At the upper end the variance exceeds the mean by 0.01%; rounding error hides the score beyond it.
    low, high = math.log(1e-8), math.log(1e4 * max(float(mean.mean()), 1))
    if score(high) >= 0:
        return math.inf
    return math.exp(find_root(score, low, high, 1e-11))


def _fit(basis: Basis, y: Floats, offset: Floats | None, firth: bool) -> Fit:
    # A Poisson fit bends towards the largest counts and can hide their dispersion, so start from θ = 1.
    fit = fit_glm(NegativeBinomial(1.0), basis, y, offset)
    for _ in range(200):
        previous, theta = fit, _best_theta(y, fit.fitted)
        distribution = NegativeBinomial(theta) if theta < math.inf else Poisson()
        fit = fit_glm(distribution, basis, y, offset, start=fit.coordinates)
        if np.max(np.abs(basis.columns @ (fit.coordinates - previous.coordinates))) < 1e-8:
            break
    else:
        raise NotConverged
    if theta == math.inf or fit.log_likelihood < _poisson_limit(fit, offset):
        raise NoOverdispersion
    return replace(fit, parameters=basis.size + 1)


def _poisson_limit(fit: Fit, offset: Floats | None) -> float:
    try:
        return fit_glm(Poisson(), fit.basis, fit.y, offset, start=fit.coordinates).log_likelihood
    except NotConverged:  # counts so dispersed that a Poisson fit sends some means to zero
        return -math.inf


def _statistics(fit: Fit) -> FitStatistics:
    assert fit.likelihood and isinstance(fit.likelihood.distribution, NegativeBinomial)
    return FitStatistics(dispersion=dispersion(fit), theta=fit.likelihood.distribution.theta)


NEGATIVE_BINOMIAL = Family("count", _fit, _statistics, np.exp)
