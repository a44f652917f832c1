"""Firth's (1993) penalised logistic likelihood: the log-likelihood plus half the log of the information."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas, lapack

from reportgen.stats.glm import GlmLikelihood
from reportgen.stats.likelihood import Maximum
from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats

_WELL_CONDITIONED = 1e-3  # the reciprocal of the weighted design's condition number
# The penalised likelihood is concave wherever no row's log odds has a variance above 2.
_SAFE_VARIANCE = 1.0
_EXACT_CURVATURE_WORK, _MOST_EXACT_CURVATURE_WORK = 5e6, 2e8  # rows × coefficients³
_ROWS_A_COEFFICIENT = 20


@dataclass(frozen=True, eq=False)
class FirthLikelihood(GlmLikelihood):
    always_exact: bool = False  # its curvature

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = super().value_and_gradient(coordinates)
        log_determinant, _, leverage = self._whitened(coordinates)
        mean = self.distribution.mean(self.eta(coordinates))
        return value + log_determinant / 2, gradient + (leverage * (0.5 - mean)) @ self.columns

    def curvature(self, coordinates: Floats) -> Floats:
        _, whitened, leverage = self._whitened(coordinates)
        mean, weights = self.distribution.mean(self.eta(coordinates)), self.weights(coordinates)
        if not (self.always_exact or self._penalty_can_dominate(weights, leverage)):
            # As if each row had `leverage` more trials. That is exact for a single factor.
            return np.asarray((self.columns.T * (weights + leverage * mean * (1 - mean))) @ self.columns)
        own = (self.columns.T * (weights - leverage * (1 - 6 * mean * (1 - mean)) / 2)) @ self.columns
        slopes = np.array([((whitened.T * ((1 - 2 * mean) * z)) @ whitened).ravel() for z in self.columns.T])
        return np.asarray(own + slopes @ slopes.T / 2)

    def maximise_along(
        self, start: Floats, free: Floats, curvature: Floats | None, tolerance: float
    ) -> Maximum:
        """Under a constraint, a penalty that dominates can make several maxima, so several starts are tried."""
        if free.shape[0] == free.shape[1]:
            return super().maximise_along(start, free, curvature, tolerance)
        with suppress(NotConverged):
            if not self._may_have_several_maxima(start):
                return super().maximise_along(start, free, curvature, tolerance)
        along_free, maxima = free @ (free.T @ start), []
        from_one_start = super(FirthLikelihood, replace(self, always_exact=True)).maximise_along
        for shrinkage in (0.0, 0.5, 1.0):
            with suppress(NotConverged):
                maxima.append(from_one_start(start - shrinkage * along_free, free, None, 1e-12))
        if not maxima:
            raise NotConverged
        return max(maxima, key=lambda maximum: maximum.value)

    def _may_have_several_maxima(self, coordinates: Floats) -> bool:
        weights = self.weights(coordinates)
        if self._is_ample(weights):
            return False
        with np.errstate(all="ignore"):
            return self._penalty_can_dominate(weights, self._whitened(coordinates)[2])

    def _penalty_can_dominate(self, weights: Floats, leverage: Floats) -> bool:
        return not self._is_ample(weights) and not np.all(leverage <= _SAFE_VARIANCE * weights)

    def _is_ample(self, weights: Floats) -> bool:
        """Whether a large model has so many rows for each coefficient that the penalty bends it little."""
        n, size = len(self.y), int(self.columns.shape[1])
        nearly_separated = weights.sum() < size
        most_work = _MOST_EXACT_CURVATURE_WORK if nearly_separated else _EXACT_CURVATURE_WORK
        return n * size**3 > most_work and n > _ROWS_A_COEFFICIENT * size

    def _whitened(self, coordinates: Floats) -> tuple[float, Floats, Floats]:
        """The information's log determinant, the weighted rows made orthonormal, and their leverage."""
        weighted = self.columns * np.sqrt(self.weights(coordinates))[:, None]
        triangle, failed = lapack.dpotrf(weighted.T @ weighted)
        # Cholesky's factor is much faster to find than the QR one, but loses twice as many digits.
        if not failed and lapack.dtrcon(triangle)[0] > _WELL_CONDITIONED:
            whitened = blas.dtrmm(1.0, lapack.dtrtri(triangle)[0], weighted, side=1, overwrite_b=True)
        else:
            whitened, triangle = np.linalg.qr(weighted)
        log_determinant = 2 * float(np.log(np.abs(np.diag(triangle))).sum())
        return log_determinant, whitened, np.einsum("ij,ij->i", whitened, whitened)
