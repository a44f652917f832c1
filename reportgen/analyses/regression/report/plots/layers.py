"""The layers and axes that show a model's fitted values against a predictor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.apa import figure_parts, wording
from reportgen.data.design import transformed, untransformed
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Layer, Points, Traces
from reportgen.formula.terms import Part
from reportgen.support.arrays import Floats, Ints, Mask

_GRID, _LINE_POINTS = 40, 8
_BIN, _MOST_BINS = 20, 15  # rows, and groups of them
_MOST_TRACES = 60
_FEW_LINES = 0.05  # of the units; so few would stand for none of the rest
_MOST_JOINED = 20  # values of a predictor that a unit's line runs through
_WIDE = 3  # the ratio of a predictor's ends from which it may be drawn on a log axis
_UNEQUAL = 3  # the ratio of the most trials in a row to the fewest
_WILD = 10  # the largest rate over the overall one
_RARE = 0.5  # below this, a probability axis ends at the data
_FLAT = 0.2  # of such an axis; a smaller spread could not be seen on it


def x_axis(model: Model, name: str, log: bool = False) -> Axis:
    variable, values = model.variable(name), model.arrays.values(name)
    axis = figure_parts.axis_of(variable, not variable.levels and model.context.is_year(name))
    return replace(
        axis, log=log, whole=axis.whole or (not variable.levels and not log and bool(np.all(values % 1 == 0)))
    )


def lift(model: Model) -> float:
    """The constant of ln(y + 1), which a log axis needs too. Only if no other model could share that axis."""
    outcome, models = model.design.formula.outcome, (view._model for view in model.context.views["models"])
    is_shared = any(
        each.outcome.id == outcome.variable and each.design.formula.outcome != outcome for each in models
    )
    return 0 if is_shared else outcome.shift


def is_plain_log(model: Model) -> bool:
    return model.log_outcome and lift(model) == model.design.formula.outcome.shift


def is_logged(model: Model, name: str) -> bool:
    return model.design.bases(name)[0].is_unshifted_log


def is_log_log(model: Model, name: str) -> bool:
    return is_plain_log(model) and is_logged(model, name)


def y_axis(model: Model, layers: Sequence[Layer], log: bool = False) -> Axis:
    if not model.outline.vocabulary.is_probability:
        if lift(model):
            return Axis(wording.sentence_text(model.shifted_label(model.design.formula.outcome)), log=log)
        plain = model.fitted_name == model.outcome.label
        return Axis(
            wording.axis_label(model.outcome) if plain else wording.sentence_text(model.fitted_name), log=log
        )
    bands = [
        end for layer in layers if isinstance(layer, Band | Estimates) for end in (layer.low, layer.high)
    ]
    values = np.concatenate([*bands, *(layer.y for layer in layers if isinstance(layer, Points | Traces))])
    top, spread = 1.0 if values.max() > _RARE else 1.1 * float(values.max()), float(np.ptp(values))
    label = "Probability" if model.result.probabilities else wording.sentence_text(model.fitted_name)
    if 0 < spread < _FLAT * top:
        return Axis(
            label,
            (
                max(float(values.min()) - spread / 4, 0),
                min(float(values.max()) + spread / 4, 1 + spread / 30),
            ),
        )
    return Axis(label, (-0.03 * top, 1.03 * top))


def shared_limits(layers: list[Layer], log: bool = False) -> tuple[float, float]:
    """A band may run far past the data, and is then cut off."""
    bands = np.concatenate(
        [end for layer in layers if isinstance(layer, Band | Estimates) for end in (layer.low, layer.high)]
    )
    data = np.concatenate([layer.y for layer in layers if isinstance(layer, Points | Traces)] or [bands])
    low = max(min(bands.min(), data.min()), data.min() - np.ptp(data))
    high = min(max(bands.max(), data.max()), data.max() + np.ptp(data))
    if not any(isinstance(layer, Points | Traces) for layer in layers):
        low, high = min(bands.min(), data.min()), max(bands.max(), data.max())
    if log:
        return float(data.min() / 1.5), float(data.max() * 1.5)
    return float(low - 0.04 * (high - low)), float(high + 0.04 * (high - low))


def grid_of(values: Floats, log: bool = False) -> Floats:
    return (np.geomspace if log else np.linspace)(values.min(), values.max(), _GRID)


def fitted_layers(
    model: Model,
    name: str,
    at: Mapping[str, float],
    series: int | None = None,
    rows: Mask | slice = slice(None),
    joined: bool = False,
) -> list[Layer]:
    """A curve spans only the values of `rows`. An outcome of categories has a series for each."""
    levels, values = model.variable(name).levels, model.arrays.values(name)[rows]
    x = np.arange(len(levels), dtype=float) if levels else grid_of(values)
    # Fine enough at both ends, on either kind of axis.
    if not levels and 0 < _WIDE * values.min() < values.max():
        x = np.union1d(x, grid_of(values, log=True))
    found, layers = model.arrays.fitted([{**at, name: value} for value in x.tolist()]), list[Layer]()
    for category, (estimate, low, high) in enumerate(found + lift(model)):
        own = category if len(found) > 1 else series
        layers += (
            [Estimates(x, estimate, low, high, own, joined=joined)]
            if levels
            else [Band(x, low, high, own), Curve(x, estimate, own)]
        )
    return layers


def has_points(model: Model, shown: Sequence[str]) -> bool:
    """Whether rows can stand beside the fit. Measures can be adjusted for other predictors; counts cannot."""
    kind, complete = model.outline.outcome_kind, set(model.design.formula.predictors) <= set(shown)
    is_count = kind == "count" and not _has_wild_rates(model)
    return kind == "measure" or (complete and (is_count or model.spec.trials is not None))


def _has_wild_rates(model: Model) -> bool:
    """An event or two over a short time at risk is a huge rate."""
    if not model.spec.exposure:
        return False
    counts, exposure = map(model.arrays.values, (model.outcome.id, model.spec.exposure))
    return model.arrays.happens_once or bool(
        (counts / exposure).max() > _WILD * counts.sum() / exposure.sum()
    )


def shows_units(model: Model) -> bool:
    """Where most units have a single row, lines would show only the few others."""
    units = model.arrays.units
    return units is not None and bool(np.median(np.bincount(units)) > 1)


def data_layers(
    model: Model,
    shown: Sequence[str],
    series: int | None = None,
    rows: Mask | slice = slice(None),
    faint: bool = False,
) -> list[Layer]:
    if _has_bins(model, shown):
        return [_binned(model, shown[0])]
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
    layer = _unit_means(x, transformed(outcome, y), units[rows], series, scale)
    return [replace(layer, y=untransformed(outcome, layer.y) + lift(model))]


def _has_bins(model: Model, shown: Sequence[str]) -> bool:
    """Single events show nothing beside a curve, but their proportions show whether it fits."""
    is_alone = list(model.design.formula.predictors) == list(shown) and len(shown) == 1
    is_of_events = model.outline.outcome_kind == "event" and not (model.spec.trials or model.spec.by)
    return is_alone and is_of_events and not model.variable(shown[0]).levels and model.result.n >= 3 * _BIN


def _binned(model: Model, name: str) -> Points:
    x = model.arrays.values(name)
    cuts = np.quantile(x, np.linspace(0, 1, min(len(x) // _BIN, _MOST_BINS) + 1)[1:-1])
    bins = np.unique(np.searchsorted(cuts, x), return_inverse=True)[1]
    sizes = np.bincount(bins)
    return Points(np.bincount(bins, x) / sizes, np.bincount(bins, model.arrays.observed) / sizes)


def _has_straight_traces(model: Model, name: str) -> bool:
    """Through many values, a unit's data are a scribble. But a straight line would miss a curve."""
    if model.variable(name).levels or model.is_curved(name):
        return False
    return len(np.unique(model.arrays.values(name))) > _MOST_JOINED


def _unit_means(x: Floats, y: Floats, units: Ints, series: int | None, scale: Part | None) -> Points | Traces:
    """Each unit's means, joined into a line if it has several; with `scale`, each unit's own straight line on it."""
    values, positions = np.unique(x, return_inverse=True)
    cells, members = np.unique(units * len(values) + positions, return_inverse=True)
    means, owners, at = (
        np.bincount(members, y) / np.bincount(members),
        cells // len(values),
        values[cells % len(values)],
    )
    distinct = np.flatnonzero(np.bincount(owners) > 1)  # only these have a line
    if len(distinct) <= _FEW_LINES * owners.max():
        return figure_parts.points(at, means, series, faint=True)
    # Chosen by their mean, so that the choice does not depend on ids or on the order of the rows.
    order = np.argsort(np.bincount(owners, means)[distinct] / np.bincount(owners)[distinct], kind="stable")
    drawn = distinct[order[np.unique(np.linspace(0, len(order) - 1, _MOST_TRACES).round().astype(int))]]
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
    if _has_bins(model, shown):
        return f"Points are the observed proportions in groups of {model.context.row.plural} with similar values."
    if not has_points(model, shown):
        return None
    others = [name for name in model.design.formula.predictors if name not in shown]
    adjusted = (
        f", adjusted for the other {'predictors' if len(others) > 1 else 'predictor'}" if others else ""
    )
    if not shows_units(model):
        marks = "Small points" if model.variable(shown[0]).levels else "Points"
        return f"{marks} are individual {model.context.row.plural}{adjusted}{_trials_behind(model)}."
    grouping, random = next(iter(model.result.random.items()))
    noun, traces = model.units(grouping), [layer for layer in layers if isinstance(layer, Traces)]
    split = [
        model.variable(name).label
        for name in shown[1:]
        if model.variable(name).levels and _varies(model, name)
    ]
    adjusted = (f", separately for each level of {' and '.join(split)}" if split else "") + adjusted
    if not traces:
        return f"Small points are the means of individual {noun.plural}{adjusted}."
    drawn = len(np.unique(np.concatenate([layer.unit for layer in traces])))
    sample = f"; {drawn:,} of the {random.n:,} are drawn" if drawn < random.n else ""
    if len(across) > 1:
        sample = "; each panel shows a sample of them" if random.n > _MOST_TRACES else ""
    is_straight = {_has_straight_traces(model, name) for name in across or shown[:1] if _varies(model, name)}
    if len(is_straight) > 1 or any(isinstance(layer, Points) for layer in layers):
        lines = "their means or straight lines fitted to them" if True in is_straight else "their means"
        some = "; the lines are a sample" if sample else ""
        return f"Thin lines and small points are individual {noun.plural} ({lines}){adjusted}{some}."
    lines = "straight lines fitted to" if is_straight.pop() else "the data of"
    return f"Thin lines are {lines} individual {noun.plural}{adjusted}{sample}."


def _varies(model: Model, name: str) -> bool:
    """Within some unit."""
    units = model.arrays.units
    assert units is not None
    pairs = np.unique([units, model.arrays.values(name)], axis=1)
    return bool(pairs.shape[1] > len(np.unique(units)))


def _trials_behind(model: Model) -> str:
    """Points of one size hide that a proportion of few trials says little."""
    if not model.spec.trials or model.spec.by:  # with `by`, one note serves several models
        return ""
    sizes = model.arrays.values(model.spec.trials)
    if sizes.max() < _UNEQUAL * sizes.min():
        return ""
    return f"; they rest on {sizes.min():,.0f} to {sizes.max():,.0f} {model.trials_noun} each"


def band_note(models: Sequence[Model], layers: Sequence[Layer]) -> str | None:
    if all(model.result.perfect for model in models):
        return None
    methods = {model.band_method for model in models}
    kinds = {type(layer) for layer in layers}
    marks = (
        "Shading and error bars show"
        if {Band, Estimates} <= kinds
        else "Shading shows"
        if Band in kinds
        else "Error bars show"
    )
    method = methods.pop() if len(methods) == 1 else ""
    note = f"{marks} {method}{models[0].notation.percent_level()} confidence intervals of the fitted values."
    if any(model.result.rests_on_changes for model in models):
        return f"{note} With errors so persistent, the height of the fit is poorly determined."
    return note


def geometric_note(models: Sequence[Model]) -> str | None:
    return (
        "Fits of a log-transformed outcome are geometric means, in the original units."
        if any(model.log_outcome for model in models)
        else None
    )
