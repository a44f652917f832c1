"""Results and printed tables as DataFrames."""

from typing import Any

import pandas

from reportgen.document.nodes import Document, Table, plain_text


def result_frames(results: dict[str, Any]) -> dict[str, pandas.DataFrame]:
    def frame(entries: dict[Any, Any], *names: str) -> pandas.DataFrame:
        rows = [dict(zip(names, keys, strict=True)) | entry for keys, entry in entries.items()]
        flat = pandas.json_normalize(rows, sep="_") if rows else pandas.DataFrame(columns=list(names))
        return flat.set_index(list(names)).dropna(axis="columns", how="all")

    def nested(section: str, part: str) -> dict[tuple[str, ...], Any]:
        return {
            (name, key): entry
            for name, owner in results[section].items()
            for key, entry in owner[part].items()
        }

    models = {(name,): {"n": m["n"], **m["fit"], "test": m["test"]} for name, m in results["models"].items()}
    return {
        "descriptives": frame(
            {(name,): entry | {"labels": None} for name, entry in results["descriptives"].items()}, "variable"
        ),
        "correlations": frame(nested("correlations", "pairs"), "correlation", "pair"),
        "models": frame(models, "model"),
        "coefficients": frame(nested("models", "coefficients"), "model", "coefficient"),
        "terms": frame(nested("models", "terms"), "model", "term"),
        "comparisons": frame(nested("comparisons", "models"), "comparison", "model"),
    }


def printed_frames(document: Document) -> dict[str, pandas.DataFrame]:
    frames = {}
    for table in (block for block in document.blocks if isinstance(block, Table)):
        headers = [
            f"{plain_text(c.spanner)}: {plain_text(c.header)}".removeprefix(": ") for c in table.columns
        ]
        rows = [[*map(plain_text, row.cells), *[""] * (len(headers) - len(row.cells))] for row in table.rows]
        frames[f"Table {table.number}"] = pandas.DataFrame(rows, columns=headers)
    return frames
