"""Fits tables to the page, for every format: a wide table shrinks a little, then turns, then splits."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from reportgen.document.nodes import Page, Table
from reportgen.writers.column_widths import HANG, PADDING, ColumnNeeds, column_needs, spans
from reportgen.writers.measure import breadth, line_count
from reportgen.writers.paper import LEADING, frame_height, line_ems, table_sizes, text_area
from reportgen.writers.table_rows import tied_to_next, with_remarks_moved

ROW_PADDING = 0.17  # ems above and below a row
_MOST_SPREAD = 7  # ems added to each column to fill the line
_WORTH_TURNING = 0.55  # of the page; a shorter table is split rather than given a page of its own
_KEPT_WHOLE = 0.5  # of the page; moving a taller table would leave a page nearly empty


@dataclass(frozen=True)
class Part:
    """A table, or as many of its columns as fit across the page."""

    table: Table
    needs: tuple[ColumnNeeds, ...]
    widths: tuple[float, ...]  # in ems of `font_size`
    font_size: float
    breadth: float  # of the font, by which the lengths in `needs` are multiplied
    landscape: bool = False
    continued: bool = False
    height: float = 0  # an estimate, as a share of the page

    @property
    def whole(self) -> bool:
        """Stays on one page."""
        return self.height <= _KEPT_WHOLE

    @property
    def label(self) -> str:
        return f"Table {self.table.number}" + (" (continued)" if self.continued else "")

    def keeps_with_next(self, index: int) -> bool:
        """No page ends after this row."""
        return index in self._tied_rows

    @cached_property
    def _tied_rows(self) -> frozenset[int]:
        return tied_to_next(self.table.rows)


def parts(table: Table, page: Page) -> list[Part]:
    table = with_remarks_moved(table)
    needs = column_needs(table)
    if size := _fitting_size(needs, page):
        return [_part(table, needs, page, size)]
    if size := _fitting_size(needs, page, landscape=True):
        turned = _part(table, needs, page, size, landscape=True)
        if turned.height >= _WORTH_TURNING:
            return [turned]
    return list(_split(table, needs, page, table_sizes(page)[2:]))


def for_screen(table: Table, page: Page) -> Part:
    """The table in one piece for a format that has no pages."""
    table = with_remarks_moved(table)
    needs = column_needs(table)
    return _part(table, needs, page, _fitting_size(needs, page) or table_sizes(page)[2])


def _fitting_size(needs: Sequence[ColumnNeeds], page: Page, landscape: bool = False) -> float | None:
    sizes = table_sizes(page)
    trials = [(size, sum(need.comfortable + PADDING for need in needs)) for size in sizes[:3]]
    trials += [(size, sum(need.least for need in needs)) for size in sizes[2:]]
    return next((size for size, needed in trials if needed <= line_ems(page, size, landscape)), None)


def _split(table: Table, needs: list[ColumnNeeds], page: Page, sizes: list[float]) -> Iterator[Part]:
    """Upright parts of similar width, which run on with the text as turned ones cannot."""
    size = min(sizes, key=lambda size: len(_groups(table, needs, line_ems(page, size))))
    room = line_ems(page, size)
    groups = _groups(table, needs, room)
    for narrower in range(int(room), 0, -1):
        if len(evener := _groups(table, needs, narrower)) > len(groups):
            break
        groups = evener
    for group in groups:
        kept = [0, *group]
        rows = _rows_shown(table, group, first=group is groups[0])
        piece = replace(
            table,
            columns=tuple(table.columns[index] for index in kept),
            rows=tuple(
                row
                if row.role == "heading"
                else replace(row, cells=tuple(row.cells[index] for index in kept))
                for row in (table.rows[index] for index in rows)
            ),
        )
        if group is not groups[-1]:
            piece = replace(piece, note=(), probability_note=())
        own = [
            replace(needs[index], shifts=tuple(needs[index].shifts[row] for row in rows)) for index in kept
        ]
        # One enormous number can be wider than the page; small type is better than a cut.
        fitting = min(size, math.floor(10 * line_ems(page, 1) / sum(need.least for need in own)) / 10)
        yield replace(_part(piece, own, page, fitting), continued=group is not groups[0])


def _groups(table: Table, needs: list[ColumnNeeds], room: float) -> list[list[int]]:
    """The columns after the stub, part by part. Those under one spanner stay together if they can."""
    room -= needs[0].least
    groups: list[list[int]] = [[]]
    for _, indices in spans(table.columns):
        indices = [index for index in indices if index]
        together = sum(needs[index].least for index in indices) <= room
        for unit in [indices] if together else [[index] for index in indices]:
            if groups[-1] and sum(needs[index].least for index in groups[-1] + unit) > room:
                groups.append([])
            groups[-1] += unit
    return groups


def _rows_shown(table: Table, group: list[int], first: bool) -> list[int]:
    """Later parts leave out the rows above their first entry: the empty triangle of a matrix."""
    filled = (
        index
        for index, row in enumerate(table.rows)
        if first or row.role == "heading" or any(row.cells[column] for column in group)
    )
    start = next(filled, 0)
    while start and (table.rows[start].role == "continuation" or table.rows[start].indent):
        start -= 1
    return list(range(start, len(table.rows)))


def _part(
    table: Table, needs: Sequence[ColumnNeeds], page: Page, size: float, landscape: bool = False
) -> Part:
    widths = _share(needs, line_ems(page, size, landscape))
    scale = breadth(page.font)
    height = _height(table, widths, page, size, landscape) / text_area(page, landscape)[1]
    return Part(table, tuple(needs), tuple(w * scale for w in widths), size, scale, landscape, height=height)


def _share(needs: Sequence[ColumnNeeds], room: float) -> list[float]:
    """Spare room first unwraps long text, then parts the columns, then unwraps the rest."""
    stages = [
        [need.least for need in needs],
        [need.comfortable for need in needs],
        [need.comfortable + 2 * PADDING for need in needs],
        [need.unwrapped + 2 * PADDING for need in needs],
        [need.unwrapped + _MOST_SPREAD for need in needs],
    ]
    for narrow, wide in pairwise(stages):
        if sum(wide) > room:
            way = (room - sum(narrow)) / (sum(wide) - sum(narrow)) if room > sum(narrow) else 0
            return [low + way * (high - low) for low, high in zip(narrow, wide, strict=True)]
    return stages[-1]


def _height(table: Table, widths: list[float], page: Page, size: float, landscape: bool) -> float:
    """An estimate in points, with the title and notes."""
    line = line_ems(page, size, landscape)
    rooms = [width - 2 * PADDING for width in widths]
    rooms[0] = max(rooms[0] - HANG, 1)
    header = [[column.header for column in table.columns], [column.spanner for column in table.columns]]
    lines = [max(map(line_count, cells, rooms)) for cells in header if any(cells)]
    lines += [
        line_count(row.cells[0], line) if row.role == "heading" else max(map(line_count, row.cells, rooms))
        for row in table.rows
    ]
    return (sum(lines) * LEADING + len(lines) * 2 * ROW_PADDING) * size + frame_height(table, page, landscape)
