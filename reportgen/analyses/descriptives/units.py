"""What a variable is counted by: rows, or the units within which it is constant."""

from itertools import product

import numpy as np

from reportgen.analyses.rows import count_distinct, rows_by_level
from reportgen.analyses.unit_columns import modelled_units
from reportgen.data.dataset import Dataset, Grouping
from reportgen.errors import refusal
from reportgen.spec.study import Study
from reportgen.support.arrays import Floats

_MOST_GROUPS = 24


def repeating_units(study: Study, dataset: Dataset) -> list[Grouping]:
    """The id and the analyses' groupings, where they have several rows."""
    ids = dataset.participants
    named = [*([ids] if ids else []), *modelled_units(study, dataset)]
    distinct = {grouping.column: grouping for grouping in named}.values()
    return [each for each in distinct if count_distinct(each) < np.count_nonzero(each.codes >= 0)]


def once_each(values: Floats, units: Grouping) -> Floats | None:
    """Each unit's value, or None if it varies within some unit. Rows without a unit are passed over."""
    known = (units.codes >= 0) & ~np.isnan(values)
    each = np.full(units.codes.max() + 1, np.nan)
    each[units.codes[known]] = values[known]
    if (each[units.codes[known]] != values[known]).any():
        return None
    return each[np.bincount(units.codes[units.codes >= 0]) > 0]


def counted_by(dataset: Dataset, units: list[Grouping], values: Floats) -> Grouping | None:
    """The id if the values are constant within it, and otherwise the largest unit within which they are."""
    ids = dataset.participants
    if ids and ids.column not in (each.column for each in units):
        return None
    ordered = sorted(units, key=lambda each: (not ids or each.column != ids.column, count_distinct(each)))
    return next((each for each in ordered if once_each(values, each) is not None), None)


def cells(dataset: Dataset, by: list[str]) -> tuple[list[str], Floats]:
    """The keys of the groups or cells that occur, and each row's place among them."""
    levels = [rows_by_level(dataset, name) for name in by]
    if (count := int(np.prod([len(each) for each in levels]))) > _MOST_GROUPS:
        raise refusal(
            f"'by' makes {count:,} groups, and a table has room for {_MOST_GROUPS}.",
            "Use one factor, or merge levels with 'compute'.",
        )
    keys: list[str] = []
    places = np.full(dataset.rows, np.nan)
    for cell in product(*(each.items() for each in levels)):
        rows = np.all([rows for _, rows in cell], axis=0)
        if not rows.any():
            named = " and ".join(f"{name} = {key}" for name, (key, _) in zip(by, cell, strict=True))
            raise refusal(f"The cell with {named} is empty.", "Describe the sample by one of the factors.")
        places[rows] = len(keys)
        keys.append(",".join(key for key, _ in cell))
    if len(keys) < 2:
        raise refusal(f"'{by[0]}' has only one level in the analysed rows.", "Remove 'by'.")
    return keys, places
