"""A fitted regression of one series with AR(1) errors."""

from collections.abc import Iterable

import numpy as np

from reportgen.families.dependent.base import FittedDependent
from reportgen.families.dependent.plots import series_plot
from reportgen.families.fitted import DiagnosticPlot, Influence, PlotWords, Request
from reportgen.families.identity import FittedIdentity
from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern, Diagnostics, FitStatistics
from reportgen.stats.basis import factorise
from reportgen.stats.inference import Inference
from reportgen.stats.least_squares import fit_least_squares
from reportgen.stats.residuals import Curvature, shapiro_wilk, strongest_curvature
from reportgen.stats.results import Aliased
from reportgen.stats.series import fit_series
from reportgen.support.arrays import Floats

_SHORT = 50
_LONGEST_SEASON = 52  # a lag
_SEASONAL = 0.3  # an autocorrelation
_FEW_INDEPENDENT = 20  # observations that would estimate a mean as precisely


class FittedSeries(FittedDependent, FittedIdentity):
    def __init__(self, data: ModelData) -> None:
        assert data.time is not None
        self.data, self.time = data, data.time
        self.fit = fit_series(data.basis.columns, data.y, data.time)
        self.coordinates, self.equations = self.fit.coordinates, (data.basis.to_coefficients,)
        self.fitted_values = self.fit.fitted
        self.influence = Influence(self.fit.cooks_distance, None)

    def inference(self, request: Request) -> Inference:
        covariance = self.fit.covariance
        return Inference(self.coordinates, covariance, covariance, request.level, "t", self.fit.residual_df)

    def measures(self) -> FitStatistics:
        return FitStatistics(sigma=None if self.fit.at_limit else self.fit.sigma, ar1=self.fit.ar1)

    def maximum_likelihood(self) -> tuple[float, int]:
        fit = fit_series(self.data.basis.columns, self.data.y, self.time, reml=False)
        return fit.log_likelihood, fit.parameters

    def diagnostics(self) -> Diagnostics:
        return Diagnostics(
            float(np.nanmax(self.fit.cooks_distance)), None, {}, shapiro_wilk(self.fit.whitened_residuals)
        )

    def curvature(self, candidates: Iterable[Floats]) -> Curvature | None:
        """By least squares, after each row has lost what the one before predicts of it."""
        order = np.argsort(self.time)

        def whitened(values: Floats) -> Floats:
            return values[order][1:] - self.fit.ar1 * values[order][:-1]

        try:
            basis = factorise(whitened(self.data.basis.columns[:, 1:]))
        except Aliased:  # the changes of a trend are constant
            return None
        return strongest_curvature(
            fit_least_squares(basis, whitened(self.data.y)), map(whitened, candidates), None
        )

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        order = np.argsort(self.time)
        return series_plot(
            self.fit.fitted[order], self.fit.whitened_residuals[order], self.data.logged, words
        )

    def concerns(self, inference: Inference) -> list[Concern]:
        found, n, ar1 = self.nonnormality(self.fit.whitened_residuals), len(self.time), self.fit.ar1
        if self.fit.at_limit or n < _SHORT or n * (1 - ar1) / (1 + ar1) < _FEW_INDEPENDENT:
            message = (
                f"With {n:,} observations and an autocorrelation of {ar1:.2f}, the series is short or persistent, so "
                "intervals may be too narrow. Use a longer series, or model the changes from one time to the next."
            )
            if self.fit.at_limit:
                message += (
                    " The errors behave like a random walk, so the intercept and fitted values mean nothing."
                )
            found.append(Concern("short-series", message, n))
        return found + self._remaining_autocorrelation()

    def _remaining_autocorrelation(self) -> list[Concern]:
        residuals = self.fit.whitened_residuals[np.argsort(self.time)]
        lags = range(1, min(_LONGEST_SEASON, len(residuals) // 4) + 1)
        found = {lag: float(residuals[lag:] @ residuals[:-lag] / (residuals @ residuals)) for lag in lags}
        # Many seasons are tried, so each needs more evidence than the first lag does.
        clear = {
            lag: r
            for lag, r in found.items()
            if r > max(_SEASONAL, (4 if lag > 1 else 2.6) / len(residuals) ** 0.5)
        }
        if (lag := max(clear, key=clear.__getitem__, default=None)) is None:
            return []
        remedy = "the season as a factor" if lag > 1 else "a curve in time"
        message = (
            f"The residuals are still correlated at lag {lag} ({found[lag]:.2f}), which AR(1) errors do not allow "
            f"for. If the model lacks it, add {remedy}."
        )
        return [Concern("remaining-autocorrelation", message, found[lag], lag=lag)]
