"""Tests of a difference between independent groups: Welch's for numbers, χ² or Fisher's for counts."""

import numpy as np
from scipy import special

from reportgen.stats.correlation import ranks
from reportgen.stats.distributions import chi2_test, f_test, t_test
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints

_SMALLEST_EXPECTED = 5
_MOST_CELLS = 5_000_000  # that are held while the tables with the observed margins are listed
_SIMULATED_TABLES, _TABLES_A_BATCH = 100_000, 5_000
_TIE = 1e-7  # in the log probability of a table


def welch_test(samples: list[Floats]) -> Test | None:
    """t of the second group against the first, or F for more. None if a group has no variance to weigh it by."""
    if min(map(len, samples)) < 2:
        return None
    n, means = np.array([len(each) for each in samples]), np.array([each.mean() for each in samples])
    errors = np.array([each.var(ddof=1) if np.ptp(each) else 0.0 for each in samples]) / n
    count = len(samples)
    if count == 2 and errors.any():
        df = errors.sum() ** 2 / np.sum(errors**2 / (n - 1))
        return t_test((means[1] - means[0]) / np.sqrt(errors.sum()), float(df))
    if not errors.all():
        return None
    shares = (1 / errors) / np.sum(1 / errors)
    between = np.sum((means - shares @ means) ** 2 / errors) / (count - 1)
    imbalance = np.sum((1 - shares) ** 2 / (n - 1)) / (count**2 - 1)
    return f_test(between / (1 + 2 * (count - 2) * imbalance), count - 1, float(1 / (3 * imbalance)))


def association_test(counts: Ints, seed: int) -> Test | None:
    """Pearson's χ² without correction, or Fisher's test if an expected count is small."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return None
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    if expected.min() >= _SMALLEST_EXPECTED:
        df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
        return chi2_test(float(np.sum((counts - expected) ** 2 / expected)), df)
    return _fisher_test(counts, seed)


def _log_factorial(counts: Ints) -> Floats:
    return np.asarray(special.gammaln(counts + 1))


def _fisher_test(counts: Ints, seed: int) -> Test:
    """SciPy's is exact only for two rows and two columns."""
    counts = counts if counts.shape[0] <= counts.shape[1] else counts.T
    rows, columns = np.sort(counts.sum(axis=1)), np.sort(counts.sum(axis=0))
    margins = _log_factorial(rows).sum() + _log_factorial(columns).sum() - _log_factorial(rows.sum())
    observed = -_log_factorial(counts).sum()
    probability = float(np.exp(margins + observed))
    if (weights := _all_tables(rows, columns)) is not None:
        p = float(np.exp(margins + weights[weights <= observed + _TIE]).sum())
        return Test("exact", probability, (), min(p, 1.0))
    from scipy.stats import random_table  # slow to import

    tables, as_rare = random_table(rows, columns, seed=np.random.default_rng(seed)), 0
    for _ in range(_SIMULATED_TABLES // _TABLES_A_BATCH):
        drawn = -_log_factorial(tables.rvs(_TABLES_A_BATCH)).sum(axis=(1, 2))
        as_rare += int(np.count_nonzero(drawn <= observed + _TIE))
    return Test("simulated", probability, (), (as_rare + 1) / (_SIMULATED_TABLES + 1))


def _all_tables(rows: Ints, columns: Ints) -> Floats | None:
    """−Σ ln(count!) of every table with these margins, filled cell by cell. None if there are too many."""
    left, weights = rows[None, :], np.zeros(1)
    for total in columns[:-1]:
        to_place = np.full(len(left), total)
        for row in range(len(rows)):
            least = np.maximum(to_place - left[:, row + 1 :].sum(axis=1), 0)
            choices = np.minimum(to_place, left[:, row]) - least + 1
            if choices.sum() * len(rows) > _MOST_CELLS:
                return None
            parent = np.repeat(np.arange(len(left)), choices)
            cell = least[parent] + np.arange(len(parent)) - (np.cumsum(choices) - choices)[parent]
            left, to_place, weights = (
                left[parent],
                to_place[parent] - cell,
                weights[parent] - _log_factorial(cell),
            )
            left[:, row] -= cell
    return np.asarray(weights - _log_factorial(left).sum(axis=1))


def kruskal_wallis(samples: list[Floats]) -> Test | None:
    values = np.concatenate(samples)
    if min(map(len, samples)) < 2 or not np.ptp(values):
        return None
    ranked = ranks(values, np.ones((1, len(values))))[0]
    groups = np.split(ranked - ranked.mean(), np.cumsum([len(each) for each in samples])[:-1])
    between = sum(len(each) * each.mean() ** 2 for each in groups)
    return chi2_test(float(between / ranked.var(ddof=1)), len(samples) - 1)
