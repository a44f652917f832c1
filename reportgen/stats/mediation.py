"""Several least-squares equations refitted to the same resamples, and percentile limits for their products."""

from collections.abc import Sequence

import numpy as np

from reportgen.stats.bootstrap import Resampling, usable
from reportgen.stats.correlation_resampling import drawn_counts
from reportgen.stats.results import Estimate, Interval
from reportgen.support.arrays import Floats

_CELLS_A_BATCH = 1_000_000
_FULL_RANK = 1e-11  # the smallest eigenvalue of a resample's covariances, with the columns standardised


def resampled_slopes(
    data: Floats, equations: Sequence[tuple[int, list[int]]], resampling: Resampling
) -> list[Floats]:
    """For each outcome column and its predictor columns, the slopes in every resample that fits all equations."""
    generator, n = np.random.default_rng(resampling.seed), len(data)
    spreads = data.std(axis=0)
    # Sorted first, so that the order of the file's rows does not matter.
    standard = ((data - data.mean(axis=0)) / spreads)[np.lexsort(data.T)]
    each_batch, batches = max(_CELLS_A_BATCH // data.size, 1), []
    for start in range(0, resampling.count, each_batch):
        shares = drawn_counts(generator, min(each_batch, resampling.count - start), n) / n
        means = shares @ standard
        covariances = (standard.T * shares[:, None, :]) @ standard - means[:, :, None] * means[:, None, :]
        batches.append(
            np.hstack([_slopes(covariances, y, xs) * spreads[y] / spreads[xs] for y, xs in equations])
        )
        resampling.progress(start + len(shares), resampling.count)
    ends = np.cumsum([len(xs) for _, xs in equations])
    return list(np.split(usable(np.concatenate(batches)), ends[:-1], axis=1))


def _slopes(covariances: Floats, outcome: int, predictors: list[int]) -> Floats:
    among, with_outcome = covariances[:, predictors][:, :, predictors], covariances[:, predictors, outcome]
    solvable = np.linalg.eigvalsh(among)[:, 0] > _FULL_RANK
    slopes = np.full(with_outcome.shape, np.nan)
    slopes[solvable] = np.linalg.solve(among[solvable], with_outcome[solvable, :, None])[:, :, 0]
    return slopes


def percentile_estimate(values: Floats, level: float) -> Estimate:
    """`values` holds the estimate, then its value in each resample."""
    low, high = np.quantile(values[1:], [(1 - level) / 2, (1 + level) / 2]).tolist()
    return Estimate(
        float(values[0]), float(values[1:].std(ddof=1)), Interval(low, high, level, "percentile"), None
    )
