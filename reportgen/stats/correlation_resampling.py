"""The bootstrap and the jackknife of correlations. A resample is a row of counts, one for each row of data."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from reportgen.stats.bootstrap import Bca, Resampling, usable
from reportgen.stats.correlation import METHODS, ranks
from reportgen.stats.distributions import critical_value, t_test
from reportgen.stats.results import Interval, ResamplesFailed, Test
from reportgen.support.arrays import Floats, Ints

_JACKKNIFE_GROUPS = 200  # for the bootstrap's acceleration
_CELLS_A_BATCH = 1_000_000
_NO_VARIANCE = 1e-11  # of a column's sum of squares


def _batches(count: int, cells_each: int) -> Iterator[Ints]:
    size = max(_CELLS_A_BATCH // cells_each, 1)
    return (np.arange(start, min(start + size, count)) for start in range(0, count, size))


def drawn_counts(generator: np.random.Generator, resamples: int, n: int) -> Floats:
    """How often each of n rows is drawn in each resample."""
    picks = generator.integers(n, size=(resamples, n)) + n * np.arange(resamples)[:, None]
    return np.bincount(picks.ravel(), minlength=resamples * n).reshape(resamples, n).astype(float)


def _with_intercept(data: Floats) -> Floats:
    """Standardised, so that sums of products lose no digits."""
    return np.column_stack([(data - data.mean(axis=0)) / data.std(axis=0), np.ones(len(data))])


def _from_products(products: Floats, size: int) -> Floats:
    """The pairs of the first `size` columns given the others, for each matrix of sums of products."""
    own, mixed, controls = products[:, :size, :size], products[:, :size, size:], products[:, size:, size:]
    inverse = 1 / controls if controls.shape[1] == 1 else np.linalg.pinv(controls, 1e-10, hermitian=True)
    partial = own - mixed @ inverse @ mixed.transpose(0, 2, 1)
    squares = np.diagonal(partial, axis1=1, axis2=2)
    varies = squares > _NO_VARIANCE * np.maximum(np.diagonal(own, axis1=1, axis2=2), 1)
    lengths = np.sqrt(np.where(varies, squares, np.nan))
    first, second = np.triu_indices(size, 1)
    return np.asarray(np.clip(partial[:, first, second] / lengths[:, first] / lengths[:, second], -1, 1))


def _coefficients(method: str, data: Floats, size: int, repeats: Floats) -> Floats:
    """A row for each resample and a column for each pair. NaN where a variable is constant."""
    if method == "kendall":
        samples = (np.repeat(data, counts.astype(int), axis=0) for counts in repeats)
        pairs, tau = list(combinations(range(size), 2)), METHODS[method].coefficient
        return np.array([[tau(sample[:, pair]) for pair in pairs] for sample in samples])
    if method == "spearman":
        middle = (repeats.sum(axis=1, keepdims=True) + 1) / 2
        columns = np.stack(
            [*(ranks(column, repeats) - middle for column in data.T), np.ones_like(repeats)], 1
        )
    else:
        columns = _with_intercept(data).T[None]
    return _from_products((columns * repeats[:, None, :]) @ columns.transpose(0, 2, 1), size)


def _left_out(method: str, data: Floats, size: int, units: Ints) -> Floats:
    """The coefficients without each unit in turn."""
    count = int(units.max()) + 1
    if method in ("spearman", "kendall"):
        kept = ((units != batch[:, None]).astype(float) for batch in _batches(count, data.size))
        return np.concatenate([_coefficients(method, data, size, repeats) for repeats in kept])
    # Sums of products can be had by subtraction, which keeps a jackknife of single rows linear in time.
    order = np.argsort(units, kind="stable")
    columns, starts = _with_intercept(data)[order], np.searchsorted(units[order], np.arange(count + 1))
    total, found = columns.T @ columns, []
    for batch in _batches(count, columns.shape[1] ** 2):
        part, offsets = columns[starts[batch[0]] : starts[batch[-1] + 1]], starts[batch] - starts[batch[0]]
        own = np.stack([np.add.reduceat(part * column[:, None], offsets) for column in part.T], axis=1)
        found.append(_from_products(total - own, size))
    return np.concatenate(found)


def bootstrap_intervals(
    method: str, data: Floats, size: int, level: float, resampling: Resampling
) -> list[Interval | None]:
    """BCa limits for each pair of the first `size` columns, given the others. None where resamples fail."""
    generator, n = np.random.default_rng(resampling.seed), len(data)
    # Sorted first, so that the order of the file's rows does not matter.
    data = generator.permutation(data[np.lexsort(data.T)])
    draws = np.empty((resampling.count, size * (size - 1) // 2))
    for batch in _batches(resampling.count, max(data.size, _CELLS_A_BATCH // 100)):
        draws[batch] = _coefficients(method, data, size, drawn_counts(generator, len(batch), n))
        resampling.progress(int(batch[-1]) + 1, resampling.count)
    estimates = _coefficients(method, data, size, np.ones((1, n)))[0]
    left_out = _left_out(method, data, size, np.arange(n) % _JACKKNIFE_GROUPS)
    df = n - 2 - (data.shape[1] - size)

    def interval(estimate: float, own: Floats, without: Floats) -> Interval | None:
        try:
            low, high = Bca.of(estimate, usable(own), -without[np.isfinite(without)], n, df).limits(level)
        except ResamplesFailed:
            return None
        return Interval(max(low, -1.0), min(high, 1.0), level, "bca")

    return [interval(*each) for each in zip(estimates.tolist(), draws.T, left_out.T, strict=True)]


def jackknife(
    method: str, r: float, data: Floats, units: Ints, level: float, least_se: float = 0
) -> tuple[Test, Interval] | None:
    """Of Fisher's z, centred on the estimate. None if the pair is undefined or perfect without some unit."""
    left_out = _left_out(method, data, 2, units)[:, 0]
    if not (np.abs(left_out) < 1 - 1e-12).all():
        return None
    z, count = math.atanh(r), len(left_out)
    se = math.sqrt((count - 1) / count * float(np.sum((np.arctanh(left_out) - z) ** 2)))
    if se < 1e-12:
        return None
    se = max(se, least_se)
    margin = critical_value(level, count - 1) * se
    name = "jackknife" if count == len(data) else "cluster jackknife"
    return t_test(z / se, count - 1), Interval(math.tanh(z - margin), math.tanh(z + margin), level, name)
