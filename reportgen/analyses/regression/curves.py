"""A curve as a few stretches, each with its mean slope. A tangent would misstate the change over a whole step."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.averaging import Derivative, Settings, mean_row, probe_points
from reportgen.analyses.regression.effects import effect, effect_rows, mean_slope
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.results import Breakdown, Effect, Probe, Turn
from reportgen.data.design import transformed
from reportgen.errors import InputError
from reportgen.formula.terms import Formula, Part, Term
from reportgen.stats.results import Inestimable, Test

END = 0.05  # of the rows lie beyond each end of the stretches
_TURN_EDGE = 0.1  # a turn is well inside the data if it has this share of the rows on each side
_TAIL = 0.2  # of the rows; a stretch ends at a turn with fewer beyond it that is not well inside
FEWEST_ON_A_SIDE = 5
SLIVER = 0.15  # of the range
_NEAR = 0.15  # of half the range
_MAIN_SIDE = 0.75  # of the rows
_AS_STEEP = 0.75
_FAR_ERRORS = 3  # standard errors
FEW_VALUES = 12
GRID = 50


def curve(model: FittedModel, key: str, term: Term) -> Breakdown:
    name = term.variables[0]
    turns = tuple(turns_of(model, name, {}))
    knots = cut_at_turns(model, name, knots_of(model, name, term.parts[0].power), [turns])
    return Breakdown(key, name, (name,), stretches(model, name, knots, {}), turns)


def with_own_lines(run: Run, model: FittedModel, found: Breakdown) -> Breakdown:
    """A parabola through data that level off must turn, so each side needs a line of its own (Simonsohn, 2018)."""
    if not found.is_curve or model.categories:
        return found
    exact, probes = {turn.about: turn.at for turn in found.turns}, list[Probe]()
    for _, group in groupby(found.probes, lambda probe: probe.positions):
        sides = sides_of(group)
        for side in sides:
            low, high = rows_of_side(model.design.formula, found.of, sides, side)
            # Rows at a round number can lie on either side of the turn, so doubt needs both cuts to fail.
            cuts = dict.fromkeys([(low, high), (exact.get(low, low), exact.get(high, high))])
            is_claimed = len(sides) > 1 and any(significant_sign(model, each.effect) for each in side)
            values = model.design.variables[found.of].values
            is_most = np.mean((low <= values) & (values <= high)) > _MAIN_SIDE
            lines = [_own_line(run, model, found, side[0], *ends) for ends in cuts if is_claimed]
            for probe in side:
                fails = lines and all(
                    each and _falls_short(model, each, probe.effect, bool(is_most)) for each in lines
                )
                probes.append(replace(probe, unconfirmed=lines[0] if fails else None))
    return replace(found, probes=tuple(probes))


def with_misfits(run: Run, model: FittedModel, found: Breakdown) -> Breakdown:
    """Of a curve that is known to fit poorly, marks the stretches whose own rows have quite another slope."""

    def checked(probe: Probe) -> Probe:
        own = (
            None
            if probe.unconfirmed
            else _own_line(run, model, found, probe, probe.values[found.of], probe.until or 0)
        )
        if not (own and own.se and own.estimate is not None and probe.effect.estimate is not None):
            return probe
        larger = max(abs(own.estimate), abs(probe.effect.estimate))
        is_far = abs(own.estimate - probe.effect.estimate) > max(larger / 2, _FAR_ERRORS * own.se)
        return replace(probe, own_line=own) if is_far else probe

    return replace(found, probes=tuple(map(checked, found.probes)))


def sides_of(probes: Iterable[Probe]) -> list[list[Probe]]:
    """Of one curve, the runs of stretches that rise or fall."""
    return [list(own) for _, own in groupby(probes, lambda probe: (probe.effect.estimate or 0) > 0)]


def rows_of_side(
    formula: Formula, name: str, sides: list[list[Probe]], side: list[Probe]
) -> tuple[float, float]:
    """Their limits. The outer sides of a parabola take in the tails too; a cubic may turn again there."""
    takes_tails = all(part.power < 3 for part in formula.parts if part.variable == name)
    return (
        -np.inf if takes_tails and side is sides[0] else side[0].values[name],
        np.inf if takes_tails and side is sides[-1] else side[-1].until or 0,
    )


def _own_line(
    run: Run, model: FittedModel, found: Breakdown, probe: Probe, low: float, high: float
) -> Effect | None:
    name, formula = found.of, model.design.formula
    straight = [term for term in formula.terms if all(p.power == 1 or p.variable != name for p in term.parts)]
    at = {by: probe_points(model.design, by)[probe.positions[by]] for by in found.by[:-1]}
    values = model.design.variables[name].values
    rows = np.flatnonzero((low <= values) & (values <= high))
    with suppress(Inestimable, InputError):
        return effect(
            for_check(run, model, replace(formula, terms=tuple(straight)), rows), Term((Part(name),)), at
        )
    return None


def _falls_short(model: FittedModel, own: Effect, fitted: Effect, is_most: bool) -> bool:
    """A slope as steep as the curve's is no evidence against it, nor is a vague one on its main side."""
    is_alike = own.ci and own.ci.low < (fitted.estimate or 0) < own.ci.high
    if is_most and is_alike and (own.estimate or 0) * (fitted.estimate or 0) > 0:
        return False
    is_flatter = (own.estimate or 0) / (fitted.estimate or 1) < _AS_STEEP
    return is_flatter and significant_sign(model, fitted) not in (0, significant_sign(model, own))


def significant_sign(model: FittedModel, found: Effect) -> int:
    return int(np.sign(found.estimate or 0)) if model.is_significant(found.test) else 0


def curve_tests(model: FittedModel) -> Iterator[tuple[str, Test]]:
    terms = [term for term in model.outline.effect_terms.values() if len(term.parts) == 1]
    for name in dict.fromkeys(term.variables[0] for term in terms if not term.is_main):
        if test := joint_test(model, [term for term in terms if term.variables == (name,)]):
            yield name, test


def powers_test(model: FittedModel, effects: Mapping[str, Effect]) -> Test | None:
    """Of the powers of several focal predictors, if none is significant. They can hide each other."""
    terms = {
        key: term
        for key, term in model.outline.focal_terms.items()
        if len(term.parts) == 1 and not term.is_main
    }
    are_several = len({term.variables for term in terms.values()}) > 1
    if not are_several or any(model.is_significant(effects[key].test) for key in terms):
        return None
    return joint_test(model, list(terms.values()))


def joint_curves(
    model: FittedModel, effects: Mapping[str, Effect], tests: Mapping[str, Test]
) -> Iterator[tuple[str, Breakdown]]:
    """Those with no significant term, which have a shape to tell all the same."""
    for name in () if model.categories else model.outline.focus:
        terms = {key: term for key, term in model.outline.effect_terms.items() if name in term.variables}
        is_plain = all(
            len(term.parts) == 1 and not model.is_significant(effects[key].test)
            for key, term in terms.items()
        )
        if is_plain and model.is_significant(tests.get(name)):
            highest = max(terms, key=lambda key: terms[key].parts[0].power)
            yield name, curve(model, highest, terms[highest])


def product_tests(model: FittedModel) -> Iterator[tuple[str, Test]]:
    """Of all the products of a curve's terms with one moderator, under the key of the plain product."""
    terms = model.outline.effect_terms
    for key, plain in terms.items():
        own = [term for term in terms.values() if set(term.variables) == set(plain.variables)]
        is_plain = len(plain.parts) == 2 and all(part.power == 1 for part in plain.parts)
        if is_plain and len(own) > 1 and (test := joint_test(model, own)):
            yield key, test


def joint_test(model: FittedModel, terms: list[Term]) -> Test | None:
    rows = [row for term in terms for row in effect_rows(model, term, {}).values()]
    return model.inference.joint_test(model.in_all_equations(np.array(rows)))


def bulk_of(model: FittedModel, name: str) -> tuple[float, float]:
    first, *_, last = knots_of(model, name, 2)
    return first, last


def knots_of(model: FittedModel, name: str, power: int) -> list[float]:
    """Round or observed values that cut the bulk of the data, or of the trials, into as many stretches as the power."""
    values, weights = model.design.variables[name].values, model.fit.data.sizes
    if weights is not None:  # rare events can lie mostly where there are few trials, or little exposure
        weights = weights / weights.sum() + model.fit.data.y / model.fit.data.y.sum()
    shares = np.linspace(END, 1 - END, min(power, 3) + 1)
    knots = np.unique(np.quantile(values, shares, method="inverted_cdf", weights=weights))
    if len(knots) < 3:  # most rows share one value
        inside = values[(knots[0] < values) & (values < knots[-1])]
        knots = (
            np.insert(knots, 1, np.quantile(inside, 0.5, method="inverted_cdf"))
            if len(inside)
            else np.quantile(np.unique(values), [0, 0.5, 1], method="inverted_cdf")
        )
    distinct = np.unique(values)
    if len(distinct) > FEW_VALUES:
        knots = np.clip([roughly(model, name, at) for at in knots], distinct[0], distinct[-1])
    return [float(each) for each in np.unique(knots)]


def cut_at_turns(
    model: FittedModel, name: str, knots: list[float], by_group: Sequence[Sequence[Turn]]
) -> list[float]:
    """No stretch runs through a turn, where its slope would be the mean of a rise and a fall."""
    rounded = (replace(turn, at=turn.about) for own in by_group for turn in own if not turn.is_lone)
    turns = [turn for turn in rounded if knots[0] < turn.at < knots[-1]]
    in_tails = [turn for turn in turns if not turn.is_inside and len(by_group) == 1]
    first = max([knots[0], *(turn.at for turn in in_tails if turn.share_below < _TAIL)])
    last = min([knots[-1], *(turn.at for turn in in_tails if turn.share_below > 1 - _TAIL)])
    if not (model.design.variables[name].values % 1).any() and np.floor(last) - np.ceil(first) > 1:
        first, last = float(np.ceil(first)), float(np.floor(last))  # a count has nothing in between
    cuts: list[float] = []
    for at in sorted(turn.at for turn in turns if first < turn.at < last and (turn.is_inside or in_tails)):
        # Groups that turn together share a cut, and none gives the others a sliver at an end.
        neighbours = cuts if len(by_group) == 1 else [first, *cuts, last]
        if all(abs(at - other) > SLIVER * (last - first) for other in neighbours):
            cuts.append(at)
    between = (
        cuts or [each for each in _before_a_lone_value(model, name) if first < each < last] or knots[1:-1]
    )
    return sorted({first, *(each for each in between if first < each < last), last})


def _before_a_lone_value(model: FittedModel, name: str) -> list[float]:
    """A parabola can invent a turn before the outermost of a few values, so the data must show it too."""
    values, data = model.design.variables[name].values, model.fit.data
    distinct, y = np.unique(values), data.y if data.sizes is None else data.y / data.sizes
    if not 2 < len(distinct) <= FEW_VALUES or model.categories:
        return []
    trend = np.sign(np.corrcoef(values, y)[0, 1])
    cuts = []
    for low, high, inner in ((*distinct[:2], distinct[1]), (*distinct[-2:], distinct[-2])):
        before, after = y[values == low], y[values == high]
        error = np.sqrt(before.var() / len(before) + after.var() / len(after))
        if trend * (after.mean() - before.mean()) < -2 * error:
            cuts.append(float(inner))
    return cuts


def stretches(
    model: FittedModel, name: str, knots: list[float], group: Mapping[str, str]
) -> tuple[Probe, ...]:
    at = {by: probe_points(model.design, by)[position] for by, position in group.items()}
    numbers = {by: value for by, value in at.items() if not model.design.variables[by].levels}
    return tuple(
        Probe(
            {**group, name: "stretch"}, {**numbers, name: low}, mean_slope(model, name, low, high, at), high
        )
        for low, high in pairwise(knots)
    )


def turns_of(model: FittedModel, name: str, moderator: Settings) -> Iterator[Turn]:
    from scipy.optimize import brentq  # slow to import

    if model.categories:
        return
    design, coefficients = model.design, model.fit.equations[0] @ model.fit.coordinates

    def slope(at: float) -> float:
        return float(mean_row(model.outline, {name: Derivative()}, {**moderator, name: at}) @ coefficients)

    values = design.variables[name].values
    distinct, cases = np.unique(values), design.cases
    for low, high in pairwise(np.linspace(values.min(), values.max(), GRID).tolist()):
        if (slope(low) > 0) != (slope(high) > 0):
            at = float(brentq(slope, low, high, xtol=1e-12 * (high - low)))
            below = design.mean((values < at).astype(float))
            # One value beyond a turn, or two among many in a sliver, is no stretch of curve, however many rows it has.
            margin = np.diff(distinct).min() / 4  # a value that all but sits at the turn is not beyond it
            beyond = min(np.count_nonzero(distinct < at - margin), np.count_nonzero(distinct > at + margin))
            is_lone = int(beyond) == 1 and len(distinct) <= FEW_VALUES
            reach = min(at - distinct[0], distinct[-1] - at) / np.ptp(distinct)
            if is_lone or beyond > (1 if len(distinct) <= FEW_VALUES or reach > SLIVER else 2):
                share = min(below, 1 - below)
                yield Turn(
                    at,
                    slope(low) > 0,
                    below,
                    not is_lone
                    and share >= _TURN_EDGE
                    and round(share * cases) >= FEWEST_ON_A_SIDE
                    and not _is_at_an_end(model, name, at),
                    roughly(model, name, at, whole=not is_lone),
                    is_lone,
                )


def _is_at_an_end(model: FittedModel, name: str, at: float) -> bool:
    """Rows can crowd into a sliver of the range, which has no slope to tell."""
    base = model.design.bases(name)[0]
    low, high = np.quantile(model.design.base_values(base), [END, 1 - END])
    return (
        not low + _TURN_EDGE * (high - low)
        < transformed(base, np.array(at))
        < high - _TURN_EDGE * (high - low)
    )


def roughly(model: FittedModel, name: str, at: float, whole: bool = True) -> float:
    """A turn is poorly determined, and a count has no value between two whole ones. But it must not move far."""
    values, is_logged = model.design.variables[name].values, model.design.bases(name)[0].transform
    spread = float(np.ptp(np.quantile(values, [END, 1 - END])) or np.ptp(values))
    scale = min(abs(at), spread / 2) if is_logged and at else spread / 2
    decimals = -int(np.floor(np.log10(scale / 10)))
    rounded = float(round(at, min(decimals, 0)))
    is_near = whole and abs(rounded - at) < _NEAR * scale
    return rounded if is_near and not (values % 1).any() else float(round(at, decimals))
