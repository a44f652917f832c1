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
from reportgen.stats.mixed.search import Minimum, ThetaStrides, first_theta, minimise
from reportgen.stats.mixed.summary import Optimum, summarise
from reportgen.stats.mixed.terms import Effects, Term
from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats

# Past this SD in log odds, nearly every unit has only one outcome, and the approximation fails.
LARGEST_BINARY_SD = 5.0  # beyond it, Laplace's approximation can double the estimates
_DIFFERENCE = 1e-4  # in the linear predictor


def fit_laplace(
    distribution: Distribution,
    outcome: Literal["binary", "count"],
    fixed: Floats,
    y: Floats,
    random: Sequence[Effects],
    offset: Floats | None = None,
    *,
    trials: Floats | None = None,
) -> MixedFit:
    """`fixed` is `Basis.columns`. With `trials`, y is a proportion of them, as in `GlmLikelihood`."""
    p = fixed.shape[1]
    several_trials = trials is not None and trials.max() > 1
    layout = Layout(checked_terms(fixed, y, random, "count" if several_trials else outcome))
    likelihood = GlmLikelihood(fixed, y, distribution, offset, trials)
    first = _without_random_effects(likelihood)
    deviance = _Deviance(layout, likelihood, first, outcome == "binary")
    try:
        point = np.concatenate([first, first_theta(layout.terms, None)])
        minimum = minimise(deviance.value_and_gradient, point, deviance.strides)
        mode = deviance.mode(minimum.point)
    except np.linalg.LinAlgError:
        raise NoConvergence from None
    spread_out = np.linalg.norm(minimum.point[p:]) > LARGEST_BINARY_SD
    if outcome == "binary" and (spread_out or np.all((mode.eta > 0) == y)):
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
        joint_covariance=_joint_covariance(layout.terms, minimum, p),
        degrees=between_within(fixed, layout.terms),
        sigma=None,
        log_likelihood=distribution.constant(y) - mode.deviance / 2,
        reml=False,
        parameters=len(minimum.point),
        fitted=fitted,
        residuals=y - fitted,
        pearson_residuals=mode.scores / np.sqrt(np.maximum(mode.weights, 1e-300)),
        **vars(summary),
    )


def _without_random_effects(likelihood: GlmLikelihood) -> Floats:
    """Fixed effects that separate the outcome here do so at any variance of the random effects."""
    with np.errstate(divide="ignore"):
        start = likelihood.first_guess()
    try:
        return likelihood.maximise(start)
    except NotConverged:
        raise Separated(within_units=False) from None


def _joint_covariance(terms: list[Term], minimum: Minimum, p: int) -> Floats:
    """By the delta method, from theta to the cells of each term's covariance."""
    spreads = [minimum.spread[:p]]
    for term in terms:
        root = term.to_given @ term.root(minimum.point[p:])
        halves = [term.to_given @ term.root(step) @ root.T for step in minimum.spread[p:].T]
        spreads.append(np.column_stack([(half + half.T).ravel() for half in halves]))
    spread = np.vstack(spreads)
    return np.asarray(spread @ spread.T)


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
        self._fixed, self._base = likelihood.columns, likelihood.eta
        self._trials = 1.0 if likelihood.trials is None else likelihood.trials
        self._transposed = layout.design.T
        self._last = np.zeros(layout.size)  # the latest spherical modes, from which the next search starts
        self._theta_strides = ThetaStrides(layout.terms, float(likelihood.weights(first).sum()))

    def strides(self, point: Floats) -> Floats:
        mode = self.mode(point)
        theta = mode.elimination.theta
        # Each stage of the search starts here, so one that runs towards an infinite variance ends here.
        if self._binary and np.linalg.norm(theta) > 20 * LARGEST_BINARY_SD:
            raise Separated(within_units=True)
        weighted = mode.weights[:, None] * self._fixed
        right = self._transposed @ weighted
        information = weighted.T @ self._fixed - right.T @ mode.elimination.solve(right).effects
        of_fixed = np.linalg.inv(np.linalg.cholesky(2 * information)).T
        return np.asarray(linalg.block_diag(of_fixed, self._theta_strides(theta)))

    def mode(self, point: Floats) -> _Mode:
        """Newton's method on the random effects alone."""
        layout, p = self._layout, self._fixed.shape[1]
        base, theta = self._base(point[:p]), point[p:]
        spherical = self._last
        eta = base + layout.design @ (layout.pattern.matrix(theta) @ spherical)
        value, scores = self._penalised(eta, spherical)
        if not value <= (cold := self._penalised(base, 0 * spherical))[0]:
            spherical, eta, (value, scores) = 0 * spherical, base, cold
        last_change = np.inf
        for _ in range(100):
            weights = self._weights(eta)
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
        return float(spherical @ spherical - 2 * np.sum(self._trials * kernel)), self._trials * scores

    def _weights(self, eta: Floats) -> Floats:
        return self._trials * self._distribution.curvature(self._y, eta)

    def value_and_gradient(self, point: Floats) -> tuple[float, Floats]:
        layout, mode = self._layout, self.mode(point)
        inverse = mode.elimination.invert()
        # The determinant also moves with the weights, which follow the modes.
        above, below = self._weights(mode.eta + _DIFFERENCE), self._weights(mode.eta - _DIFFERENCE)
        pull = layout.quadratic_forms(inverse.by_unit, inverse.crossed) * (above - below) / (2 * _DIFFERENCE)
        answer = mode.elimination.solve((self._transposed @ pull)[:, None])
        pull -= mode.weights * (layout.design @ answer.effects[:, 0])
        rows, columns = layout.pattern.rows, layout.pattern.columns
        totals = (self._transposed @ mode.scores)[rows]
        by_entry = (answer.slack[rows, 0] - 2 * totals) * mode.spherical[columns]
        by_entry += totals * answer.spherical[columns, 0]
        by_theta = inverse.gradient + layout.pattern.gradient(by_entry, mode.elimination.theta)
        return mode.deviance, np.concatenate([(pull - 2 * mode.scores) @ self._fixed, by_theta])
