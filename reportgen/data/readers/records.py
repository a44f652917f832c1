"""Splits delimited text into records that know their line."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from reportgen.data.numerals import is_numeral
from reportgen.data.readers.headers import head_size, hits
from reportgen.data.readers.request import Request
from reportgen.data.readers.rows import Row
from reportgen.data.table import tidy
from reportgen.errors import InputError

_SNIFFED_ROWS = 50
_MOST_TITLE_ROWS = 20
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def records(data: bytes, delimiter: str, request: Request) -> Iterator[Row]:
    """The records that are not blank, with their cells as they stand."""
    csv.field_size_limit(2**31 - 1)
    current = ""

    def lines() -> Iterator[str]:
        nonlocal current
        for current in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"):  # noqa: UP028
            yield current

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A stray quote is harmless within one line, but across lines it swallows rows.
            if reader.line_num > line or current.count('"') % 2:
                raise request.bad_file(
                    "A quotation mark opens a cell here and is not closed at the cell's end.",
                    'Remove it, or put the whole cell in quotes and double the marks inside ("").',
                    line,
                ) from None
            cells = next(csv.reader([current], delimiter=delimiter, skipinitialspace=True))
        if cells and (cells[0][-1:].isalnum() or any(map(tidy, cells))):
            yield line, cells


def head_rows(data: bytes, delimiter: str, request: Request) -> list[Row]:
    first = islice(records(data, delimiter, request), head_size(request))
    return [(line, list(map(tidy, cells))) for line, cells in first]


def find_delimiter(data: bytes, request: Request) -> str:
    if (stated := request.spec.delimiter) is not None:
        delimiter = _NAMED.get(stated.lower(), stated)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0' or delimiter.isalnum():
            raise request.bad_key(
                "delimiter", f"'{stated}' is no delimiter.", 'Write one sign, such as ";", or tab.'
            )
        return delimiter
    if announced := re.match(rb'"?sep=([,;|\t])', data):
        return announced[1].decode()
    if request.spec.decimal == "," and re.match(rb"[^,;|\t\n]+\n(?:[-\d]*,?\d*\n?)*+\Z", data):
        return ";"  # one column
    scores = {}
    for delimiter in "\t;|, ":
        rows = []
        with suppress(InputError):
            for _, cells in islice(records(data, delimiter, request), _SNIFFED_ROWS):
                rows.append(list(map(tidy, cells)))
        if _splits(rows, delimiter):
            scores[delimiter] = (
                max(hits(cells, request.expected) for cells in rows),
                _quotes_fit(data, delimiter),
            )
    # Commas and spaces also occur inside numbers and words, so the rarer signs win a tie.
    return max(scores, key=scores.__getitem__, default=",")


def _quotes_fit(data: bytes, delimiter: str) -> bool:
    """Under the wrong delimiter, a closing quotation mark is not the end of its cell."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    try:
        list(
            islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), _SNIFFED_ROWS)
        )
    except csv.Error:
        return False
    return True


def _splits(rows: list[list[str]], delimiter: str) -> bool:
    split = [cells for cells in rows if len(cells) > 1]
    if delimiter == " ":
        regular = len(split) == len(rows) > 1 and len({len(cells) for cells in rows[1:]}) == 1
        return regular and any(map(is_numeral, rows[1])) and "," not in "".join(rows[0])
    if len(split) < min(len(rows) / 2, 3) or not split or len(split) < (len(rows) - _MOST_TITLE_ROWS) / 2:
        return False
    # A sign inside the cells of a comma-separated file leaves its header whole.
    start = rows.index(split[0])
    commas = rows[start - 1][0].count(",") if start else 0
    return (
        delimiter == ","
        or not 0 < commas <= "".join(split[0]).count(",")
        or not any(map(_has_number, split[0]))
    )


def _has_number(cell: str) -> bool:
    return any(map(is_numeral, cell.split(",")))
