"""The functions that can give categories: cut() and if()."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reportgen.errors import InputError, refusal
from reportgen.formula.expression_comparison import compare
from reportgen.formula.expression_values import UNNAMED, Values, number_key
from reportgen.support.arrays import Floats


def bands(values: Values, cuts: Sequence[float]) -> Values:
    """A value on a limit belongs to the band above, just where `>=` says so."""
    indices = np.zeros(len(values.numbers))
    for cut in cuts:
        indices += compare(values, ">=", Values(UNNAMED, np.full(len(indices), cut)))
    limits = [number_key(cut).replace("-", "−") for cut in cuts]
    between = [f"{low} to under {high}" for low, high in pairwise(limits)]
    wordings = [f"under {limits[0]}", *between, f"{limits[-1]} or more"]
    labels = {str(band): wording for band, wording in enumerate(wordings, 1)}
    return Values(UNNAMED, indices, tuple(labels), labels)


def chosen(condition: Floats, if_true: Values | str, if_false: Values | str) -> Values:
    """Where the condition is unknown, so is the result. Empty text is a missing value."""
    one, other = _as_values(if_true, len(condition)), _as_values(if_false, len(condition))
    with_keys = [branch for branch in (one, other) if branch.keys is not None]
    with_numbers = [
        branch for branch in (one, other) if branch.keys is None and not np.isnan(branch.numbers).all()
    ]
    if with_keys and not with_numbers:
        if any(one.labels.get(key, label) != label for key, label in other.labels.items()):
            raise refusal(
                "The two results of if() give one code different labels.", "Write them as text in quotes."
            )
        keys = tuple(dict.fromkeys(key for branch in with_keys for key in branch.keys or ()))
        code_of = {key: code for code, key in enumerate(keys)}
        first, second = (
            branch.by_key([code_of[key] for key in branch.keys or ()]) for branch in (one, other)
        )
        return Values(UNNAMED, _where(condition, first, second), keys, {**other.labels, **one.labels})
    try:
        return Values(UNNAMED, _where(condition, one.as_numbers(), other.as_numbers()))
    except InputError:
        raise refusal(
            "if() gives text in one case and a number in the other.",
            'Give numbers in both, or text in both. For a missing value, write "".',
        ) from None


def _as_values(branch: Values | str, rows: int) -> Values:
    if isinstance(branch, Values):
        return branch
    text = " ".join(branch.split())
    return Values(UNNAMED, np.zeros(rows), (text,)) if text else Values(UNNAMED, np.full(rows, np.nan))


def _where(condition: Floats, if_true: Floats, if_false: Floats) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition == 1, if_true, if_false))
