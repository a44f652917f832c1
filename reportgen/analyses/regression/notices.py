"""Notices about one model. Each needs a departure large enough to matter, not only a small p."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import HIGH_VIF, SMALL_SAMPLE, Notice
from reportgen.analyses.regression.cell_spread import unequal_cells
from reportgen.analyses.regression.dependent_rows import series_notices
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.misfit import curvature
from reportgen.analyses.regression.results import ModelResult
from reportgen.analyses.regression.robustness import influential, on_fewer_rows, removable
from reportgen.analyses.regression.verdicts import MUCH_WIDER, widening
from reportgen.families.bases import EVIDENCE
from reportgen.stats.basis import Basis, factorise, variance_inflation
from reportgen.stats.results import Aliased

_NEAR_SEPARATION = 4  # random slopes that widen an interval so much are no remedy
_ROWS_A_COEFFICIENT = 5
_FEW_CLUSTERS = 20
_CODES = [list(range(first, last + 1)) for first, last in ((0, 2), (0, 3), (1, 3), (1, 4), (1, 5))]
_MOST_LISTED = 10


def model_notices(run: Run, model: FittedModel, result: ModelResult) -> list[Notice]:
    notices = [
        *_size(model, result),
        *_collinearity(model, result),
        *_predictions(result),
        *_codes(run, model),
    ]
    if model.fit.perfect:
        message = (
            "The model fits the data exactly, so it has no intervals or tests. "
            "Check that the outcome was not computed from the predictors."
        )
        notices.append(Notice("perfect-fit", message))
    else:
        notices += [*_influence(model, result), *_curvature(run, model, result), *series_notices(run, model)]
        notices += _missing_slopes(model, result)
        concerns = model.fit.concerns(model.inference)
        if all(each.code != "heteroscedasticity" for each in concerns):
            notices += unequal_cells(model)
        notices += [
            Notice(each.code, each.message, variables=each.variables, value=each.value, lag=each.lag)
            for each in concerns
        ]
    return [replace(notice, model=model.input.plan.id) for notice in notices]


def _curvature(run: Run, model: FittedModel, result: ModelResult) -> list[Notice]:
    """A curve that goes with the influential rows is theirs, and another power would only fit them."""
    found, influence = list(curvature(model, result.test)), model.fit.influence
    if (
        found
        and influence
        and not influence.grouping
        and len(flagged := removable(model, influential(model)))
    ):
        kept = np.setdiff1d(np.arange(model.design.n), flagged)
        if (rest := on_fewer_rows(run, model, kept)) and not any(curvature(rest, result.test, kept)):
            return []
    return found


def _missing_slopes(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    refit = result.robustness.get("random_slopes")
    if not (refit and refit.gain and refit.gain.p < EVIDENCE):
        return
    most = _NEAR_SEPARATION if model.outline.outcome_kind == "event" else np.inf
    if MUCH_WIDER < (ratio := widening(model.outline, result, refit)) < most:
        terms = (term for term in model.outline.focal_terms.values() if term.is_main)
        written = " and ".join(term.key for term in terms if term.variables[0] in refit.slopes_added)
        message = (
            f"Random slopes for {written} fit better, and make intervals up to "
            f"{ratio:.1f} times as wide. Add them to the random effects."
        )
        yield Notice("missing-slopes", message, variables=refit.slopes_added, value=ratio)


def _size(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    size = model.fit.data.basis.size
    if (result.trials or result.n) < max(SMALL_SAMPLE, _ROWS_A_COEFFICIENT * size):
        message = (
            f"With {result.n} rows for {size} coefficients, estimates are imprecise and assumptions can hardly "
            "be checked. Collect more data, or treat the result as preliminary."
        )
        yield Notice("small-sample", message, value=result.n)
    if result.clusters is not None and result.clusters < _FEW_CLUSTERS:
        message = (
            f"With {result.clusters} clusters, cluster-robust intervals are only approximate. "
            "Collect more clusters, or use 'data.aggregate'."
        )
        yield Notice("few-clusters", message, value=result.clusters)
    if result.rows_lost:
        message = (
            f"Complete rows (n = {result.rows_lost:,}) were left out because they lack values that another model "
            "of the comparison needs. To use every row, also list the model outside the comparison, under another id."
        )
        yield Notice("common-rows", message, value=result.rows_lost)


def _codes(run: Run, model: FittedModel) -> Iterator[Notice]:
    for name in model.design.formula.predictors:
        variable, declared = model.design.variables[name], run.study.spec.variables.get(name)
        is_measured = declared and any(
            (declared.unit, declared.range, declared.compute, declared.scale, declared.per)
        )
        if (
            variable.kind != "numeric"
            or variable.declared_type
            or is_measured
            or np.ptp(variable.values) >= len(_CODES[-1])
        ):
            continue
        values = np.unique(variable.values).tolist()
        if values in _CODES and model.design.n >= 2 * len(values):
            message = (
                f"'{name}' has only the values {values[0]:g} to {values[-1]:g} and is analysed as a number. If they "
                "are codes, give it 'levels'; if not, give it 'type: numeric'."
            )
            yield Notice("looks-categorical", message, variables=(name,), value=len(values))


def _collinearity(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    design = model.design
    # Powers overlap by their nature, so a curve is judged as one block.
    curved = dict.fromkeys(part.variable for part in design.formula.parts if part.power > 1)
    blocks = {
        term.key: design.columns_of(term)
        for term in design.formula.terms
        if not curved.keys() & set(term.variables)
    }
    blocks |= {
        name: design.columns_of(*(term for term in design.formula.terms if name in term.variables))
        for name in curved
    }
    vif = result.diagnostics.vif
    if (curved or result.fit.ar1) and (basis := _centered_basis(model, result.fit.ar1)):
        vif = {key: variance_inflation(basis, columns) for key, columns in blocks.items()}
    elif curved or result.fit.ar1:
        return
    inflation = {key: vif.get(key, 1) ** (1 / len(columns)) for key, columns in blocks.items()}
    if inflated := tuple(key for key, value in inflation.items() if value > HIGH_VIF):
        largest = max(inflation.values())
        message = (
            f"The variance of {', '.join(inflated)} is inflated up to {largest:,.1f} times by the other "
            "predictors. Combine or drop overlapping predictors, or interpret them jointly."
        )
        yield Notice("collinearity", message, variables=inflated, value=largest)


def _centered_basis(model: FittedModel, ar1: float | None) -> Basis | None:
    """In a series, the slopes rest on what each row adds to the one before."""
    matrix, time = model.design.matrix("centered"), model.fit.data.time
    if ar1 and time is not None:
        matrix = matrix[np.argsort(time)]
        matrix = matrix[1:] - ar1 * matrix[:-1]
    try:
        return factorise(matrix)
    except Aliased:
        return None


def _predictions(result: ModelResult) -> Iterator[Notice]:
    for prediction in result.predictions:
        reasons = {
            "beyond the observed predictors": prediction.extrapolated,
            "outside the outcome's possible range": prediction.impossible,
        }
        if where := " and ".join(words for words, holds in reasons.items() if holds):
            at = ", ".join(
                f"{k} = {v if isinstance(v, str) else format(v, 'g')}" for k, v in prediction.at.items()
            )
            message = (
                f"The prediction at {at} lies {where}. Predict within the data, or choose a model that "
                "suits that range."
            )
            yield Notice("extrapolation", message, value=prediction.estimate)


def _influence(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    influence, largest = model.fit.influence, result.diagnostics.max_cooks_distance
    if not influence or not model.design.columns or not len(flagged := influential(model)):
        return
    remedy = "Check for entry errors, and read the robustness table."
    if influence.grouping:
        message = f"Cook's D is above 1 for {len(flagged)} of the units of '{influence.grouping}'. {remedy}"
        yield Notice("influential", message, variables=(influence.grouping,), value=largest)
        return
    cases = tuple(model.input.cases[flagged].tolist())
    listed = ", ".join(map(str, cases[:_MOST_LISTED])) + (" and others" if len(cases) > _MOST_LISTED else "")
    subject = f"Data rows {listed} are" if len(cases) > 1 else f"Data row {listed} is"
    yield Notice(
        "influential",
        f"{subject} influential (Cook's D above 1, or leverage 1). {remedy}",
        cases=cases,
        value=largest,
    )
