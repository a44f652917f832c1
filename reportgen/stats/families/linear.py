"""Ordinary least squares."""

import math

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.fit import Family, Fit, FitStatistics
from reportgen.support.arrays import Floats


def fit_linear(basis: Basis, y: Floats, offset: Floats | None = None, firth: bool = False) -> Fit:
    n, mean = len(y), float(y.mean())
    centered = y - mean
    coordinates = centered @ basis.columns
    residuals = centered - basis.columns @ coordinates
    coordinates[0] += mean * n**0.5
    size = float(np.linalg.norm(residuals))
    if size <= 1e-12 * np.linalg.norm(centered) + 1e-14 * abs(mean) * n**0.5:
        size, residuals = 0.0, np.zeros(n)
    return Fit(
        basis=basis,
        y=y,
        coordinates=coordinates,
        fitted=y - residuals,
        pearson_residuals=residuals,
        weights=None,
        unscaled_covariance=np.eye(basis.size),
        scale=size**2 / (n - basis.size),
        log_likelihood=-n / 2 * (math.log(2 * math.pi * size**2 / n) + 1) if size else math.inf,
        parameters=basis.size + 1,
    )


def total_sum_of_squares(fit: Fit) -> float:
    return float(fit.coordinates[1:] @ fit.coordinates[1:]) + fit.scale * fit.residual_df


def _statistics(fit: Fit) -> FitStatistics:
    r2 = float(fit.coordinates[1:] @ fit.coordinates[1:]) / total_sum_of_squares(fit)
    return FitStatistics(r2=r2, adj_r2=1 - (1 - r2) * (fit.n - 1) / fit.residual_df, sigma=fit.scale**0.5)


LINEAR = Family("continuous", fit_linear, _statistics, lambda eta: eta)
