"""The plain arrays that a model's plots and casewise table draw from. Each is computed when it is first wanted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from reportgen.analyses.regression.averaging import Settings, averaged_column, probe_points
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.means import averaged, with_limits
from reportgen.analyses.regression.outline import Outline
from reportgen.analyses.regression.slopes import Slope
from reportgen.data.design import untransformed
from reportgen.families.fitted import DiagnosticPlot, PlotWords
from reportgen.support.arrays import Floats, Ints

_MOST_AVERAGED = 2000  # rows behind each point of a curve


class PlotData:
    def __init__(self, model: FittedModel) -> None:
        self._model = model

    @property
    def outline(self) -> Outline:
        """Without any values, so that text and tables cannot compute from them."""
        design = self._model.design
        variables = {name: replace(each, values=np.zeros(0)) for name, each in design.variables.items()}
        return replace(self._model.outline, design=replace(design, variables=variables))

    @property
    def cases(self) -> Ints:
        return self._model.input.cases

    @property
    def happens_once(self) -> bool:
        return self._model.outline.outcome_kind == "count" and self._model.fit.data.happens_once

    def values(self, name: str) -> Floats:
        return self._model.design.variables[name].values

    def spread(self, name: str) -> float:
        """The SD on the scale of the variable's effect."""
        base, *others = self._model.design.bases(name)
        return float(self.values(name).std(ddof=1)) if others else self._model.design.moments[base][1]

    def probe_points(self, name: str) -> dict[str, float]:
        return probe_points(self._model.design, name)

    @property
    def observed(self) -> Floats:
        """The outcome, as a rate or proportion if it has an exposure or trials."""
        spec, outcome = self._model.input.plan.spec, self._model.outline.outcome.values
        size = spec.exposure or spec.trials
        return outcome / self.values(size) * self._model.outline.rate_step if size else outcome

    @property
    def predicted(self) -> Floats | None:
        """On the scale of the outcome as it was recorded."""
        fit = self._model.fit
        if fit.fitted_values is None:
            return None
        fitted = untransformed(self._model.design.formula.outcome, fit.fitted_values)
        return fitted if fit.data.trials is None else fitted * fit.data.trials

    @property
    def units(self) -> Ints | None:
        """Of the first random grouping."""
        return next((block.units for block in self._model.fit.data.random), None)

    @property
    def largest_cluster(self) -> float:
        """Its share of the rows; 0 without clusters."""
        clusters = self._model.fit.data.clusters
        return 0.0 if clusters is None else float(np.bincount(clusters).max() / len(clusters))

    def closest_number(self, name: str) -> tuple[str, float]:
        """The other numeric predictor that correlates most with this one, on their scales in the model, and r."""
        design = self._model.design
        values = {
            each: design.base_values(design.bases(each)[0])
            for each in design.formula.predictors
            if not design.variables[each].levels
        }
        own = values.pop(name)
        found = ((each, float(np.corrcoef(own, other)[0, 1])) for each, other in values.items())
        return max(found, key=lambda each: abs(each[1]), default=("", 0.0))

    def units_by_level(self, factor: str) -> Ints:
        """How many clusters or units, or else rows, have each level."""
        codes, clusters = self.values(factor).astype(np.intp), self._model.fit.data.clusters
        clusters = self.units if clusters is None else clusters
        return np.bincount(codes if clusters is None else np.unique([codes, clusters], axis=1)[0])

    def adjusted(self, shown: Sequence[str]) -> Floats:
        """The outcome with what the other predictors add to each row replaced by its average."""
        model, design = self._model, self._model.design
        slopes = model.fit.equations[0][1:] @ model.fit.coordinates
        values = {name: variable.values for name, variable in design.variables.items()}
        y = model.fit.data.y
        for column, slope in zip(design.columns, slopes, strict=True):
            if not set(column.term.variables) <= set(shown):
                y = y - slope * (
                    design.column_values(column, values) - averaged_column(model.outline, column, shown)
                )
        return untransformed(design.formula.outcome, y)

    def bins(self, name: str, count: int) -> Ints:
        """Each row's group, among at most `count` of similar size."""
        cuts = np.quantile(self.values(name), np.linspace(0, 1, count + 1)[1:-1])
        bins = np.unique(np.searchsorted(cuts, self.values(name)), return_inverse=True)[1]
        # Ties can leave a row or two on their own, which then join a neighbour.
        is_large = np.bincount(bins) >= len(bins) / count / 3
        return np.asarray(np.maximum(np.cumsum(is_large) - 1, 0)[bins])

    def binned(self, name: str, count: int) -> tuple[Floats, Floats]:
        """The proportion or rate in groups of rows with similar values, after their mean value.

        With other predictors, it stands to the curve as the group's events do to their fitted number.
        """
        model, x, predicted = self._model, self.values(name), self.predicted
        assert predicted is not None
        bins = self.bins(name, count)
        weights = np.ones(len(x)) if model.fit.data.sizes is None else model.fit.data.sizes
        # As in the fit of a negative binomial model, large counts must not outweigh the rest.
        damping = 1 / (1 + predicted / (model.fit.statistics(model.inference).theta or np.inf))
        sizes, events, expected = (
            np.bincount(bins, each * damping) for each in (weights, model.outline.outcome.values, predicted)
        )
        at = np.bincount(bins, x * weights * damping) / sizes
        if len(model.design.formula.predictors) == 1:
            return at, events / sizes * model.outline.rate_step
        at = np.array([np.median(x[bins == each]) for each in range(len(at))])  # a mean follows one far row
        curve = self.fitted([{name: value} for value in at.tolist()])[0, 0]
        if model.outline.outcome_kind == "count":
            return at, curve * events / expected
        shift = special.logit(events / sizes) - special.logit(expected / sizes)
        return at, special.expit(special.logit(curve) + shift)

    def fitted(self, settings: Sequence[Settings]) -> Floats:
        """By category, then estimate and limits, then setting."""
        found = averaged(self._model, settings, self._averaged_rows)
        return np.stack([with_limits(self._model, each) for each in found], axis=-1)

    @cached_property
    def _averaged_rows(self) -> Ints | slice:
        model, basis = self._model, self._model.fit.data.basis
        if model.design.n <= _MOST_AVERAGED or model.outline.outcome_kind == "measure":
            return slice(None)
        slopes = model.fit.equations[0][1:] @ model.fit.coordinates
        order = np.argsort(basis.columns[:, 1:] @ (basis.centered_design @ slopes))
        spaced = (np.arange(_MOST_AVERAGED) + 0.5) * len(order) / _MOST_AVERAGED
        return np.asarray(order[spaced.astype(int)])

    def slope_along(self, of: str, level: str, by: str, grid: Floats) -> tuple[Floats, Floats, Floats]:
        contrasts = Slope(self._model, of, level, by).contrasts(grid)
        return contrasts @ self._model.fit.coordinates, *self._model.inference.band(contrasts)

    def added_variables(self) -> Iterator[tuple[Floats, Floats]]:
        """For each design column of a least-squares fit, its residuals and the outcome's, given the other columns."""
        fit = self._model.fit
        if fit.least_squares:
            for contrast in fit.equations[0][1:]:
                x = fit.data.basis.columns @ (contrast / (contrast @ contrast))
                yield x, x * (contrast @ fit.coordinates) + fit.least_squares.residuals

    def diagnostic_plot(
        self, term_names: dict[str, str], categories: tuple[str, ...], seed: int
    ) -> DiagnosticPlot:
        unit, level = self._model.outline.outcome.unit, self._model.inference.level
        words = PlotWords(unit, level, seed, self.cases, term_names, categories)
        return self._model.fit.diagnostic_plot(words)

    def roc_curve(self) -> tuple[Floats, Floats] | None:
        return self._model.fit.roc_curve()
