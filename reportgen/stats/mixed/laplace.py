"""Logistic and Poisson mixed models by Laplace's approximation, as glmer fits them with nAGQ = 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import linalg

from reportgen.stats.glm import GlmLikelihood
from reportgen.stats.likelihood import Distribution
from reportgen.stats.mixed.checks import checked_terms
from reportgen.stats.mixed.degrees import between_within
from reportgen.stats.mixed.elimination import Elimination
from reportgen.stats.mixed.failures import NoConvergence, Separated
from reportgen.stats.mixed.layout import Layout
from reportgen.stats.mixed.results import MixedFit
from reportgen.stats.mixed.search import ThetaStrides, first_theta, minimise
from reportgen.stats.mixed.summary import Optimum, summarise
from reportgen.stats.mixed.terms import Effects
from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats

# Past this SD in log odds, nearly every unit has only one outcome, and the approximation fails.
LARGEST_BINARY_SD = 10.0
_DIFFERENCE = 1e-4  # in the linear predictor


def fit_laplace(
    distribution: Distribution,
    outcome: Literal["binary", "count"],
    fixed: Floats,
    y: Floats,
    random: Sequence[Effects],
    offset: Floats | None = None,
    *,
    start: MixedFit | None = None,
) -> MixedFit:
    """`fixed` is `Basis.columns`. `start`, a fit with much the same random terms, shortens the search."""
    n, p = fixed.shape
    offset = np.zeros(n) if offset is None else offset
    layout = Layout(checked_terms(fixed, y, random, outcome))
    likelihood = GlmLikelihood(distribution, fixed, y, offset)
    first = _without_random_effects(likelihood)
    deviance = _Deviance(layout, likelihood, first, outcome == "binary")
    try:
        point = np.concatenate([first, first_theta(layout.terms, start)])
        minimum = minimise(deviance.value_and_gradient, point, deviance.strides)
        mode = deviance.mode(minimum.point)
    except np.linalg.LinAlgError:
        raise NoConvergence from None
    spread_out = np.linalg.norm(minimum.point[p:]) > LARGEST_BINARY_SD
    if outcome == "binary" and (spread_out or np.all((mode.eta > 0) == (y > 0))):
        raise Separated(within_units=True)

    coordinates, spread = minimum.point[:p], minimum.spread[:p]
    if np.linalg.matrix_rank(spread) < p:
        raise NoConvergence
    optimum = Optimum(mode.elimination, fixed, coordinates, mode.effects, mode.weights, mode.scores, 1.0)
    summary = summarise(optimum, math.pi**2 / 3 if outcome == "binary" else math.log1p(1 / y.mean()))
    fitted = distribution.mean(mode.eta)
    return MixedFit(
        coordinates=coordinates,
        covariance=spread @ spread.T,
        degrees=between_within(fixed, layout.terms),
        sigma=None,
        log_likelihood=distribution.constant(y) - mode.deviance / 2,
        reml=False,
        parameters=len(minimum.point),
        linear_predictor=mode.eta,
        fitted=fitted,
        residuals=y - fitted,
        pearson_residuals=mode.scores / np.sqrt(np.maximum(mode.weights, 1e-300)),
        **vars(summary),
    )


def _without_random_effects(likelihood: GlmLikelihood) -> Floats:
    """Fixed effects that separate the outcome here do so at any variance of the random effects."""
    n, p = likelihood.columns.shape
    start = np.zeros(p)
    with np.errstate(divide="ignore"):
        start[0] = likelihood.distribution.start(likelihood.y, likelihood.offset) * n**0.5
    try:
        return likelihood.maximise(start)
    except NotConverged:
        raise Separated(within_units=False) from None


@dataclass(frozen=True, eq=False)
class _Mode:
    elimination: Elimination
    effects: Floats
    spherical: Floats
    eta: Floats
    scores: Floats
    weights: Floats
    deviance: float


class _Deviance:
    """A point holds the coordinates of the fixed effects, then theta."""

    def __init__(self, layout: Layout, likelihood: GlmLikelihood, first: Floats, binary: bool) -> None:
        self._layout, self._binary = layout, binary
        self._distribution, self._y = likelihood.distribution, likelihood.y
        self._fixed, self._offset = likelihood.columns, likelihood.offset
        self._transposed = layout.design.T
        self._last = np.zeros(layout.size)  # the latest spherical modes, from which the next search starts
        weights = self._distribution.curvature(self._y, self._fixed @ first + self._offset)
        self._theta_strides = ThetaStrides(layout.terms, float(weights.sum()))

    def strides(self, point: Floats) -> Floats:
        mode = self.mode(point)
        theta = mode.elimination.theta
        # Each stage of the search starts here, so one that runs towards an infinite variance ends here.
        if self._binary and np.linalg.norm(theta) > 10 * LARGEST_BINARY_SD:
            raise Separated(within_units=True)
        weighted = mode.weights[:, None] * self._fixed
        right = self._transposed @ weighted
        information = weighted.T @ self._fixed - right.T @ mode.elimination.solve(right).effects
        of_fixed = np.linalg.inv(np.linalg.cholesky(2 * information)).T
        return np.asarray(linalg.block_diag(of_fixed, self._theta_strides(theta)))

    def mode(self, point: Floats) -> _Mode:
        """Newton's method on the random effects alone."""
        layout, p = self._layout, self._fixed.shape[1]
        base, theta = self._fixed @ point[:p] + self._offset, point[p:]
        spherical = self._last
        eta = base + layout.design @ (layout.pattern.matrix(theta) @ spherical)
        value, scores = self._penalised(eta, spherical)
        if not value <= (cold := self._penalised(base, 0 * spherical))[0]:
            spherical, eta, (value, scores) = 0 * spherical, base, cold
        last_change = np.inf
        for _ in range(100):
            weights = self._distribution.curvature(self._y, eta)
            elimination = Elimination(layout, layout.cross_products(weights), theta)
            target = elimination.solve((self._transposed @ (weights * (eta - base) + scores))[:, None])
            step, move = target.spherical[:, 0] - spherical, base + layout.design @ target.effects[:, 0] - eta
            change = np.abs(move).max()
            if not np.isfinite(change):
                break
            if change < 1e-10 or last_change < 1e-6:  # each step squares the error, down to rounding
                self._last, deviance = spherical + step, value + elimination.log_determinant
                effects, scores = target.effects[:, 0], scores - weights * move
                return _Mode(elimination, effects, self._last, eta + move, scores, weights, deviance)
            for _ in range(40):
                new_value, scores = self._penalised(eta + move, spherical + step)
                if new_value <= value or change < 1e-3:
                    break
                step, move = step / 2, move / 2
            else:
                break
            spherical, eta, value, last_change = spherical + step, eta + move, new_value, change
        raise NoConvergence

    def _penalised(self, eta: Floats, spherical: Floats) -> tuple[float, Floats]:
        kernel, scores = self._distribution.kernel_and_score(self._y, eta)
        return float(spherical @ spherical - 2 * kernel.sum()), scores

    def value_and_gradient(self, point: Floats) -> tuple[float, Floats]:
        layout, mode = self._layout, self.mode(point)
        inverse = mode.elimination.invert()
        # The determinant also moves with the weights, which follow the modes.
        above, below = (
            self._distribution.curvature(self._y, mode.eta + h) for h in (_DIFFERENCE, -_DIFFERENCE)
        )
        pull = layout.quadratic_forms(inverse.by_unit, inverse.crossed) * (above - below) / (2 * _DIFFERENCE)
        answer = mode.elimination.solve((self._transposed @ pull)[:, None])
        pull -= mode.weights * (layout.design @ answer.effects[:, 0])
        rows, columns = layout.pattern.rows, layout.pattern.columns
        totals = (self._transposed @ mode.scores)[rows]
        by_entry = (answer.slack[rows, 0] - 2 * totals) * mode.spherical[columns]
        by_entry += totals * answer.spherical[columns, 0]
        by_theta = inverse.gradient + layout.pattern.gradient(by_entry, mode.elimination.theta)
        return mode.deviance, np.concatenate([(pull - 2 * mode.scores) @ self._fixed, by_theta])
