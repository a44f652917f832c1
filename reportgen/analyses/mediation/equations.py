"""The columns of a mediation, and the regression of each mediator and of the outcome."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.correlation.pair_data import yes_last
from reportgen.analyses.mediation.keys import MediationSpec
from reportgen.analyses.rows import check_magnitude
from reportgen.data.dataset import Dataset, Variable
from reportgen.data.design import Design, on_rows
from reportgen.errors import refusal
from reportgen.families.fitted import Fitted
from reportgen.families.linear import Linear
from reportgen.families.model_data import ModelData
from reportgen.formula.terms import Formula, Part, Term
from reportgen.stats.basis import factorise
from reportgen.stats.results import Aliased
from reportgen.support.arrays import Floats, Ints

_FEWEST_RESIDUAL_DF = 5


def coded(variable: Variable, rows: Ints) -> Variable:
    """On these rows. Of two levels, the reference or "no" is 0."""
    own = on_rows(variable, rows)
    if len(own.levels) == 2 and own.reference == 1:
        return replace(own, values=1 - own.values, levels=own.levels[::-1], reference=0)
    return yes_last(own) if own.reference is None else own


def checked_variables(dataset: Dataset, spec: MediationSpec, rows: Ints, subject: str) -> dict[str, Variable]:
    names = [name for name, _ in spec.variables_used()]
    _require_rows(len(rows), len(names), subject)
    variables = {name: coded(dataset.variables[name], rows) for name in names}
    for name, variable in variables.items():
        check_magnitude(variable.values, name)
        distinct = len(np.unique(variable.values))
        if distinct == 1:
            raise refusal(
                f"In {subject}, '{name}' is constant, with the same value in all {len(rows):,} complete rows.",
                "Remove it, or check the column and the exclusions.",
            )
        if name in (spec.y, *spec.mediators) and (variable.levels or distinct == 2):
            role, kind = (
                "outcome" if name == spec.y else "mediator",
                "binary" if distinct == 2 else "categorical",
            )
            raise refusal(
                f"In {subject}, the {role} '{name}' is {kind}, and a product of linear paths needs a numeric one.",
                f"Use a numeric measure, or report the paths as separate models, with 'family: "
                f"{'logistic' if distinct == 2 else 'ordinal'}' for '{name}'.",
            )
        if name in (spec.x, spec.moderator) and len(variable.levels) > 2:
            raise refusal(
                f"In {subject}, '{name}' has {distinct} levels, and must be a number or have two.",
                "Keep two levels with 'exclude', or define a two-valued variable with 'compute'.",
            )
    return variables


def _require_rows(count: int, parameters: int, subject: str) -> None:
    if count < (needed := parameters + _FEWEST_RESIDUAL_DF):
        raise refusal(
            f"There are only {count} complete rows for {subject}, which needs at least {needed}.",
            "Check missing values and exclusions, or use fewer variables.",
        )


def product_key(spec: MediationSpec, mediator: str) -> str:
    return f"{spec.x if spec.moderated_path == 'a' else mediator}:{spec.moderator}"


def columns_and_equations(
    spec: MediationSpec, variables: dict[str, Variable]
) -> tuple[dict[str, Floats], dict[str, list[str]]]:
    """Every column by its key, and the keys of the predictors of each mediator and of the outcome."""
    columns = {name: variable.values for name, variable in variables.items() if name not in spec.covariates}
    columns[spec.x] = columns[spec.x] / (variables[spec.x].per or 1)
    formula = Formula(Part(spec.y), tuple(Term((Part(name),)) for name in spec.covariates))
    design = Design(formula, {name: variables[name] for name in spec.covariates}, len(columns[spec.y]))
    covariates = [column.key for column in design.columns]
    columns |= dict(zip(covariates, design.matrix().T, strict=True))
    equations = {
        name: [spec.x, *(spec.mediators[:index] if spec.serial else []), *covariates]
        for index, name in enumerate(spec.mediators)
    }
    equations[spec.y] = [spec.x, *spec.mediators, *covariates]
    if spec.moderator:
        moderator = columns[spec.moderator] - columns[spec.moderator].mean()
        for name in spec.mediators:
            start, end = (spec.x, name) if spec.moderated_path == "a" else (name, spec.y)
            columns[product_key(spec, name)] = (columns[start] - columns[start].mean()) * moderator
            equations[end] = list(dict.fromkeys([*equations[end], spec.moderator, product_key(spec, name)]))
    return columns, equations


def fit_equation(columns: dict[str, Floats], outcome: str, predictors: list[str], subject: str) -> Fitted:
    matrix = np.column_stack([columns[key] for key in predictors])
    _require_rows(len(matrix), len(predictors) + 1, subject)
    try:
        basis = factorise(matrix)
    except Aliased as aliased:
        twins = " and ".join(predictors[index] for index in aliased.columns)
        raise refusal(
            f"In {subject}, {twins} duplicate each other (perfectly collinear).", "Remove one."
        ) from None
    terms: dict[str, list[int]] = {}
    for index, key in enumerate(predictors):
        terms.setdefault(key.partition("[")[0], []).append(index)
    fit = Linear().fit(ModelData(basis, columns[outcome], outcome, (), terms, lambda: matrix))
    if fit.perfect:
        raise refusal(
            f"In {subject}, '{outcome}' is an exact linear function of {', '.join(predictors)}.",
            "Check that it is not computed from them.",
        )
    return fit
