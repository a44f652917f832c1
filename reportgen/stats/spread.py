"""Two checks that least-squares residuals have equal spread."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.distributions import chi2_test
from reportgen.stats.fit import MeanFit
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats


def breusch_pagan(fit: MeanFit) -> tuple[Test, float]:
    """Koenker's studentised test, and the ratio of residual SDs in the thirds that it finds most unlike."""
    squares = fit.pearson_residuals**2
    columns = fit.basis.columns[:, 1:]
    explained, total = squares @ columns, float(squares.var())
    if total <= 1e-20 * squares.mean() ** 2:
        return chi2_test(0, columns.shape[1]), 1.0
    trend = columns @ explained
    low, high = np.quantile(trend, [1 / 3, 2 / 3])
    ties = 1e-9 * float(np.ptp(trend))
    calm, wild = trend <= low + ties, trend >= high - ties
    if high - low <= ties:  # one group holds most rows
        calm = trend < trend.mean()
        wild = ~calm
    ratio = math.sqrt(squares[wild].mean() / max(squares[calm].mean(), 1e-300)) if calm.any() else 1.0
    return chi2_test(float(explained @ explained) / total, columns.shape[1]), ratio


@dataclass(frozen=True)
class Understatement:
    """How far equal spread understates the variance of a term's slopes."""

    term: str | None  # None for all slopes together
    ratio: float  # of the robust variance to the classical one
    test: Test  # one-sided


def understatements(fit: MeanFit, terms: Mapping[str, list[int]]) -> list[Understatement]:
    """Whether residuals are larger in the rows that weigh most on each of these terms, and on all slopes.

    A row's weight is its leverage on the term, given the others here. So nothing depends on how a term is coded.
    """
    squares = fit.pearson_residuals**2 / fit.residual_share
    if squares.var() <= 1e-20 * squares.mean() ** 2:
        return []
    slopes, design = fit.basis.columns[:, 1:], fit.basis.centered_design
    leverages: dict[str | None, Floats] = {}
    for key, own in terms.items():
        others = [column for other in terms.values() if other is not own for column in other]
        directions = np.linalg.qr(design[:, [*others, *own]])[0][:, len(others) :]
        leverages[key] = np.sum((slopes @ directions) ** 2, axis=1)
    if [len(own) for own in terms.values()] != [len(design)]:
        leverages[None] = fit.leverage - 1 / fit.n
    found = []
    for term, leverage in leverages.items():
        if leverage.std() > 1e-6 * leverage.mean():  # in a balanced design every row weighs the same
            z = float(np.corrcoef(leverage, squares)[0, 1]) * math.sqrt(fit.n)
            ratio = float(leverage @ squares / leverage.sum()) / fit.scale
            found.append(Understatement(term, ratio, Test("z", z, (), float(special.ndtr(-z)))))
    return found
