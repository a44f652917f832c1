"""A log-likelihood in basis coordinates, and Newton's method on it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

import numpy as np

from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats, Ints

_BLOCK = 16_384  # rows at a time, so that a pass over a large file stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Maximum:
    point: Floats
    value: float
    gradient: Floats  # zero along the free directions


@dataclass(frozen=True, eq=False)
class Likelihood(ABC):
    columns: Floats  # of the basis
    y: Floats
    repeats: Floats | None = field(default=None, kw_only=True)  # how often each row counts, in a resample
    is_quadratic: ClassVar[bool] = False

    @abstractmethod
    def first_guess(self) -> Floats:
        """The fit without slopes."""

    @abstractmethod
    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]: ...

    @abstractmethod
    def information(self, coordinates: Floats) -> Floats:
        """Minus the second derivatives, without any penalty."""

    @abstractmethod
    def information_roots(self, coordinates: Floats, rows: Ints) -> Floats:
        """For each of these rows, one or more vectors whose outer products add up to its information."""

    @abstractmethod
    def unit_scores(self, coordinates: Floats, units: Ints) -> Floats:
        """Each unit's contribution to the gradient, without any penalty."""

    @abstractmethod
    def predictors(self, coordinates: Floats) -> Floats:
        """Rows × linear predictors, without offsets. There may be one set of coordinates for each row."""

    def curvature(self, coordinates: Floats) -> Floats:
        """What Newton's method divides by."""
        return self.information(coordinates)

    def safe_start(self, contrasts: Floats) -> Floats:
        """A point with a finite likelihood, at which these contrasts are zero."""
        return np.zeros(contrasts.shape[1])

    def maximise_along(
        self, start: Floats, free: Floats, curvature: Floats | None, tolerance: float
    ) -> Maximum:
        """The maximum over start + free @ anything. A curvature is reused for as long as it converges fast."""
        with np.errstate(all="ignore"):
            point, last_gain = start, np.inf
            value, gradient = self.value_and_gradient(point)
            root = None if curvature is None else _inverse_root(curvature, free)
            for _ in range(200):
                if not np.isfinite(value):
                    break
                if root is None or np.sum((gradient @ root) ** 2) > last_gain / 50:
                    curvature = self.curvature(point)
                    root = _inverse_root(curvature, free)
                if root is None or curvature is None:
                    break
                step = root @ (gradient @ root)
                gain = float(gradient @ step)
                if gain <= tolerance:
                    return Maximum(point + step, value + gain / 2, gradient - curvature @ step)
                for _ in range(60):
                    new_value, new_gradient = self.value_and_gradient(point + step)
                    if new_value >= value - 1e-13 * (1 + abs(value)):
                        break
                    step, gain = step / 2, 0.0  # a step that overshot asks for a fresh curvature
                else:
                    break
                point, value, gradient, last_gain = point + step, new_value, new_gradient, gain
        raise NotConverged

    def maximise(self, start: Floats) -> Floats:
        rough = self.maximise_along(start, np.eye(len(start)), None, 1e-12).point
        curvature = self.curvature(rough)
        # Towards an infinite estimate the likelihood only flattens out, which passes for convergence. There,
        # either the curvature is lost in rounding or one more step still moves some rows a long way.
        values = np.linalg.eigvalsh(curvature)
        if values[0] <= 1e-14 * values[-1]:
            raise NotConverged
        polished = self.maximise_along(rough, np.eye(len(start)), curvature, np.inf).point
        if np.any(np.abs(self.predictors(polished - rough)) > 1e-4 * (1 + np.abs(self.predictors(rough)))):
            raise NotConverged
        return polished

    def refit(self, coordinates: Floats, repeats: Floats) -> Floats:
        """The estimate for each row of repeat counts; infinite where it diverges."""
        estimates = np.empty((len(repeats), len(coordinates)))
        for index, counts in enumerate(repeats):
            try:
                estimates[index] = replace(self, repeats=counts).maximise(coordinates)
            except NotConverged:
                estimates[index] = np.inf
        return estimates

    def _blocks(self) -> list[slice]:
        return [slice(start, start + _BLOCK) for start in range(0, len(self.y), _BLOCK)]

    def _counted(self, values: Floats, rows: slice | Ints = slice(None)) -> Floats:
        """Values whose last axis runs over these rows, each times how often its row counts."""
        return values if self.repeats is None else values * self.repeats[rows]


def _inverse_root(curvature: Floats, free: Floats) -> Floats | None:
    """A square root of the curvature's inverse within the free directions."""
    if not np.all(np.isfinite(curvature)):
        return None
    values, vectors = np.linalg.eigh(free.T @ curvature @ free)
    directions = free @ vectors
    # Absolute values keep the step uphill where a penalised likelihood is not concave.
    values = np.maximum(np.abs(values), 1e-15 * np.max(np.abs(values), initial=1e-100))
    return np.asarray(directions / np.sqrt(values))


def sums_by_unit(columns: Floats, scores: Floats, units: Ints) -> Floats:
    return np.column_stack([np.bincount(units, column * scores) for column in columns.T])


class Distribution(Protocol):
    """Of a generalised linear model, with its link."""

    def mean(self, eta: Floats) -> Floats: ...

    def link(self, mean: Floats) -> Floats: ...

    def slope(self, eta: Floats) -> Floats:
        """The derivative of the mean."""

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        """Each row's log-likelihood without its constant, and the derivative in eta."""

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        """Minus the second derivative in eta. It is the expected information when y is the mean."""

    def constant(self, y: Floats) -> float: ...
