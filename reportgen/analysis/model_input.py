"""A model's rows in, its design, outcome and offset out. Refuses what no family could fit."""

import math
from dataclasses import dataclass, replace

import numpy as np

from reportgen import limits
from reportgen.analysis.rows import require_independent
from reportgen.data.dataset import Dataset, Variable
from reportgen.data.design import Design, on_rows, transformed
from reportgen.data.events import as_binary
from reportgen.errors import refusal
from reportgen.formula.terms import Part, Term
from reportgen.spec.schema import ModelSpec
from reportgen.spec.study import Study
from reportgen.stats.families import FAMILIES
from reportgen.stats.fit import Family
from reportgen.support.arrays import Floats, Ints, Mask

_LARGEST = 1e50  # its fourth power, summed over any number of rows, is still a float


@dataclass(frozen=True, eq=False)
class ModelInput:
    name: str
    spec: ModelSpec
    design: Design
    rows: Ints
    cases: Ints
    y: Floats  # on the model's scale
    offset: Floats | None
    clusters: Ints | None  # the dataset's codes

    @property
    def family(self) -> Family:
        return FAMILIES[self.spec.family]

    @property
    def outcome(self) -> Variable:
        return self.design.variables[self.design.formula.outcome.variable]

    @property
    def is_multiplicative(self) -> bool:
        """Whether exp(b) is a ratio: of odds, rates or geometric means."""
        return self.spec.family != "linear" or self.design.formula.outcome.transform is not None


def model_input(study: Study, dataset: Dataset, name: str, rows: Ints) -> ModelInput:
    spec, formula, cases = study.spec.models[name], study.formulas[name], dataset.cases[rows]
    if len(rows) < 2:
        raise too_few_rows(name, len(rows), len(formula.terms) + 1)
    cluster = dataset.clusters[spec.cluster] if spec.cluster else None
    remedy = "Give the model 'cluster: {id}', or reduce the data to one row each with 'data.aggregate'."
    require_independent(dataset, rows, f"Model '{name}'", remedy, cluster)
    variables = {key: on_rows(dataset.variables[key], rows) for key in study.model_variables(name)}
    for key in (formula.outcome.variable, *formula.predictors):
        _check_varies(variables[key], dataset.variables[key], name)
    outcome = formula.outcome.variable
    variables[outcome] = _outcome(variables[outcome], spec, cases)
    for part in (formula.outcome, *formula.parts):
        _check_part(part, variables[part.variable], cases)
    design = Design(formula, variables, len(rows))
    _check_lower_order_terms(design)
    _check_size(design, name)
    return ModelInput(
        name=name,
        spec=spec,
        design=design,
        rows=rows,
        cases=cases,
        y=transformed(formula.outcome, variables[outcome].values),
        offset=_offset(variables[spec.exposure], cases) if spec.exposure else None,
        clusters=cluster.codes[rows] if cluster else None,
    )


def too_few_rows(name: str, rows: int, coefficients: int) -> Exception:
    return refusal(
        f"Model '{name}' has {coefficients:,} coefficients but only {rows:,} complete rows, which leaves "
        "nothing to estimate error from.",
        "Use fewer terms or more data, and check missing values and exclusions.",
    )


def check_magnitude(values: Floats, name: str) -> None:
    largest = max(float(values.max()), -float(values.min()))
    if not largest < _LARGEST or 0 < largest < 1 / _LARGEST:
        raise refusal(
            f"The values of '{name}' are too large or too small to compute with.",
            "Check the data for a code that means missing, or rescale the variable with 'compute'.",
        )


def _examples(wrong: Mask, values: Floats, cases: Ints) -> str:
    first, count = int(np.argmax(wrong)), int(wrong.sum())
    others = f", and {count - 1:,} more" if count > 1 else ""
    return f"{values[first]:.15g} in data row {cases[first]}{others}"


def _check_varies(variable: Variable, whole: Variable, name: str) -> None:
    if variable.values.min() == variable.values.max():
        raise refusal(
            f"'{variable.id}' is constant: it has the same value in all {len(variable.values):,} rows of "
            f"model '{name}'.",
            "Remove it from the formula, or check the column, the exclusions and the missing values.",
        )
    if whole.kind == "categorical" and whole.reference is not None and variable.reference is None:
        raise refusal(
            f"The reference level '{whole.levels[whole.reference].key}' of '{whole.id}' does not occur in the "
            f"rows of model '{name}'.",
            "Choose another 'reference'.",
        )


def _outcome(variable: Variable, spec: ModelSpec, cases: Ints) -> Variable:
    kind = FAMILIES[spec.family].outcome
    if kind == "binary":
        return as_binary(variable)
    if variable.kind == "categorical":
        raise refusal(
            f"The outcome '{variable.id}' is categorical, and a {spec.family} model needs numbers.",
            "For an outcome with two values, set 'family: logistic'.",
        )
    if kind == "count" and np.any(wrong := (variable.values < 0) | (variable.values % 1 != 0)):
        raise refusal(
            f"A {spec.family} model needs counts, which are non-negative whole numbers (integers), but "
            f"'{variable.id}' is {_examples(wrong, variable.values, cases)}.",
            "For a rate, model the count itself and name its denominator in 'exposure'; else use a linear model.",
        )
    return variable


def _check_part(part: Part, variable: Variable, cases: Ints) -> None:
    allowed = replace(part, centered=False) if variable.kind == "binary" else part
    if variable.kind != "numeric" and allowed != Part(part.variable):
        raise refusal(
            f"{part.key} needs numbers, but '{variable.id}' is {variable.kind}.",
            f"Write plain '{variable.id}', or check its 'type'.",
        )
    check_magnitude(variable.values, variable.id)
    if part.transform is None:
        return
    shifted = variable.values + part.shift
    if np.any(wrong := shifted < 0 if part.transform == "sqrt" else shifted <= 0):
        need = "values of zero or more" if part.transform == "sqrt" else "positive values"
        constant = math.ceil(1 - variable.values.min())
        raise refusal(
            f"{part.base.key} needs {need}, but '{variable.id}' is {_examples(wrong, variable.values, cases)}.",
            f"Add a constant, as in {part.transform}({variable.id} + {constant}), list a code "
            "in 'missing_values', or drop the transformation.",
        )


def _check_lower_order_terms(design: Design) -> None:
    present = {term.signature for term in design.formula.terms}
    for term in design.formula.terms:
        if len(term.parts) > 1 and any(
            design.variables[name].kind == "categorical" for name in term.variables
        ):
            for part in term.parts:
                lower = Term(tuple(other for other in term.parts if other != part))
                if lower.signature not in present:
                    raise refusal(
                        f"The interaction {term.key} has a categorical variable but lacks the lower-order term "
                        f"{lower.key}, so its meaning would depend on the reference level.",
                        f"Write {term.key.replace(':', ' * ')}.",
                    )


def _check_size(design: Design, name: str) -> None:
    count = 1
    for term in design.formula.terms:
        widths = [max(1, len(design.variables[key].levels) - 1) for key in term.variables]
        count += int(np.prod(widths, dtype=float))
    if count >= design.n:
        raise too_few_rows(name, design.n, count)
    if count > limits.COEFFICIENTS or count * design.n > limits.DESIGN_CELLS:
        raise refusal(
            f"Model '{name}' has {count:,} coefficients and {design.n:,} rows. The limit is "
            f"{limits.COEFFICIENTS} coefficients, and {limits.DESIGN_CELLS:,} for coefficients times rows.",
            "Use fewer terms or factor levels.",
        )


def _offset(exposure: Variable, cases: Ints) -> Floats:
    if exposure.kind != "numeric":
        raise refusal(f"The exposure '{exposure.id}' is {exposure.kind}.", "Name a numeric variable.")
    if np.any(wrong := exposure.values <= 0):
        raise refusal(
            f"An exposure must be positive, but '{exposure.id}' is {_examples(wrong, exposure.values, cases)}.",
            f"Drop such rows with an 'exclude' entry: when: {exposure.id} <= 0",
        )
    return np.log(exposure.values)
