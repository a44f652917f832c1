"""Effects, which unlike coefficients do not depend on how a model is written."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from reportgen.analyses.regression.averaging import (
    Change,
    Derivative,
    Settings,
    difference,
    mean_row,
    probe_points,
)
from reportgen.analyses.regression.effect_sizes import as_contrast, partial_eta2
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Breakdown, Effect, Probe, rescaled
from reportgen.data.design import Design, transformed, untransformed
from reportgen.formula.terms import LOGARITHMS, Part, Term
from reportgen.support.arrays import Floats

_DOUBLING = {"ln": math.log(2), "log2": 1.0, "log10": math.log10(2)}
_LARGE_SD = 100  # from here on, one unit is too small a step to picture
_MOST_PROBES = 40
_EDGE = 0.05  # a turning point or crossing must have this share of the rows on each side
_FEWEST_ON_A_SIDE = 5
_FEWEST_IN_GROUP = 10
_LEAST_OVERLAP = 1 / 3


def effects_of(model: FittedModel) -> dict[str, Effect]:
    return {key: effect(model, term, {}) for key, term in model.outline.effect_terms.items()}


def effect(model: FittedModel, term: Term, at: Settings) -> Effect:
    rows = effect_rows(model, term, at)
    if not model.categories:
        return _in_equation(model, term, rows, at, 0)
    equations = {
        key: _in_equation(model, term, rows, at, index) for index, key in enumerate(model.categories)
    }
    return Effect(
        model.inference.joint_test(model.in_all_equations(np.array([*rows.values()]))), equations=equations
    )


def effect_rows(model: FittedModel, term: Term, at: Settings) -> dict[str, Floats]:
    """By the levels that are set against their references; a term of numbers has one row, under ""."""
    rows = {}
    for choice in product(*(_changes(model.design, part).items() for part in term.parts)):
        changes = dict(zip(term.variables, (change for _, change in choice), strict=True))
        rows[",".join(key for key, _ in choice if key)] = mean_row(model.outline, changes, at)
    return rows


def _changes(design: Design, part: Part) -> Mapping[str, Change]:
    levels = design.variables[part.variable].levels
    if not levels:
        return {"": Derivative(part.power)}
    reference = design.reference(part.variable)
    return {
        level.key: difference(design, part.variable, level, reference)
        for level in levels
        if level != reference
    }


def _in_equation(
    model: FittedModel, term: Term, rows: dict[str, Floats], at: Settings, equation: int
) -> Effect:
    contrasts = np.array([*rows.values()]) @ model.fit.equations[equation]
    estimates = {key: model.estimate(row, equation) for key, row in rows.items()}
    found = Effect(None, partial_eta2(model, contrasts))
    if len(rows) == 1:
        (only,) = estimates.values()
        found = replace(
            found, test=only.test, estimate=only.estimate, se=only.se, ci=only.ci, ratio=only.ratio
        )
    if "" not in rows:
        cells = [*term.variables, *(name for name in at if model.design.variables[name].levels)]
        differences = {
            key: as_contrast(model, each, cells if len(term.parts) == 1 else [])
            for key, each in estimates.items()
        }
        return replace(found, test=model.inference.joint_test(contrasts), differences=differences)
    if len(term.parts) == 1 and term.parts[0].power == 1:
        step = step_of(model, term.variables[0])
        return replace(found, step=step, per_step=rescaled(estimates[""], step))
    return found


def step_of(model: FittedModel, name: str) -> float:
    """A change that a reader can picture and that the data cover. It is the same in every model."""
    variable, (base, *others) = model.input.dataset.variables[name], model.design.bases(name)
    if base.transform and not others:
        return _DOUBLING[base.transform] if base.transform in LOGARITHMS else 1.0
    if variable.per:
        return variable.per
    known = variable.values[~np.isnan(variable.values)]
    sd = float(known.std(ddof=1))
    return 1.0 if np.ptp(known) > 1 and sd < _LARGE_SD else 10.0 ** math.floor(math.log10(sd))


def breakdowns(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Of each interaction that the spec probes, and of the focal interactions and curves that are significant."""
    outline = model.outline
    for key, term in outline.focal_terms.items():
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
            yield _curve(model, key, term, _turning_point(model, term, effects))
        elif len(term.parts) > 1 and plain:
            # The slope of a number is the easiest to describe, and then a difference between two groups.
            known = model.design.variables
            of = min(
                term.variables,
                key=lambda name: (name not in outline.focus, len(known[name].levels), not known[name].within),
            )
            by = [name for name in term.variables if name != of]
            if math.prod(len(model.design.variables[name].levels) or 2 for name in by) <= _MOST_PROBES:
                yield _with_crossing(model, _breakdown(model, key, of, by, with_mean=False))


def _breakdown(model: FittedModel, key: str, of: str, by: list[str], with_mean: bool) -> Breakdown:
    probes = []
    for points in product(*(_points(model.design, name, with_mean).items() for name in by)):
        at = {name: value for name, (_, value) in zip(by, points, strict=True)}
        positions = {name: position for name, (position, _) in zip(by, points, strict=True)}
        values = {name: value for name, value in at.items() if not model.design.variables[name].levels}
        probes.append(Probe(positions, values, effect(model, Term((Part(of),)), at)))
    return Breakdown(key, of, tuple(by), tuple(probes))


def _curve(model: FittedModel, key: str, term: Term, turn: float | None) -> Breakdown:
    """One that turns is probed at the median of each side."""
    name = term.variables[0]
    if turn is None:
        return _breakdown(model, key, name, [name], with_mean=term.parts[0].power > 2)
    values, probes = model.design.variables[name].values, []
    for position, side in (("low", values < turn), ("high", values >= turn)):
        at = {name: float(np.median(values[side]))}
        probes.append(Probe({name: position}, at, effect(model, Term((Part(name),)), at)))
    return Breakdown(key, name, (name,), tuple(probes), turn)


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
    return _well_inside(design, base, low - first * (high - low) / (last - first))


def _well_inside(design: Design, base: Part, at: float) -> float | None:
    """In the variable's own units."""
    below = int(np.count_nonzero(design.base_values(base) < at))
    inside = min(below, design.n - below) >= max(_EDGE * design.n, _FEWEST_ON_A_SIDE)
    return float(untransformed(base, np.array(at))) if inside else None


def _points(design: Design, name: str, with_mean: bool) -> dict[str, float]:
    points, variable = probe_points(design, name), design.variables[name]
    if variable.levels:
        return points
    if len(observed := np.unique(variable.values)) == 2:
        return {"low": float(observed[0]), "high": float(observed[1])}
    return {position: value for position, value in points.items() if with_mean or position != "mean"}


def _turning_point(model: FittedModel, square: Term, effects: Mapping[str, Effect]) -> float | None:
    design, name = model.design, square.variables[0]
    highest = max(part.power for part in design.formula.parts if part.variable == name)
    bend, slope = (
        effects[f"{name}^{square.parts[0].power}"].estimate,
        effects.get(name, Effect(None)).estimate,
    )
    # In an interaction, each group has a turning point of its own.
    interacts = any(name in term.variables and len(term.parts) > 1 for term in design.formula.terms)
    if highest != 2 or interacts or len(design.bases(name)) > 1 or not bend or slope is None:
        return None
    base = design.bases(name)[0]
    return _well_inside(design, base, design.moments[base][0] - slope / (2 * bend))


def poor_overlap(model: FittedModel) -> dict[str, tuple[str, ...]]:
    """For each focal factor, the numbers on which its groups differ so much that comparing them extrapolates."""
    design, found = model.design, {}
    numbers = [name for name in design.formula.predictors if not design.variables[name].levels]
    for factor in (name for name in model.outline.focus if design.variables[name].levels):
        if poor := tuple(name for name in numbers if _overlaps_poorly(design, factor, name)):
            found[factor] = poor
    return found


def _overlaps_poorly(design: Design, factor: str, number: str) -> bool:
    values, codes = design.base_values(design.bases(number)[0]), design.variables[factor].values
    interacts = any({factor, number} <= set(term.variables) for term in design.formula.terms)
    groups = [values[codes == index] for index in range(len(design.variables[factor].levels))]
    groups = [group for group in groups if interacts or len(group) >= _FEWEST_IN_GROUP]
    if len(groups) < 2:
        return False
    low, high = max(group.min() for group in groups), min(group.max() for group in groups)
    shared = np.mean((low <= values) & (values <= high))
    return bool(not low <= np.median(values) <= high or (interacts and shared < _LEAST_OVERLAP))
