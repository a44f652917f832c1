"""Reads SPSS, Stata and SAS files, with their labels. User-defined missing values are missing."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyreadstat

from reportgen.data.readers.frames import cell_text, series_column
from reportgen.data.readers.request import Request
from reportgen.data.table import CellColumn, Cells, Marks, Origin, Table, tidy
from reportgen.errors import InputError

_FUNCTIONS = {
    "spss": "read_sav",
    "por": "read_por",
    "stata": "read_dta",
    "sas": "read_sas7bdat",
    "xpt": "read_xport",
}
_DURATION = re.compile(r"(?:[DM]?TIME|HHMM|MMSS|TOD)[\d.]*")
_DATE = re.compile(r"%-?t[cCd]|%-?d|.*(?:DATE|YY|YR|YMD|8601D)")
_SEGMENT_BYTES, _SEGMENT_SLOTS = 252, 32  # SPSS stores text of more than 255 bytes in segments


def read_table(request: Request) -> Table:
    meta = _read(request, metadataonly=True)[1]
    names, file = meta.column_names, str(request.path)
    weight = _weight_variable(request, meta) if request.format == "spss" else None
    frames: list[pd.DataFrame] = []

    def load(as_typed: Mapping[int, bool]) -> Cells:
        wanted = [names[position] for position in as_typed] or names[:1]
        if not frames or not set(wanted) <= set(frames[-1]):
            # Each pass reads the whole file, so the second takes all the columns.
            frames.append(
                _read(request, usecols=None if frames else wanted, disable_datetime_conversion=True)[0]
            )
        columns = {position: _column(frames[-1][names[position]], meta, request) for position in as_typed}
        reading = {"format": request.format, "encoding": request.spec.encoding or meta.file_encoding}
        return Cells(
            columns,
            len(frames[-1]),
            lambda row: Origin(file, row),
            request.sha256,
            reading,
            weight_variable=weight,
        )

    return Table(file, tuple(map(tidy, names)), load, Marks(request.spec.decimal))


def _column(series: "pd.Series", meta: Any, request: Request) -> CellColumn:
    name, is_number = series.name, series.dtype.kind in "if"
    shown_as = meta.original_variable_types.get(name) or ""
    is_date = is_number and bool(_DATE.match(shown_as))
    if is_date:
        with suppress(InputError):  # with an impossible date, the column stays as it is stored
            series = _read(request, usecols=[name])[0][name]
    elif request.format == "stata" and meta.readstat_variable_types[name] == "float" and is_number:
        series = series.astype(np.float32)
    column, labels = series_column(series), meta.variable_value_labels.get(name, {})
    return replace(
        column,
        label=tidy(meta.column_names_to_labels.get(name) or "") or None,
        value_labels={cell_text(code): tidy(label) for code, label in labels.items() if tidy(label)},
        dates=column.dates or (is_date and not column.texts),
        in_seconds=is_number and bool(_DURATION.fullmatch(shown_as)),
    )


def _weight_variable(request: Request, meta: Any) -> str | None:
    """The header gives the weight's place among the 8-byte slots of a case, from 1."""
    with request.path.open("rb") as file:
        header = file.read(80)
    order: Literal["little", "big"] = "little" if header[64] else "big"
    wanted, slot = int.from_bytes(header[76:80], order), 1
    if not wanted:
        return None
    for name in meta.column_names:
        if slot == wanted:
            return tidy(name)
        text = re.fullmatch(r"A(\d+)", meta.original_variable_types[name] or "")
        width = int(text[1]) if text else meta.variable_storage_width[name]
        full_segments = (width - 1) // _SEGMENT_BYTES if width > 255 else 0
        slot += full_segments * _SEGMENT_SLOTS + math.ceil((width - full_segments * _SEGMENT_BYTES) / 8)
    return f"variable {wanted}"


def _read(request: Request, **options: Any) -> Any:
    if request.spec.encoding:
        options["encoding"] = request.spec.encoding
    try:
        return getattr(pyreadstat, _FUNCTIONS[request.format])(str(request.path), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise request.bad_file(
            f"The file cannot be read as {request.format.upper()} data: {error}.",
            "Save it again from the program that made it. If its text is at fault, state 'data.encoding'.",
        ) from None
