"""The numbers of a fitted model, whatever its family, and the inference that needs no refitting."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.inference import Inference
from reportgen.stats.results import IndispensableUnit
from reportgen.support.arrays import Floats, Ints


class Objective(Protocol):
    """What a fit maximised, as the jackknife and the bootstrap need it. `Likelihood` explains the methods."""

    is_quadratic: ClassVar[bool]  # one Newton step reaches the maximum

    def information(self, coordinates: Floats) -> Floats: ...

    def information_roots(self, coordinates: Floats, rows: Ints) -> Floats: ...

    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats: ...

    def predictors(self, coordinates: Floats) -> Floats: ...

    def refit(self, coordinates: Floats, repeats: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Fit:
    basis: Basis
    objective: Objective
    coordinates: Floats
    unscaled_covariance: Floats
    scale: float  # the residual variance, or 1; 0 for a perfect fit
    log_likelihood: float

    @property
    def n(self) -> int:
        return len(self.basis.columns)

    @property
    def residual_df(self) -> int:
        return self.n - len(self.coordinates)

    @property
    def covariance(self) -> Floats:
        return self.scale * self.unscaled_covariance

    @property
    def residual_share(self) -> Floats:
        """How much of each row's error is left in its residual."""
        return np.ones(self.n)

    def inference(self, level: float, method: str, covariance: Floats, df: int | None) -> Inference:
        return Inference(self.coordinates, covariance, self.covariance, level, method, df)


@dataclass(frozen=True, eq=False)
class MeanFit(Fit):
    """With one mean, residual and leverage for each row."""

    fitted: Floats
    pearson_residuals: Floats
    weights: Floats  # each row's expected information

    @cached_property
    def leverage(self) -> Floats:
        rows = self.basis.columns @ np.linalg.cholesky(self.unscaled_covariance)
        leverage = np.einsum("ij,ij->i", rows, rows) * self.weights
        return np.where(leverage > 1 - 1e-10, 1.0, leverage)

    @property
    def residual_share(self) -> Floats:
        """1 − leverage; NaN for a row that the fit must pass through."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def standardized_residuals(self) -> Floats:
        return self.pearson_residuals / np.sqrt((self.scale or np.nan) * self.residual_share)

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.standardized_residuals**2 * self.leverage / (self.residual_share * self.basis.size)

    @property
    def scores(self) -> Floats:
        """Each row's derivative of the objective with respect to its linear predictor."""
        return self.pearson_residuals * np.sqrt(self.weights)

    @property
    def dispersion(self) -> float:
        return float(self.pearson_residuals @ self.pearson_residuals) / self.residual_df


def hc3(fit: MeanFit, level: float) -> Inference:
    """MacKinnon and White's (1985) covariance for unequal variances."""
    if fit.leverage.max() == 1:
        raise IndispensableUnit(int(np.argmax(fit.leverage)))
    pulls = fit.basis.columns * (fit.scores / fit.residual_share)[:, None]
    covariance = fit.unscaled_covariance @ (pulls.T @ pulls) @ fit.unscaled_covariance
    return fit.inference(level, "hc3", covariance, fit.residual_df)
