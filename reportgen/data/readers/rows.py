"""A few rows as text, from which the shape of a file is judged."""

from collections.abc import Sequence

from reportgen.data.numerals import is_numeral, is_word

Row = tuple[int, list[str]]  # its line, and its cells
Rows = Sequence[list[str]]


def holds_numbers(rows: Rows, position: int) -> bool:
    cells = column_cells(rows, position)
    return any(map(is_numeral, cells)) and not any(map(is_word, cells))


def column_cells(rows: Rows, position: int) -> list[str]:
    return [cells[position] for cells in rows if position < len(cells)]


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
