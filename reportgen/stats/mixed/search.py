"""Finds the minimum of a deviance, and confirms it by the Hessian."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.stats.mixed.failures import NoConvergence
from reportgen.stats.mixed.results import MixedFit
from reportgen.stats.mixed.terms import Term
from reportgen.support.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]  # the deviance and its gradient

_ROUNDS = 30
_FIRST_ITERATIONS = 6  # before the strides, which a poor start misjudges, are measured again
_DIFFERENCE, _FORWARD = 1e-3, 2e-5  # in strides
_FLAT = 1e-8  # a curvature, in strides
_CONVERGED = 1e-8  # twice the deviance left to gain: the estimates are then within 0.0001 standard errors
_FIRST_SD = 0.5  # relative to the error's


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Floats
    spread: Floats  # spread @ spread.T is the covariance of the point: twice the inverse Hessian


def first_theta(terms: list[Term], start: MixedFit | None) -> Floats:
    """Takes from an earlier fit the covariance of each term that has the same position and width."""
    earlier = start.terms if start else ()
    theta = []
    for index, term in enumerate(terms):
        root = _FIRST_SD * np.eye(term.width)
        if index < len(earlier) and len(earlier[index].sd) == term.width:
            # A root with a column of zeros has no gradient that could lead away from it.
            values, vectors = np.linalg.eigh(earlier[index].standardised)
            values = np.maximum(values, 1e-4 * max(values[-1], 1.0))
            root = np.linalg.cholesky(vectors * values @ vectors.T)
        theta.append(root[np.tril_indices(term.width)])
    return np.concatenate(theta)


class ThetaStrides:
    """Guesses the change in each parameter over which the deviance has a curvature of 1."""

    def __init__(self, terms: list[Term], total_weight: float) -> None:
        self._terms, self._total_weight = terms, total_weight
        self._inside = [
            [other for other in terms if other is not term and other.grouping.lies_within(term.grouping)]
            for term in terms
        ]

    def __call__(self, theta: Floats) -> Floats:
        strides = []
        for term, inside in zip(self._terms, self._inside, strict=True):
            noise = 1 / self._total_weight
            noise += sum(other.root(theta)[0, 0] ** 2 / other.grouping.count for other in inside)
            variances = np.sum(term.root(theta) ** 2, axis=1) / term.grouping.count + noise
            strides.append(np.sqrt(variances / 3)[np.tril_indices(term.width)[0]])
        return np.diag(np.concatenate(strides))


def minimise(
    objective: Objective, point: Floats, strides: Callable[[Floats], Floats], *, costly: bool = False
) -> Minimum:
    """`strides` gives a matrix whose columns are steps of about a standard error from a point.

    The Hessian of a `costly` objective takes half as many gradients, and is right to about four digits.
    """
    objective = _guarded(objective)
    with np.errstate(all="ignore"):
        point = _descend(objective, point, strides(point), _FIRST_ITERATIONS)[0]
        frame = strides(point)
        for _ in range(_ROUNDS):
            point, value, gradient = _descend(objective, point, frame, 100 + 5 * len(point))
            frame = strides(point)
            hessian = _hessian(objective, point, frame, gradient if costly else None)
            if not np.isfinite(value) or not np.isfinite(hessian).all():
                break
            curvatures, axes = np.linalg.eigh(hessian)
            frame = frame @ axes / np.sqrt(np.maximum(np.abs(curvatures), _FLAT))
            slopes = gradient @ frame
            if (
                curvatures[0] < -_FLAT
                and (lower := _escape(objective, point, value, frame[:, 0])) is not None
            ):
                point, frame = lower, strides(lower)
                continue
            curved = curvatures > _FLAT
            newton = point - frame[:, curved] @ slopes[curved]
            if slopes @ slopes < _CONVERGED:
                return Minimum(newton, 2**0.5 * frame[:, curved])
            # Near the minimum, rounding hides the gain from a line search, but the gradient still shows it.
            if slopes @ slopes < 1e-2 and np.linalg.norm(objective(newton)[1] @ frame) < np.linalg.norm(
                slopes
            ):
                point = newton
    raise NoConvergence


def _guarded(objective: Objective) -> Objective:
    """A trial step may go where the deviance cannot be computed."""

    def guarded(point: Floats) -> tuple[float, Floats]:
        try:
            value, gradient = objective(point)
        except (np.linalg.LinAlgError, NoConvergence):
            value = np.inf
        return (value, gradient) if np.isfinite(value) else (np.inf, np.full(len(point), np.nan))

    return guarded


def _descend(
    objective: Objective, point: Floats, frame: Floats, iterations: int
) -> tuple[Floats, float, Floats]:
    from scipy.optimize import minimize  # slow to import

    best = (point, np.inf, np.full(len(point), np.nan))

    def in_frame(steps: Floats) -> tuple[float, Floats]:
        nonlocal best
        trial = point + frame @ steps
        value, gradient = objective(trial)
        if value < best[1]:
            best = (trial, value, gradient)
        if not np.isfinite(value):
            return best[1] + 1e3, np.zeros(len(point))  # a finite wall, which the line search backs away from
        return value, gradient @ frame

    options = {"maxiter": iterations, "maxcor": 50, "gtol": 2e-5, "ftol": 1e-15, "maxls": 15}
    minimize(in_frame, np.zeros(len(point)), jac=True, method="L-BFGS-B", options=options)
    return best


def _hessian(objective: Objective, point: Floats, frame: Floats, gradient: Floats | None) -> Floats:
    """By forward differences from the gradient at the point, or without it by central ones."""
    if gradient is None:
        changes = [objective(point + step)[1] - objective(point - step)[1] for step in _DIFFERENCE * frame.T]
        hessian = np.array(changes) @ frame / (2 * _DIFFERENCE)
    else:
        changes = [objective(point + step)[1] - gradient for step in _FORWARD * frame.T]
        hessian = np.array(changes) @ frame / _FORWARD
    return np.asarray((hessian + hessian.T) / 2)


def _escape(objective: Objective, point: Floats, value: float, direction: Floats) -> Floats | None:
    """A lower point along a direction that curves down, such as away from a variance wrongly at zero."""
    for length in 4.0 ** -np.arange(7):
        for trial in (point + length * direction, point - length * direction):
            if objective(trial)[0] < value - _CONVERGED:
                return np.asarray(trial)
    return None
