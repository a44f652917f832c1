"""The likelihood of a generalised linear model, and its fit."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.fit import MeanFit
from reportgen.stats.likelihood import Distribution, Likelihood, sums_by_unit
from reportgen.support.arrays import Floats, Ints

_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class GlmLikelihood(Likelihood):
    distribution: Distribution
    offset: Floats | None = None
    trials: Floats | None = None  # then y is a proportion of them

    def eta(self, coordinates: Floats, rows: slice | Ints = _ALL) -> Floats:
        eta = self.columns[rows] @ coordinates
        return eta if self.offset is None else eta + self.offset[rows]

    def weights(self, coordinates: Floats, rows: slice | Ints = _ALL) -> Floats:
        return self._counted(self.distribution.curvature(self.y[rows], self.eta(coordinates, rows)), rows)

    def scores(self, coordinates: Floats) -> Floats:
        return self._counted(self.distribution.kernel_and_score(self.y, self.eta(coordinates))[1])

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coordinates))
        for rows in self._blocks():
            kernel, score = self.distribution.kernel_and_score(self.y[rows], self.eta(coordinates, rows))
            value += float(self._counted(kernel, rows).sum())
            gradient += self._counted(score, rows) @ self.columns[rows]
        return value, gradient

    def information(self, coordinates: Floats) -> Floats:
        total = np.zeros((len(coordinates), len(coordinates)))
        for rows in self._blocks():
            total += (self.columns[rows].T * self.weights(coordinates, rows)) @ self.columns[rows]
        return total

    def information_roots(self, coordinates: Floats, rows: Ints) -> Floats:
        return self.columns[rows, None] * np.sqrt(self.weights(coordinates, rows))[:, None, None]

    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats:
        return sums_by_unit(self.columns, self.scores(coordinates), units)

    def predictors(self, coordinates: Floats) -> Floats:
        return np.asarray(np.einsum("...j,...j->...", self.columns, coordinates)[:, None])

    def first_guess(self) -> Floats:
        """An offset is taken to be on a log scale."""
        exposure = 1.0 if self.offset is None else np.exp(self.offset).mean()
        start = np.zeros(self.columns.shape[1])
        mean = np.asarray(np.average(self.y, weights=self.trials) / exposure)
        start[0] = self.distribution.link(mean) * len(self.y) ** 0.5
        return start

    def _counted(self, values: Floats, rows: slice | Ints = _ALL) -> Floats:
        return super()._counted(values if self.trials is None else values * self.trials[rows], rows)


def fit_glm(likelihood: GlmLikelihood, basis: Basis, start: Floats | None = None) -> MeanFit:
    """Standard errors come from the expected information. The log-likelihood has no penalty."""
    coordinates = likelihood.maximise(likelihood.first_guess() if start is None else start)
    distribution = likelihood.distribution
    expected = replace(likelihood, y=distribution.mean(likelihood.eta(coordinates)))
    weights = np.maximum(expected.weights(coordinates), 1e-300)
    kernel = GlmLikelihood.value_and_gradient(likelihood, coordinates)[0]
    return MeanFit(
        basis=basis,
        objective=likelihood,
        coordinates=coordinates,
        unscaled_covariance=np.asarray(np.linalg.inv(expected.information(coordinates)), dtype=float),
        scale=1.0,
        log_likelihood=kernel + distribution.constant(likelihood.y),
        fitted=expected.y,
        pearson_residuals=likelihood.scores(coordinates) / np.sqrt(weights),
        weights=weights,
    )
