"""Tells whether a row's numbers are statistics of other rows, and how easily that could be chance."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from reportgen.support.arrays import Floats, Mask

_STATISTICS: dict[str, Callable[[Floats], list[float]]] = {
    "sum": lambda cases: [cases.sum()],
    "mean": lambda cases: [cases.mean()],
    "sd": lambda cases: [cases.std(ddof=1), cases.std()],
    "se": lambda cases: [cases.std(ddof=1) / np.sqrt(cases.size)],
    "variance": lambda cases: [cases.var(ddof=1), cases.var()],
    "median": lambda cases: [np.median(cases)],
    "min": lambda cases: [cases.min()],
    "max": lambda cases: [cases.max()],
    "count": lambda cases: [cases.size],
}
ANY_STATISTIC = tuple(_STATISTICS)
_MOST_DECIMALS = 8
_FEWEST_VALUES = 5  # different ones, to tell what a case looks like
_UNLIKE_A_CASE = 1e-4  # the chance that a case lies far outside the others, or has more decimals than any


def chance_of_match(
    columns: Sequence[Floats], row: int, cases: Mask, statistics: Collection[str]
) -> float | None:
    """Roughly how often a case would match as well. None unless most of the row's numbers match."""
    chances = []
    for numbers in columns:
        if not np.isnan(numbers[row]):
            with np.errstate(all="ignore"):
                chances.append(_chance(float(numbers[row]), numbers[cases & ~np.isnan(numbers)], statistics))
    matches = [chance for chance in chances if chance is not None]
    return float(np.prod(matches)) if 2 * len(matches) > len(chances) else None


def _chance(value: float, cases: Floats, statistics: Collection[str]) -> float | None:
    if cases.size < 2:
        return None
    decimals = next(
        (places for places in range(_MOST_DECIMALS) if round(value, places) == value), _MOST_DECIMALS
    )
    step = max(10.0**-decimals, abs(value) * 1e-12)
    summaries = np.array([summary for name in statistics for summary in _STATISTICS[name](cases)])
    if not (np.abs(summaries - value) <= step / 2 * (1 + 1e-6)).any():
        return None
    # Whoever ticks the midpoint of every item matches every rounded mean.
    if value == 0 or value in cases or not (span := np.ptp(cases)):
        return 1.0
    is_finer = decimals > 0 and np.array_equal(cases.round(decimals - 1), cases)
    is_far = not cases.min() - span / 2 <= value <= cases.max() + span / 2
    is_unlike = is_finer or (is_far and len(np.unique(cases)) >= _FEWEST_VALUES)
    chance = min(1.0, step / float(cases.std()))
    if is_unlike and cases.size >= _FEWEST_VALUES:
        return _UNLIKE_A_CASE * chance * min(1.0, float(span) / max(abs(value - cases.mean()), step))
    return chance
