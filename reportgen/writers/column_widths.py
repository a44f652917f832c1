"""What each column of a table needs: how its cells line up, and how narrow it may become. Lengths are in ems."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from reportgen.document.nodes import Column, Inlines, Row, Table, plain_text
from reportgen.writers.measure import width, word_widths

PADDING = 0.3  # on each side of a cell
INDENT = 1.0  # for each level of a stub
HANG = 0.75  # of a stub's later lines
LONGEST_WORD = 13.0  # a longer one is broken
_SPARE = 0.15  # so that rounding never wraps a cell

_WHOLE_NUMBER = re.compile(r"[(\[<>≤≥=±−+\- ]*(?:\d+(?:,\d{3})*|(?=\.\d)|∞)")
_LOWER_LIMIT = re.compile(r"[\[(][−+\-<> ]*[\d.,∞]+%?(?=, [^a-zA-Z]+[\])]$)")


@dataclass(frozen=True)
class ColumnNeeds:
    """A number is centred with blank space on one side, so that it lines up and its text stays whole.

    `shifts` holds that space for each row: before the number, or after it if negative. Words have None.
    """

    shifts: tuple[float | None, ...]
    point: float  # how far right of the column's centre the numbers line up
    least: float
    comfortable: float
    unwrapped: float


def column_needs(table: Table) -> list[ColumnNeeds]:
    needs = [_needs(column, index, table.rows) for index, column in enumerate(table.columns)]
    for spanner, indices in spans(table.columns):
        share = (_wrapped(spanner, lines=3) + 4 * PADDING - sum(needs[i].least for i in indices)) / len(
            indices
        )
        for index in indices if spanner and share > 0 else ():
            need, least = needs[index], needs[index].least + share
            needs[index] = replace(
                need,
                least=least,
                comfortable=max(need.comfortable, least),
                unwrapped=max(need.unwrapped, least),
            )
    return needs


def spans(columns: tuple[Column, ...]) -> list[tuple[Inlines, list[int]]]:
    """Each spanner with the indices of its columns. A column with no spanner stands alone."""
    groups = groupby(range(len(columns)), lambda index: columns[index].spanner or index)
    return [(key if isinstance(key, tuple) else (), list(indices)) for key, indices in groups]


def _needs(column: Column, index: int, rows: tuple[Row, ...]) -> ColumnNeeds:
    cells = [() if row.role == "heading" else row.cells[index] for row in rows]
    shifts, point, numbers = _line_up(cells, column)
    least = max(numbers, _wrapped(column.header, lines=4))
    comfortable = max(least, _wrapped(column.header, lines=2))
    unwrapped = max(comfortable, width(column.header))
    for row, cell, shift in zip(rows, cells, shifts, strict=True):
        if cell and shift is None:
            indent, whole = row.indent * INDENT if index == 0 else 0, width(cell)
            narrowest = min(whole, max(_wrapped(cell, lines=4) + HANG, 8))
            least = max(least, indent + narrowest)
            comfortable = max(comfortable, least, indent + max(min(whole, 14), _wrapped(cell, lines=3)))
            unwrapped = max(unwrapped, comfortable, indent + whole)
    margin = 2 * PADDING + _SPARE
    return ColumnNeeds(shifts, point, least + margin, comfortable + margin, unwrapped + margin)


def _wrapped(content: Inlines, lines: int) -> float:
    """A width at which text takes about this many lines and no ordinary word is broken."""
    whole = width(content)
    return min(max(*word_widths(content), whole / lines, min(whole, 3.5)), LONGEST_WORD) * 1.03


def _line_up(cells: list[Inlines], column: Column) -> tuple[tuple[float | None, ...], float, float]:
    """The shifts, the point and the width of the numbers.

    A column of intervals lines up on their commas. Among other numbers, an interval is centred.
    """
    if column.align == "left":
        return (None,) * len(cells), 0, 0
    texts = [plain_text(cell) for cell in cells]
    intervals = [_LOWER_LIMIT.match(text) for text in texts]
    numbers = [
        None if interval or column.align == "center" else _WHOLE_NUMBER.match(text)
        for text, interval in zip(texts, intervals, strict=True)
    ]
    sides = {
        row: (before := width(cells[row], match.end()), width(cells[row]) - before)
        for row, match in enumerate(numbers if any(numbers) else intervals)
        if match
    }
    left, right = (max((side[which] for side in sides.values()), default=0) for which in (0, 1))
    shifts = {row: 0.0 for row, interval in enumerate(intervals) if interval}
    widest = max([left + right, *(width(cells[row]) for row in shifts)])
    shifts |= {row: round((left - before) - (right - after), 3) for row, (before, after) in sides.items()}
    return tuple(shifts.get(row) for row in range(len(cells))), (left - right) / 2, widest
