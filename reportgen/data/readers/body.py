"""The rows below the header of a text file or a sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from reportgen.data.readers.rows import Row
from reportgen.data.table import CellColumn
from reportgen.support.arrays import Ints

TAIL_ROWS = 20
HAND_KEPT_ROWS = 20_000  # of a longer file, only the end is searched for rows that are no cases
_MOST_GAPS = 0.25  # of the last rows; with more, a gap sets nothing apart
_Cell = TypeVar("_Cell")


@dataclass(frozen=True, eq=False)
class Body:
    lines: Ints
    tail: list[Row]
    column: Callable[[int, bool, frozenset[int]], CellColumn]  # position, as typed, rows to leave out

    @property
    def tail_rows(self) -> range:
        return range(len(self.lines) - len(self.tail), len(self.lines))

    def is_set_apart(self, row: int) -> bool:
        """Whether a blank row comes before this one, and seldom before others."""
        lines = self.lines[max(row - TAIL_ROWS, 0) : row + 1]
        gaps = lines[1:] > lines[:-1] + 1
        return bool(row and gaps[-1] and gaps[:-1].sum() <= _MOST_GAPS * len(gaps))


def without(cells: list[_Cell], rows: frozenset[int]) -> list[_Cell]:
    return [cell for row, cell in enumerate(cells) if row not in rows] if rows else cells
