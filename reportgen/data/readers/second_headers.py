"""Recognises the rows below the column names that are still header: questions, units and lower names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from reportgen.data.numerals import UNIT, is_numeral, is_word
from reportgen.data.readers.rows import Rows, column_cells, filled, holds_numbers

_FEWEST_ROWS_BELOW = 3  # to tell a second header row from a case
_DASHES = re.compile(r":?[-–—=_]+:?")
_SURVEYMONKEY_FILLERS = ("Response", "Open-Ended Response")
_QUALTRICS_OWN = ("startdate", "enddate", "recordeddate", "responseid", "progress", "duration (in seconds)")


def qualtrics_rows(names: list[str], below: Rows) -> int:
    """Qualtrics puts the questions, then import ids, below the names."""
    for index, cells in enumerate(below[:2]):
        if any(re.match(r"""\{["']ImportId["']""", cell) for cell in cells):
            return index + 1
    if not below:
        return 0
    if names[0] == "V1" and below[0][0] == "ResponseID":
        return 1
    cells = [cell for name, cell in zip(names, below[0], strict=False) if name.casefold() in _QUALTRICS_OWN]
    return int(len(cells) > 1 and all(is_word(cell) and not re.search(r"\d|^R_", cell) for cell in cells))


def is_units_row(below: Rows) -> bool:
    if len(below) < 2:
        return False
    units = [(index, cell) for index, cell in enumerate(below[0]) if cell and not _DASHES.fullmatch(cell)]
    over_numbers = any(holds_numbers(below[1:], index) for index, _ in units)
    return not units or (over_numbers and all(UNIT.fullmatch(cell) for _, cell in units))


def has_two_tiers(upper: list[str], lower: list[str], below: Rows) -> bool:
    """SurveyMonkey, and sheets with merged headings, name some columns in one row and some in the next."""
    if not below or filled(upper) < 2:
        return False
    pairs = list(enumerate(zip_longest(upper, lower, fillvalue="")))
    if not any(top and not sub and any(column_cells(below, position)) for position, (top, sub) in pairs):
        return False
    if any(
        sub in _SURVEYMONKEY_FILLERS and sub not in column_cells(below, position)
        for position, (_, sub) in pairs
    ):
        return True
    spanned = [position for position, (top, sub) in pairs if sub and not top]
    return not any(map(is_numeral, lower)) and any(
        is_word(lower[position]) and holds_numbers(below, position) for position in spanned
    )


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """The lower name, preceded by the heading above it if it is not unique."""
    counts, heading, names = Counter(lower), "", []
    for top, sub in zip_longest(upper, lower, fillvalue=""):
        heading = top or heading
        if not sub or sub in _SURVEYMONKEY_FILLERS or (top and UNIT.fullmatch(sub) and len(sub) > 1):
            names.append(top)
        else:
            names.append(sub if counts[sub] == 1 and sub not in upper else f"{heading} {sub}".strip())
    return names


def is_label_row(below: Rows, missing_values: Sequence[str]) -> bool:
    """A second header row has words of its own above every column of numbers."""
    if len(below) <= _FEWEST_ROWS_BELOW or any(map(is_numeral, below[0])):
        return False
    cells, rest = below[0], below[1:]
    words = [cell for position, cell in enumerate(cells) if holds_numbers(rest, position)]
    return (
        len(set(words)) > 1
        and all(is_word(word) and not word[0].isdigit() and word not in missing_values for word in words)
        and not any(cell and cell in column_cells(rest, position) for position, cell in enumerate(cells))
    )
