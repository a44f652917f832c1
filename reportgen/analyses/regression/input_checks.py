"""Refuses variables and designs that no family could fit."""

import math
from dataclasses import replace

import numpy as np

from reportgen import limits
from reportgen.analyses.rows import check_magnitude
from reportgen.data.dataset import Variable
from reportgen.data.design import Design
from reportgen.errors import refusal
from reportgen.formula.terms import Part, Term
from reportgen.support.arrays import Floats, Ints, Mask


def too_few_rows(name: str, rows: int, coefficients: int) -> Exception:
    return refusal(
        f"Model '{name}' has {coefficients:,} coefficients but only {rows:,} complete rows, which leaves "
        "nothing to estimate error from.",
        "Use fewer terms or more data, and check missing values and exclusions.",
    )


def examples(wrong: Mask, values: Floats, cases: Ints) -> str:
    first, count = int(np.argmax(wrong)), int(wrong.sum())
    others = f", and {count - 1:,} more" if count > 1 else ""
    return f"{values[first]:.15g} in data row {cases[first]}{others}"


def check_varies(variable: Variable, whole: Variable, name: str) -> None:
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


def check_part(part: Part, variable: Variable, cases: Ints) -> None:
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
            f"{part.base.key} needs {need}, but '{variable.id}' is {examples(wrong, variable.values, cases)}.",
            f"Add a constant, as in {part.transform}({variable.id} + {constant}), list a code "
            "in 'missing_values', or drop the transformation.",
        )


def check_lower_order_terms(design: Design) -> None:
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


def check_size(design: Design, name: str) -> None:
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


def check_positive(variable: Variable, role: str, cases: Ints) -> None:
    if variable.kind != "numeric":
        raise refusal(
            f"'{variable.id}' is {variable.kind}, and '{role}' needs numbers.", "Name a numeric variable."
        )
    if np.any(wrong := variable.values <= 0):
        raise refusal(
            f"The {role} must be positive, but '{variable.id}' is {examples(wrong, variable.values, cases)}.",
            f"Drop such rows with an 'exclude' entry: when: {variable.id} <= 0",
        )


def check_cells(design: Design, name: str) -> None:
    """An interaction of factors needs rows in every cell."""
    for term in design.formula.terms:
        factors = [design.variables[key] for key in term.variables if design.variables[key].levels]
        if len(factors) < 2:
            continue
        shape = [len(factor.levels) for factor in factors]
        cells = np.ravel_multi_index([factor.values.astype(int) for factor in factors], shape)
        counts = np.bincount(cells, minlength=math.prod(shape))
        if counts.min() == 0:
            empty = zip(factors, np.unravel_index(counts.argmin(), shape), strict=True)
            cell = " and ".join(f"{factor.id} = {factor.levels[index].key}" for factor, index in empty)
            raise refusal(
                f"Model '{name}' has an empty cell: no rows have {cell}, so {term.key} cannot be estimated.",
                "Merge levels, or remove the interaction.",
            )
