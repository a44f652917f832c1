"""Finds the table in a sheet or a text file: below titles and extra headers, above totals and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.data.numerals import is_numeral, is_word
from reportgen.data.readers.request import Request

Row = tuple[int, list[str]]  # its line, and its tidy cells
HEAD_ROWS = 200
TAIL_ROWS = 20

_UNIT = re.compile(
    r"(?i)[(\[].{0,20}[)\]]|[%°€$£]|°?[CF]|(?:[mµμnkcd]?(?:m|g|s|l|v|hz|mol)|sec|secs|seconds|min|minutes|h|hr|hrs"
    r"|hours|days|weeks|months|years|yrs?|points|pts|bpm|mmhg|db|px|deg|lbs?|usd|eur|kcal|units?)[²³23]?(?:/\w+)?"
)
_TOTAL = re.compile(r"(?i)(?:grand |sub)?totals?|sum|summe|gesamt|totaal|totale|somme|suma")
_STATISTIC = re.compile(
    r"(?i)means?|averages?|avg|median|sd|se|sem|std\.?(?: ?dev\.?)?|stdev|standard (?:deviation|error)|variance"
    r"|min|max|minimum|maximum|count|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
)
_NOTE = re.compile(
    r"(?i)[#*†`]|[-=_]{3}|(?:notes?|sources?|exported|generated|created|end of)\b|\(?\d+ (?:rows|records)"
)


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    labels: list[str]  # the questions of a survey export, or empty
    rows: int  # how many rows that are not blank come before the data


def find_header(head: Sequence[Row], request: Request) -> Header:
    """`head` holds the first rows that are not blank."""
    if not head:
        raise request.bad_file(
            "The file is empty.", "Save the data again, with the column names in the first row."
        )
    if (wanted := request.spec.header_row) is None:
        index = _header_index(head, request.expected)
    elif wanted in (lines := [line for line, _ in head]):
        index = lines.index(wanted)
    else:
        raise request.bad_key(
            "header_row", f"Row {wanted} of {request.path.name} is empty.", "Count rows from 1."
        )
    line, names = head[index]
    below = [cells for _, cells in head[index + 1 :]]
    if survey_rows := _survey_rows(names, below):
        return Header(line, names, [] if "ImportId" in below[0][0] else below[0], index + 1 + survey_rows)
    return Header(line, names, [], index + 1 + _is_units_row(below))


def hits(cells: Sequence[str], expected: frozenset[str]) -> int:
    return len(expected & {cell.casefold() for cell in cells})


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _header_index(head: Sequence[Row], expected: frozenset[str]) -> int:
    widths = [_filled(cells) for _, cells in head]
    usual = sorted(widths)[len(widths) * 3 // 4]
    # R leaves the corner above its row names empty.
    wide = [i for i, (_, cells) in enumerate(head) if widths[i] + (not cells[0]) > usual / 2]
    first = wide[0]
    # A later row is the header if it is the first with nothing but words, and numbers follow it.
    candidates = [i for i in range(first) if widths[i] > 1 or hits(head[i][1], expected)]
    for index in wide[1:20]:
        cells, below = head[index][1], [cells for _, cells in head[index + 1 : index + 6]]
        after_gap = head[index][0] > head[index - 1][0] + 1 and widths[index] >= max(widths[:index])
        fuller = (
            widths[index] > max(widths[:index]) + 1 or widths[index] > max(widths[:index]) == widths[0] == 2
        )
        if all(map(is_word, filter(None, cells))) and any(is_numeral(cell) for row in below for cell in row):
            candidates.append(index)
            if (after_gap or fuller) and index < 12 and not _is_units_row([cells, *below]):
                first = index
            break
    return max([first, wide[0], *candidates], key=lambda index: hits(head[index][1], expected))


def _survey_rows(names: list[str], below: list[list[str]]) -> int:
    """Qualtrics puts the questions, then import ids, below the names."""
    for index, cells in enumerate(below[:2]):
        if any(re.match(r"""\{["']ImportId["']""", cell) for cell in cells):
            return index + 1
    if not below:
        return 0
    if names[0] == "V1" and below[0][0] == "ResponseID":
        return 1
    own = ("startdate", "enddate", "recordeddate", "responseid", "progress", "duration (in seconds)")
    cells = [cell for name, cell in zip(names, below[0], strict=False) if name.casefold() in own]
    return int(len(cells) > 1 and all(is_word(cell) and not re.search(r"\d|^R_", cell) for cell in cells))


def _is_units_row(below: list[list[str]]) -> bool:
    if len(below) < 2:
        return False
    units = [(index, cell) for index, cell in enumerate(below[0]) if cell and cell != "-"]
    over_numbers = any(_holds_numbers(below[1:], index) for index, _ in units)
    return over_numbers and all(_UNIT.fullmatch(cell) for _, cell in units)


def _holds_numbers(rows: Sequence[list[str]], index: int) -> bool:
    cells = [row[index] for row in rows if index < len(row)]
    return any(map(is_numeral, cells)) and not any(map(is_word, cells))


def footer_rows(head: Sequence[Row], tail: Sequence[Row], request: Request) -> int:
    """How many of the last rows are totals or notes. `head` and `tail` are rows of data, and may overlap."""
    count = 0
    for _, cells in reversed(tail[1:]):
        label = _label(cells)[1]
        is_note = _filled(cells) == 1 and cells[0] and is_word(label) and (" " in label or _NOTE.match(label))
        if not (is_note or _TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)):
            break
        count += 1
    for start in range(len(tail) - count, len(tail)):
        line, cells = tail[start]
        above = [row for own, row in (*head, *tail) if own < line]
        index, label = _label(cells)
        if max(map(_filled, above)) == 1 and _filled(cells) == 1 and index == 0:
            continue
        if any(row[index : index + 1] == [cells[index]] for row in above):
            continue
        set_apart = line > tail[start - 1][0] + 1 and tail[start - 1][0] - tail[0][0] < 2 * (start - 1)
        is_sentence = label.count(" ") > 2 + max(row[0].count(" ") for row in above)
        if set_apart or is_sentence or _TOTAL.fullmatch(label) or _NOTE.match(label):
            return len(tail) - start
        if _holds_numbers(above, index) or not any(row[index] for row in above if index < len(row)):
            return len(tail) - start
        if _STATISTIC.fullmatch(label) and len(label) > 3 and label not in request.spec.missing_values:
            raise request.bad_file(
                f"The row that starts with '{label}' looks like a summary of the rows above it.",
                "Delete it or put an empty row above it. If it is a case, move it up.",
                line,
            )
    return 0


def _label(cells: list[str]) -> tuple[int, str]:
    index = next(index for index, cell in enumerate(cells) if cell)
    return index, re.sub(r"\s*(?:\(.*\))?:?$", "", cells[index][:200]) or cells[index]
