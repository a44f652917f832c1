"""Counts with a log link and a variance equal to the mean."""

import numpy as np
from scipy import special

from reportgen.stats.basis import Basis
from reportgen.stats.families.glm import dispersion, fit_glm
from reportgen.stats.fit import Family, Fit, FitStatistics
from reportgen.support.arrays import Floats


class Poisson:
    def mean(self, eta: Floats) -> Floats:
        return np.exp(eta)

    def start(self, y: Floats, offset: Floats) -> float:
        return float(np.log(y.sum() / np.exp(offset).sum()))

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # Measured from each row's own count, since y · eta − mean loses every digit when counts are large.
        base = np.maximum(y, 1)
        log_ratio = eta - np.log(base)
        excess = base * np.expm1(log_ratio) + (base - y)
        return y * log_ratio - excess, -excess

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        return np.exp(eta)

    def constant(self, y: Floats) -> float:
        y = y[y > 0]
        stirling = -np.log(2 * np.pi * y) / 2 - 1 / (12 * y)
        return float(np.where(y < 1000, y * np.log(y) - y - special.gammaln(y + 1), stirling).sum())

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(y < 0, 0.0, special.pdtr(np.maximum(y, 0), mean))


def _fit(basis: Basis, y: Floats, offset: Floats | None, firth: bool) -> Fit:
    return fit_glm(Poisson(), basis, y, offset)


POISSON = Family("count", _fit, lambda fit: FitStatistics(dispersion=dispersion(fit)), np.exp)
