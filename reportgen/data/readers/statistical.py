"""Reads SPSS, Stata and SAS files, with their labels. User-defined missing values are missing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.data.readers.frames import cell_text, series_column
from reportgen.data.readers.request import Request
from reportgen.data.table import Cells, Table, tidy

_FUNCTIONS = {"spss": "read_sav", "stata": "read_dta", "sas": "read_sas7bdat", "xpt": "read_xport"}


def read_table(request: Request) -> Table:
    names = _read(request, metadataonly=True)[1].column_names

    def load(as_typed: Mapping[int, bool]) -> Cells:
        frame, meta = _read(request, usecols=[names[position] for position in as_typed] or names[:1])
        columns = {}
        for position in as_typed:
            name = names[position]
            single = request.format == "stata" and meta.readstat_variable_types[name] == "float"
            series = (
                frame[name].astype(np.float32) if single and frame[name].dtype.kind == "f" else frame[name]
            )
            labels = meta.variable_value_labels.get(name, {})
            columns[position] = replace(
                series_column(series),
                label=tidy(meta.column_names_to_labels.get(name) or "") or None,
                value_labels={cell_text(code): tidy(label) for code, label in labels.items() if tidy(label)},
            )
        reading = {"format": request.format, "encoding": request.spec.encoding or meta.file_encoding}
        return Cells(columns, len(frame), None, request.sha256(), reading)

    return Table(str(request.path), tuple(map(tidy, names)), load, request.spec.decimal)


def _read(request: Request, **options: Any) -> Any:
    import pyreadstat

    read = getattr(pyreadstat, _FUNCTIONS[request.format])
    try:
        return read(str(request.path), encoding=request.spec.encoding, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise request.bad_file(
            f"The file cannot be read as {request.format.upper()} data: {error}.",
            "Save it again from the program that made it. If its text is at fault, state 'data.encoding'.",
        ) from None
