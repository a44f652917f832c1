"""Turns repeated measures that stand side by side into one row for each occasion: `data.long`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reportgen.data.table import Cells, Table, stacked, text_column, tidy
from reportgen.errors import Problems
from reportgen.spec.data_keys import LongSpec
from reportgen.spec.study import Study


def lengthen(table: Table, spec: LongSpec, study: Study) -> Table:
    """The table's columns hold for each occasion. The index and the values follow them."""
    occasions = list(next(iter(spec.values.values())))
    sources = _source_positions(table, spec, occasions, study)
    index, count = len(table.names), len(occasions)
    names = (*table.names, *map(tidy, (spec.index, *spec.values)))

    def load(as_typed: Mapping[int, bool]) -> Cells:
        needed = {position: typed for position, typed in as_typed.items() if position < index}
        for position, own in enumerate(sources, index + 1):
            if position in as_typed:
                needed |= {source: as_typed[position] or needed.get(source, False) for source in own}
        wide = table.load(needed)
        rows, occasion = np.divmod(np.arange(wide.rows * count), count)
        columns = {}
        for position in as_typed:
            if position < index:
                columns[position] = wide.columns[position].take(rows)
            elif position == index:
                column = text_column(occasions)
                columns[position] = replace(column.take(occasion), order=column.texts, ordered=True)
            else:
                column = stacked(
                    names[position], [wide.columns[own] for own in sources[position - index - 1]]
                )
                columns[position] = column.take(occasion * wide.rows + rows)
        return replace(wide, columns=columns, rows=len(rows), origin=lambda row: wide.origin(row // count))

    return replace(table, names=names, load=load)


def _source_positions(table: Table, spec: LongSpec, occasions: list[str], study: Study) -> list[list[int]]:
    problems = Problems()
    if study.spec.data.id is None:
        problems.add(
            "'data.long' gives each participant several rows, so it needs 'data.id'.",
            "Name the participant column under 'data', as in 'id: person'.",
            study.place("data", "long"),
        )
    for name, keys in [(spec.index, ("index",)), *((name, ("values", name)) for name in spec.values)]:
        if table.positions(name) or (keys != ("index",) and name == spec.index):
            cause = f"'{name}' is to be a new column, but there is one of that name."
            problems.add(cause, "Choose another name.", study.place("data", "long", *keys))
    sources = []
    for name, columns in spec.values.items():
        place = study.place("data", "long", "values", name)
        if set(columns) != set(occasions):
            remedy = f"Give each a column for: {', '.join(occasions)}."
            problems.add(f"'{name}' has other occasions than the first of the 'values'.", remedy, place)
            continue
        with problems.collect(place):
            sources.append([table.position(columns[occasion]) for occasion in occasions])
            if len(set(sources[-1])) < len(occasions):
                problems.add(
                    f"Two occasions of '{name}' are the same column.", "List each column once.", place
                )
    problems.raise_any()
    return sources
