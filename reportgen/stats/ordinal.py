"""The proportional-odds likelihood: logit P(Y ≤ j) = θⱼ − xb.

The coordinates are the thresholds at the predictors' means, times √n, and then the basis's own for the slopes.
"""

from functools import cached_property

import numpy as np
from scipy import special

from reportgen.stats.likelihood import Likelihood, sums_by_unit
from reportgen.support.arrays import Floats, Ints


class OrdinalLikelihood(Likelihood):
    """A row's probability is F(upper) (1 − F(lower)) (1 − exp(lower − upper)), which loses no digits in a tail."""

    @cached_property
    def cuts(self) -> int:
        return int(self.y.max())

    def first_guess(self) -> Floats:
        shares = np.cumsum(np.bincount(self.y.astype(np.intp)))[:-1] / len(self.y)
        return np.append(special.logit(shares) * len(self.y) ** 0.5, np.zeros(self.columns.shape[1] - 1))

    def safe_start(self, contrasts: Floats) -> Floats:
        start = self.first_guess()
        together = (np.arange(len(start)) < self.cuts).astype(float)  # moves thresholds and keeps their order
        shift = np.linalg.lstsq(np.round(contrasts @ together, 12)[:, None], contrasts @ start)[0]
        return np.asarray(start - shift * together)

    def predictors(self, coordinates: Floats) -> Floats:
        shifts = np.einsum("...j,...j->...", self.columns[:, 1:], coordinates[..., self.cuts :])
        return np.asarray(coordinates[..., : self.cuts] * len(self.y) ** -0.5 - shifts[:, None])

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coordinates))
        for rows in self._blocks():
            lower, upper = self._bounds(coordinates, rows)
            kernel = special.log_expit(upper) + special.log_expit(-lower) + np.log(-np.expm1(lower - upper))
            value += float(self._counted(kernel, rows).sum())
            by_lower, by_upper = self._counted(_scores(lower, upper), rows)
            gradient[: self.cuts] += self._by_threshold(by_lower, by_upper, rows)
            gradient[self.cuts :] -= (by_lower + by_upper) @ self.columns[rows, 1:]
        return value, gradient

    def information(self, coordinates: Floats) -> Floats:
        total = np.zeros((len(coordinates), len(coordinates)))
        for rows in self._blocks():
            roots = self.information_roots(coordinates, rows).reshape(-1, len(coordinates))
            total += roots.T @ roots
        return total

    def information_roots(self, coordinates: Floats, rows: slice | Ints) -> Floats:
        lower, upper = self._bounds(coordinates, rows)
        weights = [special.expit(bound) * special.expit(-bound) for bound in (lower, upper)]
        weights.append(np.exp(lower - upper) / np.expm1(lower - upper) ** 2)
        below, above = self._threshold_rows(rows)
        roots = np.zeros((len(lower), 3, len(coordinates)))
        roots[:, :, : self.cuts] = np.stack([below, above, above - below], axis=1)
        roots[:, :2, self.cuts :] = -self.columns[rows, None, 1:]
        roots *= np.sqrt(self._counted(np.array(weights), rows)).T[:, :, None]
        return roots

    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats:
        by_lower, by_upper = _scores(*self._bounds(coordinates, slice(None)))
        below, above = self._threshold_rows(slice(None))
        thresholds = sums_by_unit(below, by_lower, units) + sums_by_unit(above, by_upper, units)
        return np.hstack([thresholds, -sums_by_unit(self.columns, by_lower + by_upper, units)[:, 1:]])

    def _bounds(self, coordinates: Floats, rows: slice | Ints) -> tuple[Floats, Floats]:
        """The log odds of a category below each row's own, and of one up to it."""
        thresholds = np.concatenate([[-np.inf], coordinates[: self.cuts] * len(self.y) ** -0.5, [np.inf]])
        category, shifts = self.y[rows].astype(np.intp), self.columns[rows, 1:] @ coordinates[self.cuts :]
        return thresholds[category] - shifts, thresholds[category + 1] - shifts

    def _threshold_rows(self, rows: slice | Ints) -> tuple[Floats, Floats]:
        """The derivatives of both bounds in the thresholds' coordinates."""
        table = np.eye(self.cuts + 2)[:, 1:-1] * len(self.y) ** -0.5
        category = self.y[rows].astype(np.intp)
        return table[category], table[category + 1]

    def _by_threshold(self, by_lower: Floats, by_upper: Floats, rows: slice) -> Floats:
        category, count = self.y[rows].astype(np.intp), self.cuts + 1
        sums = np.bincount(category, by_lower, count)[1:] + np.bincount(category, by_upper, count)[:-1]
        return np.asarray(sums * len(self.y) ** -0.5)


def _scores(lower: Floats, upper: Floats) -> Floats:
    apart = -np.exp(lower - upper) / np.expm1(lower - upper)
    return np.array([-special.expit(lower) - apart, special.expit(-upper) + apart])


def category_probabilities(cumulative_log_odds: Floats) -> Floats:
    """Rows × categories, from rows × thresholds."""
    bounds = np.pad(cumulative_log_odds, ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    lower, upper = bounds[:, :-1], bounds[:, 1:]
    return np.asarray(special.expit(upper) * special.expit(-lower) * -np.expm1(lower - upper))
