"""Checks that least-squares residuals have equal spread."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.distributions import chi2_test, t_test
from reportgen.stats.fit import MeanFit
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats

_FEWEST_ROWS_A_COEFFICIENT, _FEW_COEFFICIENTS = 5, 8


def has_thin_cells(basis: Basis) -> bool:
    """With many coefficients and few rows for each, tests of spread reject sound data, and so do HC3 tests."""
    return basis.size > _FEW_COEFFICIENTS and len(basis.columns) < _FEWEST_ROWS_A_COEFFICIENT * basis.size


def breusch_pagan(fit: MeanFit) -> tuple[Test, float] | None:
    """Koenker's studentised test, and the ratio of residual SDs in the thirds that it finds most unlike."""
    squares = fit.pearson_residuals**2
    columns = fit.basis.columns[:, 1:]
    explained, total = squares @ columns, float(squares.var())
    # With two rows in each cell, their squares are equal and the cells explain them wholly, whatever the data.
    is_determined = fit.n == 2 * fit.basis.size and math.isclose(float(explained @ explained), fit.n * total)
    if total <= 1e-20 * squares.mean() ** 2 or is_determined:
        return None
    trend = columns @ explained
    low, high = np.quantile(trend, [1 / 3, 2 / 3])
    ties = 1e-9 * float(np.ptp(trend))
    calm, wild = trend <= low + ties, trend >= high - ties
    if high - low <= ties:  # one group holds most rows
        calm = trend < trend.mean()
        wild = ~calm
    ratio = math.sqrt(squares[wild].mean() / max(squares[calm].mean(), 1e-300)) if calm.any() else 1.0
    return chi2_test(float(explained @ explained) / total, columns.shape[1]), ratio


def bartlett(squares: Floats, df: Floats) -> tuple[float, Test]:
    """The largest SD over the smallest, and Bartlett's test, from sums of squares. SciPy's needs raw groups."""
    varies = squares > 1e-20 * squares.max()
    variances, df = squares[varies] / df[varies], df[varies]
    if len(df) < 2:
        return 1.0, chi2_test(0, 1)
    statistic = df.sum() * math.log(variances @ df / df.sum()) - df @ np.log(variances)
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (len(df) - 1))
    return math.sqrt(variances.max() / variances.min()), chi2_test(float(statistic / correction), len(df) - 1)


@dataclass(frozen=True)
class SpreadAtExtremes:
    term: str | None  # None for the predictors together
    ratio: float  # of the residual variance, with rows weighted by their leverage, to the plain one
    test: Test


def spread_at_extremes(fit: MeanFit, terms: Mapping[str, list[int]]) -> list[SpreadAtExtremes]:
    """Cook and Weisberg's (1983) score test that the variance follows the rows' leverage on each of these terms.

    Large errors in the rows that weigh most on a slope are what makes its classical standard error too small.
    Leverage does not depend on coding. If the design has other columns too, the leverage on all is also tried.
    """
    slopes, design = fit.basis.columns[:, 1:], fit.basis.centered_design
    squares = fit.pearson_residuals**2 / fit.residual_share
    squares /= squares.mean()

    def leverages() -> Iterator[tuple[str | None, Floats]]:
        for key, columns in terms.items():
            yield key, np.sum((slopes @ np.linalg.qr(design[:, columns])[0]) ** 2, axis=1)
        if sum(map(len, terms.values())) < len(design):
            yield None, fit.leverage - 1 / fit.n

    found = []
    for term, leverage in leverages():
        weights = leverage / leverage.mean()
        if weights.std() > 1e-6:  # in a balanced design every row weighs the same
            ratio = float(weights @ squares) / fit.n
            z = (ratio - 1) * math.sqrt(fit.n / 2) / float(weights.std())
            found.append(SpreadAtExtremes(term, ratio, t_test(z, None)))
    return found
