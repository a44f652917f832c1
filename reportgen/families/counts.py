"""What models of counts with a log link share."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np
from scipy import special

from reportgen.data.dataset import Variable
from reportgen.families.family import Explanation, Family
from reportgen.families.fitted import DiagnosticPlot, PlotWords
from reportgen.families.glm import FittedGlm
from reportgen.families.model_data import ModelData
from reportgen.families.refusals import require_counts, separators
from reportgen.families.residual_plots import discrete_plot
from reportgen.families.results import Concern, FitStatistics
from reportgen.families.vocabulary import FitMeasure, Ratio, Vocabulary
from reportgen.figures.plot import Axis
from reportgen.stats.glm import GlmLikelihood
from reportgen.stats.inference import Inference
from reportgen.stats.results import Inestimable, Interval, NotConverged
from reportgen.support.arrays import Floats, Ints


class PoissonDistribution:
    def mean(self, eta: Floats) -> Floats:
        return np.exp(eta)

    def link(self, mean: Floats) -> Floats:
        return np.log(mean)

    def slope(self, eta: Floats) -> Floats:
        return np.exp(eta)

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # Measured from each row's own count, since y · eta − mean loses every digit when counts are large.
        base = np.maximum(y, 1)
        log_ratio = eta - np.log(base)
        excess = base * np.expm1(log_ratio) + (base - y)
        return y * log_ratio - excess, -excess

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        return np.exp(eta)

    def constant(self, y: Floats) -> float:
        y = y[y > 0]
        stirling = -np.log(2 * np.pi * y) / 2 - 1 / (12 * y)
        return float(np.where(y < 1000, y * np.log(y) - y - special.gammaln(y + 1), stirling).sum())

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(y < 0, 0.0, special.pdtr(np.maximum(y, 0), mean))


def count_vocabulary(adjective: str, *measures: FitMeasure) -> Vocabulary:
    return Vocabulary(
        adjective=adjective,
        model=f"{adjective} regression",
        estimation="maximum likelihood",
        citations=(),
        ratio=Ratio("*IRR*", "incidence rate ratio"),
        response="{outcome}",
        scale="ln(expected {outcome})",
        fitted="{outcome}",
        is_probability=False,
        in_outcome_units=False,
        remark="",
        measures=measures,
    )


def as_rates(vocabulary: Vocabulary) -> Vocabulary:
    return replace(
        vocabulary,
        response="{outcome} per unit of {exposure}",
        scale="ln(expected {outcome} per unit of {exposure})",
        fitted="{outcome} per unit of {exposure}",
    )


class CountFamily(Family):
    likelihood = "count"
    outcome_kind = "count"
    options = frozenset(
        {"exposure", "cluster", "bootstrap", "inference", "predict", "crude", "simple_slopes"}
    )

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        remedy = "For a rate, model the count itself and name its denominator in 'exposure'; else use a linear model."
        require_counts(variable, cases, f"a {self.vocabulary.adjective} model", remedy)
        return variable

    def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
        if not isinstance(failure, NotConverged):
            return None
        # The mean of a zero count may fall for ever. That of any other may not move at all.
        if not (names := separators(data, lambda rows: np.vstack([rows[data.y > 0], -rows]))):
            return None
        return Explanation(
            f"the zero counts of '{data.outcome}' are separated by {names}: for some values, every count is "
            "zero, so the fit does not converge to a finite rate ratio.",
            "Merge that level with another, or remove the term.",
        )


class FittedCounts(FittedGlm):
    def __init__(
        self, data: ModelData, distribution: PoissonDistribution, start: Floats | None = None
    ) -> None:
        super().__init__(data, GlmLikelihood(data.basis.columns, data.y, distribution, data.offset), start)
        self.distribution = distribution

    def measures(self, inference: Inference) -> FitStatistics:
        return FitStatistics(dispersion=self.fit.dispersion)

    def concerns(self, inference: Inference) -> list[Concern]:
        return []

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        below, up_to = (self.distribution.cdf(y, self.fit.fitted) for y in (self.data.y - 1, self.data.y))
        return discrete_plot(self.fit, Axis("Fitted count (log scale)", log=True), below, up_to, words)

    def prediction_interval(self, design_row: Floats, offset: float, inference: Inference) -> Interval | None:
        """It needs the model's own distribution, which robust methods doubt."""
        if inference.is_robust:
            return None
        mean = self.average(np.atleast_2d(design_row), None, offset)
        errors = inference.standard_errors(mean.contrasts) * special.ndtri((np.arange(1000) + 0.5) / 1000)
        means = np.exp(mean.values + errors)  # the uncertainty of the mean

        def cdf(count: int) -> float:
            return float(self.distribution.cdf(np.array(float(count)), means).mean())

        low, high = (bisect_left(range(2**62), (1 + side * inference.level) / 2, key=cdf) for side in (-1, 1))
        return Interval(float(low), float(high), inference.level, "predictive distribution")
