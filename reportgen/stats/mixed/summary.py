"""Turns the optimum of either kind of model into what is reported: variances, modes, influence and R²."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.mixed.elimination import Elimination
from reportgen.stats.mixed.results import TermFit
from reportgen.stats.mixed.terms import Grouping, Term
from reportgen.support.arrays import Floats

_SINGULAR = 1e-4  # lme4's threshold for an SD relative to the error's, here of standardised columns


@dataclass(frozen=True, eq=False)
class Optimum:
    """The weighted least-squares problem that holds at the estimates."""

    elimination: Elimination
    fixed: Floats
    coordinates: Floats
    effects: Floats
    weights: Floats
    scores: Floats  # weights × working residuals
    sigma: float  # 1 where the distribution fixes it


@dataclass(frozen=True, eq=False)
class Summary:
    terms: tuple[TermFit, ...]
    residual_df: float
    r2_marginal: float
    r2_conditional: float
    icc: float | None


def summarise(optimum: Optimum, error_variance: float) -> Summary:
    layout = optimum.elimination.layout
    roots = {term: optimum.sigma * _rounded_root(term, optimum.elimination.theta) for term in layout.terms}
    variances = {term: float(np.sum(root**2)) for term, root in roots.items()}  # averaged over the rows
    of_units = sum(variance for term, variance in variances.items() if not term.grouping.is_rows)
    unexplained = sum(variances.values()) + error_variance
    explained = float(optimum.coordinates[1:] @ optimum.coordinates[1:]) / (len(optimum.fixed) - 1)
    only_intercepts = all(term.is_intercept for term in layout.terms)
    influence = _Influence(optimum)
    fits = []
    for term, root in roots.items():
        given = term.to_given @ root
        # Rounding must not leave a trace of a variance, with a correlation of its own, where there is none.
        given[
            np.linalg.norm(given, axis=1) < 1e-8 * np.linalg.norm(term.to_given, axis=1) * optimum.sigma
        ] = 0
        modes = optimum.effects[layout.positions[term]] @ term.to_given.T
        fits.append(
            TermFit(
                units=term.grouping.labels,
                covariance=given @ given.T,
                standardised=root @ root.T / optimum.sigma**2,
                singular=root.shape[1] < term.width,
                modes=np.where(given.any(axis=1), modes, 0.0),
                cooks_distance=influence.cooks_distance(term.grouping),
                icc=variances[term] / unexplained if only_intercepts else None,
            )
        )
    return Summary(
        terms=tuple(fits),
        residual_df=len(optimum.fixed) - influence.total_leverage(),
        r2_marginal=explained / (explained + unexplained),
        r2_conditional=(explained + of_units) / (explained + unexplained),
        icc=of_units / unexplained if only_intercepts else None,
    )


def _rounded_root(term: Term, theta: Floats) -> Floats:
    """A root without the directions in which the term does not vary."""
    axes, sds, _ = np.linalg.svd(term.root(theta))
    return np.asarray((axes * sds)[:, sds >= _SINGULAR])


class _Influence:
    def __init__(self, optimum: Optimum) -> None:
        self._optimum, self._layout = optimum, optimum.elimination.layout
        weighted = optimum.weights[:, None] * optimum.fixed
        self._absorbed = optimum.elimination.solve(self._layout.design.T @ weighted).effects
        self._left = optimum.fixed - self._layout.design @ self._absorbed  # what the random effects leave
        self._unscaled = np.linalg.inv(weighted.T @ self._left)

    def total_leverage(self) -> float:
        inverse = self._optimum.elimination.invert()
        random = self._layout.quadratic_forms(inverse.by_unit, inverse.crossed)
        fixed = np.einsum("ij,ij->i", self._left @ self._unscaled, self._left)
        return float(self._optimum.weights @ (random + fixed))

    def cooks_distance(self, grouping: Grouping) -> Floats:
        """A unit takes with it its rows, its own effects and those of the units inside it."""
        optimum, staying = self._optimum, self._absorbed.copy()
        for term, positions in self._layout.positions.items():
            if term.grouping.lies_within(grouping):
                staying[positions] = 0
        rows = optimum.fixed - self._layout.design @ staying
        scores = grouping.sums(optimum.scores[:, None] * rows)
        shifts = scores @ self._unscaled
        lengths = np.einsum("ij,ij->i", scores, shifts)
        # The unit's share of the information along its own shift, by which the shift falls short.
        by_row = shifts[grouping.codes]
        own = (
            optimum.weights * np.einsum("ij,ij->i", rows, by_row) * np.einsum("ij,ij->i", self._left, by_row)
        )
        leverage = np.bincount(grouping.codes, own) / np.where(lengths > 0, lengths, np.inf)
        slack = np.where(leverage < 1 - 1e-8, 1 - leverage, np.nan)
        return np.asarray(lengths / (slack * optimum.sigma) ** 2 / len(self._unscaled))
