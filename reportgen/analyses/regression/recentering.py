"""Coefficients at the means, for a model whose lower-order terms would apply outside the data."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from reportgen.analyses.regression.averaging import Change, Derivative, difference, mean_row
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Coefficient, ModelResult, Recentered
from reportgen.analyses.time_columns import period_of
from reportgen.data.design import Design, untransformed
from reportgen.families.results import RandomEffects
from reportgen.formula.terms import Part

_FIRST_YEAR = 1000
_STRAYS = 0.02  # of the rows at each end, which do not bring zero into the data


def recentered(model: FittedModel, result: ModelResult) -> Recentered | None:
    design = model.design
    is_outside = any(not _brackets_zero(design, part) for part in _uncentered(design))
    if not is_outside or not _can_be_recentered(design):
        return None
    equations = {
        key: at_means(model, own, index).coefficients
        for index, (key, own) in enumerate(result.equations.items())
    }
    random = {
        key: moved for key, found in result.random.items() if (moved := _random_at_means(design, found))
    }
    return replace(at_means(model, result.coefficients), equations=equations, random=random)


def _random_at_means(design: Design, found: RandomEffects) -> RandomEffects | None:
    """Of an intercept and slopes that are all correlated, as in the usual growth model."""
    names, sds = list(found.sd), np.array(list(found.sd.values()))
    means = {part.key: design.moments[part.base][0] for part in _uncentered(design) if part.key in names}
    pairs = {f"{names[a]},{names[b]}": (a, b) for a, b in combinations(range(len(names)), 2)}
    is_plain = names[0] == "intercept" and not any(":" in name or "^" in name for name in names)
    if not (means and is_plain) or pairs.keys() != found.correlations.keys():
        return None
    covariance = np.diag(sds**2)
    for key, (a, b) in pairs.items():
        covariance[a, b] = covariance[b, a] = found.correlations[key] * sds[a] * sds[b]
    weights = np.array([1.0, *(means.get(name, 0.0) for name in names[1:])])
    shared, spread = covariance @ weights, max(float(weights @ covariance @ weights), 0) ** 0.5
    if not spread * sds[1:].prod():
        return None
    moved = {
        key: float(np.clip(shared[b] / (spread * sds[b]), -1, 1)) for key, (a, b) in pairs.items() if not a
    }
    return replace(found, sd={**found.sd, "intercept": spread}, correlations=found.correlations | moved)


def _uncentered(design: Design) -> list[Part]:
    """The numbers at whose zero some coefficient applies, or the spread of the random intercepts."""
    conditions = {part for term in design.formula.terms for part in design.conditions(term)}
    slopes = {part for random in design.formula.random for term in random.terms for part in term.parts}
    conditions |= {part for part in slopes if part.power == 1 and part in design.formula.parts}
    conditions |= {part for part in design.formula.parts if _is_year(design, part)}
    return [part for part in conditions if not design.variables[part.variable].levels and not part.centered]


def _is_year(design: Design, part: Part) -> bool:
    variable = design.variables[part.variable]
    is_plain = part.power == 1 and not (part.transform or variable.levels)
    return is_plain and period_of(variable.label) == 0 and bool(variable.values.min() > _FIRST_YEAR)


def at_means(model: FittedModel, as_written: Mapping[str, Coefficient], equation: int = 0) -> Recentered:
    design, moved = model.design, _uncentered(model.design)
    at = {}
    for part in design.formula.parts:
        variable, is_at_mean = design.variables[part.variable], part.centered or part.base in moved
        if variable.levels:
            at[variable.id] = float(variable.levels.index(design.reference(variable.id)))
        else:
            at[variable.id] = float(
                untransformed(part, np.array(design.moments[part.base][0] if is_at_mean else 0.0))
            )
    coefficients, center = dict(as_written), mean_row(model.outline, {}, at)
    if "intercept" in coefficients:
        coefficients["intercept"] = model.estimate(center, equation)
    for column in (
        column for column in design.columns if design.conditions(column.term) and column.key in coefficients
    ):
        changes: dict[str, Change] = {}
        for part, level in zip(column.term.parts, column.levels, strict=True):
            name, levels = part.variable, design.variables[part.variable].levels
            changes[name] = (
                difference(design, name, level or levels[1], design.reference(name))
                if levels
                else Derivative(part.power)
            )
        found = model.estimate(mean_row(model.outline, changes, at), equation)
        coefficients[column.key] = replace(found, beta=coefficients[column.key].beta)
    shift = center[1:] @ model.fit.equations[0][1:]
    return Recentered(
        {part.variable: at[part.variable] for part in design.formula.parts if part.base in moved},
        coefficients,
        thresholds=tuple(
            model.inference.estimate(each.contrast - shift) for each in model.fit.other_parameters
        ),
    )


def _brackets_zero(design: Design, part: Part) -> bool:
    low, high = np.quantile(design.base_values(part.base), [_STRAYS, 1 - _STRAYS], method="nearest")
    return bool(low <= 0 <= high)


def _can_be_recentered(design: Design) -> bool:
    """It stays the same model only if each variable enters in one way, and each term has those below it."""
    parts = {replace(part, power=1) for part in design.formula.parts}
    if len(parts) > len(design.formula.predictors) or any(
        p.centered and design.variables[p.variable].levels for p in parts
    ):
        return False
    terms = [{part.variable: part.power for part in term.parts} for term in design.formula.terms]
    lowered = ({**term, name: term[name] - 1} for term in terms for name in term)
    return all({name: power for name, power in term.items() if power} in [{}, *terms] for term in lowered)
