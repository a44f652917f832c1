"""Catches a row of sums or means that a spreadsheet has below its data, without a label."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import Place, refusal
from reportgen.support.arrays import Floats, Ints, Mask

_LAST_ROWS = 4
_FEWEST_VALUES = 5


def refuse_summary_rows(columns: Sequence[Floats], kept: Mask, file: str, lines: Ints | None) -> None:
    if lines is None:
        return
    for row in range(max(len(kept) - _LAST_ROWS, 0), len(kept)):
        filled = [numbers for numbers in columns if not np.isnan(numbers[row])]
        if kept[row] and filled and all(_summarises(own[row], own[:row], len(filled) == 1) for own in filled):
            raise refusal(
                "Every number in this row is the sum, the mean or the SD of those above it.",
                "Delete the row, and any other summary rows beside it, such as SDs. If it is a case, move it up.",
                Place(file, int(lines[row])),
            )


def _summarises(value: float, above: Floats, alone: bool) -> bool:
    """Among few different values, or as the whole-number mean of one column, a match can be chance."""
    above = above[~np.isnan(above)]
    if above.size < _FEWEST_VALUES or value == 0:
        return False
    with np.errstate(all="ignore"):
        summaries = (
            [above.sum()] if alone and value.is_integer() else [above.sum(), above.mean(), above.std(ddof=1)]
        )
        matches = np.isclose(value, summaries, rtol=1e-8, atol=0).any()
    return bool(matches and value not in above and len(np.unique(above)) >= (_FEWEST_VALUES if alone else 3))
