"""Binary outcomes with a logit link."""

import math

import numpy as np
from scipy import special

from reportgen.stats.basis import Basis
from reportgen.stats.families.glm import fit_glm
from reportgen.stats.fit import Family, Fit, FitStatistics
from reportgen.support.arrays import Floats


class Bernoulli:
    def mean(self, eta: Floats) -> Floats:
        return np.asarray(special.expit(eta))

    def start(self, y: Floats, offset: Floats) -> float:
        return float(special.logit(y.mean()))

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # Written for the outcome that did not occur, whose probability keeps its precision near 0.
        sign = 2 * y - 1
        against = -sign * eta
        odds = np.exp(-np.abs(eta))
        return -np.maximum(against, 0) - np.log1p(odds), sign * np.where(against > 0, 1, odds) / (1 + odds)

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta))
        return np.asarray(odds / (1 + odds) ** 2)

    def constant(self, y: Floats) -> float:
        return 0.0

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(y < 0, 0.0, np.where(y < 1, 1 - mean, 1.0))


def roc_curve(fit: Fit) -> tuple[Floats, Floats]:
    """False and true positive rates at each distinct threshold."""
    score = fit.basis.columns @ fit.coordinates
    order = np.argsort(-score)
    # The margin keeps rows with the same predictors tied, whatever noise the factorisation left.
    ends = np.flatnonzero(
        np.diff(score[order], append=-np.inf) < -fit.basis.noise * (1 + np.abs(score[order]))
    )
    hits = np.cumsum(fit.y[order])[ends]
    false_alarms = ends + 1 - hits
    return np.append(0.0, false_alarms / false_alarms[-1]), np.append(0.0, hits / hits[-1])


def _fit(basis: Basis, y: Floats, offset: Floats | None, firth: bool) -> Fit:
    return fit_glm(Bernoulli(), basis, y, offset, firth)


def _statistics(fit: Fit) -> FitStatistics:
    rate = float(fit.y.mean())
    null = fit.n * (rate * math.log(rate) + (1 - rate) * math.log1p(-rate))
    gain = max(fit.log_likelihood - null, 0.0)
    false_positive, true_positive = roc_curve(fit)
    return FitStatistics(
        mcfadden=gain / -null,
        nagelkerke=math.expm1(-2 * gain / fit.n) / math.expm1(2 * null / fit.n),
        tjur=float(fit.fitted[fit.y == 1].mean() - fit.fitted[fit.y == 0].mean()),
        auc=float(np.trapezoid(true_positive, false_positive)),
    )


LOGISTIC = Family("binary", _fit, _statistics, Bernoulli().mean)
