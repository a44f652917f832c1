"""Ordinary least squares, which in an orthonormal basis is a projection."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.fit import MeanFit
from reportgen.stats.likelihood import sums_by_unit
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class SumOfSquares:
    """The objective, as seen from the estimate."""

    columns: Floats
    residuals: Floats
    is_quadratic: ClassVar[bool] = True

    def information(self, coordinates: Floats) -> Floats:
        return np.eye(len(coordinates))

    def information_roots(self, coordinates: Floats, rows: Ints) -> Floats:
        return self.columns[rows, None]

    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats:
        return sums_by_unit(self.columns, self.residuals, units)

    def predictors(self, coordinates: Floats) -> Floats:
        return np.asarray(np.einsum("...j,...j->...", self.columns, coordinates)[:, None])

    def refit(self, coordinates: Floats, repeats: Floats) -> Floats:
        weighted = self.columns.T * repeats[:, None, :]
        pulls = (weighted @ self.residuals)[:, :, None]
        return np.asarray(coordinates + np.linalg.solve(weighted @ self.columns, pulls)[:, :, 0])


def fit_least_squares(basis: Basis, y: Floats) -> MeanFit:
    n, mean = len(y), float(y.mean())
    centered = y - mean
    coordinates = centered @ basis.columns
    residuals = centered - basis.columns @ coordinates
    coordinates[0] += mean * n**0.5
    size = float(np.linalg.norm(residuals))
    if size <= 1e-12 * np.linalg.norm(centered) + 1e-14 * abs(mean) * n**0.5:
        size, residuals = 0.0, np.zeros(n)
    return MeanFit(
        basis=basis,
        objective=SumOfSquares(basis.columns, residuals),
        coordinates=coordinates,
        unscaled_covariance=np.eye(basis.size),
        scale=size**2 / (n - basis.size),
        log_likelihood=-n / 2 * (math.log(2 * math.pi * size**2 / n) + 1) if size else math.inf,
        fitted=y - residuals,
        pearson_residuals=residuals,
        weights=np.ones(n),
    )
