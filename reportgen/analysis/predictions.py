"""Fitted values in the outcome's units: requested predictions and estimated marginal means."""

import math
from bisect import bisect_left
from collections.abc import Mapping

import numpy as np
from scipy import special

from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.results import FittedValue, Prediction
from reportgen.data.dataset import Variable
from reportgen.errors import choices, refusal
from reportgen.stats.distributions import critical_value
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats

_LARGEST = 1e15


def marginal_means(model: FittedModel) -> dict[str, dict[str, FittedValue]]:
    means = {}
    for name in model.design.formula.predictors:
        if levels := model.design.variables[name].levels:
            rows = model.design.rows_at({name: np.arange(len(levels), dtype=float)})
            means[name] = dict(zip((level.key for level in levels), _fitted_values(model, rows), strict=True))
    return means


def _fitted_values(model: FittedModel, rows: Floats, offset: float = 0.0) -> list[FittedValue]:
    level, method = model.inference.level, model.inference.band_method
    return [
        FittedValue(estimate, None if model.fit.perfect else Interval(low, high, level, method))
        for estimate, low, high in np.column_stack(model.fitted_at(rows, offset)).tolist()
    ]


def predict(model: FittedModel, written: Mapping[str, str]) -> Prediction:
    design, exposure = model.design, model.input.spec.exposure
    settings = {name: _setting(design.variables[name], text) for name, text in written.items()}
    with np.errstate(all="ignore"):
        row = design.rows_at(settings)
        offset = float(np.log(settings[exposure])) if exposure else 0.0
        defined = np.isfinite(row).all() and math.isfinite(offset)
        value = _fitted_values(model, row, offset)[0] if defined else None
    if (
        value is None
        or not abs(value.ci.high if value.ci else value.estimate)
        < _LARGEST * np.abs(model.input.outcome.values).max()
    ):
        raise refusal(
            f"Model '{model.input.name}' has no finite prediction at these values.",
            "Logarithms and exposures need positive values. Choose values nearer to the data.",
        )
    lowest, highest = model.input.outcome.range
    levels = {name: design.variables[name].levels for name in settings}
    return Prediction(
        estimate=value.estimate,
        ci=value.ci,
        prediction_interval=_prediction_interval(model, model.fit.basis.contrasts(row), offset),
        at={name: levels[name][int(at)].key if levels[name] else at for name, at in settings.items()},
        extrapolated=_is_extrapolated(model, settings, row),
        impossible=(lowest is not None and value.estimate < lowest)
        or (highest is not None and value.estimate > highest),
    )


def _setting(variable: Variable, text: str) -> float:
    if variable.levels:
        by_name = {level.label: index for index, level in enumerate(variable.levels)}
        by_name |= {level.key: index for index, level in enumerate(variable.levels)}
        if text not in by_name:
            remedy = choices(text, [level.key for level in variable.levels], "levels in this model")
            raise refusal(f"'{text}' is not a level of '{variable.id}'.", remedy)
        return float(by_name[text])
    try:
        value = float(variable.values.mean()) if text == "mean" else float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise refusal(
            f"'{variable.id}' cannot be '{text}'.", "Write a number with a decimal point, or 'mean'."
        )
    return value


def _is_extrapolated(model: FittedModel, settings: Mapping[str, float], row: Floats) -> bool:
    """Outside a predictor's range, or a combination of numbers further from the centre than any observed row."""
    variables = [model.design.variables[name] for name in model.design.formula.predictors]
    if any(not v.values.min() <= settings[v.id] <= v.values.max() for v in variables):
        return True
    if sum(variable.kind == "numeric" for variable in variables) < 2:
        return False
    columns = model.fit.basis.columns
    furthest = np.einsum("ij,ij->i", columns, columns).max()
    return bool(np.sum(model.fit.basis.contrasts(row) ** 2) > furthest * (1 + 1e-9))


def _prediction_interval(model: FittedModel, contrast: Floats, offset: float) -> Interval | None:
    """For one new observation. It needs the model's own error distribution, which robust methods doubt."""
    fit, inference = model.fit, model.inference
    trusted = ("profile", "wald") if fit.likelihood else ("t", "cluster jackknife")
    if fit.perfect or inference.method not in trusted or model.input.family.outcome == "binary":
        return None
    center, se = float(contrast[0] @ fit.coordinates) + offset, float(inference.standard_errors(contrast)[0])
    if fit.likelihood is None:
        margin = critical_value(inference.level, inference.df) * math.sqrt(se**2 + fit.scale)
        low, high = model.in_outcome_units(np.array([center - margin, center + margin])).tolist()
        return Interval(low, high, inference.level, inference.method)
    distribution = fit.likelihood.distribution
    means = np.exp(center + se * special.ndtri((np.arange(1000) + 0.5) / 1000))  # the uncertainty of the mean

    def cdf(count: int) -> float:
        return float(distribution.cdf(np.array(float(count)), means).mean())

    low, high = (bisect_left(range(2**62), (1 + side * inference.level) / 2, key=cdf) for side in (-1, 1))
    return Interval(float(low), float(high), inference.level, "predictive distribution")
