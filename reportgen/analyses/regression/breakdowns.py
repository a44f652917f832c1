"""The simple effects that make up an interaction or a curve."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from reportgen.analyses.regression import curves
from reportgen.analyses.regression.averaging import probe_points
from reportgen.analyses.regression.crude import signs
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.group_curves import curves_by_group
from reportgen.analyses.regression.results import Breakdown, Effect, Probe
from reportgen.data.design import Design, transformed, untransformed
from reportgen.formula.terms import Part, Term

_MOST_PROBES = 40
_EDGE = 0.05  # a crossing is well inside the data if it has this share of the rows on each side


def breakdowns(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Of each interaction that the spec probes, and of the focal interactions and curves that are significant."""
    outline = model.outline
    by_group = list(curves_by_group(model, effects))
    yield from by_group
    for key, term in outline.focal_terms.items():
        plain = all(part.power == 1 for part in term.parts)
        asked = [
            each.of
            for each in outline.plan.spec.simple_slopes
            if plain and {each.of, each.by} == set(term.variables)
        ]
        for of in dict.fromkeys(asked):
            by = [name for name in term.variables if name != of]
            yield (first := _with_crossing(model, _breakdown(model, key, of, by, with_mean=True)))
            if len(set(asked)) == 1 and not by_group and model.is_significant(effects[key].test):
                yield from _other_way_round(model, first, effects)
        is_told = asked or any(each.speaks_for(term.variables) for each in by_group)
        if is_told or not model.is_significant(effects[key].test):
            continue
        if len(term.parts) == 1 and not plain:
            if term.parts[0].power == _power_to_describe(model, term.variables[0], effects):
                yield curves.curve(model, key, term)
        elif len(term.parts) > 1 and plain:
            # The slope of a number is the easiest to describe, and then a difference between two groups.
            # Two occasions make a change; of more, readers ask how the groups compared at each.
            known = model.design.variables
            counts = sorted(len(known[name].levels) for name in term.variables)
            is_of_slopes = len(counts) == 2 and counts[0] == 0 and counts[1] > 2
            of = min(
                term.variables,
                key=lambda name: (
                    name not in outline.focus and not (is_of_slopes and not known[name].levels),
                    min(len(known[name].levels), 3),
                    known[name].within == (len(known[name].levels) > 2),
                    len(known[name].levels),
                ),
            )
            by = [name for name in term.variables if name != of]
            if math.prod(len(model.design.variables[name].levels) or 2 for name in by) <= _MOST_PROBES:
                found = _breakdown(model, key, of, by, with_mean=False)
                if (
                    len(counts) == 2
                    and all(counts)
                    and by[0] in outline.focus
                    and not _has_finding(model, found)
                ):
                    turned = _breakdown(model, key, by[0], [of], with_mean=False)
                    found = turned if _has_finding(model, turned) else found
                yield (first := _with_crossing(model, found))
                yield from _other_way_round(model, first, effects)


def _has_finding(model: FittedModel, found: Breakdown) -> bool:
    return any(model.is_significant(probe.effect.test) for probe in found.probes)


def _other_way_round(
    model: FittedModel, first: Breakdown, effects: Mapping[str, Effect]
) -> Iterator[Breakdown]:
    """The moderator's own effects, if either predictor's run both ways, so that an average would mislead.

    An experiment has its cell means instead.
    """
    names, outline = (first.of, *first.by), model.outline
    sizes = [len(model.design.variables[name].levels) for name in names]
    are_focal = all(name in outline.focus and name in effects for name in names)
    is_even = sizes in ([0, 0], [2, 2], [2, 0]) and not outline.is_experiment
    if are_focal and (is_even or (sizes == [0, 2] and not model.categories)):
        second = _breakdown(model, first.effect, first.by[0], [first.of], with_mean=False)
        if any(
            _runs_both_ways(model, each, effects[each.of])
            for each in ((first, second) if is_even else (second,))
        ):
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
    found = Breakdown(key, of, tuple(by), _probes(model, [of], by, with_mean))
    if len(by) == 2:
        outer, inner = sorted(by, key=lambda name: (len(model.design.variables[name].levels) or 2, name))
        return replace(found, simple_interactions=_probes(model, [of, inner], [outer], with_mean=False))
    return found


def _probes(model: FittedModel, of: list[str], by: list[str], with_mean: bool) -> tuple[Probe, ...]:
    probes = []
    for points in product(*(_points(model.design, name, with_mean, of[0]).items() for name in by)):
        at = {name: value for name, (_, value) in zip(by, points, strict=True)}
        positions = {name: position for name, (position, _) in zip(by, points, strict=True)}
        values = {name: value for name, value in at.items() if not model.design.variables[name].levels}
        probes.append(Probe(positions, values, effect(model, Term(tuple(map(Part, of))), at)))
    return tuple(probes)


def _power_to_describe(model: FittedModel, name: str, effects: Mapping[str, Effect]) -> int | None:
    """The highest significant one. A lower one alone is no curve, unless all are significant together."""
    terms = {key: term for key, term in model.outline.effect_terms.items() if term.variables == (name,)}
    power = max(term.parts[0].power for key, term in terms.items() if model.is_significant(effects[key].test))
    is_highest = power == max(term.parts[0].power for term in terms.values())
    return power if is_highest or model.is_significant(curves.joint_test(model, [*terms.values()])) else None


def _with_crossing(model: FittedModel, found: Breakdown) -> Breakdown:
    """Two groups' lines cross where the difference between the groups changes sign."""
    if len(found.by) > 1:
        return found
    of, by = (model.design.variables[name] for name in (found.of, *found.by))
    along = found
    if len(by.levels) == 2 and not of.levels:
        along = _breakdown(model, found.effect, by.id, [of.id], with_mean=False)
    at = _crossing(model.design, along)
    if at is None:
        return found
    # A difference that only fades away has not reversed.
    name = along.by[0]
    ends = np.quantile(model.design.variables[name].values, [_EDGE / 2, 1 - _EDGE / 2], method="nearest")
    tests = (effect(model, Term((Part(along.of),)), {name: end}).test for end in ends.tolist())
    return (
        replace(found, crossing=curves.roughly(model, name, at))
        if all(map(model.is_significant, tests))
        else found
    )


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
    below = int(np.count_nonzero(design.base_values(base) < on_own_scale))
    is_inside = min(below, design.n - below) >= max(_EDGE * design.n, curves.FEWEST_ON_A_SIDE)
    return float(untransformed(base, np.array(on_own_scale))) if is_inside else None


def _points(design: Design, name: str, with_mean: bool, of: str) -> dict[str, float]:
    points, variable = probe_points(design, name), design.variables[name]
    if variable.levels:
        return points
    if len(observed := np.unique(variable.values)) == 2:
        return {"low": float(observed[0]), "high": float(observed[1])}
    groups = [
        variable.values[design.variables[of].values == i] for i in range(len(design.variables[of].levels))
    ]
    # Two groups are compared only where both have data.
    if len(groups) == 2 and (low := max(map(np.min, groups))) < (high := min(map(np.max, groups))):
        ends = {position: float(np.clip(points[position], low, high)) for position in ("low", "high")}
        if ends["low"] < ends["high"]:
            points |= ends
            with_mean = with_mean and ends["low"] < points["mean"] < ends["high"]
    return {position: value for position, value in points.items() if with_mean or position != "mean"}
