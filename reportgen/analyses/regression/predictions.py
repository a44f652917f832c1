"""The predictions that a spec asks for."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.averaging import Settings, mean_row
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.means import fitted_values
from reportgen.analyses.regression.results import Prediction
from reportgen.data.dataset import Variable
from reportgen.data.design import untransformed
from reportgen.errors import choices, refusal
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats

_LARGEST = 1e15  # times the largest outcome


def predict(model: FittedModel, written: Mapping[str, str]) -> Iterator[Prediction]:
    """One prediction, or one for each category of the outcome."""
    design, outcome, exposure = model.design, model.outline.outcome, model.input.plan.spec.exposure
    settings = {name: _setting(design.variables[name], text) for name, text in written.items()}
    with np.errstate(all="ignore"):
        row = mean_row(model.outline, {}, settings)
        offset = float(np.log(settings[exposure])) if exposure else 0.0
        defined = np.isfinite(row).all() and math.isfinite(offset)
        values = fitted_values(model, model.fit.average(row[None], None, offset)) if defined else []
    ends = [abs(value.ci.high if value.ci else value.estimate) for value in values]
    if not values or not max(ends) < _LARGEST * np.abs(outcome.values).max():
        raise refusal(
            f"Model '{model.input.plan.id}' has no finite prediction at these values.",
            "Logarithms and exposures need positive values. Choose values nearer to the data.",
        )
    lowest, highest = (None, None) if model.outline.vocabulary.is_probability else outcome.range
    at: dict[str, float | str] = {
        name: value
        if design.variables[name].kind == "numeric"
        else design.variables[name].levels[int(value)].key
        for name, value in settings.items()
    }
    for index, value in enumerate(values):
        yield Prediction(
            estimate=value.estimate,
            ci=value.ci,
            prediction_interval=_prediction_interval(model, row, offset),
            at=at,
            extrapolated=_is_extrapolated(model, settings, row),
            impossible=(lowest is not None and value.estimate < lowest)
            or (highest is not None and value.estimate > highest),
            category=outcome.levels[index].key if len(values) > 1 else None,
        )


def _prediction_interval(model: FittedModel, row: Floats, offset: float) -> Interval | None:
    found = None if model.fit.perfect else model.fit.prediction_interval(row, offset, model.inference)
    if found is None:
        return None
    low, high = untransformed(model.design.formula.outcome, np.array([found.low, found.high])).tolist()
    return replace(found, low=low, high=high)


def _setting(variable: Variable, text: str) -> float:
    if variable.kind != "numeric":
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


def _is_extrapolated(model: FittedModel, settings: Settings, row: Floats) -> bool:
    """Outside a predictor's range, or a combination of numbers further from the centre than any observed row."""
    variables = [model.design.variables[name] for name in model.design.formula.predictors]
    if any(not each.values.min() <= settings[each.id] <= each.values.max() for each in variables):
        return True
    if sum(variable.kind == "numeric" for variable in variables) < 2:
        return False
    basis = model.fit.data.basis
    furthest = np.einsum("ij,ij->i", basis.columns, basis.columns).max()
    return bool(np.sum((row @ basis.to_coefficients) ** 2) > furthest * (1 + 1e-9))
