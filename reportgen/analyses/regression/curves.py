"""A curve as a few stretches, each with its mean slope. A tangent would misstate the change over a whole step."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from reportgen.analyses.regression.averaging import Derivative, mean_row, probe_points
from reportgen.analyses.regression.effects import effect_rows, mean_slope
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.results import Breakdown, Effect, Probe, Turn
from reportgen.data.dataset import Variable
from reportgen.formula.terms import Part, Term

_END = 0.05  # of the rows lie beyond each end of the stretches
_TURN_EDGE = 0.1  # a turn is well inside the data if it has this share of the rows on each side
FEWEST_ON_A_SIDE = 5
_FEW_VALUES = 12
_MOST_GROUPS = 12
_GRID = 50


def curve(model: FittedModel, key: str, term: Term) -> Breakdown:
    name = term.variables[0]
    knots = _cut_at_turns(model, name, _knots(model, name, term.parts[0].power))
    return Breakdown(key, name, (name,), _stretches(model, name, knots), tuple(_turns(model, name)))


def curves_by_group(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[Breakdown]:
    """Where a curve differs between groups or along a moderator, the average curve is that of none of them."""
    design, terms = model.design, model.outline.effect_terms.values()
    focal = model.outline.focal_terms.items()
    significant = [term for key, term in focal if model.is_significant(effects[key].test)]
    powers = {part.variable: part.power for part in sorted(_parts(significant), key=lambda part: part.power)}
    for name in (name for name, power in powers.items() if power > 1 and not model.categories):
        products = [term for term in terms if name in term.variables and len(term.parts) > 1]
        moderators = {part.variable for part in _parts(products)} - {name}
        leading = [term for term in products if term in significant]
        if len(moderators) != 1 or not leading:
            continue
        by = design.variables[moderators.pop()]
        if len(by.levels) > _MOST_GROUPS:
            continue
        knots = _in_every_group(
            model, name, by, _cut_at_turns(model, name, _knots(model, name, powers[name]))
        )
        positions = (each for each in probe_points(design, by.id) if by.levels or each != "mean")
        probes = [probe for each in positions for probe in _stretches(model, name, knots, {by.id: each})]
        rows = [row for term in products for row in effect_rows(model, term, {}).values()]
        test = model.inference.joint_test(model.in_all_equations(np.array(rows)))
        if model.is_significant(test) and probes:
            yield Breakdown(effect_key(leading[-1]), name, (by.id, name), tuple(probes), test=test)


def _in_every_group(model: FittedModel, name: str, by: Variable, knots: list[float]) -> list[float]:
    """Groups can be compared only over the same stretches, where all of them have data."""
    values = model.design.variables[name].values
    groups = [values[by.values == code] for code in range(len(by.levels))] or [values]
    low, high = max(own.min() for own in groups), min(own.max() for own in groups)
    return np.unique(np.clip(knots, low, high)).tolist() if low < high else []


def _parts(terms: list[Term]) -> list[Part]:
    return [part for term in terms for part in term.parts]


def _knots(model: FittedModel, name: str, power: int) -> list[float]:
    """Observed values that cut the bulk of the data, or of the trials, into as many stretches as the power."""
    values, trials = model.design.variables[name].values, model.fit.data.trials
    shares = np.linspace(_END, 1 - _END, min(power, 3) + 1)
    knots = np.unique(np.quantile(values, shares, method="inverted_cdf", weights=trials))
    if len(knots) < 3:  # most rows share one value
        knots = np.quantile(np.unique(values), [0, 0.5, 1], method="inverted_cdf")
    return [float(each) for each in np.unique(knots)]


def _cut_at_turns(model: FittedModel, name: str, knots: list[float]) -> list[float]:
    """No stretch runs through a turn, where its slope would be the mean of a rise and a fall."""
    turns = [turn for turn in _turns(model, name) if knots[0] < turn.at < knots[-1]]
    first = max([knots[0], *(turn.at for turn in turns if not turn.is_inside and turn.share_below < 0.5)])
    last = min([knots[-1], *(turn.at for turn in turns if not turn.is_inside and turn.share_below >= 0.5)])
    between = [turn.at for turn in turns if turn.is_inside] or knots[1:-1]
    return sorted({first, *(each for each in between if first < each < last), last})


def _stretches(
    model: FittedModel, name: str, knots: list[float], group: Mapping[str, str] = {}
) -> tuple[Probe, ...]:
    at = {by: probe_points(model.design, by)[position] for by, position in group.items()}
    numbers = {by: value for by, value in at.items() if not model.design.variables[by].levels}
    return tuple(
        Probe(
            {**group, name: "stretch"}, {**numbers, name: low}, mean_slope(model, name, low, high, at), high
        )
        for low, high in pairwise(knots)
    )


def _turns(model: FittedModel, name: str) -> Iterator[Turn]:
    from scipy.optimize import brentq  # slow to import

    if model.categories:
        return
    design, coefficients = model.design, model.fit.equations[0] @ model.fit.coordinates

    def slope(at: float) -> float:
        return float(mean_row(model.outline, {name: Derivative()}, {name: at}) @ coefficients)

    values = design.variables[name].values
    distinct = np.unique(values)
    for low, high in pairwise(np.linspace(values.min(), values.max(), _GRID).tolist()):
        if (slope(low) > 0) != (slope(high) > 0):
            at = float(brentq(slope, low, high, xtol=1e-12 * (high - low)))
            below = int(np.count_nonzero(values < at))
            # One value beyond a turn, or two among many, is no stretch of curve, however many rows it has.
            beyond = min(np.count_nonzero(distinct < at), np.count_nonzero(distinct > at))
            if beyond > (1 if len(distinct) <= _FEW_VALUES else 2):
                is_inside = min(below, design.n - below) >= max(_TURN_EDGE * design.n, FEWEST_ON_A_SIDE)
                yield Turn(at, slope(low) > 0, below / design.n, is_inside)
