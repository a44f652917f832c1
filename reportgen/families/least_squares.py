"""A model fitted by least squares: its statistics, and what its residuals say of its assumptions."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.families.bases import EVIDENCE, FittedMeans
from reportgen.families.concerns import VARIANCE_RATIO, nonnormality
from reportgen.families.fitted import DiagnosticPlot, LeastSquares, PlotWords, Request
from reportgen.families.identity import FittedIdentity
from reportgen.families.model_data import ModelData
from reportgen.families.residual_plots import measure_plot
from reportgen.families.results import Concern, Diagnostics, FitStatistics
from reportgen.stats import residuals
from reportgen.stats.inference import Inference
from reportgen.stats.jackknife import left_out_shifts
from reportgen.stats.least_squares import fit_least_squares
from reportgen.stats.r_squared import r2_interval
from reportgen.stats.results import IndispensableUnit, Interval, Test
from reportgen.stats.spread import breusch_pagan, has_thin_cells, spread_at_extremes
from reportgen.support.arrays import Floats

_FEWEST_ROWS_FOR_HC3 = 20
_ROWS_TO_RESAMPLE = 15  # for each coefficient; with fewer, BCa limits rest on a few resamples
_COCHRAN = 25  # rows for each coefficient, times the squared skewness; with fewer, BCa tests overstate
_SWITCH_P = 0.05
_SD_RATIO = 1.5
_FEW_VALUES, _ROWS_A_VALUE = 5, 3


class FittedLeastSquares(FittedMeans, FittedIdentity):
    extra_parameters = 1
    least_squares: LeastSquares

    def __init__(self, data: ModelData) -> None:
        super().__init__(data, fit_least_squares(data.basis, data.y))
        self._explained = float(self.coordinates[1:] @ self.coordinates[1:])
        residual_sum = self.fit.scale * self.fit.residual_df
        self.least_squares = LeastSquares(
            self.fit.pearson_residuals, residual_sum, self._explained + residual_sum
        )

    def model_based(self, request: Request) -> Inference:
        return self.fit.inference(request.level, "t", self.fit.covariance, self.fit.residual_df)

    def measures(self, inference: Inference) -> FitStatistics:
        fit, slopes = self.fit, self.data.basis.size - 1
        r2 = self._explained / self.least_squares.total_sum
        has_limits = slopes and not self.perfect and not inference.is_robust
        return FitStatistics(
            r2=r2,
            adj_r2=1 - (1 - r2) * (fit.n - 1) / fit.residual_df,
            r2_ci=r2_interval(r2, slopes, fit.n, inference.level) if has_limits else None,
            sigma=fit.scale**0.5,
        )

    def prediction_interval(self, design_row: Floats, offset: float, inference: Inference) -> Interval | None:
        """It needs normal errors of one spread, which HC3 and the bootstrap doubt."""
        if self.perfect or inference.method not in ("t", "cluster jackknife"):
            return None
        return self.normal_prediction(design_row, offset, self.fit.scale, inference)

    def left_out_residuals(self) -> Floats | None:
        fit, clusters = self.fit, self.data.clusters
        if clusters is None:
            return fit.pearson_residuals / fit.residual_share if fit.leverage.max() < 1 else None
        try:
            shifts = left_out_shifts(fit, clusters)
        except IndispensableUnit:
            return None
        return fit.pearson_residuals - fit.objective.predictors(shifts[clusters])[:, 0]

    def diagnostics(self) -> Diagnostics:
        if self.perfect:
            return super().diagnostics()
        return replace(
            super().diagnostics(),
            shapiro_wilk=residuals.shapiro_wilk(self.fit.pearson_residuals),
            breusch_pagan=self._spread[0] if self._spread else None,
            durbin_watson=residuals.durbin_watson(self.fit.pearson_residuals),
        )

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        return measure_plot(self.fit, self.data.logged, words)

    def reason_for_hc3(self) -> Concern | None:
        if self.fit.n < _FEWEST_ROWS_FOR_HC3 or not self.allows_hc3 or not self._spread:
            return None
        if has_thin_cells(self.data.basis):
            return None
        test, ratio = self._spread
        if test.p < _SWITCH_P:
            return Concern("heteroscedasticity", "The residuals' spread is unequal.", ratio, test)
        found = spread_at_extremes(self.fit, self.data.first_order_terms)
        # Bonferroni's level would miss too much, and no correction would switch a quarter of clean models.
        level = _SWITCH_P / math.sqrt(len(found) or 1)
        found = [each for each in found if each.test.p < level and each.ratio > VARIANCE_RATIO]
        if not found:
            return None
        worst = max(found, key=lambda each: each.test.value)
        message = f"The residuals are larger at unusual values of {worst.term or 'the predictors'}."
        return Concern(
            "spread-at-extremes", message, worst.ratio, worst.test, (worst.term,) if worst.term else ()
        )

    def concerns(self, inference: Inference) -> list[Concern]:
        if self.perfect:
            return []
        found = []
        if self._family_for_few_values:
            message = (
                f"'{self.data.outcome}' takes only {self._distinct_values} values, and a linear model treats it "
                f"as a continuous measure. Consider 'family: {self._family_for_few_values}'."
            )
            found.append(Concern("few-values", message, self._distinct_values))
        if self._spread and not (inference.is_robust or has_thin_cells(self.data.basis)):
            test, ratio = self._spread
            if test.p < EVIDENCE and ratio > _SD_RATIO:
                widens = self.fit.pearson_residuals**2 @ (self.fit.fitted - self.data.y.mean()) > 0
                message = (
                    f"The residuals' spread is unequal. Set 'standard_errors: hc3'{self._or_else(widens)}."
                )
                found.append(Concern("heteroscedasticity", message, ratio, test))
        if not inference.resamples:
            units = self.fit.n if self.data.clusters is None else int(self.data.clusters.max()) + 1
            noun = "rows" if self.data.clusters is None else "clusters"
            skewness = residuals.skewness_and_kurtosis(self.fit.pearson_residuals)[0]
            needed = max(_ROWS_TO_RESAMPLE, _COCHRAN * skewness**2) * self.data.basis.size
            remedy = (
                "Set 'bootstrap: 5000'"
                if units >= needed
                else f"A 'bootstrap' is no remedy with under {needed:,.0f} {noun}. Check for entry errors"
            )
            found += nonnormality(
                self.fit.pearson_residuals, lambda skewed: f"{remedy}{self._or_else(skewed)}."
            )
        return found

    def _or_else(self, logarithm_fits: bool) -> str:
        """A second remedy, if one suits the outcome."""
        if self._family_for_few_values:
            return f", or set 'family: {self._family_for_few_values}'"
        y = self.data.y
        can_be_logged = not self.data.logged and y.min() > 0 and self._distinct_values > _FEW_VALUES
        if logarithm_fits and can_be_logged and residuals.skewness_and_kurtosis(y)[0] > 0:
            return ", or model ln of the outcome"
        return ""

    @cached_property
    def _distinct_values(self) -> int:
        return len(np.unique(self.data.y))

    @property
    def _family_for_few_values(self) -> str | None:
        if self._distinct_values > min(_FEW_VALUES, self.fit.n / _ROWS_A_VALUE):
            return None
        return "logistic" if self._distinct_values == 2 else "ordinal"

    @cached_property
    def _spread(self) -> tuple[Test, float] | None:
        return breusch_pagan(self.fit) if self.data.basis.size > 1 else None
