"""Catches a row of sums or means that a spreadsheet has below its data, without a label."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.data.workspace import Workspace
from reportgen.errors import InputError

_LAST_ROWS = 4
_FEWEST_ABOVE = 5


def refuse_summary_rows(workspace: Workspace) -> None:
    if workspace.cells.lines is None:
        return
    read = [workspace.values(name) for name in workspace.sources if workspace.column(name)]
    columns = [values.numbers for values in read if values.keys is None]
    for row in range(max(workspace.cells.rows - _LAST_ROWS, _FEWEST_ABOVE), workspace.cells.rows):
        filled = [numbers for numbers in columns if not np.isnan(numbers[row])]
        if workspace.kept[row] and filled and all(_summarises(each[row], each[:row]) for each in filled):
            cause = "Every number in this row is the sum or the mean of those above it."
            remedy = "Delete the row, or drop it with 'exclude'. If it is a case, move it up."
            raise InputError(workspace.row_problem(row, cause, remedy))


def _summarises(value: float, above: Floats) -> bool:
    above = above[~np.isnan(above)]
    if len(above) < _FEWEST_ABOVE or value == 0 or (above == value).any():
        return False
    with np.errstate(all="ignore"):
        return bool(np.isclose(value, [above.sum(), above.mean()], rtol=1e-8, atol=0).any())
