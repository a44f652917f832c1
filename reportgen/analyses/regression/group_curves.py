"""Curves that differ between groups or along a moderator."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reportgen.analyses.regression.averaging import nearest_rows, probe_points
from reportgen.analyses.regression.curves import (
    END,
    FEW_VALUES,
    GRID,
    SLIVER,
    cut_at_turns,
    joint_test,
    knots_of,
    roughly,
    significant_sign,
    stretches,
    turns_of,
)
from reportgen.analyses.regression.effects import effect, effect_rows
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.results import Breakdown, Effect, Probe, Turn
from reportgen.data.dataset import Variable
from reportgen.data.design import transformed
from reportgen.formula.terms import Part, Term

_MOST_GROUPS = 12
_LEAST_SHARED = 0.2  # of the range; curves that share less would be told over a sliver


def curves_by_group(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Where a curve differs between groups or along a moderator, the average curve is that of none of them."""
    design, terms = model.design, model.outline.effect_terms.values()
    focal = model.outline.focal_terms.items()
    significant = [term for key, term in focal if model.is_significant(effects[key].test)]
    # Products that are only significant together still make the curves differ.
    crossed = [term for _, term in focal if len(term.parts) > 1]
    ordered = (sorted(_parts(own), key=lambda part: part.power) for own in (crossed, significant))
    powers = {part.variable: part.power for parts in ordered for part in parts if part.power > 1}
    for name in () if model.categories else powers:
        products = [term for term in terms if name in term.variables and len(term.parts) > 1]
        moderators = {part.variable for part in _parts(products)} - {name}
        leading = [term for term in products if term in significant] or [
            term for term in products if term in crossed
        ]
        if len(moderators) != 1 or not leading:
            continue
        by = design.variables[moderators.pop()]
        if len(by.levels) > _MOST_GROUPS:
            continue
        test = joint_test(model, products)
        if not model.is_significant(test):
            continue
        groups = {
            key: {by.id: at} for key, at in probe_points(design, by.id).items() if by.levels or key != "mean"
        }
        turns = [tuple(turns_of(model, name, at)) for at in groups.values()]
        knots = cut_at_turns(model, name, knots_of(model, name, powers[name]), turns)
        knots = _in_every_group(model, name, by, [at[by.id] for at in groups.values()], knots)
        own_turns = _turn_of_each(model, name, dict(zip(groups, turns, strict=True)))
        probes = [
            probe
            for key in groups
            for probe in stretches(model, name, _at_own_turn(knots, own_turns.get(key)), {by.id: key})
        ]
        if probes:
            yield Breakdown(
                effect_key(leading[-1]),
                name,
                (by.id, name),
                tuple(probes),
                test=test,
                group_turns=own_turns,
                crossing=_crossing(model, name, by, knots),
                gaps=_gaps(model, name, by, knots),
            )


def _at_own_turn(knots: list[float], turn: Turn | None) -> list[float]:
    """A cut at another group's turn would leave a stretch in which a rise and a fall cancel."""
    if not (turn and knots and knots[0] < turn.about < knots[-1]):
        return knots
    low, high = knots[0], knots[-1]
    margin = SLIVER * (high - low)
    return [each for each in (low, turn.about, high) if not 0 < abs(each - turn.about) < margin]


def _gaps(model: FittedModel, name: str, by: Variable, knots: list[float]) -> tuple[Probe, ...]:
    """The least and the greatest difference between two groups, or slope of a moderator, among some observed values."""
    values = model.design.variables[name].values
    values = values[(knots[0] <= values) & (values <= knots[-1])]
    is_curve = model.design.is_curved(by.id)
    if len(by.levels) > 2 or by.id not in model.outline.focus or not len(values) or is_curve:
        return ()
    inner = np.quantile(values, [0.2, 0.4, 0.6, 0.8], method="nearest").tolist()
    points = np.unique([*knots, *(roughly(model, name, at) for at in inner)]).clip(knots[0], knots[-1])
    gaps = [
        Probe({name: "stretch"}, {name: at}, effect(model, Term((Part(by.id),)), {name: at}))
        for at in points.tolist()
    ]
    ends = [end(gaps, key=lambda gap: gap.effect.estimate or 0) for end in (min, max)]
    return tuple(gap for gap in gaps if any(gap is each for each in ends))


def _turn_of_each(model: FittedModel, name: str, turns: Mapping[str, Sequence[Turn]]) -> dict[str, Turn]:
    """To name the turns of only some groups would suggest that the others have none."""
    low, high = np.quantile(model.design.variables[name].values, [END, 1 - END])
    within = {
        key: [each for each in own if low < each.at <= high and not each.is_lone]
        for key, own in turns.items()
    }
    are_clear = all(len(own) == 1 and own[0].is_inside for own in within.values())
    return {key: own[0] for key, own in within.items()} if are_clear else {}


def _crossing(model: FittedModel, name: str, by: Variable, knots: list[float]) -> float | None:
    """Of the curves of two groups, if there is just one, with a significant difference at both ends."""
    if len(by.levels) != 2:
        return None
    gap, coefficients = Term((Part(by.id),)), model.fit.equations[0] @ model.fit.coordinates
    values = model.design.variables[name].values
    grid = np.linspace(values.min(), values.max(), GRID)
    gaps = (
        np.array([row for at in grid.tolist() for row in effect_rows(model, gap, {name: at}).values()])
        @ coefficients
    )
    changes = np.flatnonzero(np.diff(gaps > 0))
    if len(changes) != 1 or not all(
        significant_sign(model, effect(model, gap, {name: at})) for at in (knots[0], knots[-1])
    ):
        return None
    index = int(changes[0])
    share = gaps[index] / (gaps[index] - gaps[index + 1])
    return roughly(model, name, float(grid[index] + share * (grid[1] - grid[0])))


def _in_every_group(
    model: FittedModel, name: str, by: Variable, at: list[float], knots: list[float]
) -> list[float]:
    """Groups are compared over the same stretches, where all have data. A number's are the rows nearest to it."""
    values = model.design.variables[name].values
    groups = [values[by.values == each if by.levels else nearest_rows(by.values, each)] for each in at]
    ends = np.array(
        [
            np.quantile(own, [END / 2, 1 - END / 2] if by.levels else [END, 1 - END], method="nearest")
            for own in groups
        ]
    )
    low, high = float(ends[:, 0].max()), float(ends[:, 1].min())
    if len(np.unique(values)) > FEW_VALUES:
        low, high = (roughly(model, name, each) for each in (low, high))
    low, high = max(knots[0], low), min(knots[-1], high)
    if low >= high or (not by.levels and high - low < _LEAST_SHARED * (knots[-1] - knots[0])):
        return []
    start, *inner, end = transformed(model.design.bases(name)[0], np.array([low, *knots[1:-1], high]))
    margin = SLIVER * (end - start) if (low, high) != (knots[0], knots[-1]) else 0
    return [
        low,
        *(knot for knot, at in zip(knots[1:-1], inner, strict=True) if start + margin < at < end - margin),
        high,
    ]


def _parts(terms: list[Term]) -> list[Part]:
    return [part for term in terms for part in term.parts]
