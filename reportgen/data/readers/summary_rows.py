"""Finds the rows that are no cases. A summary is judged by its values as well as by its label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from reportgen.data.numbers import parse_numbers
from reportgen.data.numerals import is_numeral
from reportgen.data.readers.body import HAND_KEPT_ROWS, TAIL_ROWS, Body
from reportgen.data.readers.request import Request
from reportgen.data.readers.row_labels import Label, note_rows, summary_labels
from reportgen.data.readers.rows import Row
from reportgen.data.readers.summary_values import ANY_STATISTIC, chance_of_match
from reportgen.data.table import Marks
from reportgen.support.arrays import Floats, Mask

_UNLABELLED_ROWS = 4  # the last ones, which are judged although nothing marks them
_UNLABELLED_STATISTICS = ("sum", "mean", "sd")
_JUDGED_CELLS = 100_000
_FEWEST_JUDGED_COLUMNS = 2
# How unlikely it must be that a case matches as well: the less marks the row, the more its values must show.
_CHANCE_IF_LABELLED = 1e-2
_CHANCE_IF_SET_APART = 1e-4
_CHANCE_IF_UNMARKED = 1e-6


def rows_to_skip(
    body: Body, names: list[str], head: Sequence[Row], marks: Marks, request: Request
) -> frozenset[int]:
    """`head` holds the first rows of the body."""
    cases = np.ones(len(body.lines), dtype=bool)
    cases[[*note_rows(body, head), *_repeated_headers(body, names)]] = False
    labels = summary_labels(body, head)
    judge = _Judge(body, labels, list(_judged_columns(body, head, marks, request)), cases, [])
    for row in sorted({*labels, *body.tail_rows}):
        if cases[row] and judge.is_summary(row):
            cases[row] = False
            judge.summaries.append(row)
    if doubt := judge.doubt():
        raise request.bad_file(doubt[1], "Delete it. If it is a case, move it up.", int(body.lines[doubt[0]]))
    return frozenset(np.flatnonzero(~cases).tolist())


def _repeated_headers(body: Body, names: list[str]) -> list[int]:
    """Files that were pasted one below another repeat their header."""
    if len(names) < 2 or len(body.lines) > HAND_KEPT_ROWS:
        return []
    repeats = np.ones(len(body.lines), dtype=bool)
    for position, name in filter(itemgetter(1), enumerate(names)):
        column = body.column(position, False, frozenset())
        if name not in column.texts:
            return []
        repeats &= column.codes == column.texts.index(name)
    return [int(row) for row in np.flatnonzero(repeats)]


def _judged_columns(body: Body, head: Sequence[Row], marks: Marks, request: Request) -> Iterator[Floats]:
    """Those with numbers in the last rows, and of a large file only a few."""
    last = [cells for _, cells in body.tail[-_UNLABELLED_ROWS:]]
    filled = [sum(is_numeral(cells[position]) for cells in last) for position in range(len(last[0]))]
    most = max(_FEWEST_JUDGED_COLUMNS, _JUDGED_CELLS // len(body.lines))
    positions = [
        position
        for position, count in enumerate(filled)
        if count or any(is_numeral(cells[position]) for _, cells in head[:TAIL_ROWS] if position < len(cells))
    ]
    for position in sorted(positions, key=lambda position: (filled[position], position))[-most:]:
        column = body.column(position, False, frozenset())
        yield parse_numbers("", column, marks, request.spec.missing_values).values.numbers


@dataclass
class _Judge:
    body: Body
    labels: dict[int, Label]
    columns: list[Floats]
    cases: Mask
    summaries: list[int]

    def is_summary(self, row: int) -> bool:
        label, follows_one = self.labels.get(row), self.summaries[-1:] == [row - 1]
        if label is None:
            return self._is_unlabelled_summary(row, follows_one)
        if self._is_summary_whatever_its_values(row, label, follows_one):
            return True
        if (chance := self._chance(row, label.statistics)) is None:
            return False
        is_proven = label.is_plain and any(self.labels.get(other) is label for other in self.summaries)
        if label.is_out_of_place or is_proven:
            return True
        if label.repeats > 1:  # it may be a level, such as M for male
            return chance < (_CHANCE_IF_LABELLED if follows_one else _CHANCE_IF_SET_APART / label.repeats)
        is_marked = (
            label.is_plain or follows_one or self.body.is_set_apart(row) or self._is_lone_label(row + 1)
        )
        return is_marked or chance < _CHANCE_IF_LABELLED

    def _is_unlabelled_summary(self, row: int, follows_one: bool) -> bool:
        is_last = self.cases[row:].sum() <= _UNLABELLED_ROWS
        if follows_one and is_last:
            statistics, most = ANY_STATISTIC, _CHANCE_IF_LABELLED
        elif follows_one or self.body.is_set_apart(row):
            statistics, most = _UNLABELLED_STATISTICS, _CHANCE_IF_SET_APART
        elif is_last:
            statistics, most = _UNLABELLED_STATISTICS, _CHANCE_IF_UNMARKED
        else:
            return False
        chance = self._chance(row, statistics)
        return chance is not None and chance < most

    def _is_summary_whatever_its_values(self, row: int, label: Label, follows_one: bool) -> bool:
        """A summary can be out of date, or of some rows only."""
        if not self._ends_the_file(row):
            return False
        if label.repeats > 1:
            return label.is_plain and label.is_out_of_place
        lacks_numbers = bool(self.columns) and all(np.isnan(numbers[row]) for numbers in self.columns)
        stands_out = label.is_out_of_place or lacks_numbers or self.body.is_set_apart(row)
        return follows_one or (label.is_plain and stands_out)

    def doubt(self) -> tuple[int, str] | None:
        """A last row that is neither clearly a case nor clearly a summary, and why."""
        rows = np.flatnonzero(self.cases)
        labelled = []
        for row in rows[:0:-1][:TAIL_ROWS].tolist():
            if not self._is_lone_label(row):
                break
            labelled.append(row)
        for row in reversed(labelled):
            if self.labels[row].is_plain or len(labelled) > 1 or self.body.is_set_apart(row):
                return row, (
                    f"The row '{self.labels[row].text}' looks like a summary, but does not fit the rows above."
                )
        if self.summaries and 0 < len(below := rows[rows > self.summaries[-1]]) <= min(
            TAIL_ROWS, len(rows) / 2
        ):
            return int(below[0]), "This row stands below a summary of the rows above, so it may be no case."
        return None

    def _ends_the_file(self, row: int) -> bool:
        """Whether only labelled rows follow."""
        later = range(row + 1, len(self.cases))
        return row in self.body.tail_rows and all(
            other in self.labels for other in later if self.cases[other]
        )

    def _is_lone_label(self, row: int) -> bool:
        return row in self.labels and self.labels[row].repeats == 1

    def _chance(self, row: int, statistics: Sequence[str]) -> float | None:
        chances = [chance_of_match(self.columns, row, cases, statistics) for cases in self._summarised(row)]
        return min((chance for chance in chances if chance is not None), default=None)

    def _summarised(self, row: int) -> Iterator[Mask]:
        """What a summary here would be of: the rows above, the group above, or at the top the rows below."""
        above = self.cases.copy()
        above[row:] = False
        if not above.any():
            below = self.cases.copy()
            below[[row, *filter(self._is_lone_label, self.labels)]] = False
            yield below
            return
        yield above
        last_case = row - 1 - int(above[row - 1 :: -1].argmax())
        if earlier := [other for other in self.summaries if other < last_case]:
            group = above.copy()
            group[: earlier[-1]] = False
            yield group
