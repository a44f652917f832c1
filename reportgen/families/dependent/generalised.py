"""Fitted logistic and Poisson mixed models."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import special

from reportgen.families.calibration_plots import binned_panel
from reportgen.families.concerns import excess_dispersion, few_events
from reportgen.families.dependent.mixed import FittedMixed, effects_of
from reportgen.families.dependent.plots import mixed_plot
from reportgen.families.fitted import DiagnosticPlot, Linearised, PlotWords
from reportgen.families.identity import linear_average
from reportgen.families.model_data import ModelData
from reportgen.families.residual_plots import percent, trend_panel
from reportgen.families.results import Concern, FitStatistics
from reportgen.families.trials import log_orders
from reportgen.figures.plot import Axis
from reportgen.stats.fit import MeanFit
from reportgen.stats.glm import GlmLikelihood, fit_glm
from reportgen.stats.inference import Inference
from reportgen.stats.likelihood import Distribution
from reportgen.stats.mixed.failures import Overdispersed
from reportgen.stats.mixed.laplace import fit_laplace
from reportgen.stats.mixed.results import MixedFit
from reportgen.stats.results import Inestimable
from reportgen.support.arrays import Floats

_REACH = 7.0  # SDs of the random effects, over which a probability is averaged
_STEP = 0.9  # in SDs and in log odds; the trapezoid rule is then right to eight decimals


class FittedGeneralised(FittedMixed):
    """A mean over the units depends on the variances, so these are coordinates too, and their error counts."""

    def __init__(self, data: ModelData, fit: MixedFit, distribution: Distribution, counted: bool) -> None:
        super().__init__(data, fit)
        assert fit.joint_covariance is not None
        self.distribution, self.dispersion = distribution, fit.dispersion if counted else None
        if self.dispersion is not None and excess_dispersion(self.dispersion, math.ceil(fit.residual_df)):
            raise Overdispersed(self.dispersion)
        cells = self.covariance_cells
        self.coordinates, self.covariance = np.append(fit.coordinates, cells), fit.joint_covariance
        self.equations = (np.pad(data.basis.to_coefficients, ((0, 0), (0, len(cells)))),)

    @abstractmethod
    def over_units(self, eta: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean over normal random effects, with its derivatives in eta and in their variance."""

    def average(self, design_rows: Floats, weights: Floats | None, offset: float = 0.0) -> Linearised:
        to_coefficients, size = self.data.basis.to_coefficients, self.data.basis.size
        shares = np.full(len(design_rows), 1 / len(design_rows)) if weights is None else weights
        eta = design_rows @ (to_coefficients @ self.coordinates[:size]) + offset
        on_cells = self.variance_weights(design_rows)
        with np.errstate(all="ignore"):
            means, by_eta, by_variance = self.over_units(
                eta, np.maximum(on_cells @ self.coordinates[size:], 0)
            )
            value = self.distribution.link(np.array([shares @ means]))
            row = np.append(
                (shares * by_eta) @ design_rows @ to_coefficients, (shares * by_variance) @ on_cells
            )
            row /= self.distribution.slope(value)
        if not np.isfinite(
            row
        ).all():  # every row is at the end of the range, where the link scale serves as well
            return linear_average(self, design_rows, weights, offset)
        return Linearised(value, row[None])

    def inverse_link(self, values: Floats) -> Floats:
        return self.distribution.mean(values)

    def maximum_likelihood(self) -> tuple[float, int]:
        return self.fit.log_likelihood, self.fit.parameters

    def measures(self) -> FitStatistics:
        return replace(super().measures(), dispersion=self.dispersion)

    def pearson_plot(self, fitted: Axis, words: PlotWords) -> DiagnosticPlot:
        panel = trend_panel(fitted, self.fit.fitted, "Pearson residual", self.fit.pearson_residuals)
        return mixed_plot([panel], "", self.terms, words)


class FittedPoissonMixed(FittedGeneralised):
    def __init__(self, data: ModelData, distribution: Distribution) -> None:
        fit = fit_laplace(distribution, "count", data.basis.columns, data.y, effects_of(data), data.offset)
        super().__init__(data, fit, distribution, counted=True)

    def over_units(self, eta: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        means = np.exp(eta + variance / 2)
        return means, means, means / 2

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        return self.pearson_plot(Axis("Fitted count (log scale)", log=True), words)


class FittedLogisticMixed(FittedGeneralised):
    def __init__(self, data: ModelData, distribution: Distribution) -> None:
        self.trials = np.ones(len(data.y)) if data.trials is None else data.trials
        shares = data.y / self.trials
        fit = fit_laplace(
            distribution, "binary", data.basis.columns, shares, effects_of(data), trials=data.trials
        )
        super().__init__(data, fit, distribution, counted=bool(self.trials.max() > 1))

    def over_units(self, eta: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        sd = np.sqrt(variance)
        nodes = np.linspace(-_REACH, _REACH, 2 + int(2 * _REACH / _STEP * max(1.0, sd.max())))
        densities = np.exp(-(nodes**2) / 2)
        means, slopes, bends = np.zeros((3, len(eta)))
        for node, weight in zip(nodes, densities / densities.sum(), strict=True):
            probability = special.expit(eta + node * sd)
            slope = weight * probability * (1 - probability)
            means += weight * probability
            slopes += slope
            bends += slope * (1 - 2 * probability)
        return means, slopes, bends / 2

    def _may_curve(self) -> Iterator[MeanFit]:
        """The residuals of events need their weights. Random intercepts all but keep the log odds straight."""
        yield from super()._may_curve()
        data = self.data
        if all(len(block.keys) == 1 for block in data.random):
            with suppress(Inestimable):
                likelihood = GlmLikelihood(
                    data.basis.columns, data.y / self.trials, self.distribution, trials=data.trials
                )
                yield fit_glm(likelihood, data.basis)

    def maximum_likelihood(self) -> tuple[float, int]:
        return self.fit.log_likelihood + log_orders(self.data.y, self.trials), self.fit.parameters

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        if self.trials.max() > 1:
            return self.pearson_plot(Axis("Fitted probability"), words)
        panel = binned_panel(self.fit.fitted, self.data.y, words.level, "A. Binned residuals")
        note = (
            "Panel A groups the observations by fitted probability; its shading shows where "
            f"{percent(words.level)} of the group means should fall, although shrinkage of the random effects "
            "tilts them upward."
        )
        return mixed_plot([panel], note, self.terms, words)

    def concerns(self, inference: Inference) -> list[Concern]:
        return super().concerns(inference) + few_events(self.data, "odds ratio", "Use fewer predictors.")
