"""Fitted values in the outcome's units, averaged over the predictors that are not set."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from reportgen.analyses.regression.averaging import Settings, mean_row, probe_points
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import FittedValue, ModelResult, ObservedGroup
from reportgen.data.design import untransformed
from reportgen.families.fitted import Linearised
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats, Ints

_FEW_VALUES = 10


def averaged(
    model: FittedModel, settings: Iterable[Settings], rows: Ints | slice = slice(None)
) -> Iterator[Linearised]:
    """Means average on the model's scale. Probabilities and rates are standardised to the sample."""
    design, outline, offset = model.design, model.outline, math.log(model.outline.rate_step)
    if outline.outcome_kind == "measure" or outline.plan.spec.averaging == "equal":
        yield from (model.fit.average(mean_row(outline, {}, at)[None], None, offset) for at in settings)
        return
    values = {name: variable.values[rows] for name, variable in design.variables.items()}
    matrix = np.ones((len(values[outline.outcome.id]), len(design.columns) + 1), order="F")
    sizes = model.fit.data.sizes
    weights = None if sizes is None else sizes[rows] / sizes[rows].sum()
    stale = set(design.formula.predictors)
    for at in settings:
        current = values | {name: np.array([value]) for name, value in at.items()}
        for index, column in enumerate(design.columns, 1):
            if (stale | set(at)) & set(column.term.variables):
                matrix[:, index] = design.column_values(column, current)
        stale = set(at)
        yield model.fit.average(matrix, weights, offset)


def with_limits(model: FittedModel, found: Linearised) -> Floats:
    """A row for each category, or a single one: the estimate and its two limits."""
    shift = found.values - found.contrasts @ model.fit.coordinates
    low, high = (
        (found.values, found.values)
        if model.fit.perfect
        else (end + shift for end in model.inference.band(found.contrasts))
    )
    return model.in_outcome_units(np.column_stack([found.values, low, high]))


def fitted_values(model: FittedModel, found: Linearised) -> list[FittedValue]:
    level, method = model.inference.level, model.inference.band_method
    return [
        FittedValue(estimate, None if model.fit.perfect else Interval(low, high, level, method))
        for estimate, low, high in with_limits(model, found).tolist()
    ]


def _cells(model: FittedModel, factors: Sequence[str]) -> dict[str, Settings]:
    cells = product(*(probe_points(model.design, name).items() for name in factors))
    return {
        ",".join(key for key, _ in cell): {name: at for name, (_, at) in zip(factors, cell, strict=True)}
        for cell in cells
    }


def _cell_means(model: FittedModel, factors: Sequence[str]) -> dict[str, FittedValue]:
    cells = _cells(model, factors)
    return {
        key: fitted_values(model, found)[0]
        for key, found in zip(cells, averaged(model, cells.values()), strict=True)
    }


def _occurring_points(model: FittedModel, name: str) -> dict[str, float]:
    """Nobody has 0.76 children: the low and high of a few whole values move outward to one."""
    points, values = probe_points(model.design, name), model.design.variables[name].values
    if model.design.variables[name].levels or np.ptp(values) > _FEW_VALUES or np.any(values % 1):
        return points
    return points | {"low": float(math.floor(points["low"])), "high": float(math.ceil(points["high"]))}


def _category_probabilities(model: FittedModel, name: str) -> dict[str, dict[str, FittedValue]]:
    cells = {key: {name: at} for key, at in _occurring_points(model, name).items()}
    categories = model.fit.data.categories
    found = (fitted_values(model, each) for each in averaged(model, cells.values()))
    return {key: dict(zip(categories, each, strict=True)) for key, each in zip(cells, found, strict=True)}


def _observed_groups(model: FittedModel, factors: Sequence[str]) -> dict[str, ObservedGroup]:
    kind, trials, groups = model.outline.outcome_kind, model.fit.data.trials, {}
    for key, cell in _cells(model, factors).items():
        rows = np.ones(model.design.n, dtype=bool)
        for name, at in cell.items():
            rows &= model.design.variables[name].values == at
        y = model.outline.outcome.values[rows]
        if kind == "categories":
            groups[key] = ObservedGroup(len(y))
        elif kind == "event":
            groups[key] = ObservedGroup(
                len(y), events=int(y.sum()), trials=None if trials is None else int(trials[rows].sum())
            )
        else:
            groups[key] = ObservedGroup(len(y), float(y.mean()), float(y.std(ddof=1)) if len(y) > 1 else None)
        if model.fit.data.logged:
            mean = untransformed(model.design.formula.outcome, np.array(model.fit.data.y[rows].mean()))
            is_plain = len(y) > 1 and model.design.formula.outcome.is_unshifted_log
            sd = float(np.exp(np.log(y).std(ddof=1))) if is_plain else None
            groups[key] = replace(groups[key], geometric_mean=float(mean), geometric_sd=sd)
        if kind == "count" and (exposure := model.fit.data.sizes) is not None:
            groups[key] = replace(groups[key], events=int(y.sum()), exposure=float(exposure[rows].sum()))
    return groups


def with_means(model: FittedModel, result: ModelResult) -> ModelResult:
    design, predictors = model.design, model.design.formula.predictors
    factors = [name for name in predictors if design.variables[name].levels]
    most = 3 if model.outline.is_experiment and model.outline.outcome_kind == "measure" else 2
    crossed = [
        term.variables
        for term in design.formula.terms
        if 1 < len(term.parts) <= most and set(term.variables) <= set(factors)
    ]
    groupings = [*((name,) for name in factors), *crossed]
    result = replace(result, groups={",".join(names): _observed_groups(model, names) for names in groupings})
    if model.outline.plan.spec.exposure:
        result = replace(result, total=_observed_groups(model, [])[""])
    if model.outline.plan.spec.case_control:
        return result
    if model.outline.outcome_kind == "categories":
        return replace(
            result,
            probabilities={name: _category_probabilities(model, name) for name in predictors},
            probed_values={
                name: _occurring_points(model, name) for name in predictors if name not in factors
            },
        )
    return replace(
        result,
        marginal_means={name: _cell_means(model, [name]) for name in factors},
        cell_means={",".join(names): _cell_means(model, names) for names in crossed},
    )
