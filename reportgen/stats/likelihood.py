"""The log-likelihood of a generalised linear model in basis coordinates, and Newton's method on it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from reportgen.stats.results import NotConverged
from reportgen.support.arrays import Floats

_BLOCK = 16_384  # rows at a time, so that a pass over a large file stays in the processor's cache


class Distribution(Protocol):
    def mean(self, eta: Floats) -> Floats: ...

    def start(self, y: Floats, offset: Floats) -> float:
        """A first guess at the intercept."""

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        """Each row's log-likelihood without its constant, and the derivative in eta."""

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        """Minus the second derivative in eta. It is the expected information when y is the mean."""

    def constant(self, y: Floats) -> float: ...

    def cdf(self, y: Floats, mean: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Likelihood:
    distribution: Distribution
    columns: Floats
    y: Floats
    offset: Floats
    repeats: Floats | None = None  # how often each row counts, in a resample

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coordinates))
        for rows in self._blocks():
            columns = self.columns[rows]
            kernel, score = self.distribution.kernel_and_score(
                self.y[rows], columns @ coordinates + self.offset[rows]
            )
            if self.repeats is not None:
                kernel, score = kernel * self.repeats[rows], score * self.repeats[rows]
            value += float(kernel.sum())
            gradient += score @ columns
        return value, gradient

    def curvature(self, coordinates: Floats) -> Floats:
        total = np.zeros((len(coordinates), len(coordinates)))
        for rows in self._blocks():
            columns = self.columns[rows]
            weights = self.distribution.curvature(self.y[rows], columns @ coordinates + self.offset[rows])
            if self.repeats is not None:
                weights = weights * self.repeats[rows]
            total += (columns.T * weights) @ columns
        return total

    def _blocks(self) -> list[slice]:
        return [slice(start, start + _BLOCK) for start in range(0, len(self.y), _BLOCK)]

    def climb(self, start: Floats, free: Floats, curvature: Floats | None, tolerance: float) -> "Summit":
        """The maximum over start + free @ anything. A curvature is reused for as long as it converges fast."""
        with np.errstate(all="ignore"):
            point, last_gain = start, np.inf
            value, gradient = self.value_and_gradient(point)
            for _ in range(200):
                if not np.isfinite(value):
                    break
                step = None if curvature is None else _newton_step(curvature, gradient, free)
                if step is None or gradient @ step > last_gain / 50:
                    curvature = self.curvature(point)
                    step = _newton_step(curvature, gradient, free)
                if step is None or curvature is None:
                    break
                gain = float(gradient @ step)
                if gain <= tolerance:
                    return Summit(point + step, value + gain / 2, gradient - curvature @ step)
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
        rough = self.climb(start, np.eye(len(start)), None, 1e-12).point
        curvature = self.curvature(rough)
        # Towards an infinite estimate the likelihood only flattens out, which passes for convergence. There,
        # either the curvature is lost in rounding or one more step still moves some rows a long way.
        values = np.linalg.eigvalsh(curvature)
        if values[0] <= 1e-14 * values[-1]:
            raise NotConverged
        polished = self.climb(rough, np.eye(len(start)), curvature, np.inf).point
        if np.any(np.abs(self.columns @ (polished - rough)) > 1e-4 * (1 + np.abs(self.columns @ rough))):
            raise NotConverged
        return polished


@dataclass(frozen=True, eq=False)
class Summit:
    point: Floats
    value: float
    gradient: Floats  # zero along the free directions


def _newton_step(curvature: Floats, gradient: Floats, free: Floats) -> Floats | None:
    if not np.all(np.isfinite(curvature)):
        return None
    values, vectors = np.linalg.eigh(free.T @ curvature @ free)
    directions = free @ vectors
    # Absolute values keep the step uphill where a penalised likelihood is not concave.
    values = np.maximum(np.abs(values), 1e-15 * np.max(np.abs(values), initial=1e-100))
    step: Floats = directions @ (gradient @ directions / values)
    return step
