"""The data that stand beside a fit: points, proportions or each unit's line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots.layers import lift
from reportgen.apa import figure_parts, nouns
from reportgen.data.design import transformed, untransformed
from reportgen.figures.plot import Layer, Points, Traces
from reportgen.formula.terms import Part
from reportgen.support.arrays import Floats, Ints, Mask

_LINE_POINTS = 8
_BIN, _COUNTS_A_BIN, _EVENTS_A_BIN = 20, 5, 8  # the least for a point
_FEWEST_BINS, _MOST_BINS = 4, 15  # fewer would lie near any curve
_ALL_TRACES, _MOST_TRACES = 100, 60  # all of up to so many are drawn, and so many of more
_FEW_LINES = 0.05  # of the units; so few would stand for none of the rest
_MOST_JOINED = 20  # values of a predictor that a unit's line runs through
_LONGEST_COURSE = 20  # rows of a unit
_EVEN = 0.8  # of the cells have the same number of rows
_UNEQUAL = 3  # a ratio of the numbers of trials in rows, or of rows in units
_LONG_TAILS = 1.4  # the range of a predictor over that of its middle 95%
_FEW_EVENTS = 5
_WILD = 10  # the largest rate over the overall one


def has_points(model: Model, shown: Sequence[str]) -> bool:
    """Whether rows can stand beside the fit. Measures can be adjusted for other predictors; counts cannot."""
    kind, complete = model.outline.outcome_kind, set(model.design.formula.predictors) <= set(shown)
    is_count = kind == "count" and not (_has_wild_rates(model) or _are_means_dwarfed(model))
    return kind == "measure" or (complete and (is_count or model.spec.trials is not None))


def bulk(model: Model, name: str) -> Mask:
    """Without points, nothing would show that much of a curve rests on a few rows."""
    values = model.arrays.values(name)
    low, high = np.quantile(values, [0.025, 0.975], method="nearest")
    has_long_tails = model.is_curved(name) or np.ptp(values) > _LONG_TAILS * (high - low)
    can_be_cut = low < high and not (model.variable(name).levels or has_points(model, [name]))
    if can_be_cut and (has_long_tails or _falls_below_zero(model, name)):
        return np.asarray((low <= values) & (values <= high))
    return np.ones(len(values), dtype=bool)


def _falls_below_zero(model: Model, name: str) -> bool:
    """At an end of the data, although the outcome never does."""
    if not model.is_measure or model.arrays.values(model.outcome.id).min() < 0:
        return False
    values = model.arrays.values(name)
    return bool(model.arrays.fitted([{name: values.min()}, {name: values.max()}])[0][0].min() < 0)


def has_zeros(model: Model, names: Sequence[str]) -> bool:
    """Among the points of a panel for each of these predictors."""
    return has_points(model, names[:1]) and not model.arrays.values(model.outcome.id).all()


def has_empty_bin(model: Model, names: Sequence[str]) -> bool:
    """A log axis would drop it."""
    binned = (model.arrays.binned(name, _bin_count(model))[1] for name in names if _has_bins(model, [name]))
    return not all(each.all() for each in binned)


def _are_means_dwarfed(model: Model) -> bool:
    """Beside the largest of many counts that are mostly zero, the means of groups would look alike."""
    counts = model.arrays.values(model.outcome.id)
    of_groups = all(model.variable(name).levels for name in model.design.formula.predictors)
    return of_groups and bool(counts.max() > _WILD * counts.mean())


def _has_wild_rates(model: Model) -> bool:
    """An event or two over a short time at risk is a huge rate."""
    if not model.spec.exposure:
        return False
    counts, exposure = map(model.arrays.values, (model.outcome.id, model.spec.exposure))
    is_wild = (counts / exposure > _WILD * counts.sum() / exposure.sum()) & (counts < _FEW_EVENTS)
    return model.arrays.happens_once or bool(is_wild.any())


def shows_units(model: Model) -> bool:
    """Where most units have a single row, lines would show only the few others."""
    units = model.arrays.units
    if units is None or (rows_each := np.median(np.bincount(units))) <= 1:
        return False
    # Nor is a line through different people, or very many rows, a course that follows a curve.
    is_course = rows_each <= _LONGEST_COURSE and not nouns.is_person(model.context.row.singular)
    is_course = is_course and np.bincount(units).max() <= _UNEQUAL * rows_each
    return bool(is_course) or not any(
        model.is_curved(name) and _scribbles(model, name) for name in model.outline.focus
    )


def data_layers(
    model: Model,
    shown: Sequence[str],
    series: int | None = None,
    rows: Mask | slice = slice(None),
    faint: bool = False,
) -> list[Layer]:
    if _has_bins(model, shown):
        return [Points(*model.arrays.binned(shown[0], _bin_count(model)))]
    if not has_points(model, shown):
        return []
    x = model.arrays.values(shown[0])[rows]
    y = (model.arrays.adjusted(shown) if model.outline.outcome_kind == "measure" else model.arrays.observed)[
        rows
    ]
    levels, units = model.variable(shown[0]).levels, model.arrays.units
    if units is None or not shows_units(model):
        make = figure_parts.points if levels else figure_parts.scatter
        return [make(x, y + lift(model), series, faint or bool(levels) or len(x) > figure_parts.CROWDED)]
    scale = model.design.bases(shown[0])[0] if _has_straight_traces(model, shown[0]) else None
    outcome = model.design.formula.outcome
    layer = _unit_means(x, transformed(outcome, y), units[rows], series, scale, _has_gaps(model, shown[0]))
    y = untransformed(outcome, layer.y)
    if model.outline.outcome_kind != "measure":  # a straight line can leave the possible range
        y = np.clip(y, 0, 1 if model.outline.vocabulary.is_probability else None)
    return [replace(layer, y=y + lift(model))]


def _has_bins(model: Model, shown: Sequence[str]) -> bool:
    """Single events, or counts that other predictors drive, show nothing beside a curve. Groups of them do."""
    if len(shown) > 1 or model.variable(shown[0]).levels or has_points(model, shown):
        return False
    is_plain = not (model.spec.by or model.result.random or model.result.overshoot)
    if (
        not is_plain
        or model.outline.outcome_kind not in ("event", "count")
        or _bin_count(model) < _FEWEST_BINS
    ):
        return False
    return len(np.unique(model.arrays.bins(shown[0], _bin_count(model)))) >= _FEWEST_BINS


def _bin_count(model: Model) -> int:
    events = float(model.arrays.values(model.outcome.id).sum())
    rows = _BIN if model.outline.outcome_kind == "event" else _COUNTS_A_BIN
    return int(min(model.result.n // rows, events // _EVENTS_A_BIN, _MOST_BINS))


def _has_straight_traces(model: Model, name: str) -> bool:
    """A straight line would miss a curve."""
    return not (model.variable(name).levels or model.is_curved(name)) and _scribbles(model, name)


def _has_gaps(model: Model, name: str) -> bool:
    """Whether units lack so many of a factor's levels that their lines would cross levels that they never had."""
    levels, units = len(model.variable(name).levels), model.arrays.units
    assert units is not None
    cells = np.unique([units, model.arrays.values(name)], axis=1).shape[1]
    return levels > 2 and bool(cells < _EVEN * levels * len(np.unique(units)))


def _scribbles(model: Model, name: str) -> bool:
    """A unit's line does, through many values or through means of unequal numbers of rows."""
    values, units = model.arrays.values(name), model.arrays.units
    assert units is not None
    rows_in_cells = np.unique([units, values], axis=1, return_counts=True)[1]
    is_even = np.bincount(rows_in_cells).max() >= _EVEN * len(rows_in_cells)
    return len(np.unique(values)) > _MOST_JOINED or not is_even


def _unit_means(
    x: Floats, y: Floats, units: Ints, series: int | None, scale: Part | None, has_gaps: bool
) -> Points | Traces:
    """Each unit's means, joined into a line if it has several; with `scale`, each unit's own straight line on it."""
    values, positions = np.unique(x, return_inverse=True)
    cells, members = np.unique(units * len(values) + positions, return_inverse=True)
    means, owners, at = (
        np.bincount(members, y) / np.bincount(members),
        cells // len(values),
        values[cells % len(values)],
    )
    distinct = np.flatnonzero(np.bincount(owners) > 1)  # only these have a line
    if has_gaps or len(distinct) <= _FEW_LINES * owners.max():
        return figure_parts.points(at, means, series, faint=True)
    # Chosen by their mean, so that the choice does not depend on ids or on the order of the rows.
    order = np.argsort(np.bincount(owners, means)[distinct] / np.bincount(owners)[distinct], kind="stable")
    count = len(order) if len(order) <= _ALL_TRACES else _MOST_TRACES
    drawn = distinct[order[np.linspace(0, len(order) - 1, count).round().astype(int)]]
    kept = np.isin(owners, drawn)
    if scale is None:
        return Traces(at[kept], means[kept], owners[kept], series)
    lines = [_own_line(x[units == unit], y[units == unit], scale) for unit in drawn]
    along, fitted = np.concatenate(lines, axis=1)
    return Traces(along, fitted, np.repeat(drawn, _LINE_POINTS), series)


def _own_line(x: Floats, y: Floats, scale: Part) -> Floats:
    """With points along it, since it may bend on the figure's axes."""
    x = transformed(scale, x)
    along = np.linspace(x.min(), x.max(), _LINE_POINTS)
    return np.array(
        [untransformed(scale, along), np.polyval(np.polyfit(x - x.mean(), y, 1), along - x.mean())]
    )


def data_note(
    model: Model, shown: Sequence[str], layers: Sequence[Layer], across: Sequence[str] = ()
) -> str | None:
    """`across` are the predictors on the horizontal axes, if there are several."""
    others = [name for name in model.design.formula.predictors if name not in shown]
    adjusted = (
        f", adjusted for the other {'predictors' if len(others) > 1 else 'predictor'}" if others else ""
    )
    if any(_has_bins(model, [name, *shown[1:]]) for name in across or shown[:1]):
        kind = (
            "proportions"
            if model.outline.outcome_kind == "event"
            else "rates"
            if model.spec.exposure
            else "means"
        )
        rows, marks = model.context.row.plural, "Points along a curve" if len(across) > 1 else "Points"
        weighted = ", weighted as in the model" if model.result.fit.theta else ""
        return f"{marks} are the observed {kind} in groups of {rows} with similar values{weighted}{adjusted}."
    if not has_points(model, shown):
        return None
    if not shows_units(model):
        marks = "Small points" if model.variable(shown[0]).levels else "Points"
        return f"{marks} are individual {model.context.row.plural}{adjusted}{_trials_behind(model)}."
    grouping, random = next(iter(model.result.random.items()))
    noun, traces = model.units(grouping), [layer for layer in layers if isinstance(layer, Traces)]
    split = [
        model.variable(name).label
        for name in shown[1:]
        if model.variable(name).levels and _units_varying(model, name)
    ]
    adjusted = (f", separately by {' and '.join(split)}" if split else "") + adjusted
    if not traces:
        if model.variable(shown[0]).levels and _units_varying(model, shown[0]):
            return f"Each small point is one {noun.singular} at one level, as its single value or its mean{adjusted}."
        return f"Small points are the means of individual {noun.plural}{adjusted}."
    drawn = len(np.unique(np.concatenate([layer.unit for layer in traces])))
    is_sampled = random.n > _ALL_TRACES and any(len(np.unique(each.unit)) == _MOST_TRACES for each in traces)
    with_lines = _units_varying(model, shown[0]) if is_sampled else random.n
    which = f"{with_lines:,}" + (" that have enough values for a line" if with_lines < random.n else "")
    sample = (
        ""
        if drawn == random.n
        else f"; {drawn:,} of the {which} are drawn, evenly spaced by their mean"
        if is_sampled
        else f"; the {drawn:,} of the {random.n:,} that have enough values for a line are drawn"
    )
    if len(across) > 1:
        sample = "; each panel shows a sample of them" if random.n > _ALL_TRACES else ""
    is_straight = {
        _has_straight_traces(model, name) for name in across or shown[:1] if _units_varying(model, name)
    }
    if len(is_straight) > 1 or any(isinstance(layer, Points) for layer in layers):
        lines = "their values or means" + (
            ", or straight lines fitted to them" if True in is_straight else ""
        )
        some = "; the lines are a sample" if sample else ""
        marks = " and small points" if any(isinstance(layer, Points) for layer in layers) else ""
        return f"Thin lines{marks} are individual {noun.plural} ({lines}){adjusted}{some}."
    is_bent = model.log_outcome or any(
        each.transform for name in across or shown[:1] for each in model.design.bases(name)
    )
    fitted = "lines fitted, on the model’s scales, to" if is_bent else "straight lines fitted to"
    lines = fitted if is_straight.pop() else "the data of"
    return f"Thin lines are {lines} individual {noun.plural}{adjusted}{sample}."


def _units_varying(model: Model, name: str) -> int:
    """How many units have several values of it."""
    units = model.arrays.units
    assert units is not None
    pairs = np.unique([units, model.arrays.values(name)], axis=1)
    return int(np.count_nonzero(np.unique(pairs[0], return_counts=True)[1] > 1))


def _trials_behind(model: Model) -> str:
    """Points of one size hide that a proportion of few trials says little."""
    if not model.spec.trials or model.spec.by:  # with `by`, one note serves several models
        return ""
    sizes = model.arrays.values(model.spec.trials)
    if sizes.max() < _UNEQUAL * sizes.min():
        return ""
    return f"; they rest on {sizes.min():,.0f} to {sizes.max():,.0f} {model.trials_noun} each"
