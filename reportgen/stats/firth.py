"""Firth's (1993) penalised logistic likelihood: the log-likelihood plus half the log of the information."""

import numpy as np

from reportgen.stats.likelihood import Likelihood, Summit
from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats

_EXACT_CURVATURE_WORK = 2e8  # past this, rows so outnumber coefficients that the penalty is nearly flat


class FirthLikelihood(Likelihood):
    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = super().value_and_gradient(coordinates)
        log_determinant, mean, weighted = self._information(coordinates)
        leverage = np.einsum("ij,ij->i", weighted, weighted)
        return value + log_determinant / 2, gradient + (leverage * (0.5 - mean)) @ self.columns

    def curvature(self, coordinates: Floats) -> Floats:
        curvature = super().curvature(coordinates)
        if len(self.y) * len(coordinates) ** 3 > _EXACT_CURVATURE_WORK and len(self.y) > 20 * len(
            coordinates
        ):
            return curvature
        _, mean, weighted = self._information(coordinates)
        leverage = np.einsum("ij,ij->i", weighted, weighted)
        own = (self.columns.T * (leverage * (1 - 6 * mean * (1 - mean)))) @ self.columns
        slopes = np.array([((weighted.T * ((1 - 2 * mean) * z)) @ weighted).ravel() for z in self.columns.T])
        return np.asarray(curvature - own / 2 + slopes @ slopes.T / 2)

    def climb(self, start: Floats, free: Floats, curvature: Floats | None, tolerance: float) -> Summit:
        """Under a constraint the penalised likelihood can have several summits, so several starts are tried."""
        along_free = free @ (free.T @ start)
        shares = (1.0,) if free.shape[0] == free.shape[1] else (1.0, 0.5, 0.0)
        summits = []
        for share in shares:
            try:
                summits.append(
                    super().climb(start - (1 - share) * along_free, free, None, min(tolerance, 1e-12))
                )
            except NotConverged:
                continue
        if not summits:
            raise NotConverged
        return max(summits, key=lambda summit: summit.value)

    def _information(self, coordinates: Floats) -> tuple[float, Floats, Floats]:
        """Its log determinant, the means, and orthonormal weighted rows."""
        eta = self.columns @ coordinates
        weights = self.distribution.curvature(self.y, eta) * (1.0 if self.repeats is None else self.repeats)
        weighted, triangle = np.linalg.qr(self.columns * np.sqrt(weights)[:, None])
        return 2 * float(np.log(np.abs(np.diag(triangle))).sum()), self.distribution.mean(eta), weighted
