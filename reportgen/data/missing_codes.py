"""Catches codes for no answer, such as −99, that the spec does not declare."""

import numpy as np

from reportgen.formula.expression_values import RowFault
from reportgen.support.arrays import Floats

_NEGATIVE = (-7, -8, -9, -66, -77, -88, -97, -98, -99, -777, -888, -997, -998, -999, -9999, -99999)
_POSITIVE = (99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999)
_FEWEST_OTHERS = 5
_ENOUGH_FOR_SIGN = 15  # values, none negative, to conclude that none can be


def suspect_codes(numbers: Floats) -> list[int]:
    """The usual codes, if further from the other values than those span, or alone in being negative."""
    is_code = np.isin(numbers, _NEGATIVE + _POSITIVE)
    if not is_code.any():
        return []
    others = numbers[~is_code & ~np.isnan(numbers)]
    if others.size < _FEWEST_OTHERS or (low := others.min()) == (high := others.max()):
        return []
    span, never_negative = high - low, low >= 0 and others.size >= _ENOUGH_FOR_SIGN
    return [
        code
        for code in np.unique(numbers[is_code]).astype(int).tolist()
        if (code > high + span if code > 0 else never_negative or code < low - span)
    ]


def code_faults(name: str, numbers: Floats) -> tuple[RowFault, ...]:
    if not (codes := suspect_codes(numbers)):
        return ()
    rows = np.isin(numbers, codes)

    def explain(row: int) -> tuple[str, str]:
        others = numbers[~rows]
        return (
            f"'{name}' is {numbers[row]:g} here, which looks like a code for no answer: its other values run from "
            f"{np.nanmin(others):g} to {np.nanmax(others):g}.",
            f"Add 'missing_values: {codes}' under 'data' or the variable. If the value is real, give the variable "
            "a 'range' that includes it.",
        )

    return (RowFault(rows, explain),)
