"""Events among a known number of trials: the binomial form of a binary family."""

from dataclasses import replace

import numpy as np
from scipy import special

from reportgen.data.dataset import Variable
from reportgen.errors import refusal
from reportgen.families.binary import BinaryFamily, FittedEvents
from reportgen.families.concerns import OVERDISPERSED, VARIANCE_RATIO
from reportgen.families.fitted import DiagnosticPlot, Fitted, PlotWords
from reportgen.families.model_data import ModelData
from reportgen.families.refusals import examples, require_counts
from reportgen.families.residual_plots import discrete_plot
from reportgen.families.results import Concern, FitStatistics
from reportgen.figures.plot import Axis
from reportgen.stats.inference import Inference
from reportgen.support.arrays import Floats, Ints


class TrialsFamily(BinaryFamily):
    likelihood = "binomial"

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        assert trials is not None
        remedy = "Give the number of events as the outcome, not their proportion or percentage."
        require_counts(variable, cases, "a model with 'trials'", remedy)
        events = variable.values
        if np.any(wrong := (trials < 1) | (trials % 1 != 0)):
            raise refusal(
                f"The number of trials must be a whole number of 1 or more, but is {examples(wrong, trials, cases)}.",
                "Check the column that 'trials' names, and drop rows without trials with an 'exclude' entry.",
            )
        if np.any(wrong := events > trials):
            raise refusal(
                f"'{variable.id}' counts more events than there are trials: it is {examples(wrong, events, cases)}.",
                "'trials' must name the total of events and non-events. Check both columns.",
            )
        if not events.any() or np.all(events == trials):
            raise refusal(
                f"'{variable.id}' counts {'every trial' if events.any() else 'no trial'} as an event.",
                "A model needs both events and non-events. Check the outcome and 'trials'.",
            )
        return variable

    def fit(self, data: ModelData) -> Fitted:
        assert data.trials is not None
        shares = data.y / data.trials
        likelihood = self.objective(data.basis.columns, shares, self.distribution, trials=data.trials)
        return FittedTrials(data, likelihood, self)


def log_orders(events: Floats, trials: Floats) -> float:
    """The log of the number of orders in which the events could have fallen among the trials."""
    return -float(np.sum(special.betaln(events + 1, trials - events + 1) + np.log1p(trials)))


class FittedTrials(FittedEvents):
    rows_are_categories = False

    @property
    def log_likelihood(self) -> float:
        return self.fit.log_likelihood + log_orders(self.events, self.trials)

    def measures(self, inference: Inference) -> FitStatistics:
        return replace(super().measures(inference), dispersion=self.fit.dispersion)

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        def at_most(events: Floats) -> Floats:
            inside = special.betainc(np.maximum(self.trials - events, 1), events + 1, 1 - self.fit.fitted)
            return np.where(events < 0, 0.0, np.where(events < self.trials, inside, 1.0))

        below, up_to = at_most(self.events - 1), at_most(self.events)
        return discrete_plot(self.fit, Axis("Fitted probability"), below, up_to, words)

    def reason_for_hc3(self) -> Concern | None:
        return self._overdispersion(VARIANCE_RATIO) if self.allows_hc3 else None

    def concerns(self, inference: Inference) -> list[Concern]:
        found = None if inference.is_robust else self._overdispersion(OVERDISPERSED)
        return super().concerns(inference) + ([found] if found else [])

    def _overdispersion(self, least: float) -> Concern | None:
        if self.trials.max() == 1:  # a single trial cannot vary more than its probability allows
            return None
        return self.overdispersion("binomial", "Set 'standard_errors: hc3'.", least)
