"""Finds the files that `data.path` names, and stacks them into one table."""

import glob
import hashlib
import os
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from reportgen import limits
from reportgen.data.readers import open_table
from reportgen.data.table import CellColumn, Cells, Marks, Origin, Table, caseless, stacked, text_column, tidy
from reportgen.errors import refusal
from reportgen.spec.access import check_access
from reportgen.spec.study import Study

_REMARKS_SHOWN = 10


def data_files(study: Study) -> list[Path]:
    """In name order, each once."""
    files, place = {}, study.place("data", "path")
    for name in study.spec.data.paths:
        check_access(study.folder / name, study.folder, place)
        for path in _matches(study.folder, name):
            check_access(path, study.folder, place)
            files[os.path.abspath(path)] = path  # noqa: PTH100
    if len(files) > limits.DATA_FILES:
        cause = f"'data.path' names {len(files):,} files, and the limit is {limits.DATA_FILES:,}."
        raise refusal(cause, "Narrow the pattern.", place)
    return sorted(files.values(), key=Path.as_posix)


def _matches(folder: Path, name: str) -> list[Path]:
    # A spec's text is composed (NFC), while a file name from macOS can be decomposed.
    spellings = [name, unicodedata.normalize("NFD", name)]
    for spelling in spellings:
        if os.path.exists(folder / spelling):  # noqa: PTH110
            return [folder / spelling]
    if not glob.has_magic(name) or "\0" in name:
        return [folder / name]  # its reader says what is wrong
    found = [
        folder / match
        for each in spellings
        for match in glob.glob(each, root_dir=folder, recursive=True)  # noqa: PTH207
    ]
    # Excel keeps a lock file beside an open workbook.
    if not (files := [path for path in found if path.is_file() and not path.name.startswith("~$")]):
        raise refusal(f"No file matches '{name}'.", "Check the pattern, which is relative to the spec.")
    return files


def open_files(study: Study, expected: Collection[str]) -> Table:
    """`expected` are column names that help to find the header."""
    paths, file_column = data_files(study), study.spec.data.file_column
    tables = [open_table(path, study.spec.data, expected, study.place) for path in paths]
    if file_column is not None:
        names = [Path(path.name.removesuffix(".gz")).stem for path in paths]
        if len(set(names)) < len(names):
            cause = f"Two files are named '{max(names, key=names.count)}', so 'file_column' cannot tell them apart."
            raise refusal(cause, "Rename them.", study.place("data", "file_column"))
        tables = [_with_name(table, name, study) for table, name in zip(tables, names, strict=True)]
    return tables[0] if len(tables) == 1 else stack_tables(tables, ", ".join(study.spec.data.paths)[:200])


def _with_name(table: Table, name: str, study: Study) -> Table:
    heading, own = tidy(study.spec.data.file_column or ""), len(table.names)
    if table.positions(heading):
        cause = f"{table.file} has a column '{heading}' already."
        raise refusal(cause, "Choose another name.", study.place("data", "file_column"))

    def load(as_typed: Mapping[int, bool]) -> Cells:
        cells = table.load({position: typed for position, typed in as_typed.items() if position != own})
        column = text_column([name]).take(np.zeros(cells.rows, dtype=np.intp))
        return replace(cells, columns={**cells.columns, own: column})

    return replace(table, names=(*table.names, heading), load=load)


def _positions(table: Table) -> dict[tuple[str, int], int]:
    """By name, and by how many columns before it have that name."""
    positions: dict[tuple[str, int], int] = {}
    counts: dict[str, int] = {}
    for position, name in enumerate(map(caseless, table.names)):
        counts[name] = counts.get(name, -1) + 1
        positions[name, counts[name]] = position
    return positions


def stack_tables(tables: Sequence[Table], name: str) -> Table:
    positions = [_positions(table) for table in tables]
    shared = [key for key in positions[0] if all(key in own for own in positions)]
    names = tuple(tables[0].names[positions[0][key]] for key in shared)
    lacking = {
        key[0]: next(table.file for table, own in zip(tables, positions, strict=True) if key not in own)
        for key in {key for own in positions for key in own} - set(shared)
    }

    def load(as_typed: Mapping[int, bool]) -> Cells:
        parts = [
            table.load({own[shared[position]]: typed for position, typed in as_typed.items()})
            for table, own in zip(tables, positions, strict=True)
        ]
        starts = [0, *accumulate(part.rows for part in parts)]

        def column(position: int) -> CellColumn:
            key = shared[position]
            return stacked(
                names[position], [part.columns[own[key]] for part, own in zip(parts, positions, strict=True)]
            )

        def origin(row: int) -> Origin:
            index = bisect_right(starts, row) - 1
            return parts[index].origin(row - starts[index])

        return Cells(
            {position: column(position) for position in as_typed},
            starts[-1],
            origin,
            hashlib.sha256("".join(part.sha256 for part in parts).encode()).hexdigest(),
            {**parts[0].reading, "files": len(parts)},
            (
                f"Stacked {len(parts):,} files.",
                *_shortened([remark for part in parts for remark in part.remarks]),
            ),
            next(filter(None, (part.weight_variable for part in parts)), None),
            any(part.encoding_is_assumed for part in parts),
        )

    likely = {table.marks.likely for table in tables} - {None}
    may_group = any(table.marks.points_may_group for table in tables)
    marks = Marks(
        tables[0].marks.stated, likely.pop() if len(likely) == 1 else None, may_group or len(likely) > 1
    )
    marks = replace(marks, none_is_missing=any(table.marks.none_is_missing for table in tables))
    return Table(name, names, load, marks, any(table.may_lack_header for table in tables), lacking)


def _shortened(remarks: list[str]) -> list[str]:
    if len(remarks) <= _REMARKS_SHOWN:
        return remarks
    return [*remarks[:_REMARKS_SHOWN], f"There are {len(remarks) - _REMARKS_SHOWN:,} more such remarks."]
