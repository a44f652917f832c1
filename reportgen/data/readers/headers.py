"""Finds the column names in a sheet or a text file: below titles, and above questions or units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from reportgen.data.numerals import EMAIL, is_numeral, is_word
from reportgen.data.participants import is_named_like_id
from reportgen.data.readers.request import Request
from reportgen.data.readers.rows import Row, Rows, column_cells, filled, holds_numbers
from reportgen.data.readers.second_headers import (
    has_two_tiers,
    is_label_row,
    is_units_row,
    joined_names,
    qualtrics_rows,
)

_HEAD_ROWS = 200  # read before the header is chosen
_MOST_TITLE_ROWS = 12
_ROWS_SEARCHED = 20  # for the first row that has only words
_ROWS_BELOW = 5  # that show whether numbers follow a row
_YEARS = range(1800, 2100)
_USUAL_WIDTH_QUANTILE = 0.75


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    labels: list[str]  # the questions of a survey export, or empty
    rows: int  # how many rows that are not blank come before the data
    looks_like_data: bool


def head_size(request: Request) -> int:
    return _HEAD_ROWS + min(request.spec.header_row or 0, 10**6)


def find_header(head: Sequence[Row], request: Request) -> Header:
    """`head` holds the first rows that are not blank, with tidy cells."""
    if not head:
        raise request.bad_file(
            "The file is empty.", "Save the data again, with the column names in the first row."
        )
    rows = [cells for _, cells in head]
    if (wanted := request.spec.header_row) is None:
        index = _header_index(head, request.expected)
        if index and has_two_tiers(rows[index - 1], rows[index], rows[index + 1 :]):
            index -= 1
    elif wanted in (lines := [line for line, _ in head]):
        index = lines.index(wanted)
    else:
        raise request.bad_key(
            "header_row", f"Row {wanted} of {request.path.name} is empty.", "Count rows from 1."
        )
    names, below = rows[index], rows[index + 1 :]
    labels: list[str] = []
    if extra := qualtrics_rows(names, below):
        labels = [] if "ImportId" in below[0][0] else below[0]
    elif is_units_row(below):
        extra = 1
    elif below and has_two_tiers(names, below[0], below[1:]):
        names, extra = joined_names(names, below[0]), 1
    elif is_label_row(below, request.spec.missing_values):
        labels, extra = below[0], 1
    return Header(head[index][0], names, labels, index + 1 + extra, _looks_like_data(names, below[extra:]))


def hits(cells: Sequence[str], expected: frozenset[str]) -> int:
    return len(expected & {cell.casefold() for cell in cells})


def _header_index(head: Sequence[Row], expected: frozenset[str]) -> int:
    widths = [filled(cells) for _, cells in head]
    usual = sorted(widths)[int(len(widths) * _USUAL_WIDTH_QUANTILE)]
    # R leaves the corner above its row names empty.
    wide = [i for i, (_, cells) in enumerate(head) if widths[i] + (not cells[0]) > usual / 2]
    first = wide[0]
    # A later row is the header if it is the first with nothing but words, and numbers follow it.
    candidates = [i for i in range(first) if widths[i] > 1 or hits(head[i][1], expected)]
    for index in wide[1:_ROWS_SEARCHED]:
        cells, below = head[index][1], [cells for _, cells in head[index + 1 : index + 1 + _ROWS_BELOW]]
        widest = max(widths[:index])
        after_gap = head[index][0] > head[index - 1][0] + 1 and widths[index] >= widest
        after_settings = widest == widths[0] == 2  # such as: Year, 2024
        fuller = widths[index] > (widest if after_settings else widest + 1)
        if all(map(is_word, filter(None, cells))) and any(is_numeral(cell) for row in below for cell in row):
            candidates.append(index)
            if (after_gap or fuller) and index < _MOST_TITLE_ROWS and not is_units_row([cells, *below]):
                first = index
            break
    return max([first, wide[0], *candidates], key=lambda index: hits(head[index][1], expected))


def _looks_like_data(names: list[str], below: Rows) -> bool:
    """Whether the file may lack a header, so that its first row must not be shown."""
    if any(map(EMAIL.search, names)):
        return True
    over_numbers = [
        name for position, name in enumerate(names) if holds_numbers(below[:_ROWS_BELOW], position)
    ]
    if any(map(is_word, over_numbers)):
        return False
    if any(map(is_numeral, over_numbers)):
        return not (is_named_like_id(names[0]) or _are_years_or_items(over_numbers))
    rest = [cells for cells in below if cells != names]
    values = [set(column_cells(rest, position)) - {""} for position in range(len(names))]
    return any(name in own and len(own) > 1 for name, own in zip(names, values, strict=True))


def _are_years_or_items(names: list[str]) -> bool:
    """Years and item numbers can name columns."""
    whole = [int(name) for name in names if re.fullmatch("[0-9]{1,4}", name)]
    steps = {later - earlier for earlier, later in pairwise(whole)}
    return bool(steps) and (steps == {1} or (min(steps) > 0 and all(year in _YEARS for year in whole)))
