"""Simple slopes and Johnson–Neyman limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.results import JohnsonNeyman, SimpleSlopes
from reportgen.analysis.summary import effect
from reportgen.data.dataset import Level
from reportgen.data.design import transformed, untransformed
from reportgen.formula.terms import Part
from reportgen.stats.distributions import find_root
from reportgen.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Slope:
    """The effect of one predictor, or of one level against its reference, as a function of a moderator."""

    model: FittedModel
    of: Part
    level: Level | None
    by: Part

    @property
    def key(self) -> str:
        """A factor with more than two levels has a slope for each."""
        several = len(self.model.design.variables[self.of.variable].levels) > 2
        return f"{self.of.variable}[{self.level.key}]" if self.level and several else self.of.variable

    def contrasts(self, moderator: Floats) -> Floats:
        design = self.model.design
        variable = design.variables[self.of.variable]
        if self.level:
            ends = [
                float(variable.levels.index(level)) for level in (design.reference(variable.id), self.level)
            ]
            run = 1.0
        else:
            ends = [float(variable.values.min()), float(variable.values.max())]
            run = float(np.ptp(transformed(self.of, np.array(ends))))
        low, high = (design.rows_at({variable.id: end, self.by.variable: moderator}) for end in ends)
        return (high - low) / run @ self.model.fit.basis.to_coefficients[1:]


def requested_slopes(model: FittedModel) -> Iterator[Slope]:
    design = model.design
    for request in dict.fromkeys(model.input.spec.simple_slopes):
        joint = next(term for term in design.formula.terms if {request.of, request.by} <= set(term.variables))
        of, by = (
            next(p for p in joint.parts if p.variable == name).base for name in (request.of, request.by)
        )
        levels = design.variables[request.of].levels
        if not levels:
            yield Slope(model, of, None, by)
        yield from (Slope(model, of, level, by) for level in levels if level != design.reference(request.of))


def simple_slopes(model: FittedModel) -> dict[str, dict[str, SimpleSlopes]]:
    slopes: dict[str, dict[str, SimpleSlopes]] = {}
    for slope in requested_slopes(model):
        slopes.setdefault(slope.key, {})[slope.by.variable] = _probe(slope)
    return slopes


def _probe(slope: Slope) -> SimpleSlopes:
    design = slope.model.design
    moderator = design.variables[slope.by.variable]
    if moderator.levels:
        values = {level.key: float(index) for index, level in enumerate(moderator.levels)}
    else:
        mean, sd = design.moments[slope.by]
        points = untransformed(slope.by, np.array([mean - sd, mean, mean + sd]))
        values = dict(zip(("low", "mean", "high"), points.tolist(), strict=True))
        if len(observed := np.unique(moderator.values)) == 2:  # then only these two values can occur
            values |= {f"{value:.15g}": float(value) for value in observed}
    contrasts = slope.contrasts(np.array(list(values.values())))
    at = {key: effect(slope.model, contrast) for key, contrast in zip(values, contrasts, strict=True)}
    if moderator.levels:
        return SimpleSlopes(at, None, None)
    # Without the predictor's own term, its slope is one coefficient rescaled and has the same p everywhere.
    varies = sum(slope.of.variable in column.term.variables for column in design.columns) > 1
    continuous = varies and len(values) == 3 and all(estimate.test for estimate in at.values())
    return SimpleSlopes(at, values, _johnson_neyman(slope, moderator.values) if continuous else None)


def _johnson_neyman(slope: Slope, moderator: Floats) -> JohnsonNeyman:
    """Solves p = α with the model's own test, so that it holds for profile and bootstrap inference too."""
    inference, coordinates = slope.model.inference, slope.model.fit.coordinates

    def estimate(value: float) -> float:
        return float(slope.contrasts(np.array([value]))[0] @ coordinates)

    def excess_p(value: float) -> float:
        contrast = slope.contrasts(np.array([value]))[0]
        return (inference.test_of(contrast).p if contrast.any() else 1) - (1 - inference.level)

    # p is monotone between the slope's zeros and the peaks of its Wald ratio, so no stretch is missed.
    grid = np.linspace(moderator.min(), moderator.max(), 401)
    contrasts = slope.contrasts(grid)
    ratios = contrasts @ coordinates / np.maximum(inference.standard_errors(contrasts), 1e-300)
    zeros = [find_root(estimate, grid[i], grid[i + 1]) for i in np.flatnonzero(ratios[:-1] * ratios[1:] < 0)]
    turns = grid[1:-1][np.diff(np.sign(np.diff(np.abs(ratios)))) != 0]
    knots = sorted({*grid[::100].tolist(), *zeros, *turns.tolist()})
    excess = {knot: excess_p(knot) for knot in knots}
    limits = [
        find_root(excess_p, a, b, 1e-10) for a, b in pairwise(knots) if (excess[a] < 0) != (excess[b] < 0)
    ]
    edges = [knots[0], *limits, knots[-1]]
    middles = [(low + high) / 2 for low, high in pairwise(edges)]
    return JohnsonNeyman(
        limits=tuple(limits),
        signs=tuple(int(np.sign(estimate(middle))) if excess_p(middle) < 0 else 0 for middle in middles),
        shares=tuple((np.histogram(moderator, edges)[0] / len(moderator)).tolist()),
    )
