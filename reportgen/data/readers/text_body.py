"""The rows below a text file's header. They are checked here, so pandas only ever parses regular ones."""

import csv
import io
import re
from array import array
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

import numpy as np

from reportgen.data.numerals import MISSING_AMONG_WORDS
from reportgen.data.readers.headers import TAIL_ROWS, Header, Row
from reportgen.data.readers.records import records
from reportgen.data.readers.request import Request
from reportgen.data.table import CellColumn, text_column, tidy
from reportgen.support.arrays import Ints

CELL_END, ROW_END = "\x1f", "\x1e"
_CHUNK_CELLS = 500_000
_FEW_CELLS = 10_000  # read as text in less time than pandas takes to import


@dataclass(frozen=True)
class Body:
    """Rows of equal length, without quotes."""

    data: bytes
    start: int
    delimiter: str
    row_end: str
    fields: Mapping[int, int]  # where each wanted column stands in these rows
    width: int
    lines: Ints
    tail: list[Row]


def plain_body(
    data: bytes, delimiter: str, header: Header, sample: Sequence[Row], wanted: list[int]
) -> Body | None:
    """The file's own bytes, if no row needs quotes, is blank or differs in length."""
    if len(sample) < 2 * TAIL_ROWS or delimiter == " ":
        return None
    first, width, sign = sample[0][0], len(header.names), re.escape(delimiter.encode())
    start = sum(map(len, islice(io.BytesIO(data), first - 1)))
    if data.find(b'"', start) >= 0:
        # R quotes every word. Quotes around a whole cell without delimiters or line breaks can just go.
        needless = rb'(?:[^"]*+(?<![^\n%b])"[^"\n%b]*+"(?![^\n%b]))*+[^"]*+' % (sign, sign, sign)
        if not re.compile(needless).fullmatch(data, start):
            return None
        data, start = data[start:].replace(b'"', b""), 0
    if re.compile(rb"\n[\s\x80-\xff%b]*?\n" % sign).search(data, start):
        return None
    stream = io.BytesIO(data)
    stream.seek(start)
    counts = Counter(map(bytes.count, stream, repeat(delimiter.encode())))
    if set(counts) != {width - 1}:
        return None
    lines, end = first + np.arange(counts.total()), len(data) - data.endswith(b"\n")
    tail: list[Row] = []
    for line in lines[::-1][:TAIL_ROWS].tolist():
        text, end = data[(begin := data.rfind(b"\n", 0, end)) + 1 : end].decode(), begin
        tail.insert(0, (line, list(map(tidy, text.split(delimiter)))))
    if not any(tail[-1][1]):
        return None
    return Body(data, start, delimiter, "\n", {position: position for position in wanted}, width, lines, tail)


def checked_body(
    data: bytes, delimiter: str, header: Header, sample: Sequence[Row], wanted: list[int], request: Request
) -> Body:
    """The wanted cells, copied from rows that fit the header. A short row ends in empty cells."""
    width = len(header.names)
    usual = max([width, *(size for size, _ in Counter(len(cells) for _, cells in sample).most_common(1))])
    # Where the last column is mostly empty, one more empty cell can mean that the others have moved.
    ends_empty = sum(not any(cells[width - 1 :]) for _, cells in sample) > len(sample) / 2
    copy, lines = io.BytesIO(), array("q")
    tail: deque[Row] = deque(maxlen=TAIL_ROWS)
    for line, cells in islice(records(data, delimiter, request), header.rows, None):
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and any(map(tidy, cells[width - (ends_empty and len(cells) > usual) :])):
            raise request.bad_file(
                f"This row has {len(cells)} cells, but the header on line {header.line} has {width}.",
                f"Put quotes around a cell that contains {delimiter!r}, or check 'data.delimiter' and "
                "'data.header_row'.",
                line,
            )
        copy.write(f"0{CELL_END}{CELL_END.join([cells[position] for position in wanted])}{ROW_END}".encode())
        lines.append(line)
        tail.append((line, cells))
    fields = {position: index + 1 for index, position in enumerate(wanted)}
    last = [(line, list(map(tidy, cells))) for line, cells in tail]
    return Body(copy.getvalue(), 0, CELL_END, ROW_END, fields, len(wanted) + 1, np.array(lines), last)


def read_columns(
    body: Body, wanted: list[int], numeric: list[int], rows: int, decimal: str
) -> dict[int, CellColumn]:
    """`numeric` are the columns that are likely to hold only plain numbers."""
    if rows * len(wanted) <= _FEW_CELLS:
        lines = body.data[body.start :].decode().split(body.row_end)[:rows]
        cells = [line.split(body.delimiter) for line in lines]
        return {position: text_column([row[body.fields[position]] for row in cells]) for position in wanted}
    columns = _number_columns(body, numeric, rows, decimal)
    return columns | _text_columns(body, [position for position in wanted if position not in columns], rows)


def _chunks(body: Body, positions: list[int], rows: int, **options: object) -> Any:
    import pandas as pd

    stream = io.BytesIO(body.data)
    stream.seek(body.start)
    return pd.read_csv(
        stream,
        sep=body.delimiter,
        lineterminator=body.row_end,
        quoting=csv.QUOTE_NONE,
        header=None,
        usecols=[body.fields[position] for position in positions],
        nrows=rows,
        chunksize=max(1, _CHUNK_CELLS // body.width),
        low_memory=False,
        keep_default_na=False,
        skip_blank_lines=False,
        **options,
    )


def _number_columns(body: Body, positions: list[int], rows: int, decimal: str) -> dict[int, CellColumn]:
    """The columns that turn out to hold only plain numbers."""
    if not positions or decimal == body.delimiter:
        return {}
    columns, done = {position: np.empty(rows) for position in positions}, 0
    with _chunks(body, positions, rows, decimal=decimal, na_values=["", " ", *MISSING_AMONG_WORDS]) as chunks:
        for chunk in chunks:
            for position in list(columns):
                cells = chunk[body.fields[position]]
                if cells.dtype.kind in "if" and not np.isinf(cells.to_numpy()).any():
                    columns[position][done : done + len(chunk)] = cells
                else:
                    del columns[position]
            done += len(chunk)
    return {position: CellColumn(numbers) for position, numbers in columns.items()}


def _text_columns(body: Body, positions: list[int], rows: int) -> dict[int, CellColumn]:
    cells: dict[int, list[str]] = {position: [] for position in positions}
    if positions:
        with _chunks(body, positions, rows, dtype=object, na_filter=False) as chunks:
            for chunk in chunks:
                for position in positions:
                    cells[position] += chunk[body.fields[position]].tolist()
    return {position: text_column(cells[position]) for position in positions}
