"""Counts with a log link and the variance μ + μ²/θ. θ is estimated, then held fixed for limits and tests."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from reportgen.arrays import Floats
from reportgen.stats.basis import Basis
from reportgen.stats.distributions import find_root
from reportgen.stats.families.glm import dispersion, fit_glm
from reportgen.stats.families.poisson import Poisson
from reportgen.stats.fit import Family, Fit, FitStatistics
from reportgen.stats.results import NoOverdispersion, NotConverged


@dataclass(frozen=True)
class NegativeBinomial(Poisson):
    theta: float

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        mean = np.exp(eta)
        excess = mean / self.theta
        return -y * np.log(1 / mean + 1 / self.theta) - self.theta * np.log1p(excess), (y - mean) / (
            1 + excess
        )

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        mean = np.exp(eta)
        return np.asarray(mean * (1 + y / self.theta) / (1 + mean / self.theta) ** 2)

    def constant(self, y: Floats) -> float:
        ways = -special.betaln(self.theta, y + 1) - np.log(self.theta + y)
        return float(np.sum(ways - y * math.log(self.theta)))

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
        raise NoOverdispersion
    return math.exp(find_root(score, low, high, 1e-11))


def _fit(basis: Basis, y: Floats, offset: Floats | None, firth: bool) -> Fit:
    fit = fit_glm(Poisson(), basis, y, offset)
    for _ in range(100):
        previous = fit
        fit = fit_glm(NegativeBinomial(_best_theta(y, fit.fitted)), basis, y, offset, start=fit.coordinates)
        if np.max(np.abs(fit.fitted / previous.fitted - 1)) < 1e-8:
            return replace(fit, parameters=basis.size + 1)
    raise NotConverged


def _statistics(fit: Fit) -> FitStatistics:
    assert fit.likelihood and isinstance(fit.likelihood.distribution, NegativeBinomial)
    return FitStatistics(dispersion=dispersion(fit), theta=fit.likelihood.distribution.theta)


NEGATIVE_BINOMIAL = Family("count", _fit, _statistics, np.exp)
