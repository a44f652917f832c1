"""The simple effects that make up an interaction or a curve."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from reportgen.analyses.regression.averaging import Derivative, mean_row, probe_points
from reportgen.analyses.regression.crude import signs
from reportgen.analyses.regression.effects import effect, effect_rows
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.results import Breakdown, Effect, Probe, Turn
from reportgen.data.design import Design, transformed, untransformed
from reportgen.formula.terms import Part, Term

_MOST_PROBES = 40
# A turn or crossing is well inside the data if it has this share of the rows on each side.
_TURN_EDGE, _CROSSING_EDGE = 0.1, 0.05
_FEWEST_ON_A_SIDE = 5
_FEW_VALUES = 12
_GRID = 50


def breakdowns(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Of each interaction that the spec probes, and of the focal interactions and curves that are significant."""
    outline = model.outline
    by_group = list(_curves_by_group(model, effects))
    yield from by_group
    for key, term in outline.focal_terms.items():
        if any(each.speaks_for(term.variables) for each in by_group):
            continue
        plain = all(part.power == 1 for part in term.parts)
        asked = [
            each.of
            for each in outline.plan.spec.simple_slopes
            if plain and {each.of, each.by} == set(term.variables)
        ]
        for of in dict.fromkeys(asked):
            by = [name for name in term.variables if name != of]
            yield _with_crossing(model, _breakdown(model, key, of, by, with_mean=True))
        if asked or not model.is_significant(effects[key].test):
            continue
        if len(term.parts) == 1 and not plain:
            if term.parts[0].power == _highest_significant_power(model, term.variables[0], effects):
                yield _curve(model, key, term)
        elif len(term.parts) > 1 and plain:
            # The slope of a number is the easiest to describe, and then a difference between two groups.
            # Two occasions make a change; of more, readers ask how the groups compared at each.
            known = model.design.variables
            of = min(
                term.variables,
                key=lambda name: (
                    name not in outline.focus,
                    min(len(known[name].levels), 3),
                    known[name].within == (len(known[name].levels) > 2),
                    len(known[name].levels),
                ),
            )
            by = [name for name in term.variables if name != of]
            if math.prod(len(model.design.variables[name].levels) or 2 for name in by) <= _MOST_PROBES:
                yield (first := _with_crossing(model, _breakdown(model, key, of, by, with_mean=False)))
                yield from _other_way_round(model, first, effects)


def _curves_by_group(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Where a curve differs between groups, the average curve is that of none of them."""
    design, terms = model.design, model.outline.effect_terms
    significant = [
        term for key, term in model.outline.focal_terms.items() if model.is_significant(effects[key].test)
    ]
    for name in dict.fromkeys(part.variable for term in significant for part in term.parts if part.power > 1):
        moderators = {
            each for term in terms.values() if name in term.variables for each in term.variables
        } - {name}
        products = [term for term in significant if name in term.variables and len(term.parts) > 1]
        factor = min(moderators, default=name)
        if len(moderators) > 1 or not products or model.categories or not design.variables[factor].levels:
            continue
        rows = [
            row
            for term in terms.values()
            if set(term.variables) == {name, factor}
            for row in effect_rows(model, term, {}).values()
        ]
        power = max(part.power for term in significant for part in term.parts if part.variable == name)
        probes = list[Probe]()
        for level, code in probe_points(design, factor).items():
            own = design.variables[name].values[design.variables[factor].values == code]
            points = np.unique(np.clip(_ends(model, name, power), own.min(), own.max())).tolist()
            probes += _along(model, name, points, {factor: level}, {factor: code})
        test = model.inference.joint_test(model.in_all_equations(np.array(rows)))
        if model.is_significant(test) and len(probes) <= _MOST_PROBES:
            yield Breakdown(effect_key(products[-1]), name, (factor, name), tuple(probes), test=test)


def _other_way_round(
    model: FittedModel, first: Breakdown, effects: Mapping[str, Effect]
) -> Iterator[Breakdown]:
    """The moderator's own effects, if either predictor's run both ways, so that an average would mislead.

    Two groups' lines are said to cross instead, and an experiment has its cell means.
    """
    names, outline = (first.of, *first.by), model.outline
    sizes = {len(model.design.variables[name].levels) for name in names}
    are_focal = all(name in outline.focus and name in effects for name in names)
    if len(names) == 2 and are_focal and sizes in ({0}, {2}) and not outline.is_experiment:
        second = _breakdown(model, first.effect, first.by[0], [first.of], with_mean=False)
        if any(_runs_both_ways(model, each, effects[each.of]) for each in (first, second)):
            yield second


def _runs_both_ways(model: FittedModel, found: Breakdown, on_average: Effect) -> bool:
    """Whether its ends differ in sign, and one has a verdict that the average lacks."""
    whole = [on_average, found.probes[0].effect, found.probes[-1].effect]
    for own in [[(each.equations or {})[name] for each in whole] for name in model.categories] or [whole]:
        average, *ends = (sign for each in own for sign in signs(each, 1 - model.inference.level).values())
        if (own[1].estimate or 0) * (own[2].estimate or 0) < 0 and set(ends) - {0, average}:
            return True
    return False


def _breakdown(model: FittedModel, key: str, of: str, by: list[str], with_mean: bool) -> Breakdown:
    probes = []
    for points in product(*(_points(model.design, name, with_mean).items() for name in by)):
        at = {name: value for name, (_, value) in zip(by, points, strict=True)}
        positions = {name: position for name, (position, _) in zip(by, points, strict=True)}
        values = {name: value for name, value in at.items() if not model.design.variables[name].levels}
        probes.append(Probe(positions, values, effect(model, Term((Part(of),)), at)))
    return Breakdown(key, of, tuple(by), tuple(probes))


def _highest_significant_power(model: FittedModel, name: str, effects: Mapping[str, Effect]) -> int:
    return max(
        term.parts[0].power
        for key, term in model.outline.effect_terms.items()
        if term.variables == (name,) and model.is_significant(effects[key].test)
    )


def _curve(model: FittedModel, key: str, term: Term) -> Breakdown:
    """It is probed near its ends, and well beyond any turn."""
    name = term.variables[0]
    turns = () if model.categories else tuple(_turns(model, name))
    cuts = [turn.at for turn in turns if turn.is_inside]
    values, points = model.design.variables[name].values, _ends(model, name, term.parts[0].power)
    sides = [
        values[(low <= values) & (values < high)] for low, high in pairwise([-math.inf, *cuts, math.inf])
    ]
    if cuts and all(map(len, sides)):
        low, *between, high = (float(np.median(side)) for side in sides)
        points = [min(points[0], low), *between, max(points[-1], high)]
    else:
        turns = tuple(replace(turn, is_inside=False) for turn in turns)
    return Breakdown(key, name, (name,), tuple(_along(model, name, points, {}, {})), turns)


def _ends(model: FittedModel, name: str, power: int) -> list[float]:
    """Where rows are groups, the ends are those of the trials: few may lie in the outer rows."""
    values, trials = model.design.variables[name].values, model.fit.data.trials
    shares = [0.1, 0.5, 0.9] if power > 2 else [0.1, 0.9]
    ends = np.quantile(values, shares, method="nearest" if trials is None else "inverted_cdf", weights=trials)
    return [float(each) for each in (np.unique(ends) if np.ptp(ends) else (values.min(), values.max()))]


def _along(
    model: FittedModel, name: str, points: list[float], group: dict[str, str], at: dict[str, float]
) -> Iterator[Probe]:
    for position, point in zip(["low", *["mean"] * (len(points) - 2), "high"], points, strict=False):
        slope = effect(model, Term((Part(name),)), at | {name: point})
        yield Probe(group | {name: position}, {name: point}, slope)


def _turns(model: FittedModel, name: str) -> Iterator[Turn]:
    from scipy.optimize import brentq  # slow to import

    design, coefficients = model.design, model.fit.equations[0] @ model.fit.coordinates

    def slope(at: float) -> float:
        return float(mean_row(model.outline, {name: Derivative()}, {name: at}) @ coefficients)

    values = design.variables[name].values
    distinct = np.unique(values)
    for low, high in pairwise(np.linspace(values.min(), values.max(), _GRID).tolist()):
        if (slope(low) > 0) != (slope(high) > 0):
            at = float(brentq(slope, low, high, xtol=1e-12 * (high - low)))
            below = int(np.count_nonzero(values < at))
            # Among many values, one or two beyond a turn are no stretch of curve, however many rows they have.
            beyond = min(np.count_nonzero(distinct < at), np.count_nonzero(distinct > at))
            if beyond > 2 or len(distinct) <= _FEW_VALUES:
                yield Turn(at, slope(low) > 0, below / design.n, _is_well_inside(design, below, _TURN_EDGE))


def _with_crossing(model: FittedModel, found: Breakdown) -> Breakdown:
    """Two groups' lines cross where the difference between the groups changes sign."""
    if len(found.by) > 1:
        return found
    of, by = (model.design.variables[name] for name in (found.of, *found.by))
    along = found
    if len(by.levels) == 2 and not of.levels:
        along = _breakdown(model, found.effect, by.id, [of.id], with_mean=False)
    return replace(found, crossing=_crossing(model.design, along))


def _crossing(design: Design, found: Breakdown) -> float | None:
    """An effect that is a straight line in its one numeric moderator."""
    of, name, probes = found.of, found.by[0], found.probes
    first, last = probes[0].effect.estimate, probes[-1].effect.estimate
    parts = {
        part
        for term in design.formula.terms
        if of in term.variables
        for part in term.parts
        if part.variable == name
    }
    if not probes[0].values or [part.power for part in parts] != [1]:
        return None
    if first is None or last is None or first == last:
        return None
    base = parts.pop().base
    low, high = transformed(base, np.array([probes[0].values[name], probes[-1].values[name]]))
    on_own_scale = low - first * (high - low) / (last - first)
    is_inside = _is_well_inside(
        design, int(np.count_nonzero(design.base_values(base) < on_own_scale)), _CROSSING_EDGE
    )
    return float(untransformed(base, np.array(on_own_scale))) if is_inside else None


def _is_well_inside(design: Design, rows_below: int, edge: float) -> bool:
    return min(rows_below, design.n - rows_below) >= max(edge * design.n, _FEWEST_ON_A_SIDE)


def _points(design: Design, name: str, with_mean: bool) -> dict[str, float]:
    points, variable = probe_points(design, name), design.variables[name]
    if variable.levels:
        return points
    if len(observed := np.unique(variable.values)) == 2:
        return {"low": float(observed[0]), "high": float(observed[1])}
    return {position: value for position, value in points.items() if with_mean or position != "mean"}
