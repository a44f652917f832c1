"""Checks of an outcome, and accounts of a failed fit, that several families share."""

from collections.abc import Callable

import numpy as np

from reportgen.data.dataset import Variable
from reportgen.errors import refusal
from reportgen.families.model_data import ModelData
from reportgen.stats.separation import separating_terms
from reportgen.support.arrays import Floats, Ints, Mask


def examples(wrong: Mask, values: Floats, cases: Ints) -> str:
    first, count = int(np.argmax(wrong)), int(wrong.sum())
    others = f", and {count - 1:,} more" if count > 1 else ""
    return f"{values[first]:.15g} in data row {cases[first]}{others}"


def require_numbers(variable: Variable, model: str) -> None:
    if variable.kind != "categorical":
        return
    remedy = "For an outcome with two values, set 'family: logistic'."
    if len(variable.levels) > 2:
        remedy = "Set 'family: ordinal' if its categories have an order, or else 'family: multinomial'."
    raise refusal(f"The outcome '{variable.id}' is categorical, and {model} needs numbers.", remedy)


def require_counts(variable: Variable, cases: Ints, model: str, remedy: str) -> None:
    require_numbers(variable, model)
    if np.any(wrong := (variable.values < 0) | (variable.values % 1 != 0)):
        raise refusal(
            f"{model[0].upper()}{model[1:]} needs counts, which are non-negative whole numbers (integers), but "
            f"'{variable.id}' is {examples(wrong, variable.values, cases)}.",
            remedy,
        )


def separators(data: ModelData, margins: Callable[[Floats], Floats]) -> str:
    """The terms that separate the outcome, in words; empty if none do."""
    return " and ".join(separating_keys(data, margins))


def separating_keys(data: ModelData, margins: Callable[[Floats], Floats]) -> tuple[str, ...]:
    keys = list(data.terms)
    found = separating_terms(data.design_matrix(), list(data.terms.values()), margins)
    return tuple(keys[index] for index in found)
