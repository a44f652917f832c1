"""What families put into results.json."""

from dataclasses import dataclass

from reportgen.stats.results import Estimate, Interval, Test

# By predictor without powers or products, for each of its columns, and by the category below the threshold.
ThresholdSlopes = dict[str, tuple[dict[str, Estimate], ...]]


@dataclass(frozen=True)
class FitStatistics:
    """A statistic that a family does not have is None."""

    log_likelihood: float | None = None
    aic: float | None = None
    aicc: float | None = None
    bic: float | None = None
    r2: float | None = None
    adj_r2: float | None = None
    r2_ci: Interval | None = None
    sigma: float | None = None
    mcfadden: float | None = None
    nagelkerke: float | None = None
    tjur: float | None = None
    auc: float | None = None
    dispersion: float | None = None
    theta: float | None = None
    icc: float | None = None
    r2_marginal: float | None = None
    r2_conditional: float | None = None
    ar1: float | None = None


@dataclass(frozen=True)
class Diagnostics:
    max_cooks_distance: float | None
    max_leverage: float | None
    vif: dict[str, float]
    shapiro_wilk: Test | None = None
    breusch_pagan: Test | None = None
    durbin_watson: float | None = None
    proportional_odds: dict[str, Test | None] | None = None  # Brant's test, by predictor
    threshold_slopes: ThresholdSlopes | None = None  # of its fits
    penalized_splits: bool = False  # whether those have Firth’s penalty
    separated_by: tuple[str, ...] = ()  # under Firth’s penalty, the terms that separate the outcome


@dataclass(frozen=True)
class RandomEffects:
    """Of one grouping. `correlations` has keys such as "intercept,x"."""

    n: int
    sd: dict[str, float]
    correlations: dict[str, float]


@dataclass(frozen=True)
class Concern:
    """A departure from what a family assumes. It becomes a notice, or the reason for robust errors."""

    code: str
    message: str  # for the terminal, with the remedy
    value: float | None = None
    test: Test | None = None
    variables: tuple[str, ...] = ()  # keys of terms or groupings
    lag: int | None = None  # of an autocorrelation
