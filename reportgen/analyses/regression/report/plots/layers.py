"""The layers and axes that show a model's fitted values against a predictor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.apa import figure_parts, wording
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Layer, Points, Traces
from reportgen.support.arrays import Floats, Mask

_GRID = 40
_WIDE = 3  # the ratio of a predictor's ends from which it may be drawn on a log axis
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


def shared_limits(layers: list[Layer], log: bool = False, of_rows: bool = True) -> tuple[float, float]:
    """A band may run far past the data, and is then cut off. Not so if the points are not `of_rows`."""
    bands = np.concatenate(
        [end for layer in layers if isinstance(layer, Band | Estimates) for end in (layer.low, layer.high)]
    )
    data = np.concatenate([layer.y for layer in layers if isinstance(layer, Points | Traces)] or [bands])
    low = max(min(bands.min(), data.min()), data.min() - np.ptp(data) / 2)
    high = min(max(bands.max(), data.max()), data.max() + np.ptp(data) / 2)
    if not (of_rows and any(isinstance(layer, Points | Traces) for layer in layers)):
        data = np.concatenate([bands, data])
        low, high = data.min(), data.max()
    if log:
        data = np.concatenate([data, *(layer.y for layer in layers if isinstance(layer, Curve))])
        return float(data[data > 0].min() / 1.5), float(data.max() * 1.5)
    return float(low - 0.04 * (high - low)), float(high + 0.04 * (high - low))


def near_the_data(y: Axis, layers: list[Layer], shared: bool, of_rows: bool = True) -> Axis:
    """With limits of its own if panels share it, or if a band would squeeze the data into a strip."""
    if y.limits:
        return y
    low, high = shared_limits(layers, y.log, of_rows)
    is_cut = any(
        layer.low.min() < low or layer.high.max() > high for layer in layers if isinstance(layer, Band)
    )
    return replace(y, limits=(low, high)) if shared or is_cut else y


def raised(layer: Layer) -> Layer:
    """By one, so that a count of zero has a place on a log axis."""
    if isinstance(layer, Band):
        return replace(layer, low=layer.low + 1, high=layer.high + 1)
    if isinstance(layer, Estimates):
        return replace(layer, estimate=layer.estimate + 1, low=layer.low + 1, high=layer.high + 1)
    return replace(layer, y=layer.y + 1) if isinstance(layer, Points | Curve | Traces) else layer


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
