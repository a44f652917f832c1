"""Whether a model's rows depend on each other in a way that it does not allow for."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.independence import Treatment, correlated_within, repeated_rows, serial_correlation
from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.support.arrays import Floats, Ints

_PERSISTENT, _NEAR_WALK = 0.8, 0.98  # autocorrelations
_DRIFT = 0.02  # of the squared changes
_TREND = 0.999  # a correlation with time
_LONGEST_SERIES = 10_000  # rows; in more, looking for one only costs time


def _treatment(model: ModelInput) -> Treatment:
    plan = model.plan
    ways = "Give the model 'cluster: {id}'"
    if "random" in model.family.options:
        ways = "Add '+ (1 | {id})' to the formula" + (
            ", give the model 'cluster: {id}'" if "cluster" in model.family.options else ""
        )
    remedy = f"{ways}, or reduce the data to one row each with 'data.aggregate'."
    variables = [plan.formula.outcome.variable, *plan.formula.predictors]
    return Treatment(f"Model '{plan.id}'", model.rows, variables, plan.spec.units_of(plan.formula), remedy)


def unit_notices(run: Run, model: ModelInput) -> list[Notice]:
    return [replace(notice, model=model.plan.id) for notice in repeated_rows(run, _treatment(model))]


def _residuals(model: FittedModel) -> Floats:
    data, fitted = model.fit.data, model.fit.fitted_values
    if fitted is None:  # ordered categories by their ranks, and others by whether they are the commonest
        y = (data.y == np.bincount(data.y.astype(int)).argmax()) * 1.0 if model.categories else data.y
        return np.asarray(y - data.basis.columns @ (y @ data.basis.columns))
    if model.outline.outcome_kind == "count":  # else the largest counts would decide
        return np.log1p(data.y) - np.log1p(fitted)
    return (data.y if data.trials is None else data.y / data.trials) - fitted


def series_notices(run: Run, model: FittedModel) -> list[Notice]:
    data = model.fit.data
    if data.time is not None or data.random or data.clusters is not None:
        return []
    return serial_correlation(run, _treatment(model.input), _residuals(model))


def autocorrelation_within(run: Run, model: FittedModel) -> tuple[str | None, str | None, float | None]:
    """The grouping of a mixed model, the time column and the lag-1 correlation. Having no remedy, it is no notice."""
    if not model.fit.perfect and (series := _series_of(model)):
        residuals = _residuals(model)
        for grouping, units in series.items():
            if found := correlated_within(run, _treatment(model.input), units, residuals):
                return grouping, *found
    return None, None, None


def _series_of(model: FittedModel) -> dict[str | None, Ints]:
    data, design = model.fit.data, model.design
    if data.random:
        return {block.grouping: block.units for block in data.random}
    factors = [
        design.variables[name].values for name in design.formula.predictors if design.variables[name].levels
    ]
    if not factors or data.time is not None or data.clusters is not None or design.n > _LONGEST_SERIES:
        return {}
    return {None: np.unique(factors, axis=1, return_inverse=True)[1].ravel()}


def _with_time(model: FittedModel) -> dict[str, float]:
    """In a series, each predictor's correlation with time."""
    time, known = model.fit.data.time, model.design.variables
    names = () if time is None else model.design.formula.predictors
    return {name: float(np.corrcoef(np.asarray(time), known[name].values)[0, 1]) for name in names}


def rests_on_changes(model: FittedModel, ar1: float | None) -> tuple[str, ...]:
    """With persistent errors a slope comes from short-run changes, unless its predictor is a trend."""
    found = _with_time(model) if (ar1 or 0) > _PERSISTENT else {}
    return tuple(name for name in model.outline.focus if abs(found.get(name, 1)) < _TREND)


def trending(model: FittedModel, ar1: float | None) -> dict[str, float]:
    """In a series without a trend, the focal numbers that could stand in for one, with their correlation with time."""
    time, found = model.fit.data.time, _with_time(model)
    if time is None or any(abs(r) >= _TREND for r in found.values()):
        return {}

    def drifts(name: str) -> bool:
        """A slope that rests on changes is touched only by a drift that is a fair part of them."""
        steps = np.diff(model.design.variables[name].values[np.argsort(time)])
        return (ar1 or 0) < _NEAR_WALK or bool(steps.mean() ** 2 > _DRIFT * np.mean(steps**2))

    return {
        name: found[name] for name in model.outline.focus if abs(found[name]) > _PERSISTENT and drifts(name)
    }
