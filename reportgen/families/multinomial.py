"""Multinomial logistic regression: each category of the outcome against its reference."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from reportgen.data.dataset import Variable
from reportgen.families.calibration_plots import calibration_panel
from reportgen.families.categories import MEASURES, CategoriesFamily, FittedCategories
from reportgen.families.fitted import DiagnosticPlot, Fitted, PlotWords
from reportgen.families.logistic import ODDS_RATIO
from reportgen.families.model_data import ModelData
from reportgen.families.residual_plots import MOST_POINTS, distance_panel, lettered, percent
from reportgen.families.results import Concern
from reportgen.families.vocabulary import Vocabulary
from reportgen.figures.plot import Plot
from reportgen.stats.inference import Inference
from reportgen.stats.multinomial import MultinomialLikelihood
from reportgen.support.arrays import Floats, Ints

_MOST_CALIBRATED = 8


class Multinomial(CategoriesFamily):
    name = "multinomial"
    options = CategoriesFamily.options | {"case_control"}
    separation = "for some values, a category never occurs"
    vocabulary = Vocabulary(
        adjective="multinomial logistic",
        model="multinomial logistic regression",
        estimation="maximum likelihood",
        citations=(),
        ratio=ODDS_RATIO,
        response="the odds of {category} rather than {reference}",
        scale="log odds of {category} rather than {reference}",
        fitted="probability of each category of {outcome}",
        is_probability=True,
        in_outcome_units=False,
        remark="",
        measures=MEASURES,
    )

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        variable = self.as_categories(variable)
        first = variable.reference or 0
        order = [first, *(index for index in range(len(variable.levels)) if index != first)]
        values = np.argsort(order)[variable.values.astype(np.intp)].astype(float)
        return replace(variable, values=values, levels=tuple(variable.levels[i] for i in order), reference=0)

    def fit(self, data: ModelData) -> Fitted:
        return FittedMultinomial(data)

    def margins(self, rows: Floats, y: Floats) -> Floats:
        """The log odds of each row's category against each other one."""
        equations = np.eye(int(y.max()) + 1)[:, 1:]
        row, other = np.nonzero(y[:, None] != np.arange(len(equations)))
        signs = equations[y[row].astype(np.intp)] - equations[other]
        return (signs[:, :, None] * rows[row, None, :]).reshape(len(row), -1)


class FittedMultinomial(FittedCategories):
    def __init__(self, data: ModelData) -> None:
        super().__init__(data, MultinomialLikelihood(data.basis.columns, data.y))
        self.equations = tuple(
            np.split(self.in_each_equation(data.basis.to_coefficients), len(self.totals) - 1)
        )

    def in_each_equation(self, contrasts: Floats) -> Floats:
        return np.asarray(np.kron(np.eye(len(self.totals) - 1), contrasts), dtype=float)

    def probabilities(self, rows: Floats) -> Floats:
        log_odds = rows @ self.coordinates.reshape(-1, self.data.basis.size).T
        return np.asarray(special.softmax(np.column_stack([np.zeros(len(rows)), log_odds]), axis=1))

    def gradients(self, rows: Floats, shares: Floats) -> Floats:
        fitted, own = self.probabilities(rows), np.eye(len(self.totals))
        slopes = ((own[category] - fitted)[:, 1:].T * fitted[:, category] for category in range(len(own)))
        return np.array([((slope * shares) @ rows).ravel() for slope in slopes])

    def row_scores(self) -> Iterator[tuple[Floats, Floats]]:
        """The reference has one too, so that the result does not depend on which it is."""
        for category, fitted in enumerate(self.probabilities(self.data.basis.columns).T):
            yield (self.data.y == category) - fitted, fitted * (1 - fitted)

    def concerns(self, inference: Inference) -> list[Concern]:
        rarest = int(np.argmin(self.totals))
        return self.few_events(self.totals[rarest], f"The category '{self.data.categories[rarest]}' occurs")

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        fitted = self.probabilities(self.data.basis.columns)
        shown = np.sort(np.argsort(-self.totals, kind="stable")[:_MOST_CALIBRATED])
        panels = []
        for index, category in enumerate(shown):
            title = lettered(index, f"Calibration: {words.category_names[category]}")
            events = (self.data.y == category).astype(float)
            panels.append(calibration_panel(fitted[:, category], events, words.level, title))
        panels.append(
            distance_panel(self.influence.cooks_distance, words, lettered(len(shown), "Cook’s distance"))
        )
        note = (
            "Calibration panels group the observations by their fitted probability of a category. Error bars are "
            f"{percent(words.level)} Wilson intervals."
        )
        if len(shown) < len(self.totals):
            note += f" The {len(shown)} most frequent categories are shown."
        columns = 2 if len(panels) <= 6 else 3
        return DiagnosticPlot(Plot(tuple(panels), columns), note, self.fit.n > MOST_POINTS)
