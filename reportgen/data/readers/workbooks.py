"""Reads Excel and OpenDocument workbooks."""

import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data.readers.body import TAIL_ROWS, Body, without
from reportgen.data.readers.frames import cell_text, series_column
from reportgen.data.readers.headers import find_header, head_size
from reportgen.data.readers.request import Request, SeveralSheets
from reportgen.data.readers.rows import Row
from reportgen.data.readers.sheets import sheet_table
from reportgen.data.readers.workbook_xml import inspect_sheet
from reportgen.data.table import UNCALCULATED, CellColumn, Marks, Table, tidy, written_by_psychopy
from reportgen.errors import choices

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SheetRow = tuple[int, list[Any]]


def read_table(request: Request) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    pending: dict[str, list[tuple[int, int]]] = {}

    def open_sheet(name: str) -> "CalamineSheet":
        pending[name] = inspect_sheet(request, name)
        return _sheet(workbook, name)

    try:
        _check_size(request)
        with request.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _choose_sheet(workbook, open_sheet, request)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise request.bad_file(
            f"The file cannot be read as a workbook: {error}.",
            "Save it again as .xlsx or CSV, without a password.",
        ) from None
    head = [_as_text(row) for row in islice(_rows(sheet, pending[sheet.name]), head_size(request))]
    header = find_header(head, request)

    def read() -> Body:
        rows = list(islice(_rows(sheet, pending[sheet.name]), header.rows, None))
        lines = [line for line, _ in rows]

        def column(position: int, _as_typed: bool, skipped: frozenset[int]) -> CellColumn:
            cells = [getattr(cells[position], "value", cells[position]) for _, cells in rows]
            _fill_merged(cells, position, lines, sheet)
            return series_column(pd.Series(without(cells, skipped), dtype=object))

        return Body(np.array(lines, dtype=np.intp), list(map(_as_text, rows[-TAIL_ROWS:])), column)

    marks = Marks(request.spec.decimal, none_is_missing=written_by_psychopy(header.names))
    return sheet_table(request, head, header, read, marks, {"format": "workbook", "sheet": sheet.name})


def _check_size(request: Request) -> None:
    if zipfile.is_zipfile(request.path):
        with zipfile.ZipFile(request.path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > limits.UNPACKED_BYTES:
            raise request.bad_file(
                f"The workbook unpacks to {size:,} bytes, and the limit is {limits.UNPACKED_BYTES:,}.",
                "Save the sheet as CSV.",
            )


def _choose_sheet(
    workbook: "CalamineWorkbook", open_sheet: Callable[[str], "CalamineSheet"], request: Request
) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if (wanted := request.spec.sheet) is not None:
        for sheet in sheets:
            if tidy(sheet.name).casefold() == tidy(wanted).casefold():
                return open_sheet(sheet.name)
        remedy = choices(wanted, [sheet.name for sheet in sheets], "sheets")
        raise request.bad_key("sheet", f"{request.path.name} has no sheet '{wanted}'.", remedy)
    visible = [open_sheet(s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in visible if sheet.height > 1]
    # A sheet of notes has one column and no numbers.
    tables = [
        sheet
        for sheet in filled
        if sheet.width > 1
        or any(isinstance(row[0], int | float) for _, row in islice(_rows(sheet), head_size(request)))
    ] or filled
    if not tables:
        raise request.bad_file(
            "No visible sheet has rows of data.", "Check the file, or name a 'data.sheet'."
        )
    if len(tables) > 1:
        raise SeveralSheets.among({s.name: s.height * s.width for s in tables}, "sheets with data", request)
    return tables[0]


def _sheet(workbook: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _fill_merged(column: list[Any], position: int, lines: list[int], sheet: "CalamineSheet") -> None:
    """A group's name in a cell that is merged down several rows holds for each of them."""
    from python_calamine import MergedCellsNotSupported

    try:
        ranges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        return
    for (top, left), (bottom, _) in ranges:
        first, end = bisect_left(lines, top + 1), bisect_left(lines, bottom + 2)
        if left - (sheet.start or (0, 0))[1] == position and first < end and lines[first] == top + 1:
            column[first:end] = [column[first]] * (end - first)


def _rows(sheet: "CalamineSheet", pending: Sequence[tuple[int, int]] = ()) -> Iterator[SheetRow]:
    """The rows that are not blank. Calamine yields every row from the first, but no empty columns at the ends."""
    if sheet.start is None:
        return
    positions = defaultdict(list)
    for line, column in pending:
        positions[line].append(column - sheet.start[1])
    width = max([sheet.width, *(position + 1 for own in positions.values() for position in own)])
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for line, row in enumerate(rows, 1):
        row.extend([""] * (width - len(row)))
        for position in positions.get(line, ()):
            if position >= 0:
                row[position] = UNCALCULATED
        if row.count("") < width and any(not isinstance(cell, str) or tidy(cell) for cell in row):
            yield line, row


def _as_text(row: SheetRow) -> Row:
    return row[0], [cell_text(getattr(cell, "value", cell)) for cell in row[1]]
