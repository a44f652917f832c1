"""The rows below a text file's header, kept by column until their cells are needed."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

import numpy as np

from reportgen.data.numerals import MISSING_AMONG_WORDS
from reportgen.data.readers.body import TAIL_ROWS, Body, without
from reportgen.data.readers.headers import Header
from reportgen.data.readers.request import Request
from reportgen.data.readers.rows import Row
from reportgen.data.table import CellColumn, Marks, text_column, tidy
from reportgen.support.arrays import Floats

CELL_END = "\x1f"
_BATCH_ROWS = 500  # more would keep the garbage collector busy
_AS_NAN = dict.fromkeys(["", *MISSING_AMONG_WORDS], "nan")
# Digits after a mark that can be neither thousands nor a ticked option.
_SURELY_DECIMAL = {".": re.compile(r"\.(?:\d\d?(?!\d)|\d{4})"), ",": re.compile(r",(?:[03-9]\d(?!\d)|\d{4})")}
_WHOLE_CELL = re.compile(rf"{CELL_END} *-?[1-9]\d* *{CELL_END}")


def read_body(rows: Iterator[Row], marks: Marks) -> Body:
    """`rows` are as wide as the header. One string for many cells takes a tenth of their memory."""
    batches: list[list[str]] = []
    lines = array("q")
    tail: deque[Row] = deque(maxlen=TAIL_ROWS)
    while batch := list(islice(rows, _BATCH_ROWS)):
        batches.append(list(map(CELL_END.join, zip(*(cells for _, cells in batch), strict=True))))
        lines.extend([line for line, _ in batch])
        tail.extend(batch[-TAIL_ROWS:])

    @cache  # the search for summary rows reads some columns first
    def column(position: int, as_typed: bool, skipped: frozenset[int]) -> CellColumn:
        text = CELL_END.join(batch[position] for batch in batches)
        if skipped:
            text = CELL_END.join(without(text.split(CELL_END), skipped))
        numbers = None if as_typed else _plain_numbers(text, marks)
        return text_column(text.split(CELL_END)) if numbers is None else CellColumn(numbers)

    return Body(np.array(lines), [(line, list(map(tidy, cells))) for line, cells in tail], column)


def fitted_rows(
    rows: Iterable[Row], header: Header, sample: Sequence[Row], delimiter: str, request: Request
) -> Iterator[Row]:
    """A short row ends in empty cells, and a long one must."""
    width = len(header.names)
    usual = max([width, *(size for size, _ in Counter(len(cells) for _, cells in sample).most_common(1))])
    # Where the last column is mostly empty, one more empty cell can mean that the others have moved.
    ends_empty = sum(not any(cells[width - 1 :]) for _, cells in sample) > len(sample) / 2
    for line, cells in rows:
        if len(cells) == width:
            yield line, cells
            continue
        may_have_moved = ends_empty and len(cells) > usual
        if any(map(tidy, cells[width - 1 if may_have_moved else width :])):
            raise request.bad_file(
                f"This row has {len(cells)} cells, but the header on line {header.line} has {width}.",
                f"Put quotes around a cell that contains {delimiter!r}, or check 'data.delimiter' and "
                "'data.header_row'.",
                line,
            )
        yield line, (cells + [""] * width)[:width]


def _plain_numbers(text: str, marks: Marks) -> Floats | None:
    """None unless every cell is missing or a number that needs no closer look."""
    mark = "," if "," in text else "."
    if "_" in text or (mark in text and not _is_decimal_mark(mark, text, marks)):
        return None
    text = text.replace(",", ".")
    numbers = _floats(text)
    if (
        numbers is None
    ):  # looking up each cell is slower than converting it, so it is left to columns with gaps
        cells = text.split(CELL_END)
        numbers = _floats(CELL_END.join(map(_AS_NAN.get, cells, cells)))
    return None if numbers is None or np.isinf(numbers).any() else numbers


def _floats(text: str) -> Floats | None:
    with suppress(ValueError):
        if text.strip():  # NumPy would skip a blank line
            return np.loadtxt([text], delimiter=CELL_END, comments=None, ndmin=1)
    return None


def _is_decimal_mark(mark: str, text: str, marks: Marks) -> bool:
    if mark == "," and "." in text:
        return False
    if marks.stated:
        return mark == marks.stated
    if mark == ",":
        return marks.likely == "," and bool(_SURELY_DECIMAL[mark].search(text))
    if _SURELY_DECIMAL[mark].search(text):
        return True
    points_are_usual = marks.likely != "," and not marks.points_may_group
    return points_are_usual and not _WHOLE_CELL.search(f"{CELL_END}{text}{CELL_END}")
