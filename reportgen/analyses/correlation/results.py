"""Correlations in results.json."""

from dataclasses import dataclass

from reportgen.stats.results import Interval, Test


@dataclass(frozen=True)
class Pair:
    n: int
    estimate: float
    ci: Interval | None
    test: Test | None
    p_adjusted: float | None = None
    covariance: float | None = None
    units: int | None = None  # of `cluster` or `within`
    classical_test: Test | None = None  # if skew made the jackknife replace it
    by_ranks: float | None = None  # Spearman's, of a lone Pearson correlation that it falls far short of


@dataclass(frozen=True)
class CorrelationResult:
    method: str
    controlling_for: tuple[str, ...]
    p_adjust: str
    pairs: dict[str, Pair]
    level: str | None = None  # of `by`
    cluster: str | None = None
    within: str | None = None
