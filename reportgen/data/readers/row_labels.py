"""The words that mark a row as a summary or a note."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.data.numerals import is_word
from reportgen.data.readers.body import HAND_KEPT_ROWS, Body
from reportgen.data.readers.rows import Row, column_cells, filled, holds_numbers

# For each statistic: the words that say so plainly, and those that can also be a name, initials or a level.
_WORDS = {
    "sum": ("(?:sub)?totals?|sums?|summe|gesamt|totaal|totale|somme", "suma|soma|somma|all|overall|σ"),
    "mean": ("means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde", "m|mw|av|m[eé]dia"),
    "sd": (
        r"std\.?(?: ?dev\.?|\.? deviation)?|st\.? ?dev|standard deviation|standardabweichung",
        r"s\.?d\.?|σ|dp",
    ),
    "se": (r"standard error|std\.? error", "sem?"),
    "variance": ("variance", "var"),
    "median": ("median", "mdn"),
    "min": ("minimum", "min"),
    "max": ("maximum", "max"),
    "count": ("count|anzahl", "n|valid n"),
}
_PLAIN = {name: re.compile(rf"(?i)(?<!\w)(?:{plain})(?!\w)") for name, (plain, _) in _WORDS.items()}
_DOUBTFUL = {name: re.compile(rf"(?i)(?:{words})(?: ?[(=±:].*)?") for name, (_, words) in _WORDS.items()}
_ANY_WORD = re.compile(
    rf"(?i)(?<!\w)(?:{'|'.join(words for pair in _WORDS.values() for words in pair)})(?!\w)"
)
_NOTE = re.compile(
    r"(?i)[#*†`]|[-=_]{3}|(?:notes?|sources?|exported|generated|created|end of)\b|\(?\d+ (?:rows|records)"
)
_LONGEST_LABEL = 30
_LABEL_COLUMNS = 3
_MOST_REPEATS = 200  # of one label; more make it a level
_EXTRA_WORDS = 3  # that make a sentence of a cell, beside those above it


@dataclass(frozen=True)
class Label:
    text: str
    statistics: tuple[str, ...]
    is_plain: bool
    repeats: int  # how many rows have it
    is_out_of_place: bool  # it stands in the first column, which holds numbers


def summary_labels(body: Body, head: Sequence[Row]) -> dict[int, Label]:
    """By row. The label is a row's first filled cell, or stands in one of the first columns."""
    positions = {_first_filled(cells) for _, cells in body.tail if _meaning(cells[_first_filled(cells)])[0]}
    if len(body.lines) <= HAND_KEPT_ROWS:
        positions |= set(range(min(_LABEL_COLUMNS, len(body.tail[0][1]))))
    labels: dict[int, Label] = {}
    for position in sorted(positions, reverse=True):
        labels.update(_labels_in(body, position, head))
    return labels


def _labels_in(body: Body, position: int, head: Sequence[Row]) -> Iterator[tuple[int, Label]]:
    column = body.column(position, False, frozenset())
    in_numbers = position == 0 and holds_numbers([cells for _, cells in head if not _meaning(cells[0])[0]], 0)
    for code, text in enumerate(column.texts):
        statistics, is_plain = _meaning(text)
        if statistics and len(rows := np.flatnonzero(column.codes == code)) <= _MOST_REPEATS:
            label = Label(text, statistics, is_plain, len(rows), in_numbers)
            yield from ((int(row), label) for row in rows)


def _meaning(text: str) -> tuple[tuple[str, ...], bool]:
    if len(text) > _LONGEST_LABEL or not _ANY_WORD.search(text):
        return (), False
    plain = tuple(name for name, words in _PLAIN.items() if words.search(text))
    return plain or tuple(name for name, words in _DOUBTFUL.items() if words.fullmatch(text)), bool(plain)


def note_rows(body: Body, head: Sequence[Row]) -> Iterator[int]:
    """The last rows, where they have one cell that is no value of its column."""
    in_notes = False
    for row, (line, cells) in zip(body.tail_rows, body.tail, strict=True):
        position = _first_filled(cells)
        text = cells[position]
        if filled(cells) > 1 or not is_word(text):
            in_notes = False
            continue
        above = [other for own, other in (*head, *body.tail) if own < line and filled(other) > 1]
        column = column_cells(above, position)
        if not above or text in column:
            continue
        is_sentence = text.count(" ") >= _EXTRA_WORDS + max((cell.count(" ") for cell in column), default=0)
        is_remark = " " in text and (in_notes or body.is_set_apart(row) or holds_numbers(above, position))
        if in_notes := bool(
            not any(column) or (position == 0 and (is_sentence or is_remark or _NOTE.match(text)))
        ):
            yield row


def _first_filled(cells: Sequence[str]) -> int:
    return next((position for position, cell in enumerate(cells) if cell), 0)
