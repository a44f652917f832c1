"""Results and printed tables as DataFrames."""

from typing import Any

import pandas

from reportgen.analyses.kind import Frame
from reportgen.analyses.kinds import KINDS
from reportgen.document.nodes import Document, Table, plain_text


def result_frames(results: dict[str, Any]) -> dict[str, pandas.DataFrame]:
    return {frame.name: _result_frame(frame, results) for kind in KINDS for frame in kind.frames}


def _result_frame(frame: Frame, results: dict[str, Any]) -> pandas.DataFrame:
    """A paper's frames have the study as their first index."""
    index = ["study", *frame.index] if "studies" in results else list(frame.index)
    studies = (
        {(heading,): each for heading, each in results["studies"].items()}
        if "studies" in results
        else {(): results}
    )
    rows = [
        dict(zip(index, (*study, *keys), strict=True)) | dict(cells)
        for study, own in studies.items()
        for keys, cells in frame.rows(own)
    ]
    flat = pandas.json_normalize(rows, sep="_") if rows else pandas.DataFrame(columns=index)
    return flat.set_index(index).dropna(axis="columns", how="all")


def printed_frames(document: Document) -> dict[str, pandas.DataFrame]:
    frames = {}
    for table in (block for block in document.blocks if isinstance(block, Table)):
        headers = [
            f"{plain_text(c.spanner)}: {plain_text(c.header)}".removeprefix(": ") for c in table.columns
        ]
        rows = [[*map(plain_text, row.cells), *[""] * (len(headers) - len(row.cells))] for row in table.rows]
        frames[f"Table {table.number}"] = pandas.DataFrame(rows, columns=headers)
    return frames
