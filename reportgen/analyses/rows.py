"""Which rows an analysis uses, and whether their values can be computed with."""

from collections.abc import Iterable

import numpy as np

from reportgen.data.dataset import Dataset, Grouping
from reportgen.errors import refusal
from reportgen.support.arrays import Floats, Ints, Mask

_LARGEST = 1e50  # its fourth power, summed over any number of rows, is still a float


def complete(dataset: Dataset, variables: Iterable[str], groupings: Iterable[str] = ()) -> Mask:
    present = np.ones(dataset.rows, dtype=bool)
    for name in variables:
        present &= ~np.isnan(dataset.variables[name].values)
    for name in groupings:
        present &= dataset.clusters[name].codes >= 0
    return present


def count_distinct(grouping: Grouping, rows: Ints | slice = slice(None)) -> int:
    codes = grouping.codes[rows]
    return int(np.count_nonzero(np.bincount(codes[codes >= 0])))


def unit_codes(groupings: Iterable[Grouping], rows: Ints) -> Ints:
    """Numbers the combinations of the groupings' values on these rows, from 0 and without gaps."""
    codes = np.zeros(len(rows), dtype=np.intp)
    for grouping in groupings:
        own = grouping.codes[rows]
        codes = np.unique(codes * (own.max() + 1) + own, return_inverse=True)[1]
    return codes


def rows_by_level(dataset: Dataset, name: str) -> dict[str, Mask]:
    """For `by`: the rows of each level that occurs, by its key."""
    variable = dataset.variables[name]
    if variable.levels:
        groups = {level.key: variable.values == index for index, level in enumerate(variable.levels)}
    elif is_zero_one(variable.values):
        groups = {"0": variable.values == 0, "1": variable.values == 1}
    else:
        raise refusal(
            f"'by' needs a factor, and '{name}' is numeric.",
            f"Give '{name}' 'type: categorical', or make bands of it with 'compute: cut(...)'.",
        )
    return {key: rows for key, rows in groups.items() if rows.any()}


def is_zero_one(values: Floats) -> bool:
    """Whether the known values are 0 and 1, and both occur."""
    zeros, ones = np.count_nonzero(values == 0), np.count_nonzero(values == 1)
    return bool(zeros and ones and zeros + ones == np.count_nonzero(~np.isnan(values)))


def check_magnitude(values: Floats, name: str) -> None:
    largest = max(float(values.max()), -float(values.min()))
    if not largest < _LARGEST or 0 < largest < 1 / _LARGEST:
        raise refusal(
            f"The values of '{name}' are too large or too small to compute with.",
            "Check the data for a code that means missing, or rescale the variable with 'compute'.",
        )
