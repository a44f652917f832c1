"""What an .xlsx file shows only in its XML: a stray cell far away, and formulas without a result."""

import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

from reportgen import limits
from reportgen.data.readers.request import Request

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>(?!</)')
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})([0-9]{1,7})"([^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?'
)
_LEAST_FILLED = 0.05  # of the cells that a large sheet spans


def inspect_sheet(request: Request, name: str) -> list[tuple[int, int]]:
    """The row and column, from 1 and from 0, of each formula that no spreadsheet has calculated."""
    if not zipfile.is_zipfile(request.path):
        return []
    with zipfile.ZipFile(request.path) as archive:
        if (member := _member(archive, name)) is None:
            return []
        sheet, workbook = archive.read(member), archive.read("xl/workbook.xml")
    _refuse_stray_cell(sheet, name, request)
    formulas = _FORMULA.findall(sheet) if b"</f>" in sheet else []
    # Scripts store no result, or 0, and ask the spreadsheet to calculate on opening.
    all_pending = b'fullCalcOnLoad="1"' in workbook and all(value in (b"", b"0") for *_, value in formulas)
    return [
        (int(row), _column_number(letters) - 1)
        for letters, row, attributes, value in formulas
        if all_pending or (not value and b't="str"' not in attributes)
    ]


def _member(archive: zipfile.ZipFile, name: str) -> str | None:
    try:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except (KeyError, ElementTree.ParseError):
        return None  # another kind of workbook
    ids = [
        value
        for sheet in sheets
        if sheet.get("name") == name
        for key, value in sheet.items()
        if key.endswith("}id")
    ]
    targets = [relation.get("Target", "") for relation in relations if relation.get("Id") in ids]
    members = [str(PurePosixPath("xl", target)).lstrip("/") for target in targets]
    return next((member for member in members if member in archive.namelist()), None)


def _refuse_stray_cell(sheet: bytes, name: str, request: Request) -> None:
    """Calamine takes memory for the whole rectangle around the filled cells."""
    last_rows: dict[bytes, bytes] = {}
    filled = 0
    for filled, cell in enumerate(_FILLED_CELL.finditer(sheet), 1):  # noqa: B007
        last_rows[cell[1]] = cell[2]
    corners = {
        f"{letters.decode()}{int(row)}": (_column_number(letters), int(row))
        for letters, row in last_rows.items()
    }
    if not corners:
        return
    rightmost, lowest = (max(corners, key=lambda cell: corners[cell][axis]) for axis in (0, 1))
    area = corners[rightmost][0] * corners[lowest][1]
    if area > limits.SPARSE_SHEET_CELLS and filled < _LEAST_FILLED * area:
        raise request.bad_file(
            f"The sheet '{name}' reaches out to {' and '.join(dict.fromkeys([rightmost, lowest]))}, so it spans "
            f"{area:,} cells, nearly all empty. The limit is {limits.SPARSE_SHEET_CELLS:,}.",
            "Delete what lies far from the data, or copy the data to a new workbook.",
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
