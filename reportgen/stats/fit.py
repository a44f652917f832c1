"""A fitted model of any family, and what a family must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.likelihood import Likelihood
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Fit:
    basis: Basis
    y: Floats
    coordinates: Floats
    fitted: Floats
    pearson_residuals: Floats
    weights: Floats | None  # each row's expected information; None under least squares
    unscaled_covariance: Floats
    scale: float  # the residual variance, or 1; 0 for a perfect fit
    log_likelihood: float
    parameters: int  # with σ or θ
    likelihood: Likelihood | None = None  # None under least squares

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def residual_df(self) -> int:
        return self.n - self.basis.size

    @property
    def perfect(self) -> bool:
        return self.scale == 0

    @property
    def covariance(self) -> Floats:
        return self.scale * self.unscaled_covariance

    @cached_property
    def leverage(self) -> Floats:
        rows = self.basis.columns
        if self.weights is not None:
            rows = rows @ np.linalg.cholesky(self.unscaled_covariance)
        leverage = np.einsum("ij,ij->i", rows, rows) * (1.0 if self.weights is None else self.weights)
        return np.where(leverage > 1 - 1e-10, 1.0, leverage)

    @property
    def slack(self) -> Floats:
        """1 − leverage; NaN for a row that the fit must pass through."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def standardized_residuals(self) -> Floats:
        return self.pearson_residuals / np.sqrt((self.scale or np.nan) * self.slack)

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.standardized_residuals**2 * self.leverage / (self.slack * self.basis.size)

    @property
    def scores(self) -> Floats:
        """Each row's derivative of the objective with respect to its linear predictor."""
        return self.pearson_residuals * (1.0 if self.weights is None else np.sqrt(self.weights))


@dataclass(frozen=True)
class FitStatistics:
    """A statistic that a family does not have is None."""

    log_likelihood: float | None = None
    aic: float | None = None
    aicc: float | None = None
    bic: float | None = None
    r2: float | None = None
    adj_r2: float | None = None
    r2_ci: Interval | None = None
    sigma: float | None = None
    mcfadden: float | None = None
    nagelkerke: float | None = None
    tjur: float | None = None
    auc: float | None = None
    dispersion: float | None = None
    theta: float | None = None


@dataclass(frozen=True)
class Family:
    outcome: Literal["continuous", "binary", "count"]
    fit: Callable[[Basis, Floats, Floats | None, bool], Fit]  # basis, outcome, offset, Firth's penalty
    statistics: Callable[[Fit], FitStatistics]
    inverse_link: Callable[[Floats], Floats]
