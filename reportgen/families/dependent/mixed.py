"""A fitted mixed model of any family, and the linear one."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from reportgen.families.bases import EVIDENCE
from reportgen.families.dependent.base import FittedDependent
from reportgen.families.dependent.plots import mixed_plot, normal_panels
from reportgen.families.fitted import DiagnosticPlot, Influence, PlotWords, Request
from reportgen.families.identity import FittedIdentity
from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern, Diagnostics, FitStatistics, RandomEffects
from reportgen.stats.fit import MeanFit
from reportgen.stats.inference import Inference
from reportgen.stats.least_squares import fit_least_squares
from reportgen.stats.mixed.degrees import BetweenWithin, Satterthwaite
from reportgen.stats.mixed.linear import fit_linear
from reportgen.stats.mixed.results import MixedFit
from reportgen.stats.mixed.terms import Effects
from reportgen.stats.residuals import Curvature, most_evident, shapiro_wilk, strongest_curvature
from reportgen.stats.results import Interval
from reportgen.stats.spread import breusch_pagan, has_thin_cells
from reportgen.support.arrays import Floats

_SD_RATIO = 1.8


@dataclass(frozen=True, eq=False)
class MixedInference(Inference):
    """Each contrast has its own degrees of freedom, which depend on its fixed effects alone."""

    degrees: Satterthwaite | BetweenWithin
    fixed: int  # how many of the coordinates

    def df_of(self, contrast: Floats) -> float:
        return self.degrees.df(contrast[: self.fixed])

    def joint_df(self, hypothesis: Floats) -> float:
        return self.degrees.joint_df(hypothesis[:, : self.fixed])


def effects_of(data: ModelData) -> list[Effects]:
    return [Effects(block.units, block.columns) for block in data.random]


_FEWEST_CLUSTERS = 10
_GROSS = 0.2  # a share of the residual variation


class FittedMixed(FittedDependent):
    influence: Influence

    def __init__(self, data: ModelData, fit: MixedFit) -> None:
        self.data, self.fit = data, fit
        self.coordinates, self.covariance = fit.coordinates, fit.covariance
        self.equations = (data.basis.to_coefficients,)
        self.fitted_values = fit.fitted
        self.terms = list(zip(data.random, fit.terms, strict=True))
        self.influence = self._of_most_influential_grouping()

    def _of_most_influential_grouping(self) -> Influence:
        of_units = [(block, term) for block, term in self.terms if len(term.units) < self.fit.n]
        block, term = max(
            of_units or self.terms, key=lambda pair: np.nan_to_num(pair[1].cooks_distance, nan=1.0).max()
        )
        return Influence(term.cooks_distance, None, block.grouping)

    def inference(self, request: Request) -> Inference:
        degrees, covariance = self.fit.degrees, self.covariance
        method = "satterthwaite" if isinstance(degrees, Satterthwaite) else "between-within"
        return MixedInference(
            self.coordinates,
            covariance,
            covariance,
            request.level,
            method,
            None,
            degrees,
            self.data.basis.size,
        )

    def measures(self) -> FitStatistics:
        fit = self.fit
        return FitStatistics(
            sigma=fit.sigma, icc=fit.icc, r2_marginal=fit.r2_marginal, r2_conditional=fit.r2_conditional
        )

    def diagnostics(self) -> Diagnostics:
        defined = self.influence.cooks_distance[np.isfinite(self.influence.cooks_distance)]
        return Diagnostics(float(defined.max()) if len(defined) else None, None, {})

    def _may_curve(self) -> Iterator[MeanFit]:
        """Fits without random effects, whose residuals would show a curve."""
        yield fit_least_squares(self.data.basis, self.fit.pearson_residuals)

    def curvature(self, candidates: Iterable[Floats]) -> Curvature | None:
        """With the grouping of fewest units as the cluster. Very few could show no curve, so then it must be gross."""
        data, columns = self.data, list(candidates)
        units = min((block.units for block in data.random), key=lambda own: own.max())
        are_few = units.max() + 1 < _FEWEST_CLUSTERS
        tried = (strongest_curvature(fit, columns, None if are_few else units) for fit in self._may_curve())
        return most_evident(each for each in tried if each and (each.share > _GROSS or not are_few))

    def random_effects(self) -> dict[str, RandomEffects]:
        """A correlation with an effect that does not vary is undefined, and left out."""
        found: dict[str, RandomEffects] = {}
        for block, term in self.terms:
            own = found.setdefault(block.grouping, RandomEffects(len(term.units), {}, {}))
            own.sd.update(zip(block.keys, term.sd.tolist(), strict=True))
            for (row, first), (column, second) in combinations(enumerate(block.keys), 2):
                if math.isfinite(correlation := float(term.correlations[row, column])):
                    own.correlations[f"{first},{second}"] = correlation
        return found

    def concerns(self, inference: Inference) -> list[Concern]:
        singular = tuple(dict.fromkeys(block.grouping for block, term in self.terms if term.singular))
        if not singular:
            return []
        message = f"The fit is singular: among the random effects of {' and '.join(map(repr, singular))}, "
        if any(len(block.keys) > 1 for block, term in self.terms if term.singular):
            message += (
                "a variance is 0 or one follows from the others. You may drop their correlations with '||'."
            )
        else:
            message += "a variance is 0."
        message += " Keep the model if the design calls for it."
        return [Concern("singular", message, variables=singular)]

    def variance_weights(self, design_rows: Floats) -> Floats:
        """For each row, the weights on `covariance_cells` that give the variance of its random effects."""
        weights = []
        for from_design, remainder in self._random_columns:
            columns = design_rows @ from_design
            weights.append((columns[:, :, None] * columns[:, None] + remainder).reshape(len(columns), -1))
        return np.hstack(weights)

    @property
    def covariance_cells(self) -> Floats:
        return np.concatenate([term.covariance.ravel() for term in self.fit.terms])

    @cached_property
    def _random_columns(self) -> list[tuple[Floats, Floats]]:
        """How each block's columns follow from a design row, and the mean products of what does not."""
        basis, found = self.data.basis, []
        for block in self.data.random:
            overlap = basis.columns.T @ block.columns
            left = block.columns - basis.columns @ overlap
            found.append((basis.to_coefficients @ overlap, left.T @ left / len(left)))
        return found


class FittedLinearMixed(FittedMixed, FittedIdentity):
    def __init__(self, data: ModelData) -> None:
        super().__init__(data, fit_linear(data.basis.columns, data.y, effects_of(data)))

    def inference(self, request: Request) -> Inference:
        """A variance cannot be negative, so pairs that correlate negatively would be tested as independent rows."""
        usual = super().inference(request)
        if not (self.data.is_paired and self.fit.terms[0].singular):
            return usual
        units, columns = self.data.random[0].units, self.data.basis.columns
        scores = columns * (self.data.y - columns @ self.coordinates)[:, None]
        pairs = len(units) // 2
        covariance = np.diag([pairs * np.bincount(units, each).var(ddof=1) for each in scores.T])
        return Inference(self.coordinates, covariance, covariance, request.level, usual.method, pairs - 1)

    def maximum_likelihood(self) -> tuple[float, int]:
        data = self.data
        fit = fit_linear(data.basis.columns, data.y, effects_of(data), reml=False, start=self.fit)
        return fit.log_likelihood, fit.parameters

    def prediction_interval(self, design_row: Floats, offset: float, inference: Inference) -> Interval | None:
        """For one observation of a new unit."""
        assert self.fit.sigma is not None
        of_units = float(self.variance_weights(np.atleast_2d(design_row))[0] @ self.covariance_cells)
        return self.normal_prediction(design_row, offset, of_units + self.fit.sigma**2, inference)

    def diagnostics(self) -> Diagnostics:
        return replace(super().diagnostics(), shapiro_wilk=shapiro_wilk(self.fit.residuals))

    def _may_curve(self) -> Iterator[MeanFit]:
        # Large differences between units would drown a curve that each of them has.
        return (fit_least_squares(self.data.basis, y) for y in (self.data.y, self.fit.residuals))

    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot:
        panels = normal_panels(self.fit.fitted, self.fit.residuals, "Residual", self.data.logged, words)
        return mixed_plot(panels, "", self.terms, words)

    def concerns(self, inference: Inference) -> list[Concern]:
        singular = [] if self.data.is_paired else super().concerns(inference)
        return singular + self.nonnormality(self.fit.residuals) + self._unequal_spread()

    def _unequal_spread(self) -> list[Concern]:
        if self.data.basis.size == 1 or has_thin_cells(self.data.basis):
            return []
        if not (found := breusch_pagan(fit_least_squares(self.data.basis, self.fit.residuals))):
            return []
        test, ratio = found
        start = (
            "Put"
            if self.data.logged
            else "If the spread grows with the mean, model ln of the outcome; or else put"
        )
        message = (
            "The residuals' spread is very unequal, but the model pools it. "
            f"{start} 'cluster' in place of the random effects, if there are 20 units or more. Any slope then "
            "compares units with each other too, and can change much."
        )
        return (
            [Concern("heteroscedasticity", message, ratio, test)]
            if test.p < EVIDENCE and ratio > _SD_RATIO
            else []
        )
