"""Reads CSV and other delimited text. The rows are checked here; pandas only ever parses regular ones."""

import csv
import io
import re
from array import array
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat

import numpy as np
import pandas as pd

from reportgen.arrays import Ints
from reportgen.data.numerals import decimal_marks, is_word
from reportgen.data.readers.frames import text_column
from reportgen.data.readers.layout import TAIL_ROWS, Header, Row, find_header, footer_rows
from reportgen.data.readers.records import find_delimiter, head_rows, records
from reportgen.data.readers.request import Request
from reportgen.data.table import Cells, Column, Table, tidy
from reportgen.errors import Place
from reportgen.text_files import decode

_CELL_END, _ROW_END = "\x1f", "\x1e"
_CHUNK_CELLS = 500_000


@dataclass(frozen=True)
class _Body:
    """Rows of equal length, without quotes."""

    data: bytes
    start: int
    delimiter: str
    row_end: str
    fields: Mapping[int, int]  # where each wanted column stands in these rows
    width: int
    lines: Ints
    tail: list[Row]


def delimited_table(request: Request) -> Table:
    data, encoding = _as_utf8(request)
    delimiter = find_delimiter(data, request)
    if re.match(rb'"?sep=.', data):
        data = data[data.find(b"\n") :]
    head = head_rows(data, delimiter, request)
    header = find_header(head, request)
    sample = head[header.rows :]
    if _has_row_names(header, sample, data, delimiter):
        header = replace(header, names=["", *header.names])
    marks = decimal_marks(cell for _, cells in sample for cell in cells)
    # In a comma-separated file, "1,3" in another column may be a list of choices.
    likely = marks.pop() if len(marks) == 1 and (delimiter != "," or marks == {"."}) else None
    stated = request.spec.decimal or ("." if header.labels and delimiter == "," else None)
    points_may_group = delimiter == ";" or (likely is None and "," in marks and delimiter != ",")

    def load(as_typed: Mapping[int, bool]) -> Cells:
        wanted = sorted(as_typed) or [0]
        body = _plain_body(data, delimiter, header, sample, wanted)
        body = body or _checked_body(data, delimiter, header, sample, wanted, request)
        footer = footer_rows(sample, body.tail, request)
        rows, mark = len(body.lines) - footer, stated or likely or "."
        numeric = [
            position
            for position in wanted
            if not as_typed.get(position)
            and (stated or likely or not points_may_group)
            and not any(is_word(cells[position]) for _, cells in sample[:20] if position < len(cells))
        ]
        columns = _numbers(body, numeric, rows, mark)
        columns |= _texts(body, [position for position in wanted if position not in columns], rows)
        for position, label in enumerate(header.labels):
            if position in columns:
                columns[position] = replace(columns[position], label=label or None)
        reading: dict[str, str | int | None] = {
            "format": "text",
            "encoding": encoding,
            "delimiter": delimiter,
            "decimal": stated or likely,
            "header_row": header.line,
            "extra_header_rows": sum(line > header.line for line, _ in head[: header.rows]),
            "footer_rows": footer,
        }
        return Cells(columns, rows, body.lines[:rows], request.sha256(), reading)

    return Table(str(request.path), tuple(header.names), load, stated, likely, points_may_group)


def _as_utf8(request: Request) -> tuple[bytes, str]:
    remedy = "Save it as CSV in UTF-8, or state 'data.encoding'."
    if (encoding := request.spec.encoding) is None:
        text, encoding = decode(request.path.read_bytes(), Place(str(request.path)), remedy)
    else:
        try:
            text = request.path.read_bytes().decode(encoding)
        except (LookupError, ValueError):
            cause = f"{request.path.name} cannot be read as '{encoding}'."
            raise request.bad_key("encoding", cause, "Name its encoding, such as utf-8 or cp1251.") from None
    if "\0" in text:
        raise request.bad_file("The file is not a table of text.", remedy)
    text = text.lstrip("\ufeff").rstrip("\x1a").replace(_CELL_END, " ").replace(_ROW_END, " ")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace"), encoding


def _has_row_names(header: Header, sample: Sequence[Row], data: bytes, delimiter: str) -> bool:
    """R's write.table gives its row names no heading."""
    width = len(header.names) + 1
    if not sample or any(len(cells) != width for _, cells in sample) or not any(c[-1] for _, c in sample):
        return False
    names = [cells[0] for _, cells in sample]
    lines = islice(io.BytesIO(data), header.line - 1, header.line + 1)
    quoted = all(line.startswith(b'"') for line in lines) and len(set(names)) == len(names)
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    return (quoted and counted) if delimiter == "," else (quoted or counted)


def _plain_body(
    data: bytes, delimiter: str, header: Header, sample: Sequence[Row], wanted: list[int]
) -> _Body | None:
    """The file's own bytes, if no row has quotes, is blank or differs in length."""
    if len(sample) < 2 * TAIL_ROWS or delimiter == " ":
        return None
    stream, first, width = io.BytesIO(data), sample[0][0], len(header.names)
    start = sum(map(len, islice(stream, first - 1)))
    blank = re.compile(rb"\n[\s\x80-\xff" + re.escape(delimiter.encode()) + rb"]*?\n")
    if data.find(b'"', start) >= 0 or blank.search(data, start):
        return None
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
    return _Body(
        data, start, delimiter, "\n", {position: position for position in wanted}, width, lines, tail
    )


def _checked_body(
    data: bytes, delimiter: str, header: Header, sample: Sequence[Row], wanted: list[int], request: Request
) -> _Body:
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
        copy.write(
            f"0{_CELL_END}{_CELL_END.join([cells[position] for position in wanted])}{_ROW_END}".encode()
        )
        lines.append(line)
        tail.append((line, cells))
    fields = {position: index + 1 for index, position in enumerate(wanted)}
    last = [(line, list(map(tidy, cells))) for line, cells in tail]
    return _Body(copy.getvalue(), 0, _CELL_END, _ROW_END, fields, len(wanted) + 1, np.array(lines), last)


def _chunks(
    body: _Body, positions: list[int], rows: int, **options: object
) -> "pd.io.parsers.TextFileReader":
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


def _numbers(body: _Body, positions: list[int], rows: int, decimal: str) -> dict[int, Column]:
    """The columns that turn out to hold only plain numbers."""
    if not positions or not rows or decimal == body.delimiter:
        return {}
    columns, done = {position: np.empty(rows) for position in positions}, 0
    with _chunks(body, positions, rows, decimal=decimal, na_values=["", "NA"]) as chunks:
        for chunk in chunks:
            for position in list(columns):
                cells = chunk[body.fields[position]]
                if cells.dtype.kind in "if" and not np.isinf(cells.to_numpy()).any():
                    columns[position][done : done + len(chunk)] = cells
                else:
                    del columns[position]
            done += len(chunk)
    return {position: Column(numbers) for position, numbers in columns.items()}


def _texts(body: _Body, positions: list[int], rows: int) -> dict[int, Column]:
    if not positions or not rows:
        return {position: Column(np.empty(0)) for position in positions}
    with _chunks(body, positions, rows, dtype=object, na_filter=False) as chunks:
        frame = pd.concat(chunks)
    return {position: text_column(frame[body.fields[position]].to_numpy()) for position in positions}
