"""Effects, which unlike coefficients do not depend on how a model is written."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from reportgen.analyses.regression.averaging import (
    Change,
    Chord,
    Derivative,
    Settings,
    difference,
    mean_row,
)
from reportgen.analyses.regression.effect_sizes import as_contrast, partial_eta2
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Effect, rescaled
from reportgen.data.design import Design
from reportgen.formula.terms import LOG_OF_TWO, LOGARITHMS, Part, Term
from reportgen.support.arrays import Floats

_SWOLLEN = 5  # how much a few wild rows may enlarge the SD that sets a step
_LARGE_SD = 100  # from here on, one unit is too small a step to picture


def effects_of(model: FittedModel) -> dict[str, Effect]:
    return {key: effect(model, term, {}) for key, term in model.outline.effect_terms.items()}


def effect(model: FittedModel, term: Term, at: Settings) -> Effect:
    return of_rows(model, term, effect_rows(model, term, at), at)


def mean_slope(model: FittedModel, name: str, low: float, high: float, at: Settings) -> Effect:
    return of_rows(
        model, Term((Part(name),)), {"": mean_row(model.outline, {name: Chord(low, high)}, at)}, at
    )


def of_rows(model: FittedModel, term: Term, rows: dict[str, Floats], at: Settings) -> Effect:
    if not model.categories:
        return _in_equation(model, term, rows, at, 0)
    equations = {
        key: _in_equation(model, term, rows, at, index) for index, key in enumerate(model.categories)
    }
    test, pairs = model.inference.joint_test(model.in_all_equations(np.array([*rows.values()]))), {}
    is_unexplained = model.is_significant(test) and not any(
        model.is_significant(each.test) for each in equations.values()
    )
    if is_unexplained and len(rows) == 1:
        low, *_, high = np.argsort([each.estimate or 0 for each in equations.values()]).tolist()
        pairs = {
            model.categories[high]: {model.categories[low]: _in_equation(model, term, rows, at, high, low)}
        }
    return Effect(test, equations=equations, widest_pair=pairs or None)


def effect_rows(model: FittedModel, term: Term, at: Settings) -> dict[str, Floats]:
    """By the levels that are set against their references; a term of numbers has one row, under ""."""
    rows = {}
    for choice in product(*(_changes(model.design, part).items() for part in term.parts)):
        changes = dict(zip(term.variables, (change for _, change in choice), strict=True))
        rows[",".join(key for key, _ in choice if key)] = mean_row(model.outline, changes, at)
    return rows


def _changes(design: Design, part: Part) -> Mapping[str, Change]:
    levels = design.variables[part.variable].levels
    if not levels:
        return {"": Derivative(part.power)}
    reference = design.reference(part.variable)
    return {
        level.key: difference(design, part.variable, level, reference)
        for level in levels
        if level != reference
    }


def _in_equation(
    model: FittedModel,
    term: Term,
    rows: dict[str, Floats],
    at: Settings,
    equation: int,
    against: int | None = None,
) -> Effect:
    contrasts = np.array([*rows.values()]) @ model.coefficients_in(equation, against)
    estimates = {key: model.estimate(row, equation, against) for key, row in rows.items()}
    found = Effect(None, partial_eta2(model, contrasts))
    if len(rows) == 1:
        (only,) = estimates.values()
        found = replace(
            found, test=only.test, estimate=only.estimate, se=only.se, ci=only.ci, ratio=only.ratio
        )
    if "" not in rows:
        cells = [*term.variables, *(name for name in at if model.design.variables[name].levels)]
        differences = {
            key: as_contrast(model, each, cells if len(term.parts) == 1 else [])
            for key, each in estimates.items()
        }
        return replace(found, test=model.inference.joint_test(contrasts), differences=differences)
    if term.is_main:
        step = step_of(model, term.variables[0])
        return replace(found, step=step, per_step=rescaled(estimates[""], step))
    return found


def step_of(model: FittedModel, name: str) -> float:
    """A change that a reader can picture and that the data cover."""
    variable, (base, *others) = model.input.dataset.variables[name], model.design.bases(name)
    known = variable.values[~np.isnan(variable.values)]
    if base.transform in LOGARITHMS and not others:
        return LOG_OF_TWO[base.transform] * math.log2(_fold(model))
    if base.transform and not others:
        return 1.0
    if variable.per:
        return variable.per
    sd, bulk = float(known.std(ddof=1)), float(np.clip(known, *np.quantile(known, [0.02, 0.98])).std(ddof=1))
    sd = bulk if 0 < _SWOLLEN * bulk < sd else sd
    spans_a_unit = np.ptp(known) > 1 or (np.ptp(known) == 1 and variable.unit)
    if spans_a_unit and sd < _LARGE_SD:
        return 1.0
    return float(10.0 ** math.floor(math.log10(sd if spans_a_unit else min(2 * sd, 0.5))))


def _fold(model: FittedModel) -> float:
    """One step for all logged predictors, so that their percentages can be compared. The data must hold it."""
    # From the spec, so that a crude fit or a refit has the same step.
    written = (part for formula in model.input.plan.spec.formulas for part in formula.parts)
    logged = [part for part in written if part.transform in LOGARITHMS]

    def holds(part: Part, fold: float) -> bool:
        values = model.input.dataset.variables[part.variable].values + part.shift
        low, high = np.nanquantile(values, [0.05, 0.95] if part.power > 1 else [0, 1])
        return bool(high >= low * fold ** min(part.power, 2))  # a curve has two stretches

    folds = (10, 2) if all(part.transform == "log10" for part in logged) else (2,)
    return next((fold for fold in folds if all(holds(part, fold) for part in logged)), 1.1)
