"""Whether the differences between repeated measures vary alike."""

import math
from dataclasses import replace

import numpy as np

from reportgen.stats.distributions import chi2_test
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats


def mauchly(residuals: Floats, df: int) -> tuple[Test, float] | None:
    """Mauchly's test and the Greenhouse–Geisser ε. The residuals have a row for each unit, and `df` in each column."""
    size = residuals.shape[1] - 1
    centered = residuals - residuals.mean(axis=1, keepdims=True)
    spreads = np.linalg.eigvalsh(centered.T @ centered)[1:]  # the first is that of the mean, which is gone
    if df <= size or spreads.sum() <= 0:
        return None
    log_w = float(np.log(np.maximum(spreads / spreads.mean(), 1e-15)).sum())
    scaled_df = df - (2 * size**2 + size + 2) / (6 * size)
    test = chi2_test(-scaled_df * log_w, math.comb(size + 1, 2) - 1)
    # Box's second-order term, which R and SPSS add too.
    weight = (
        (size**2 - 4)
        * (size - 1)
        * (2 * size**3 + 6 * size**2 + 3 * size + 2)
        / (288 * (size * scaled_df) ** 2)
    )
    p = test.p + weight * (chi2_test(test.value, int(test.df[0]) + 4).p - test.p)
    return replace(test, p=min(p, 1.0)), float(spreads.sum() ** 2 / (size * (spreads**2).sum()))
