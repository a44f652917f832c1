"""Measures of how residuals, or a pair of variables, depart from what a method assumes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from reportgen.stats.distributions import t_test
from reportgen.stats.fit import MeanFit
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints

SHAPIRO_MOST = 5000
_LEADING = 3  # candidates for a curve that are tested
_BEYOND_DOUBT = 1e-6
LEAST_SHARE = 0.01  # of the residual variation, for a curve


def shapiro_wilk(values: Floats) -> Test | None:
    """W and its p value by Royston's (1995) approximations, without the import time of scipy.stats."""
    n = len(values)
    if not 3 <= n <= SHAPIRO_MOST:
        return None
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n > 3:
        corrections = [
            np.polyval([-2.706056, 4.434685, -2.071190, -0.147981, 0.221157, 0], n**-0.5),
            np.polyval([-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0], n**-0.5),
        ][: 2 if n > 5 else 1]
        ends = len(corrections)
        outer = weights[::-1][:ends] + corrections
        inner = scores[ends:-ends] * math.sqrt(1 - 2 * outer @ outer) / np.linalg.norm(scores[ends:-ends])
        weights = np.concatenate([-outer, inner, outer[::-1]])
    w = min(float((weights @ np.sort(values)) ** 2 / (n * values.var())), 1 - 1e-15)
    if n == 3:
        return Test("W", w, (), max(0.0, 6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3)))
    if n <= 11:
        transformed = -math.log(max(0.459 * n - 2.273 - math.log1p(-w), 1e-99))
        mean = np.polyval([-0.0006714, 0.025054, -0.39978, 0.5440], n)
        log_sd = np.polyval([-0.0020322, 0.062767, -0.77857, 1.3822], n)
    else:
        transformed = math.log1p(-w)
        mean = np.polyval([0.0038915, -0.083751, -0.31082, -1.5861], math.log(n))
        log_sd = np.polyval([0.0030302, -0.082676, -0.4803], math.log(n))
    return Test("W", w, (), float(special.ndtr((mean - transformed) / math.exp(log_sd))))


def skewness_and_kurtosis(values: Floats) -> tuple[float, float]:
    """The moment coefficients g₁ and g₂; both are 0 for a normal distribution."""
    standard = (values - values.mean()) / values.std()
    squares = standard * standard
    return float(squares @ standard) / len(values), float(squares @ squares) / len(values) - 3


def durbin_watson(residuals: Floats) -> float:
    steps = np.diff(residuals)
    return float(steps @ steps / (residuals @ residuals))


@dataclass(frozen=True)
class Curvature:
    candidate: int
    share: float  # of the residual variation
    p: float  # Bonferroni-adjusted

    def is_clear(self, least_share: float = LEAST_SHARE, alpha: float = 0.01) -> bool:
        """Large enough to matter. In a large sample, half as much already lies far outside the slope's interval."""
        return self.p < alpha and self.share > least_share / (2 if self.p < _BEYOND_DOUBT else 1)


def strongest_curvature(
    fit: MeanFit, candidates: Iterable[Floats], clusters: Ints | None
) -> Curvature | None:
    """Of the added columns that would explain most of the residuals, the one with the most evidence."""
    residuals, columns, weights, scores = fit.pearson_residuals, fit.basis.columns, fit.weights, fit.scores
    if fit.residual_df < 2:
        return None
    total, tried = float(residuals @ residuals), 0
    leading: list[tuple[float, int, Floats]] = []
    for index, candidate in enumerate(candidates):
        weighted = candidate * weights
        overlap, length = weighted @ columns, float(weighted @ candidate)
        new = length - overlap @ fit.unscaled_covariance @ overlap
        if new > 1e-9 * length:
            tried += 1
            leading.append((float((candidate @ scores) ** 2 / (new * total)), index, candidate))
            leading = sorted(leading, key=lambda each: -each[0])[:_LEADING]
    # A high power can owe its share to a row or two, and would then hide a clear curve.
    found = [
        Curvature(index, share, min(1.0, tried * _p_of_added(fit, column, clusters)))
        for share, index, column in leading
        if share > leading[0][0] / 2
    ]
    return min(found, key=lambda each: each.p, default=None)


def _p_of_added(fit: MeanFit, column: Floats, clusters: Ints | None) -> float:
    """The larger of the usual p value and a sandwich one.

    So neither unequal spread nor the luck of a few clusters passes for a curve.
    """
    df, residuals, columns, weights = (
        fit.residual_df - 1,
        fit.pearson_residuals,
        fit.basis.columns,
        fit.weights,
    )
    added = np.sqrt(weights) * (column - columns @ (fit.unscaled_covariance @ ((column * weights) @ columns)))
    pull = float(added @ residuals)
    rest = residuals - added * pull / (added @ added)
    variance = max(
        float(added @ added) * float(rest @ rest) / df, float(added**2 @ rest**2) * fit.n / df, 1e-300
    )
    if clusters is not None:
        # As in HC3, each cluster's sum is restored for the part that the added column absorbed.
        kept = np.maximum(1 - np.bincount(clusters, added**2) / (added @ added), 1e-10)
        sums = np.bincount(clusters, added * rest) / kept
        variance, df = max(variance, float(sums @ sums)), min(df, len(np.unique(clusters)) - 1)
    return t_test(pull / math.sqrt(variance), df).p


def most_evident(tried: Iterable[Curvature | None]) -> Curvature | None:
    """Of several sets of residuals, with Bonferroni's correction."""
    found = [each for each in tried if each]
    best = min(found, key=lambda each: each.p, default=None)
    return best and replace(best, p=min(1.0, len(found) * best.p))


def largest_pull(pair: Floats) -> tuple[int, float, float]:
    """Of a centred pair: the row whose removal moves Fisher's z most, by how many standard errors, and r without it."""
    n, (x, y) = len(pair), pair.T
    xx, yy, xy = (a @ b - a * b * n / (n - 1) for a, b in ((x, x), (y, y), (x, y)))
    alone = (xx <= 1e-12 * (x @ x)) | (yy <= 1e-12 * (y @ y))  # this row is all the variation there is
    without = np.where(alone, 0.0, xy / np.sqrt(np.where(alone, 1.0, xx * yy)))
    z = np.arctanh(np.clip(np.append(without, x @ y / np.sqrt((x @ x) * (y @ y))), -1 + 1e-12, 1 - 1e-12))
    moves = np.abs(z[:-1] - z[-1]) * math.sqrt(max(n - 3, 0))
    row = int(np.argmax(moves))
    return row, float(moves[row]), math.nan if alone[row] else float(without[row])


def quantile_residuals(below: Floats, up_to: Floats, seed: int) -> Floats:
    """Dunn and Smyth's (1996) randomised residuals, which are standard normal under a correct model.

    The arguments are the fitted probabilities of less than each row's outcome, and of no more than it.
    """
    shares = np.random.default_rng(seed).uniform(size=len(below))
    return np.asarray(special.ndtri(np.clip(below + shares * (up_to - below), 1e-15, 1 - 1e-15)))
