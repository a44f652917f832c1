"""Reads a data frame from an .rds or .RData file. Nothing in the file is run."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import rdata

from reportgen.data.readers.frames import cell_text, series_column
from reportgen.data.readers.request import Request, SeveralSheets
from reportgen.data.table import CellColumn, Cells, Marks, Origin, Table, tidy
from reportgen.errors import choices

_SECONDS = {"secs": 1, "mins": 60, "hours": 3_600, "days": 86_400, "weeks": 604_800}


@dataclass(frozen=True)
class _Frame:
    columns: dict[str, Any]


def read_table(request: Request) -> Table:
    frames = {name: _columns(frame) for name, frame in _frames(request).items()}
    if not frames:
        raise request.bad_file(
            "The file holds no data frame.", "Save one with saveRDS(), or write it as CSV."
        )
    name, file = request.spec.sheet or next(iter(frames)), str(request.path)
    if name not in frames:
        cause = f"{request.path.name} has no data frame '{name}'."
        raise request.bad_key("sheet", cause, choices(name, filter(None, frames), "named data frames"))
    if len(frames) > 1 and not request.spec.sheet:
        sizes = {
            name: sum(len(column.numbers) for column in frame.values()) for name, frame in frames.items()
        }
        raise SeveralSheets.among(sizes, "data frames", request)
    columns = list(frames[name].values())

    def load(as_typed: Mapping[int, bool]) -> Cells:
        wanted = {position: columns[position] for position in as_typed}
        rows = len(columns[0].numbers) if columns else 0
        return Cells(
            wanted,
            rows,
            lambda row: Origin(file, row),
            request.sha256,
            {"format": "r", "sheet": name or None},
        )

    return Table(file, tuple(map(tidy, frames[name])), load, Marks(request.spec.decimal))


def _frames(request: Request) -> dict[str, _Frame]:
    with warnings.catch_warnings(action="ignore"):  # of classes that have no constructor here
        try:
            parsed = rdata.parser.parse_data(request.path.read_bytes(), extension=request.path.suffix.lower())
        except Exception:  # the parser has no error class of its own
            raise request.bad_file(
                "The file cannot be read as R data.",
                "Save the data frame alone with saveRDS(), or write it as CSV.",
            ) from None
        converter = rdata.conversion.SimpleConverter(_CONSTRUCTORS, default_encoding=request.spec.encoding)
        objects = {}
        for name, stored in _objects(parsed.object):
            with suppress(Exception):  # a workspace also holds functions and models, which may not convert
                objects[name] = converter.convert(replace(parsed, object=stored))
    return {name: value for name, value in objects.items() if isinstance(value, _Frame)}


def _objects(node: Any) -> Iterator[tuple[str, Any]]:
    """An .rds file is one object, and a workspace a linked list of named ones."""
    if node.info.type.name != "LIST":
        yield "", node
    while node.info.type.name == "LIST":
        symbol = node.tag.referenced_object or node.tag
        yield symbol.value.value.decode(errors="replace"), node.value[0]
        node = node.value[1]


def _columns(frame: _Frame) -> dict[str, CellColumn]:
    """Without lists and matrices, though scale() leaves a matrix of one column."""
    columns = {}
    for name, cells in frame.columns.items():
        if isinstance(cells, CellColumn):
            columns[str(name)] = cells
        elif hasattr(cells, "shape") and cells.shape[1:] in ((), (1,)):
            columns[str(name)] = series_column(_series(cells))
    return columns


def _series(cells: Any) -> "pd.Series":
    if isinstance(cells, np.ma.MaskedArray):
        return pd.Series(cells.ravel().tolist())
    return pd.Series(np.asarray(cells).ravel())


def _factor(codes: Any, attributes: Mapping[str, Any]) -> CellColumn:
    levels = dict(enumerate(attributes["levels"].tolist(), 1))
    known = [level for level in levels.values() if level is not None]
    ordered = "ordered" in attributes["class"]
    return series_column(_series(codes).map(levels).astype(pd.CategoricalDtype(known, ordered)))


def _labelled(cells: Any, attributes: Mapping[str, Any]) -> CellColumn:
    """As haven keeps the labels and missing values of SPSS and Stata."""
    series, labels = _series(cells), attributes.get("labels")
    series = series.mask(series.isin(attributes.get("na_values", ())))
    if "na_range" in attributes:
        series = series.mask(series.between(*attributes["na_range"]))
    pairs = () if labels is None else zip(labels.values.tolist(), labels[labels.dims[0]].values, strict=True)
    return replace(
        series_column(series),
        label=tidy(str(attributes["label"][0])) if "label" in attributes else None,
        value_labels={cell_text(code): tidy(str(label)) for code, label in pairs},
    )


def _moments(seconds: "pd.Series") -> CellColumn:
    return series_column(pd.to_datetime(seconds, unit="s", errors="coerce"))


def _durations(cells: Any, attributes: Mapping[str, Any]) -> CellColumn:
    return replace(series_column(_series(cells) * _SECONDS[attributes["units"][0]]), in_seconds=True)


_CONSTRUCTORS: dict[Any, Any] = {
    "data.frame": lambda columns, _: _Frame(columns),
    "factor": _factor,
    "haven_labelled": _labelled,
    "Date": lambda days, _: _moments(_series(days) * _SECONDS["days"]),
    "POSIXct": lambda seconds, _: _moments(_series(seconds)),
    "difftime": _durations,
    "integer64": lambda *_: None,  # its bits would be misread as decimals
}
