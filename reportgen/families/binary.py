"""Models of whether an event occurs, with any link. A family adds its distribution and its words."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from reportgen.data.dataset import Variable
from reportgen.data.events import as_binary
from reportgen.families.bases import pseudo_r2
from reportgen.families.calibration_plots import event_plot
from reportgen.families.concerns import few_events
from reportgen.families.family import Explanation, Family
from reportgen.families.fitted import DiagnosticPlot, Fitted, PlotWords
from reportgen.families.glm import FittedGlm
from reportgen.families.model_data import ModelData
from reportgen.families.refusals import separating_keys
from reportgen.families.results import Concern, Diagnostics, FitStatistics
from reportgen.families.vocabulary import FitMeasure
from reportgen.stats.firth import FirthLikelihood
from reportgen.stats.glm import GlmLikelihood
from reportgen.stats.inference import Inference
from reportgen.stats.likelihood import Distribution
from reportgen.stats.results import Inestimable, NotConverged, ResamplesDiverged
from reportgen.support.arrays import Floats, Ints

MEASURES = (
    FitMeasure("tjur", "Tjur’s *R*^2^", bounded=True, headline=True),
    FitMeasure("mcfadden", "McFadden’s *R*^2^", bounded=True),
    FitMeasure("nagelkerke", "Nagelkerke’s *R*^2^", bounded=True),
    FitMeasure("auc", "AUC", bounded=True, meaning="area under the ROC curve"),
)


class BinaryFamily(Family):
    distribution: ClassVar[Distribution]
    objective: ClassVar[type[GlmLikelihood]] = GlmLikelihood
    likelihood = "binary"
    outcome_kind = "event"
    options = frozenset({"cluster", "bootstrap", "inference", "predict", "crude", "simple_slopes"})

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        return as_binary(variable)

    def fit(self, data: ModelData) -> Fitted:
        return FittedEvents(data, self.objective(data.basis.columns, data.y, self.distribution), self)

    @property
    def suggests_firth(self) -> bool:
        return "estimator" in self.options and self.objective is not FirthLikelihood

    def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
        if isinstance(failure, ResamplesDiverged) and self.suggests_firth:
            return Explanation(
                "too many bootstrap resamples are separated and have an infinite estimate, so a limit cannot "
                "be placed.",
                "Set 'estimator: firth', merge rare levels, or remove 'bootstrap'.",
            )
        if not isinstance(failure, NotConverged) or self.objective is FirthLikelihood:
            return None
        if not (names := " and ".join(_separating(data))):
            return None
        estimate = self.vocabulary.ratio.name if self.vocabulary.ratio else "estimate"
        return Explanation(
            f"'{data.outcome}' is completely or quasi-completely separated by {names}: for some values, every "
            f"row has the same outcome, so no finite {estimate} exists.",
            "Set 'estimator: firth', or merge rare levels."
            if self.suggests_firth
            else "Merge rare levels, or remove the term.",
        )


def _separating(data: ModelData) -> tuple[str, ...]:
    some, not_all = data.y > 0, data.y < (1 if data.trials is None else data.trials)
    return separating_keys(data, lambda rows: np.vstack([rows[some], -rows[not_all]]))


class FittedEvents(FittedGlm):
    """Its statistics count each trial of a row, if rows have several."""

    rows_are_categories = True

    def __init__(self, data: ModelData, likelihood: GlmLikelihood, family: BinaryFamily) -> None:
        super().__init__(data, likelihood)
        self.family = family
        self.trials = np.ones(len(data.y)) if data.trials is None else data.trials
        self.events, self.others = data.y, self.trials - data.y

    def measures(self, inference: Inference) -> FitStatistics:
        totals, fitted = np.array([self.events.sum(), self.others.sum()]), self.fit.fitted
        false_positive, true_positive = self.roc_curve()
        return replace(
            pseudo_r2(self.fit.log_likelihood, totals),
            tjur=float(fitted @ self.events / totals[0] - fitted @ self.others / totals[1]),
            auc=float(np.trapezoid(true_positive, false_positive)),
        )

    def diagnostics(self) -> Diagnostics:
        return replace(super().diagnostics(), separated_by=self._separated_by)

    @cached_property
    def _separated_by(self) -> tuple[str, ...]:
        return _separating(self.data) if self.family.objective is FirthLikelihood else ()

    def roc_curve(self) -> tuple[Floats, Floats]:
        score = self.likelihood.eta(self.coordinates)
        order = np.argsort(-score)
        # The margin keeps rows with the same predictors tied, whatever noise the factorisation left.
        margin = self.data.basis.noise * (1 + np.abs(score[order]))
        ends = np.flatnonzero(np.diff(score[order], append=-np.inf) < -margin)
        hits, false_alarms = np.cumsum(self.events[order])[ends], np.cumsum(self.others[order])[ends]
        return np.append(0.0, false_alarms / false_alarms[-1]), np.append(0.0, hits / hits[-1])

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        return event_plot(self.fit, self.events, words)

    def concerns(self, inference: Inference) -> list[Concern]:
        ratio = self.family.vocabulary.ratio
        other = ", or set 'estimator: firth'" if self.family.suggests_firth else ""
        remedy = "Use fewer predictors" if self.data.basis.size > 2 else "Collect more events"
        return few_events(self.data, ratio.name if ratio else "estimate", f"{remedy}{other}.")
