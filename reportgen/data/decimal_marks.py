"""Decides what a column's points and commas mean, and which cells leave that open."""

from collections.abc import Sequence

import numpy as np

from reportgen.data.numerals import MOST_OPTIONS, is_option_list
from reportgen.data.table import Marks
from reportgen.support.arrays import Floats, Ints, Mask

_SMALL = 100  # beside numbers below it, a thousand is unlikely
_FAR_LARGER = 10  # times


def under_one_mark(point: Floats, comma: Floats, codes: Ints, marks: Marks) -> tuple[Floats, Mask]:
    """The values of the distinct texts, and which of them stay ambiguous."""
    if marks.stated:
        return (point if marks.stated == "." else comma), np.zeros(len(point), dtype=bool)
    only_point, only_comma = ~np.isnan(point) & np.isnan(comma), np.isnan(point) & ~np.isnan(comma)
    grouped_by = {".": np.abs(comma) > np.abs(point), ",": np.abs(point) > np.abs(comma)}
    usual = "," if marks.points_may_group else "."
    if only_point.any() or only_comma.any():
        mark = "." if only_point[codes].sum() >= only_comma[codes].sum() else ","
        values, grouped = (point, grouped_by[","]) if mark == "." else (comma, grouped_by["."])
        # Beside 3.9, the cell 1,286 is more likely a slip than a thousand.
        unclear = grouped & (np.nanmax(np.abs(values[~grouped])) < _SMALL)
        # In a file of decimal points, 1,3 may be a list of choices.
        unclear |= only_comma & (mark == "," and marks.likely == usual == ".")
    elif marks.likely:
        mark = marks.likely
        values = point if mark == "." else comma
        unclear = grouped_by["," if mark == "." else "."] & (mark != usual)
    else:
        values, unclear = point, grouped_by[","] | (grouped_by["."] & marks.points_may_group)
    return np.where(unclear, np.nan, values), unclear


def ticked_options(given: Sequence[str], point: Floats, comma: Floats, others: Floats, marks: Marks) -> Mask:
    """The cells with a comma, if all could be lists such as 1,3. `others` are the numbers without a mark."""
    with_comma: Mask = np.isnan(point) & ~np.isnan(comma)
    texts = [given[index] for index in np.flatnonzero(with_comma).tolist()]
    if not all(map(is_option_list, texts)) or (others > MOST_OPTIONS).any() or (others % 1).any():
        return np.zeros_like(with_comma)
    only_halves = all(text.endswith(",5") for text in texts)
    has_points = (np.isnan(comma) & ~np.isnan(point)).any()
    if has_points or (marks.likely == "," and (only_halves or not others.size)):
        return np.zeros_like(with_comma)
    return with_comma


def possible_thousands(numbers: Floats, if_grouped: Floats, others: Floats) -> Mask:
    """Beside 700, the cell 1.137 may be over a thousand, unless another cell shows the mark to be decimal."""
    either: Mask = if_grouped > np.abs(numbers)
    sizes = np.abs(others[others != 0])
    if not either.any() or not sizes.size or (numbers[~either & ~np.isnan(numbers)] % 1).any():
        return np.zeros_like(either)
    is_small = np.median(sizes) > _FAR_LARGER * np.median(np.abs(numbers[either]))
    return either if is_small else np.zeros_like(either)
