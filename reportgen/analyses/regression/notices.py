"""Notices about one model. Each needs a departure large enough to matter, not only a small p."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analyses.independence import Treatment, correlated_within, repeated_rows, serial_correlation
from reportgen.analyses.kind import Run
from reportgen.analyses.notices import HIGH_VIF, SMALL_SAMPLE, Notice
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.analyses.regression.results import ModelResult, PileUp
from reportgen.analyses.regression.robustness import influential
from reportgen.stats.basis import Basis, factorise, variance_inflation
from reportgen.stats.residuals import skewness_and_kurtosis
from reportgen.stats.results import Aliased
from reportgen.support.arrays import Floats, Ints

_ROWS_A_COEFFICIENT = 5
_FEW_CLUSTERS = 20
_CODES = [list(range(first, last + 1)) for first, last in ((0, 2), (0, 3), (1, 3), (1, 4), (1, 5))]
_MOST_CURVED = 3
_LONG_TAIL = 2  # a skewness
_MOST_LISTED = 10
_CELL_RATIO, _CELL_P = 3, 0.001
_PILED = 0.25  # of the rows
_SCALE_POINTS = 11
_OVERSHOT = 1.5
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
        notices += [*_influence(model, result), *_curvature(model), *_series(run, model)]
        concerns = model.fit.concerns(model.inference)
        if all(each.code != "heteroscedasticity" for each in concerns):
            notices += _unequal_cells(model)
        notices += [
            Notice(each.code, each.message, variables=each.variables, value=each.value) for each in concerns
        ]
    return [replace(notice, model=model.input.plan.id) for notice in notices]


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
            f"Complete rows (n = {result.rows_lost:,}) were left out because a model that it is compared with lacks "
            "values for them. To use every row, also list the model outside the comparison, under another id."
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


def _curvature(model: FittedModel) -> Iterator[Notice]:
    """The predictor that curves most, then any other that does so too."""
    is_discrete = model.outline.outcome_kind in ("event", "count") and model.fit.data.trials is None
    curved, shares = list[str](), list[float]()
    while len(curved) < _MOST_CURVED:
        about: list[str | None] = []
        found = model.fit.curvature(_candidates(model, curved, about))
        if not (found and found.is_clear(of_events=is_discrete)):
            break
        shares.append(found.share)
        if not (name := about[found.candidate]):
            break
        curved.append(name)
    if curved:
        message = f"The residuals curve along {' and '.join(curved)}. Add the next power, or transform the predictor."
        yield Notice("nonlinearity", message, variables=tuple(curved), value=shares[0])
    elif shares:
        message = "The residuals curve along the fitted values. Add a power or an interaction."
        yield Notice("nonlinearity", message, value=shares[0])


def _candidates(model: FittedModel, skipped: list[str], about: list[str | None]) -> Iterator[Floats]:
    """Columns that a curve would need, made one at a time. `about` gets the predictor of each."""
    design = model.design
    highest = {
        part.base: max(other.power for other in design.formula.parts if other.base == part.base)
        for part in design.formula.parts
        if not design.variables[part.variable].levels and part.variable not in skipped
    }
    for base, power in highest.items():
        mean, sd = design.moments[base]
        standard = (design.base_values(base) - mean) / sd
        columns = [next_power := standard ** (power + 1), next_power * standard]
        if skewness_and_kurtosis(standard)[0] > _LONG_TAIL:  # powers would then see only the tail
            columns.append(np.sqrt(standard - standard.min()))
        if (
            np.mean(at_floor := standard == standard.min()) >= _PILED
        ):  # none may differ from some, as of a count
            columns.append(at_floor.astype(float))
        about += [base.variable] * len(columns)
        yield from columns
    if highest and len(design.formula.predictors) > 1 and not (model.categories or skipped):
        about.append(None)
        basis = model.fit.data.basis
        slopes = model.fit.equations[0][1:] @ model.fit.coordinates
        yield np.square(basis.columns[:, 1:] @ (basis.centered_design @ slopes))


def _unequal_cells(model: FittedModel) -> Iterator[Notice]:
    """In repeated measures, the random effects can absorb the spread that the residuals would show."""
    if not (model.outline.is_experiment and model.fit.data.random):
        return
    factors = np.array([model.design.variables[name].values for name in model.outline.focus])
    cell = np.unique(factors, axis=1, return_inverse=True)[1].ravel()
    cells = [own for index in range(cell.max() + 1) if np.ptp(own := model.fit.data.y[cell == index])]
    spreads = [float(own.std(ddof=1)) for own in cells]
    if len(cells) < 2 or (ratio := max(spreads) / min(spreads)) <= _CELL_RATIO:
        return
    from scipy.stats import bartlett  # slow to import

    if bartlett(*cells).pvalue < _CELL_P:
        message = (
            f"The SD of one cell is {ratio:.1f} times that of another, but the model pools them. If the spread grows "
            "with the mean, model ln of the outcome; or else put 'cluster' in place of the random effects."
        )
        yield Notice("heteroscedasticity", message, value=ratio)


def _residuals(model: FittedModel) -> Floats | None:
    data, fitted = model.fit.data, model.fit.fitted_values
    return None if fitted is None else (data.y if data.trials is None else data.y / data.trials) - fitted


def _series(run: Run, model: FittedModel) -> list[Notice]:
    data, residuals = model.fit.data, _residuals(model)
    if residuals is None or data.time is not None or data.random or data.clusters is not None:
        return []
    return serial_correlation(run, _treatment(model.input), residuals)


def autocorrelation_within(run: Run, model: FittedModel) -> tuple[str | None, float | None]:
    """The grouping of a mixed model, if any, and the lag-1 correlation. It has no remedy here, so it is no notice."""
    if (residuals := _residuals(model)) is not None and not model.fit.perfect:
        for grouping, units in _series_of(model).items():
            if lag := correlated_within(run, _treatment(model.input), units, residuals):
                return grouping, lag
    return None, None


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


def overshoot(model: FittedModel) -> float | None:
    """A few such rows dominate every fitted mean, which is an average over the rows."""
    fitted, y = model.fit.fitted_values, model.fit.data.y
    if model.outline.outcome_kind != "count" or fitted is None:
        return None
    return float(fitted.max()) if fitted.sum() > _OVERSHOT * y.sum() and fitted.max() > 2 * y.max() else None


def pile_up(model: FittedModel) -> PileUp | None:
    """The ends of a short rating scale are often chosen, and are no limit that hides other values."""
    if model.outline.outcome_kind != "measure" or model.fit.perfect:
        return None
    y = model.fit.data.y
    low, high = (float(np.mean(y == end)) for end in (y.min(), y.max()))
    is_piled = max(low, high) >= _PILED and len(np.unique(y)) > _SCALE_POINTS
    return PileUp(high > low, max(low, high)) if is_piled else None
