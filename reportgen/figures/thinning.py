"""Many rows in, the few thousand that draw the same picture out."""

import math

import numpy as np

from reportgen.support.arrays import Floats, Ints

GOLDEN = (math.sqrt(5) - 1) / 2


def visible_rows(x: Floats, y: Floats, most: int = 4000) -> Ints:
    """Sorted rows to plot: the extremes, one from each occupied cell of a grid, and an even sample."""
    n = len(x)
    if n <= most:
        return np.arange(n)
    x, y = np.ascontiguousarray(x), np.ascontiguousarray(y)
    extremes = np.array([x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    if not np.isfinite([x[extremes], y[extremes]]).all():
        finite = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        return finite[visible_rows(x[finite], y[finite], most)]

    side = max(1, math.isqrt(most * 2 // 3))
    cells = _bins(x, x[extremes[:2]], side)
    cells *= side
    cells += _bins(y, y[extremes[2:]], side)
    row_of_cell = np.full(side * side, -1, np.int32)
    row_of_cell[cells] = np.arange(n, dtype=np.int32)
    outline = row_of_cell[row_of_cell >= 0]
    # A fixed stride would fall in step with data sorted in blocks; the golden ratio never does.
    sample = (np.arange(most - len(outline)) * GOLDEN % 1 * n).astype(np.intp)
    return np.unique(np.concatenate([extremes, outline, sample]))


def _bins(values: Floats, ends: Floats, count: int) -> Ints:
    low, high = float(ends[0]), float(ends[1])
    scaled = values - low
    scaled *= (count - 0.001) / ((high - low) or 1)
    return scaled.astype(np.intp)
