"""Simple slopes and Johnson–Neyman limits."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.averaging import probe_points, spread_points
from reportgen.analyses.regression.curves import significant_sign
from reportgen.analyses.regression.effects import effect, effect_rows
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.results import Effect, JohnsonNeyman, SimpleSlopes
from reportgen.errors import InputError
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Inestimable
from reportgen.support.arrays import Floats

_GRID = 201


@dataclass(frozen=True, eq=False)
class Slope:
    """The effect of a number, or of one level against its reference, as a function of a moderator."""

    model: FittedModel
    of: str
    level: str  # empty for a number
    by: str

    def row(self, moderator: float) -> Floats:
        return effect_rows(self.model, Term((Part(self.of),)), {self.by: moderator})[self.level]

    def contrasts(self, moderator: Floats) -> Floats:
        return np.array([self.row(value) for value in moderator.tolist()]) @ self.model.fit.equations[0]

    @property
    def span(self) -> tuple[float, float]:
        """Where the moderator has data, in both groups if two are compared."""
        design = self.model.design
        values, factor = design.variables[self.by].values, design.variables[self.of]
        compared = [
            i
            for i, each in enumerate(factor.levels)
            if each.key == self.level or each == design.reference(self.of)
        ]
        groups = [values[factor.values == index] for index in compared] or [values]
        return float(max(group.min() for group in groups)), float(min(group.max() for group in groups))


def simple_slopes(run: Run, model: FittedModel) -> dict[str, dict[str, SimpleSlopes]]:
    slopes: dict[str, dict[str, SimpleSlopes]] = {}
    for asked in model.input.plan.spec.simple_slopes:
        levels = list(effect_rows(model, Term((Part(asked.of),)), {}))
        for level in levels:
            key = f"{asked.of}[{level}]" if len(levels) > 1 else asked.of
            slopes.setdefault(key, {})[asked.by] = _checked(run, Slope(model, asked.of, level, asked.by))
    return slopes


def _checked(run: Run, slope: Slope) -> SimpleSlopes:
    """A product can stand in for a curve, and then gives a region a sign that its own rows contradict."""
    found = _probe(slope)
    if not (regions := found.johnson_neyman) or not regions.limits or slope.level:
        return found
    model, formula = slope.model, slope.model.design.formula
    plain = replace(
        formula,
        terms=tuple(each for each in formula.terms if not {slope.of, slope.by} <= set(each.variables)),
    )
    moderator, opposed = model.design.variables[slope.by].values, dict[str, Effect]()
    for index, (low, high) in enumerate(pairwise([-np.inf, *regions.limits, np.inf])):
        with suppress(Inestimable, InputError):
            if sign := regions.signs[index]:
                refitted = for_check(
                    run, model, plain, np.flatnonzero((low < moderator) & (moderator <= high))
                )
                own = effect(refitted, Term((Part(slope.of),)), {})
                if significant_sign(refitted, own) == -sign:
                    opposed[str(index)] = own
    return replace(found, johnson_neyman=replace(regions, opposed=opposed))


def _probe(slope: Slope) -> SimpleSlopes:
    model, design = slope.model, slope.model.design
    moderator = design.variables[slope.by]
    if moderator.kind != "numeric":
        return SimpleSlopes(
            {key: model.estimate(slope.row(at)) for key, at in probe_points(design, slope.by).items()},
            None,
            None,
        )
    values = spread_points(design, slope.by)
    if two_valued := len(observed := np.unique(moderator.values)) == 2:
        values |= {f"{value:.15g}": float(value) for value in observed}
    at = {key: model.estimate(slope.row(value)) for key, value in values.items()}
    low, high = slope.span
    # Without the predictor's own term, its slope is one coefficient rescaled and has the same p everywhere.
    varies = sum(slope.of in column.term.variables for column in design.columns) > 1
    solvable = varies and not two_valued and low < high and all(estimate.test for estimate in at.values())
    beyond = not all(low <= value <= high for value in values.values())
    return SimpleSlopes(
        at, values, _johnson_neyman(slope) if solvable else None, (low, high) if beyond else None
    )


def _johnson_neyman(slope: Slope) -> JohnsonNeyman:
    """Solves p = α with the model's own test, so that it holds for profile and bootstrap inference too."""
    from scipy.optimize import brentq  # slow to import

    inference, coordinates = slope.model.inference, slope.model.fit.coordinates

    def estimate(value: float) -> float:
        return float(slope.contrasts(np.array([value]))[0] @ coordinates)

    def excess_p(value: float) -> float:
        contrast = slope.contrasts(np.array([value]))[0]
        return (inference.test_of(contrast).p if contrast.any() else 1) - (1 - inference.level)

    # p is monotone between the slope's zeros and the peaks of its Wald ratio, so no stretch is missed.
    grid = np.linspace(*slope.span, _GRID)
    precision = 1e-10 * np.ptp(grid)
    contrasts = slope.contrasts(grid)
    ratios = contrasts @ coordinates / np.maximum(inference.standard_errors(contrasts), 1e-300)
    crossings = np.flatnonzero(ratios[:-1] * ratios[1:] < 0)
    zeros = [brentq(estimate, grid[i], grid[i + 1], xtol=precision) for i in crossings]
    turns = grid[1:-1][np.diff(np.sign(np.diff(np.abs(ratios)))) != 0]
    knots = sorted({*grid[:: _GRID // 4].tolist(), *zeros, *turns.tolist()})
    rejects = {knot: excess_p(knot) < 0 for knot in knots}
    limits = [brentq(excess_p, a, b, xtol=precision) for a, b in pairwise(knots) if rejects[a] != rejects[b]]
    edges = [knots[0], *limits, knots[-1]]
    middles = [(low + high) / 2 for low, high in pairwise(edges)]
    moderator = slope.model.design.variables[slope.by].values
    return JohnsonNeyman(
        limits=tuple(limits),
        signs=tuple(int(np.sign(estimate(middle))) if excess_p(middle) < 0 else 0 for middle in middles),
        shares=tuple((np.histogram(moderator, edges)[0] / len(moderator)).tolist()),
        low=knots[0],
        high=knots[-1],
    )
