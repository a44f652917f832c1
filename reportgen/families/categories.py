"""What models of an outcome with three or more categories share."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy import special

from reportgen import limits
from reportgen.data.dataset import Level, Variable
from reportgen.errors import refusal
from reportgen.families.bases import FittedRows, likelihood_inference, pseudo_r2
from reportgen.families.concerns import EVENTS_A_SLOPE, FEW_EVENTS
from reportgen.families.family import Explanation, Family
from reportgen.families.fitted import Influence, Linearised, Request
from reportgen.families.model_data import ModelData
from reportgen.families.refusals import separators
from reportgen.families.results import Concern, Diagnostics, FitStatistics
from reportgen.families.vocabulary import FitMeasure
from reportgen.formula.expression_values import number_key
from reportgen.stats.fit import Fit, MeanFit
from reportgen.stats.inference import Inference
from reportgen.stats.likelihood import Likelihood
from reportgen.stats.residuals import Curvature, most_evident, strongest_curvature
from reportgen.stats.results import Inestimable, NotConverged, TooManyParameters
from reportgen.support.arrays import Floats

MEASURES = (
    FitMeasure("nagelkerke", "Nagelkerke’s *R*^2^", bounded=True, headline=True),
    FitMeasure("mcfadden", "McFadden’s *R*^2^", bounded=True),
)
_MOST_CATEGORIES = 20
_LEAST_WEIGHT = 1e-10
_MOST_SCRUTINISED = 100  # rows whose Cook's distance allows for their leverage


class CategoriesFamily(Family):
    likelihood = "categories"
    outcome_kind = "categories"
    options = frozenset({"cluster", "bootstrap", "inference", "predict"})
    separation: ClassVar[str]  # what it looks like in the data

    @abstractmethod
    def margins(self, rows: Floats, y: Floats) -> Floats:
        """As `separating_terms` takes them."""

    def as_categories(self, variable: Variable) -> Variable:
        """Numbers become categories in the order of their values."""
        if variable.kind == "numeric":
            values, codes = np.unique(variable.values, return_inverse=True)
            self._check_count(variable, len(values))
            levels = tuple(Level(key, key) for key in map(number_key, values.tolist()))
            return replace(
                variable,
                kind="categorical",
                values=codes.astype(float),
                levels=levels,
                unit=None,
                ordered=True,
            )
        self._check_count(variable, len(variable.levels))
        totals = np.bincount(variable.values.astype(np.intp), minlength=len(variable.levels))
        if empty := [
            f"'{level.key}'" for level, total in zip(variable.levels, totals, strict=True) if not total
        ]:
            raise refusal(
                f"The outcome '{variable.id}' has an empty category: no analysed row is {' or '.join(empty)}.",
                "Remove it from 'levels', or merge it with another by giving both the same label.",
            )
        return variable

    def _check_count(self, variable: Variable, count: int) -> None:
        if count < 3:
            raise refusal(
                f"The outcome '{variable.id}' has only two values, and {self.vocabulary.model} needs three or more.",
                "Set 'family: logistic'.",
            )
        if count > _MOST_CATEGORIES:
            raise refusal(
                f"The outcome '{variable.id}' has {count:,} values, and {self.vocabulary.model} takes at most "
                f"{_MOST_CATEGORIES}.",
                "Merge categories, or use a linear model if it is a measure.",
            )

    def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
        if isinstance(failure, TooManyParameters):
            return Explanation(
                f"the {len(data.categories)} categories of '{data.outcome}' make {failure.count:,} parameters. They "
                f"must be fewer than the {len(data.y):,} rows, and at most {limits.COEFFICIENTS}.",
                "Merge categories, or use fewer terms.",
            )
        if isinstance(failure, NotConverged) and (
            names := separators(data, lambda rows: self.margins(rows, data.y))
        ):
            return Explanation(
                f"'{data.outcome}' is completely or quasi-completely separated by {names}: {self.separation}, so "
                "no finite odds ratio exists.",
                "Merge rare levels or categories, or remove the term.",
            )
        return None


class FittedCategories(FittedRows):
    rows_are_categories = True
    fitted_values = None
    influence: Influence

    def __init__(self, data: ModelData, likelihood: Likelihood) -> None:
        self.totals = np.bincount(data.y.astype(np.intp), minlength=len(data.categories)).astype(float)
        if not self.totals.all():  # as when a refit leaves out the only row of a category
            raise NotConverged
        start = likelihood.first_guess()
        if len(start) >= len(data.y) or len(start) > limits.COEFFICIENTS:
            raise TooManyParameters(len(start))
        self.data, self.likelihood = data, likelihood
        self.coordinates = likelihood.maximise(start)
        information = likelihood.information(self.coordinates)
        covariance = np.asarray(np.linalg.inv(information), dtype=float)
        value = likelihood.value_and_gradient(self.coordinates)[0]
        self.fit = Fit(data.basis, likelihood, self.coordinates, covariance, 1.0, value)
        self.influence = Influence(self._cooks_distance(information), None)

    @abstractmethod
    def probabilities(self, rows: Floats) -> Floats:
        """Rows × categories, for rows in the coordinates of the basis."""

    @abstractmethod
    def gradients(self, rows: Floats, shares: Floats) -> Floats:
        """Categories × coordinates: the derivatives of the probabilities, averaged with these shares."""

    @abstractmethod
    def row_scores(self) -> Iterator[tuple[Floats, Floats]]:
        """For each linear predictor, every row's score and its expected square."""

    def curvature(self, candidates: Iterable[Floats]) -> Curvature | None:
        """Score tests. They allow for one intercept and one equation at a time, so they are conservative."""
        columns, basis, found = list(candidates), self.data.basis, []
        for scores, weights in self.row_scores():
            weights = np.maximum(weights, _LEAST_WEIGHT)
            covariance = np.asarray(np.linalg.inv(basis.columns.T * weights @ basis.columns), dtype=float)
            working = MeanFit(
                basis,
                self.likelihood,
                np.zeros(basis.size),
                covariance,
                1.0,
                self.log_likelihood,
                np.zeros(0),
                scores / np.sqrt(weights),
                weights,
            )
            found.append(strongest_curvature(working, columns, self.data.clusters))
        return most_evident(found)

    def model_based(self, request: Request) -> Inference:
        return likelihood_inference(self.likelihood, self.fit, request)

    def average(self, design_rows: Floats, weights: Floats | None, offset: float = 0.0) -> Linearised:
        rows = design_rows @ self.data.basis.to_coefficients
        shares = np.full(len(rows), 1 / len(rows)) if weights is None else weights
        own = np.maximum(shares @ self.probabilities(rows), 1e-300)
        others = (1 - np.eye(len(own))) @ own
        return Linearised(np.log(own / others), self.gradients(rows, shares) / (own * others)[:, None])

    def inverse_link(self, values: Floats) -> Floats:
        return np.asarray(special.expit(values))

    def measures(self, inference: Inference) -> FitStatistics:
        return pseudo_r2(self.log_likelihood, self.totals)

    def diagnostics(self) -> Diagnostics:
        return Diagnostics(float(self.influence.cooks_distance.max()), None, {})

    def few_events(self, rarer: float, subject: str) -> list[Concern]:
        needed = max(FEW_EVENTS, EVENTS_A_SLOPE * (self.data.basis.size - 1))
        if rarer >= needed:
            return []
        message = (
            f"{subject} {rarer:.0f} times, and a model of this size needs {needed}, so odds ratios are unstable. "
            "Use fewer predictors, or merge categories."
        )
        return [Concern("few-events", message, int(rarer))]

    def _cooks_distance(self, information: Floats) -> Floats:
        """The size of the Newton step that leaving out each row would start."""
        scores = self.likelihood.unit_scores(self.coordinates, np.arange(self.fit.n))
        distances = np.einsum("ij,ij->i", scores @ self.fit.covariance, scores)
        # Without the only row of a category there is no such model to step towards.
        is_alone = self.totals[self.data.y.astype(np.intp)] == 1
        largest = np.argsort(np.where(is_alone, -1, distances))[
            max(is_alone.sum(), self.fit.n - _MOST_SCRUTINISED) :
        ]
        for row, roots in zip(
            largest, self.likelihood.information_roots(self.coordinates, largest), strict=True
        ):
            pulls = self.fit.covariance @ roots.T
            kept = np.linalg.pinv(np.eye(len(roots)) - roots @ pulls, 1e-8, hermitian=True)
            step = self.fit.covariance @ scores[row] + pulls @ kept @ (scores[row] @ pulls)
            distances[row] = step @ information @ step
        return np.asarray(distances / len(self.coordinates))
