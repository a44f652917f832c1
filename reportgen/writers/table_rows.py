"""Which rows of a table belong together, and what a row may borrow from its empty cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reportgen.document.nodes import Row, Table, plain_text

_MOST_ROWS_TOGETHER = 14  # a longer variable may break, or it would leave much of a page empty
_WITH_REMARK = re.compile(r"([\d.]+) (\([A-Za-z. ]+\))")


def tied_to_next(rows: Sequence[Row]) -> frozenset[int]:
    """The rows after which no page ends, so that a table breaks between variables.

    At least four rows stay with the header, two with the note, and two at each end of a long variable.
    """
    tied = {0, 1, 2, len(rows) - 2, len(rows) - 1}
    for index, row in enumerate(rows):
        last = _last_under(rows, index)
        if last - index < _MOST_ROWS_TOGETHER:
            tied.update(range(index, last))
        else:
            tied.update((index, index + 1, last - 1))
        if row.role == "heading":
            tied.add(index)
    return frozenset(tied)


def _last_under(rows: Sequence[Row], index: int) -> int:
    """The last of the rows that continue this one or are indented under it."""
    if rows[index].role == "continuation":
        return index
    last = index
    while last + 1 < len(rows) and (
        rows[last + 1].role == "continuation" or rows[last + 1].indent > rows[index].indent
    ):
        last += 1
    return last


def with_remarks_moved(table: Table) -> Table:
    """In "1.00 (reference)", the remark takes the place of the missing interval and widens no column."""
    over_intervals = [
        index
        for index in range(1, len(table.columns) - 1)
        if table.columns[index].spanner == table.columns[index + 1].spanner
        and plain_text(table.columns[index + 1].header).endswith("% CI")
    ]

    def moved(row: Row) -> Row:
        cells = list(row.cells)
        for index in over_intervals if row.role == "body" else ():
            match = _WITH_REMARK.fullmatch(plain_text(cells[index]))
            if match and len(cells[index]) == 1 and not cells[index + 1]:
                cells[index : index + 2] = (match[1],), (match[2],)
        return replace(row, cells=tuple(cells))

    return replace(table, rows=tuple(map(moved, table.rows))) if over_intervals else table
