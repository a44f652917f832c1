"""Reads Excel and OpenDocument workbooks."""

import zipfile
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data.readers.frames import cell_text, series_column
from reportgen.data.readers.headers import HEAD_ROWS, TAIL_ROWS, Row, find_header, footer_rows
from reportgen.data.readers.request import Request
from reportgen.data.table import Cells, Table, tidy
from reportgen.errors import InputError, Problem, choices

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SheetRow = tuple[int, list[Any]]


class SeveralSheets(InputError):
    """The spec has to name a sheet."""

    largest: str


def read_table(request: Request) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(request)
        with request.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _choose_sheet(workbook, request)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise request.bad_file(
            f"The file cannot be read as a workbook: {error}.",
            "Save it again as .xlsx or CSV, without a password.",
        ) from None
    head = [
        _as_text(row) for row in islice(_rows(sheet), HEAD_ROWS + min(request.spec.header_row or 0, 10**6))
    ]
    header = find_header(head, request)

    def load(as_typed: Mapping[int, bool]) -> Cells:
        lines: list[int] = []
        cells: dict[int, list[Any]] = {position: [] for position in as_typed}
        tail: list[SheetRow] = []
        for line, row in islice(_rows(sheet), header.rows, None):
            lines.append(line)
            tail = [*tail[1 - TAIL_ROWS :], (line, row)]
            for position, column in cells.items():
                column.append(getattr(row[position], "value", row[position]))
        _fill_merged(cells, lines, sheet)
        footer = footer_rows(head[header.rows :], list(map(_as_text, tail)), request)
        rows, labels = len(lines) - footer, dict(enumerate(header.labels))
        columns = {
            position: replace(
                series_column(pd.Series(column[:rows], dtype=object)), label=labels.get(position)
            )
            for position, column in cells.items()
        }
        reading: dict[str, str | int | None] = {
            "format": "workbook",
            "sheet": sheet.name,
            "header_row": header.line,
            "extra_header_rows": sum(line > header.line for line, _ in head[: header.rows]),
            "footer_rows": footer,
        }
        return Cells(columns, rows, np.array(lines[:rows], dtype=np.intp), request.sha256(), reading)

    return Table(str(request.path), tuple(header.names), load, request.spec.decimal)


def _check_size(request: Request) -> None:
    if zipfile.is_zipfile(request.path):
        with zipfile.ZipFile(request.path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_UNPACKED_BYTES:
            raise request.bad_file(
                f"The workbook unpacks to {size:,} bytes, and the limit is {limits.WORKBOOK_UNPACKED_BYTES:,}.",
                "Save the sheet as CSV.",
            )


def _choose_sheet(workbook: "CalamineWorkbook", request: Request) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if (wanted := request.spec.sheet) is not None:
        for sheet in sheets:
            if tidy(sheet.name).casefold() == tidy(wanted).casefold():
                return _sheet(workbook, sheet.name)
        remedy = choices(wanted, [sheet.name for sheet in sheets], "sheets")
        raise request.bad_key("sheet", f"{request.path.name} has no sheet '{wanted}'.", remedy)
    visible = [_sheet(workbook, s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in visible if sheet.height > 1]
    # A sheet of notes has one column and no numbers.
    tables = [
        sheet
        for sheet in filled
        if sheet.width > 1
        or any(isinstance(row[0], int | float) for _, row in islice(_rows(sheet), HEAD_ROWS))
    ] or filled
    if not tables:
        raise request.bad_file(
            "No visible sheet has rows of data.", "Check the file, or name a 'data.sheet'."
        )
    if len(tables) > 1:
        largest = max(tables, key=lambda sheet: sheet.height * sheet.width).name
        cause = f"{request.path.name} has several sheets with data: {', '.join(s.name for s in tables)}."
        remedy = f"Name one under 'data', as in 'sheet: {largest}'."
        error = SeveralSheets(Problem(cause, remedy, request.place("data")))
        error.largest = largest
        raise error
    return tables[0]


def _sheet(workbook: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _fill_merged(cells: dict[int, list[Any]], lines: list[int], sheet: "CalamineSheet") -> None:
    """A group's name in a cell that is merged down several rows holds for each of them."""
    from python_calamine import MergedCellsNotSupported

    try:
        ranges = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        return
    for (top, left), (bottom, _) in ranges:
        column = cells.get(left - (sheet.start or (0, 0))[1])
        first, end = bisect_left(lines, top + 1), bisect_left(lines, bottom + 2)
        if column and first < end and lines[first] == top + 1:
            column[first:end] = [column[first]] * (end - first)


def _rows(sheet: "CalamineSheet") -> Iterator[SheetRow]:
    """The rows that are not blank. Calamine yields every row from the sheet's first."""
    if sheet.start is not None:
        rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        for line, row in enumerate(rows, 1):
            if any(not isinstance(cell, str) or tidy(cell) for cell in row):
                yield line, row


def _as_text(row: SheetRow) -> Row:
    return row[0], [cell_text(getattr(cell, "value", cell)) for cell in row[1]]
