"""Fitted values in the outcome's units, averaged over the predictors that are not set."""

from collections.abc import Iterable, Iterator

import numpy as np

from reportgen.analyses.regression.averaging import Settings, mean_row, probe_points
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import FittedValue, ObservedGroup
from reportgen.families.fitted import Linearised
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats, Ints


def averaged(model: FittedModel, settings: Iterable[Settings], rows: Ints | slice = slice(None)) -> Iterator[Linearised]:
    """Means average on the model's scale. Probabilities and counts are standardised to the sample's rows."""
    design, outline = model.design, model.outline
    if outline.outcome_kind == "measure" or outline.plan.spec.averaging == "equal":
        yield from (model.fit.average(mean_row(outline, {}, at)[None], None) for at in settings)
        return
    values = {name: variable.values[rows] for name, variable in design.variables.items()}
    matrix = np.ones((len(values[outline.outcome.id]), len(design.columns) + 1), order="F")
    stale = set(design.formula.predictors)
    for at in settings:
        current = values | {name: np.array([value]) for name, value in at.items()}
        for index, column in enumerate(design.columns, 1):
            if (stale | set(at)) & set(column.term.variables):
                matrix[:, index] = design.column_values(column, current)
        stale = set(at)
        yield model.fit.average(matrix, None)


def with_limits(model: FittedModel, found: Linearised) -> Floats:
    """A row for each category, or a single one: the estimate and its two limits."""
    shift = found.values - found.contrasts @ model.fit.coordinates
    low, high = (found.values, found.values) if model.fit.perfect else (end + shift for end in model.inference.band(found.contrasts))
    return model.in_outcome_units(np.column_stack([found.values, low, high]))


def fitted_values(model: FittedModel, found: Linearised) -> list[FittedValue]:
    level, method = model.inference.level, model.inference.band_method
    return [
        FittedValue(estimate, None if model.fit.perfect else Interval(low, high, level, method))
        for estimate, low, high in with_limits(model, found).tolist()
    ]


def means_by_position(model: FittedModel, names: Iterable[str]) -> dict[str, dict[str, list[FittedValue]]]:
    points = [(name, key, value) for name in names for key, value in probe_points(model.design, name).items()]
    means: dict[str, dict[str, list[FittedValue]]] = {}
    for (name, key, _), found in zip(points, averaged(model, ({name: value} for name, _, value in points)), strict=False):
        means.setdefault(name, {})[key] = fitted_values(model, found)
    return means


def observed_groups(model: FittedModel, name: str) -> dict[str, ObservedGroup]:
    factor, kind, trials = model.design.variables[name], model.outline.outcome_kind, model.fit.data.trials
    groups = {}
    for index, level in enumerate(factor.levels):
        rows = factor.values == index
        y = model.outline.outcome.values[rows]
        if kind == "categories":
            groups[level.key] = ObservedGroup(len(y))
        elif kind == "event":
            groups[level.key] = ObservedGroup(len(y), events=int(y.sum()), trials=None if trials is None else int(trials[rows].sum()))
        else:
            groups[level.key] = ObservedGroup(len(y), float(y.mean()), float(y.std(ddof=1)) if len(y) > 1 else None)
    return groups
