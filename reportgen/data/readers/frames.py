"""Reads DataFrames and Parquet files, and turns typed cells of any source into columns."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from reportgen.data.readers.request import Request
from reportgen.data.table import (
    CellColumn,
    Cells,
    Marks,
    Origin,
    Table,
    merged,
    text_column,
    tidy,
    written_by_psychopy,
)
from reportgen.errors import SetupError, refusal
from reportgen.formula.expression_values import number_key
from reportgen.spec.data_keys import DataSpec

_FRAME = "the DataFrame"
_EXACT_INTEGERS = 2**53


def cell_text(cell: Any) -> str:
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell.total_seconds() < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")
    return number_key(float(cell)) if isinstance(cell, float) else tidy(str(cell))


def _is_number(cell: Any) -> bool:
    exact = not isinstance(cell, int) or abs(cell) <= _EXACT_INTEGERS
    return isinstance(cell, (float, Real, Decimal)) and not isinstance(cell, bool) and exact


def series_column(series: "pd.Series") -> CellColumn:
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, order = merged(series.cat.codes.to_numpy(np.intp), map(cell_text, series.cat.categories))
        return CellColumn(
            np.full(len(codes), np.nan), order, codes, order=order, ordered=bool(series.cat.ordered)
        )
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(float, copy=True, na_value=np.nan)
        if series.dtype.kind == "f" and series.dtype.itemsize == 4:
            # Single precision stores 0.1 as 0.10000000149, which would pass a cut-off of 0.1.
            distinct, inverse = np.unique(numbers.astype(np.float32), return_inverse=True)
            numbers = distinct.astype(str).astype(float)[inverse]
        if series.dtype.kind == "f" or not (np.abs(numbers) >= _EXACT_INTEGERS).any():
            return CellColumn(numbers)
    cells = series.astype(object).to_numpy()
    present = ~pd.isna(cells)
    typed = present & np.fromiter((not isinstance(c, str) and _is_number(c) for c in cells), bool, len(cells))
    numbers, texts = np.full(len(cells), np.nan), np.full(len(cells), "", dtype=object)
    numbers[typed] = cells[typed]
    others = cells[present & ~typed]
    texts[present & ~typed] = [cell if isinstance(cell, str) else cell_text(cell) for cell in others]
    dates = not typed.any() and any(isinstance(cell, datetime.date) for cell in others)
    return replace(text_column(texts.tolist()), numbers=numbers, dates=dates)


def _with_index(frame: "pd.DataFrame") -> "pd.DataFrame":
    """A named index is a column like any other."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(level=named) if named else frame


def frame_table(frame: "pd.DataFrame", spec: DataSpec) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise refusal(f"The data are a {type(frame).__name__}.", "Pass a pandas DataFrame.")
    frame = _with_index(frame)
    names = tuple(cell_text(name).encode(errors="backslashreplace").decode() for name in frame.columns)

    def load(as_typed: Mapping[int, bool]) -> Cells:
        columns = {position: series_column(frame.iloc[:, position]) for position in as_typed}
        digest = hashlib.sha256()
        for position in sorted(columns, key=names.__getitem__):
            column = columns[position]
            digest.update(ascii((names[position], column.texts, column.order)).encode())
            digest.update(np.where(np.isnan(column.numbers), np.nan, column.numbers).astype("<f8").tobytes())
            if column.texts and column.codes is not None:
                digest.update(column.codes.astype("<i8").tobytes())
        return Cells(
            columns, len(frame), lambda row: Origin(_FRAME, row), digest.hexdigest(), {"format": "dataframe"}
        )

    return Table(_FRAME, names, load, Marks(spec.decimal, none_is_missing=written_by_psychopy(names)))


def read_table(request: Request) -> Table:
    try:
        import pyarrow.parquet
    except ImportError:
        raise SetupError("Reading Parquet needs pyarrow. Install it with: pip install pyarrow") from None

    def read(names: list[str] | None) -> Any:
        try:
            with pyarrow.parquet.ParquetFile(request.path) as file:
                return file.schema_arrow.names if names is None else file.read(names)
        except (pyarrow.ArrowException, OSError) as error:
            raise request.bad_file(
                f"The file cannot be read as Parquet: {error}", "Export it again."
            ) from None

    names = read(None)

    def load(as_typed: Mapping[int, bool]) -> Cells:
        table = read(list(dict.fromkeys(names[position] for position in as_typed)))
        columns = {}
        for position in as_typed:
            namesakes = table.schema.get_all_field_indices(names[position])
            cells = table.column(namesakes[names[:position].count(names[position])])
            columns[position] = series_column(cells.to_pandas(integer_object_nulls=True))
        return Cells(
            columns,
            table.num_rows,
            lambda row: Origin(str(request.path), row),
            request.sha256,
            {"format": "parquet"},
        )

    return Table(str(request.path), tuple(map(tidy, names)), load, Marks(request.spec.decimal))
