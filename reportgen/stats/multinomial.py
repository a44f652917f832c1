"""The multinomial logit likelihood. The coordinates are the basis's own, for one equation after another."""

from itertools import combinations

import numpy as np
from scipy import special

from reportgen.stats.likelihood import Likelihood, sums_by_unit
from reportgen.support.arrays import Floats, Ints, Mask


class MultinomialLikelihood(Likelihood):
    def first_guess(self) -> Floats:
        totals = np.bincount(self.y.astype(np.intp))
        start = np.zeros((len(totals) - 1, self.columns.shape[1]))
        start[:, 0] = np.log(totals[1:] / totals[0]) * len(self.y) ** 0.5
        return start.ravel()

    def predictors(self, coordinates: Floats) -> Floats:
        equations = coordinates.reshape(*coordinates.shape[:-1], -1, self.columns.shape[1])
        return np.asarray(np.einsum("...j,...kj->...k", self.columns, equations))

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coordinates))
        for rows in self._blocks():
            logs = self._log_probabilities(coordinates, rows)
            own = self.y[rows] == np.arange(len(logs))[:, None]
            value += float(self._counted(logs * own, rows).sum())
            gradient += (self._counted(_scores(np.exp(logs), own), rows) @ self.columns[rows]).ravel()
        return value, gradient

    def information(self, coordinates: Floats) -> Floats:
        size = self.columns.shape[1]
        count = len(coordinates) // size
        total = np.zeros((count, size, count, size))
        for rows in self._blocks():
            shares, columns = np.exp(self._log_probabilities(coordinates, rows)), self.columns[rows]
            for first, second in combinations(range(count + 1), 2):
                # Each pair of categories informs on the difference between their equations.
                pair = (columns.T * self._counted(shares[first] * shares[second], rows)) @ columns
                total[second - 1, :, second - 1] += pair
                if first:
                    total[first - 1, :, first - 1] += pair
                    total[first - 1, :, second - 1] -= pair
                    total[second - 1, :, first - 1] -= pair
        return total.reshape(len(coordinates), len(coordinates))

    def information_roots(self, coordinates: Floats, rows: Ints) -> Floats:
        shares = np.exp(self._log_probabilities(coordinates, rows)).T
        scores = (np.eye(shares.shape[1]) - shares[:, None, :])[:, :, 1:]  # had each category occurred
        roots = np.einsum("ic,ick,ij->ickj", np.sqrt(shares), scores, self.columns[rows])
        return np.asarray(roots.reshape(len(rows), -1, len(coordinates)))

    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats:
        shares = np.exp(self._log_probabilities(coordinates, slice(None)))
        scores = _scores(shares, self.y == np.arange(len(shares))[:, None])
        return np.hstack([sums_by_unit(self.columns, score, units) for score in scores])

    def _log_probabilities(self, coordinates: Floats, rows: slice | Ints) -> Floats:
        """Categories × rows."""
        log_odds = coordinates.reshape(-1, self.columns.shape[1]) @ self.columns[rows].T
        return np.asarray(special.log_softmax(np.vstack([np.zeros(log_odds.shape[1]), log_odds]), axis=0))


def _scores(shares: Floats, own: Mask) -> Floats:
    """Equations × rows. The other categories' sum keeps digits that 1 − p would lose."""
    return np.where(own, np.sum(shares * ~own, axis=0), -shares)[1:]
