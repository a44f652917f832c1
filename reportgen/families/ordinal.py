"""Ordinal logistic regression with proportional odds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from reportgen.data.dataset import Variable
from reportgen.errors import refusal
from reportgen.families.categories import MEASURES, CategoriesFamily, FittedCategories
from reportgen.families.fitted import DiagnosticPlot, Fitted, Parameter, PlotWords
from reportgen.families.logistic import ODDS_RATIO
from reportgen.families.model_data import ModelData
from reportgen.families.proportional_odds import ProportionalOdds
from reportgen.families.residual_plots import MOST_POINTS, distance_panel, percent, quantile_panel
from reportgen.families.results import Concern, Diagnostics, ThresholdSlopes
from reportgen.families.vocabulary import Vocabulary
from reportgen.figures.plot import Plot
from reportgen.formula.expression_values import key_number
from reportgen.stats.inference import Inference
from reportgen.stats.ordinal import OrdinalLikelihood, category_probabilities
from reportgen.stats.residuals import quantile_residuals
from reportgen.support.arrays import Floats, Ints


class Ordinal(CategoriesFamily):
    name = "ordinal"
    options = CategoriesFamily.options | {"crude", "simple_slopes"}
    separation = "for some values, every row is in the highest or the lowest category, or the categories do not overlap"
    vocabulary = Vocabulary(
        adjective="ordinal logistic",
        model="ordinal logistic regression",
        estimation="maximum likelihood",
        citations=("ordinal",),
        ratio=ODDS_RATIO,
        response="the odds of a higher category of {outcome}",
        scale="log odds of a higher category of {outcome}",
        fitted="probability of each category of {outcome}",
        is_probability=True,
        in_outcome_units=False,
        remark="The ordinal model assumes proportional odds: each odds ratio is the same at every threshold.",
        measures=MEASURES,
    )

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        variable = self.as_categories(variable)
        numbers = [key_number(level.key) for level in variable.levels]
        if not variable.ordered and not np.all(np.diff(numbers) > 0):
            shown = ", ".join(level.key[:60] for level in variable.levels)
            raise refusal(
                f"An ordinal model needs the order of the categories of '{variable.id}' ({shown}), and words have "
                "none of their own.",
                f"Under 'variables', give '{variable.id}' the key 'levels', from lowest to highest. If they have no "
                "order, set 'family: multinomial'.",
            )
        return replace(variable, ordered=True)

    def fit(self, data: ModelData) -> Fitted:
        present, y = np.unique(data.y, return_inverse=True)  # a refit may have emptied a category
        if 1 < len(present) < len(data.categories):
            data = replace(
                data, y=y.astype(float), categories=tuple(data.categories[int(i)] for i in present)
            )
        return FittedOrdinal(data)

    def margins(self, rows: Floats, y: Floats) -> Floats:
        """How far each row lies below its upper threshold, and above its lower one."""
        thresholds, category = np.eye(int(y.max())), y.astype(np.intp)
        has_upper, has_lower = y < y.max(), y > 0
        below = np.hstack([thresholds[category[has_upper]], -rows[has_upper, 1:]])
        above = np.hstack([-thresholds[category[has_lower] - 1], rows[has_lower, 1:]])
        return np.vstack([below, above])


class FittedOrdinal(FittedCategories):
    has_intercept = False

    def __init__(self, data: ModelData) -> None:
        likelihood = OrdinalLikelihood(data.basis.columns, data.y)
        super().__init__(data, likelihood)
        self.cuts = likelihood.cuts
        slopes = self.in_each_equation(data.basis.to_coefficients)
        thresholds = np.eye(self.cuts, len(self.coordinates)) * self.fit.n**-0.5 - slopes[0]
        self.other_parameters = tuple(
            Parameter("threshold", (index, index + 1), contrast) for index, contrast in enumerate(thresholds)
        )
        slopes[0] = 0
        self.equations = (slopes,)

    def in_each_equation(self, contrasts: Floats) -> Floats:
        return np.hstack([np.zeros((len(contrasts), self.cuts)), contrasts[:, 1:]])

    def _cumulative_log_odds(self, rows: Floats) -> Floats:
        thresholds, slopes = np.split(self.coordinates, [self.cuts])
        return np.asarray(thresholds * self.fit.n**-0.5 - (rows[:, 1:] @ slopes)[:, None])

    def probabilities(self, rows: Floats) -> Floats:
        return category_probabilities(self._cumulative_log_odds(rows))

    def gradients(self, rows: Floats, shares: Floats) -> Floats:
        log_odds = self._cumulative_log_odds(rows)
        densities = (special.expit(log_odds) * special.expit(-log_odds)).T * shares
        cumulative = np.hstack([np.diag(densities.sum(axis=1)) * self.fit.n**-0.5, -densities @ rows[:, 1:]])
        return np.diff(cumulative, axis=0, prepend=0, append=0)

    def row_scores(self) -> Iterator[tuple[Floats, Floats]]:
        fitted = self.probabilities(self.data.basis.columns)
        scores = 2 * np.cumsum(fitted, axis=1) - fitted - 1
        yield scores[np.arange(self.fit.n), self.data.y.astype(np.intp)], np.sum(fitted * scores**2, axis=1)

    @cached_property
    def _check(self) -> ProportionalOdds:
        return ProportionalOdds(self.data)

    def diagnostics(self) -> Diagnostics:
        return replace(
            super().diagnostics(),
            proportional_odds=self._check.tests,
            penalized_splits=self._check.is_penalized,
        )

    def threshold_slopes(self, level: float) -> ThresholdSlopes:
        return self._check.slopes(level)

    def concerns(self, inference: Inference) -> list[Concern]:
        # Slopes are shared by all thresholds, so a rare category does no harm unless one category holds nearly all.
        rest = self.fit.n - self.totals.max()
        return self.few_events(rest, "Categories other than the most frequent occur") + self._check.concerns()

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        fitted, category = self.probabilities(self.data.basis.columns), self.data.y.astype(np.intp)
        rows = np.arange(self.fit.n)
        up_to = np.cumsum(fitted, axis=1)[rows, category]
        residuals = quantile_residuals(up_to - fitted[rows, category], up_to, words.seed)
        by_threshold, note = self._check.panels(self.equations[0][1:] @ self.coordinates, words, 2)
        panels = (
            quantile_panel(residuals, "Quantile residual", words.level, "A. Normal Q–Q"),
            distance_panel(self.influence.cooks_distance, words, "B. Cook’s distance"),
            *by_threshold,
        )
        envelope = (
            f"Panel A shows randomized quantile residuals, with a pointwise {percent(words.level)} envelope for a "
            "normal distribution."
        )
        return DiagnosticPlot(Plot(panels, 2), f"{envelope} {note}".strip(), self.fit.n > MOST_POINTS)
