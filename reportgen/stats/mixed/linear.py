"""Linear mixed models, by the deviance that is left when the fixed effects and sigma are profiled out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.stats.mixed.checks import checked_terms
from reportgen.stats.mixed.degrees import Satterthwaite
from reportgen.stats.mixed.elimination import Elimination, Solution
from reportgen.stats.mixed.failures import NoConvergence, NoResidualVariation
from reportgen.stats.mixed.layout import Layout
from reportgen.stats.mixed.results import MixedFit
from reportgen.stats.mixed.search import Minimum, ThetaStrides, first_theta, minimise
from reportgen.stats.mixed.summary import Optimum, summarise
from reportgen.stats.mixed.terms import Effects
from reportgen.support.arrays import Floats

_NO_ERROR = 1e-9  # a share of the least-squares error variance; below it, cross-products have too few digits
_MANY_CROSSED = 300  # random effects, past which each gradient is slow


def fit_linear(
    fixed: Floats,
    y: Floats,
    random: Sequence[Effects],
    offset: Floats | None = None,
    *,
    reml: bool = True,
    start: MixedFit | None = None,
) -> MixedFit:
    """`fixed` is `Basis.columns`. `start`, a fit with much the same random terms, shortens the search."""
    n, p = fixed.shape
    offset = np.zeros(n) if offset is None else offset
    layout = Layout(checked_terms(fixed, y - offset, random, "continuous"))
    # Only the least-squares residuals are modelled, so that a large mean or effect costs no precision.
    least_squares = (y - offset) @ fixed
    rest = y - offset - fixed @ least_squares
    if np.linalg.norm(rest) <= 1e-13 * np.linalg.norm(y):
        raise NoResidualVariation
    deviance = _Deviance(layout, fixed, rest, reml)
    minimum = deviance.minimum(first_theta(layout.terms, start))
    best = deviance.profile(minimum.point)

    sigma = math.sqrt(best.squares / deviance.df)
    coordinates = least_squares - best.combination[:-1]
    effects = best.solution.effects @ best.combination
    residuals = rest + fixed @ best.combination[:-1] - layout.design @ effects
    optimum = Optimum(best.elimination, fixed, coordinates, effects, np.ones(n), residuals, sigma)
    summary = summarise(optimum, sigma**2)
    return MixedFit(
        coordinates=coordinates,
        covariance=sigma**2 * best.unscaled,
        degrees=_satterthwaite(best, minimum, deviance.df),
        sigma=sigma,
        log_likelihood=-best.deviance / 2,
        reml=reml,
        parameters=p + len(minimum.point) + 1,
        fitted=y - residuals,
        residuals=residuals,
        pearson_residuals=residuals / sigma,
        **vars(summary),
    )


@dataclass(frozen=True, eq=False)
class _Profile:
    elimination: Elimination
    solution: Solution  # for the columns of the design and the outcome
    combination: Floats  # of those columns, that gives the marginal residuals
    unscaled: Floats  # the covariance of the fixed effects, over the error variance
    squares: float  # the penalised sum of squares
    deviance: float


class _Deviance:
    def __init__(self, layout: Layout, fixed: Floats, y: Floats, reml: bool) -> None:
        n, p = fixed.shape
        columns = np.column_stack([fixed, y])
        self.df = n - p if reml else n
        self._layout, self._reml = layout, reml
        self._products = layout.cross_products(np.ones(n))
        self._right, self._gram = layout.design.T @ columns, columns.T @ columns
        self._strides = ThetaStrides(layout.terms, n)

    def minimum(self, theta: Floats) -> Minimum:
        costly = self._layout.crossed.size > _MANY_CROSSED
        try:
            return minimise(self._value_and_gradient, theta, self._checked_strides, costly=costly)
        except np.linalg.LinAlgError:
            raise NoConvergence from None

    def _checked_strides(self, theta: Floats) -> Floats:
        """Each stage of the search starts here, so one that runs towards an error variance of 0 ends here."""
        if theta @ theta > 1 / _NO_ERROR:
            raise NoResidualVariation
        return self._strides(theta)

    def profile(self, theta: Floats) -> _Profile:
        elimination = Elimination(self._layout, self._products, theta)
        solution = elimination.solve(self._right)
        gram = self._gram - self._right.T @ solution.effects
        pivots = np.diag(np.linalg.cholesky(gram)) ** 2
        unscaled = np.linalg.inv(gram[:-1, :-1])
        deviance = elimination.log_determinant + self.df * (1 + math.log(2 * math.pi * pivots[-1] / self.df))
        if self._reml:
            deviance += np.log(pivots[:-1]).sum()
        combination = np.append(-unscaled @ gram[:-1, -1], 1.0)
        return _Profile(elimination, solution, combination, (unscaled + unscaled.T) / 2, pivots[-1], deviance)

    def _value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        profile, pattern = self.profile(theta), self._layout.pattern
        by_gram = np.outer(profile.combination, profile.combination) * self.df / profile.squares
        if self._reml:
            by_gram[:-1, :-1] += profile.unscaled
        slack, spherical = profile.solution.slack, profile.solution.spherical @ by_gram
        by_entry = np.einsum("ij,ij->i", slack[pattern.rows], spherical[pattern.columns])
        return profile.deviance, profile.elimination.invert().gradient - 2 * pattern.gradient(by_entry, theta)


def _satterthwaite(best: _Profile, minimum: Minimum, df: int) -> Satterthwaite:
    """Sigma follows theta along the profile, and what is left of its error is independent, with these df."""
    pattern, slack, spherical = best.elimination.layout.pattern, best.solution.slack, best.solution.spherical
    by_theta = []
    for parameter in range(len(minimum.point)):
        entries = pattern.parameters == parameter
        half = slack[pattern.rows[entries]].T @ spherical[pattern.columns[entries]]
        loss = half + half.T  # minus the derivative of the Gram matrix
        of_squares = best.combination @ loss @ best.combination / best.squares
        by_theta.append(best.unscaled @ loss[:-1, :-1] @ best.unscaled - of_squares * best.unscaled)
    changes = np.tensordot(minimum.spread, np.array(by_theta), axes=(0, 0))
    return Satterthwaite(best.unscaled, np.concatenate([changes, [math.sqrt(2 / df) * best.unscaled]]))
