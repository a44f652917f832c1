"""Reads CSV and other delimited text."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from reportgen.data.numerals import decimal_marks, is_word
from reportgen.data.readers.headers import Header, Row, find_header, footer_rows
from reportgen.data.readers.records import find_delimiter, head_rows
from reportgen.data.readers.request import Request
from reportgen.data.readers.text_body import CELL_END, ROW_END, checked_body, plain_body, read_columns
from reportgen.data.table import Cells, Table
from reportgen.errors import Place
from reportgen.support.text_files import decode


def read_table(request: Request) -> Table:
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
    if delimiter == ",":
        marks -= {","}  # "1,3" may be a list of choices
    likely = marks.pop() if len(marks) == 1 else None
    stated = request.spec.decimal or ("." if header.labels and delimiter == "," else None)
    points_may_group = delimiter == ";"

    def load(as_typed: Mapping[int, bool]) -> Cells:
        wanted = sorted(as_typed) or [0]
        body = plain_body(data, delimiter, header, sample, wanted)
        body = body or checked_body(data, delimiter, header, sample, wanted, request)
        footer = footer_rows(sample, body.tail, request)
        rows, mark = len(body.lines) - footer, stated or likely or "."
        numeric = [
            position
            for position in wanted
            if not as_typed.get(position)
            and (stated or likely or not points_may_group)
            and not any(is_word(cells[position]) for _, cells in sample[:20] if position < len(cells))
        ]
        columns = read_columns(body, wanted, numeric, rows, mark)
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
    if text[:10_000].rstrip("\0").count("\0") > 5:
        raise request.bad_file("The file is not a table of text.", remedy)
    text = (
        text.lstrip("\ufeff")
        .rstrip("\x1a\0")
        .replace("\0", "\ufffd")
        .replace(CELL_END, " ")
        .replace(ROW_END, " ")
    )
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
