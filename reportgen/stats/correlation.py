"""Correlation coefficients with their tests and intervals. docs/methods.md has the formulas and sources."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from reportgen.stats.distributions import chi2_test, critical_value, t_test
from reportgen.stats.results import Interval, Test
from reportgen.support.arrays import Floats, Ints

_EXACT_SPEARMAN = 9
_EXACT_KENDALL = 49


@dataclass(frozen=True)
class Method:
    """Each function takes the data as columns: x, y, then any controls."""

    coefficient: Callable[[Floats], float]
    test: Callable[[float, Floats], Test | None]
    interval: Callable[[float, Floats, float], Interval | None]


def partialled(data: Floats) -> Floats:
    """x and y, centred and with the controls removed."""
    centered = data - data.mean(axis=0)
    pair, controls = centered[:, :2], centered[:, 2:]
    if not controls.shape[1]:
        return np.asarray(pair)
    controls = controls / np.maximum(np.linalg.norm(controls, axis=0), 1e-300)
    return np.asarray(pair - controls @ np.linalg.lstsq(controls, pair)[0])


def _pearson(data: Floats) -> float:
    x, y = partialled(data).T
    r = float(x @ y / np.linalg.norm(x) / np.linalg.norm(y))
    return float(round(r)) if abs(r) < 1e-15 or abs(r) > 1 - 1e-14 else r


def ranks(values: Floats, repeats: Floats) -> Floats:
    """Midranks, once for each row of `repeats`, which says how often each value is counted."""
    order = np.argsort(values)
    _, starts, places = np.unique(values[order], return_index=True, return_inverse=True)
    up_to = np.cumsum(repeats.take(order, axis=1), axis=1)
    at_most = up_to.take(np.append(starts[1:], len(values)) - 1, axis=1)
    midranks = at_most + 1
    midranks[:, 1:] += at_most[:, :-1]
    return np.asarray((midranks / 2).take(places[np.argsort(order)], axis=1))


def _spearman(data: Floats) -> float:
    return _pearson(np.column_stack([ranks(column, np.ones((1, len(data))))[0] for column in data.T]))


def _kendall(data: Floats) -> float:
    from scipy.stats import kendalltau  # slow to import

    return round(float(kendalltau(*data.T, method="asymptotic").statistic), 15)


def _t_test(r: float, data: Floats) -> Test | None:
    return _t_on(r, data.shape[0] - data.shape[1])


def _t_on(r: float, df: int) -> Test | None:
    return t_test(r * math.sqrt(df / (1 - r * r)), df) if abs(r) < 1 else None


def _tie_sizes(values: Floats) -> Floats:
    return np.unique(values, return_counts=True)[1].astype(float)


def _untied(data: Floats) -> bool:
    return all(len(_tie_sizes(column)) == len(column) for column in data.T)


@cache
def _squared_rank_differences(n: int) -> Ints:
    orders = np.array(list(permutations(range(n))), dtype=np.int16)
    return np.bincount(np.sum((orders - np.arange(n, dtype=np.int16)) ** 2, axis=1))


def _spearman_test(r: float, data: Floats) -> Test | None:
    n = len(data)
    if n > _EXACT_SPEARMAN or not _untied(data):
        return _t_test(r, data)
    scale, ways = (n**3 - n) / 6, _squared_rank_differences(n)
    tail = ways[: round((1 - abs(r)) * scale) + 1].sum() / ways.sum()
    return Test("exact", float(round((1 - r) * scale)), (), min(1.0, 2 * float(tail)))


def _kendall_test(tau: float, data: Floats) -> Test:
    n = len(data)
    if n <= _EXACT_KENDALL and _untied(data):
        from scipy.stats import kendalltau

        concordant = float(round((tau + 1) * n * (n - 1) / 4))
        return Test("exact", concordant, (), float(kendalltau(*data.T, method="exact").pvalue))
    ties = [_tie_sizes(column) for column in data.T]
    pairs = [float(np.sum(t * (t - 1))) for t in ties]
    triples = [float(np.sum(t * (t - 1) * (t - 2))) for t in ties]
    all_pairs = n * (n - 1)
    variance = (
        (all_pairs * (2 * n + 5) - sum(float(np.sum(t * (t - 1) * (2 * t + 5))) for t in ties)) / 18
        + pairs[0] * pairs[1] / (2 * all_pairs)
        + triples[0] * triples[1] / (9 * all_pairs * (n - 2))
    )
    return t_test(tau * math.sqrt((all_pairs - pairs[0]) * (all_pairs - pairs[1]) / variance) / 2, None)


def _fisher(r: float, variance: float, df: int, level: float) -> Interval | None:
    if df <= 0 or abs(r) == 1:
        return None
    margin = critical_value(level) * math.sqrt(variance / df)
    return Interval(math.tanh(math.atanh(r) - margin), math.tanh(math.atanh(r) + margin), level, "fisher")


def _phi_interval(phi: float, data: Floats, level: float) -> Interval | None:
    if abs(phi) == 1:
        return None
    # Without a half added to each cell, a sparse table gets limits that are far too narrow.
    total = len(data) + 2
    shares, both = (data.sum(axis=0) + 1) / total, (data[:, 0] @ data[:, 1] + 0.5) / total
    spreads = np.sqrt(shares * (1 - shares))
    r, (a, b) = float((both - shares.prod()) / spreads.prod()), (1 - 2 * shares) / spreads
    variance = 1 - r**2 + (r + r**3 / 2) * a * b - 0.75 * r**2 * (a * a + b * b)
    margin = critical_value(level) * math.sqrt(max(variance, 0) / len(data))
    return Interval(max(min(r - margin, phi), -1.0), min(max(r + margin, phi), 1.0), level, "delta")


METHODS = {
    "pearson": Method(
        _pearson, _t_test, lambda r, data, level: _fisher(r, 1, len(data) - 1 - data.shape[1], level)
    ),
    "spearman": Method(
        _spearman, _spearman_test, lambda r, data, level: _fisher(r, 1 + r * r / 2, len(data) - 3, level)
    ),
    "kendall": Method(
        _kendall, _kendall_test, lambda r, data, level: _fisher(r, 0.437, len(data) - 4, level)
    ),
    "phi": Method(_pearson, lambda phi, data: chi2_test(len(data) * phi**2, 1), _phi_interval),
}


def unit_deviations(data: Floats, units: Ints) -> Floats:
    """Each value less the mean of its unit. `units` are numbered from 0 and without gaps."""
    sizes = np.bincount(units)
    return data - np.column_stack([np.bincount(units, column) / sizes for column in data.T])[units]


def on_residual_df(r: float, df: int, level: float) -> tuple[Test | None, Interval | None]:
    """The test and interval of a Pearson correlation from which the means of units were taken out."""
    return _t_on(r, df), _fisher(r, 1, df - 1, level)


def adjust_p(p: Floats, method: str) -> Floats:
    """Holm's (1979) step-down or Benjamini and Hochberg's (1995) step-up adjustment."""
    order, count = np.argsort(p), len(p)
    if method == "holm":
        ordered = np.maximum.accumulate(p[order] * np.arange(count, 0, -1))
    else:
        ordered = np.minimum.accumulate((p[order] * count / np.arange(1, count + 1))[::-1])[::-1]
    return np.asarray(np.minimum(ordered, 1)[np.argsort(order)])
