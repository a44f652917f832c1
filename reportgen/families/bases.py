"""What fitted models of independent or clustered rows share: the choice of inference, and tests of whole models."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from reportgen.families.fitted import Fitted, Influence, Request
from reportgen.families.model_data import ModelData
from reportgen.families.results import Diagnostics, FitStatistics
from reportgen.stats.bootstrap import bootstrap
from reportgen.stats.fit import Fit, MeanFit, hc3
from reportgen.stats.inference import Inference
from reportgen.stats.jackknife import cluster_distances, cluster_jackknife
from reportgen.stats.likelihood import Likelihood
from reportgen.stats.profile import profile
from reportgen.stats.residuals import Curvature, strongest_curvature
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats

EVIDENCE = 0.01  # a concern needs a p below this, and a departure large enough to matter


class FittedRows(Fitted):
    fit: Fit
    rows_are_categories: ClassVar[bool] = False  # each row's outcome is one of a few categories
    extra_parameters: ClassVar[int] = 0  # estimated beside the coordinates, such as σ

    @abstractmethod
    def model_based(self, request: Request) -> Inference:
        """The inference that trusts the model's own variance."""

    @abstractmethod
    def measures(self, inference: Inference) -> FitStatistics:
        """Its fit statistics, apart from the likelihood and the information criteria."""

    @property
    def log_likelihood(self) -> float:
        return self.fit.log_likelihood

    def inference(self, request: Request) -> Inference:
        if self.perfect:
            return self.model_based(request)
        if request.resampling:
            units = np.arange(self.fit.n) if request.units is None else request.units
            return bootstrap(self.fit, units, request.level, request.resampling, self.rows_are_categories)
        if self.data.clusters is not None:
            return cluster_jackknife(self.fit, self.data.clusters, request.level)
        return self.model_based(request)

    def cluster_distances(self) -> Floats | None:
        return None if self.data.clusters is None else cluster_distances(self.fit, self.data.clusters)

    def statistics(self, inference: Inference) -> FitStatistics:
        measures = self.measures(inference)
        if self.perfect:
            return measures
        measures = replace(measures, log_likelihood=self.log_likelihood + self.data.log_jacobian)
        if self.data.clusters is not None:  # the criteria count rows as independent
            return measures
        return with_criteria(measures, len(self.coordinates) + self.extra_parameters, self.fit.n)

    def overall_test(self, inference: Inference) -> Test | None:
        return self._model_test(np.vstack([equation[1:] for equation in self.equations]), inference)

    def step_test(self, smaller: Fitted, inference: Inference) -> Test | None:
        added = self.data.basis.complement_of(smaller.data.basis)
        return None if added is None else self._model_test(self.in_each_equation(added), inference)

    def in_each_equation(self, contrasts: Floats) -> Floats:
        """Contrasts among the slopes, from the coordinates of the basis to those of the model."""
        return contrasts

    def _model_test(self, contrasts: Floats, inference: Inference) -> Test | None:
        """As in SPSS and Stata, a model with Wald limits is still tested as a whole by its likelihood ratio."""
        if inference.method == "wald":
            inference = self.model_based(Request(inference.level))
        return inference.joint_test(contrasts)


class FittedMeans(FittedRows):
    """With one linear predictor, and so one mean, residual and leverage for each row."""

    fit: MeanFit

    def __init__(self, data: ModelData, fit: MeanFit) -> None:
        self.data, self.fit = data, fit
        self.coordinates = fit.coordinates
        self.equations = (data.basis.to_coefficients,)
        self.fitted_values = fit.fitted
        self.perfect = fit.scale == 0
        self.influence = Influence(fit.cooks_distance, fit.leverage)

    def inference(self, request: Request) -> Inference:
        if request.hc3 and not self.perfect and not request.resampling and self.data.clusters is None:
            return hc3(self.fit, request.level)
        return super().inference(request)

    @property
    def allows_hc3(self) -> bool:
        return not self.perfect and self.data.clusters is None and bool(self.fit.leverage.max() < 1)

    def diagnostics(self) -> Diagnostics:
        cooks = None if self.perfect else float(np.nanmax(self.fit.cooks_distance))
        return Diagnostics(cooks, float(self.fit.leverage.max()), {})

    def row_shifts(self) -> Floats | None:
        fit = self.fit
        pulls = fit.basis.columns * np.nan_to_num(fit.scores / fit.residual_share)[:, None]
        return -pulls @ fit.unscaled_covariance if self.data.clusters is None else None

    def curvature(self, candidates: Iterable[Floats]) -> Curvature | None:
        return None if self.perfect else strongest_curvature(self.fit, candidates, self.data.clusters)


def likelihood_inference(likelihood: Likelihood, fit: Fit, request: Request) -> Inference:
    if request.wald:
        return fit.inference(request.level, "wald", fit.covariance, None)
    return profile(likelihood, fit.coordinates, fit.covariance, request.level)


def with_criteria(statistics: FitStatistics, parameters: int, n: int) -> FitStatistics:
    assert statistics.log_likelihood is not None
    deviance, spare = -2 * statistics.log_likelihood, n - parameters - 1
    aic = deviance + 2 * parameters
    aicc = aic + 2 * parameters * (parameters + 1) / spare if spare > 0 else None
    return replace(statistics, aic=aic, aicc=aicc, bic=deviance + parameters * math.log(n))


def pseudo_r2(log_likelihood: float, totals: Floats) -> FitStatistics:
    """McFadden's and Nagelkerke's, given how often each category occurs."""
    n = float(totals.sum())
    null = float(totals @ np.log(totals / n))
    gain = max(log_likelihood - null, 0.0)
    return FitStatistics(
        mcfadden=gain / -null, nagelkerke=math.expm1(-2 * gain / n) / math.expm1(2 * null / n)
    )
