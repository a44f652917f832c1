"""What text files and workbooks share: rows below a header, of which some are no cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from reportgen.data.readers.body import Body
from reportgen.data.readers.headers import Header
from reportgen.data.readers.request import Request
from reportgen.data.readers.rows import Row
from reportgen.data.readers.summary_rows import rows_to_skip
from reportgen.data.table import Cells, Marks, Origin, Reading, Table
from reportgen.support.text_files import ASSUMED_ENCODING

_LINES_SHOWN = 8


def sheet_table(
    request: Request,
    head: Sequence[Row],
    header: Header,
    read: Callable[[], Body],
    marks: Marks,
    reading: Reading,
    empty_rows: int = 0,
) -> Table:
    """`read` is called once, when cells are first needed."""
    file = str(request.path)
    extra_headers = [line for line, _ in head[: header.rows] if line > header.line]

    @cache
    def cases() -> tuple[Body, frozenset[int]]:
        body = read()
        body = replace(body, column=cache(body.column))
        if not len(body.lines):
            raise request.bad_file("The file has column names but no rows of data.", "Check the file.")
        return body, rows_to_skip(body, header.names, head[header.rows :], marks, request)

    def load(as_typed: Mapping[int, bool]) -> Cells:
        body, skipped = cases()
        labels = dict(enumerate(header.labels))
        columns = {
            position: replace(body.column(position, typed, skipped), label=labels.get(position) or None)
            for position, typed in as_typed.items()
        }
        lines = np.delete(body.lines, sorted(skipped))
        layout = {
            "header_row": header.line,
            "extra_header_rows": len(extra_headers),
            "footer_rows": len(skipped),
        }
        return Cells(
            columns,
            len(lines),
            lambda row: Origin(file, row, int(lines[row])),
            request.sha256,
            {**reading, **layout},
            tuple(
                _remarks(request.path.name, extra_headers, body.lines[sorted(skipped)].tolist(), empty_rows)
            ),
            encoding_is_assumed=not request.spec.encoding and reading.get("encoding") == ASSUMED_ENCODING,
        )

    return Table(file, tuple(header.names), load, marks, header.looks_like_data)


def _remarks(file: str, extra_headers: list[int], skipped: list[int], empty_rows: int) -> Iterator[str]:
    if extra_headers:
        rows = "the row" if len(extra_headers) == 1 else f"the {len(extra_headers)} rows"
        yield f"Took {rows} below the column names in {file} for part of the header, not for data."
    if skipped:
        yield f"Skipped {_rows(skipped)} of {file} (summaries, notes or a repeated header)."
    if empty_rows:
        yield (
            f"Skipped {empty_rows:,} {'row' if empty_rows == 1 else 'rows'} of {file} with no value in any cell. "
            "To count one as a case with missing data, write NA in one of its cells."
        )


def _rows(lines: Sequence[int]) -> str:
    shown = [str(line) for line in lines[:_LINES_SHOWN]]
    if len(lines) > _LINES_SHOWN:
        shown.append(f"{len(lines) - _LINES_SHOWN:,} more")
    return f"row {shown[0]}" if len(shown) == 1 else f"rows {', '.join(shown[:-1])} and {shown[-1]}"
