"""Everything in results.json, as types. Numbers are unrounded, and None where a value does not exist."""

from dataclasses import dataclass, field

from reportgen.data.dataset import Exclusion, Scale
from reportgen.spec.schema import FamilyName, NoticeCode
from reportgen.stats.fit import FitStatistics
from reportgen.stats.results import Estimate, Interval, Test

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Notice:
    code: NoticeCode
    message: str
    model: str | None = None
    correlation: str | None = None
    variables: tuple[str, ...] = ()  # or terms, or items
    cases: tuple[int, ...] = ()
    value: float | None = None  # the measure that passed its threshold
    acknowledged: str | None = None  # the reason given in the spec


@dataclass(frozen=True)
class DataSummary:
    sha256: str
    rows_read: int
    rows_analysed: int
    exclusions: tuple[Exclusion, ...]
    participants: int | None
    reading: dict[str, str | int | None]


@dataclass(frozen=True)
class Descriptives:
    n: int
    missing: int
    mean: float | None = None
    sd: float | None = None
    median: float | None = None
    min: float | None = None
    max: float | None = None
    counts: dict[str, int] | None = None
    labels: dict[str, str] | None = None  # of the levels, so that `verify` sees two of them swapped


@dataclass(frozen=True)
class Pair:
    n: int
    estimate: float
    ci: Interval | None
    test: Test | None
    p_adjusted: float | None = None
    covariance: float | None = None


@dataclass(frozen=True)
class CorrelationResult:
    method: str
    controlling_for: tuple[str, ...]
    p_adjust: str
    pairs: dict[str, Pair]


@dataclass(frozen=True)
class Ratio:
    estimate: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Coefficient(Estimate):
    beta: float | None = None
    ratio: Ratio | None = None


@dataclass(frozen=True)
class TermResult:
    test: Test | None
    sr2: float | None


@dataclass(frozen=True)
class Diagnostics:
    max_cooks_distance: float | None
    max_leverage: float
    vif: dict[str, float]
    shapiro_wilk: Test | None = None
    breusch_pagan: Test | None = None
    durbin_watson: float | None = None


@dataclass(frozen=True)
class JohnsonNeyman:
    """Within the moderator's observed range. `signs` has −1, 0 or 1 for each stretch; 0 is not significant."""

    limits: tuple[float, ...]
    signs: tuple[int, ...]
    shares: tuple[float, ...]  # of the rows in each stretch


@dataclass(frozen=True)
class SimpleSlopes:
    at: dict[str, Coefficient]
    moderator_values: dict[str, float] | None
    johnson_neyman: JohnsonNeyman | None


@dataclass(frozen=True)
class FittedValue:
    """In the outcome's units."""

    estimate: float
    ci: Interval | None


@dataclass(frozen=True)
class Prediction(FittedValue):
    prediction_interval: Interval | None
    at: dict[str, float | str]
    extrapolated: bool
    impossible: bool


@dataclass(frozen=True)
class Refit:
    """`coefficients` is None if the model cannot be fitted this way. `changed` lists coefficient keys."""

    n: int
    cases_removed: tuple[int, ...]
    coefficients: dict[str, Coefficient] | None
    changed: tuple[str, ...]


@dataclass(frozen=True)
class ModelResult:
    formula: str
    family: FamilyName
    estimator: str
    inference: str
    n: int
    events: int | None
    clusters: int | None
    resamples: int | None
    fit: FitStatistics
    test: Test | None
    coefficients: dict[str, Coefficient]
    terms: dict[str, TermResult]
    diagnostics: Diagnostics
    simple_slopes: dict[str, dict[str, SimpleSlopes]] = field(default_factory=dict)
    marginal_means: dict[str, dict[str, FittedValue]] = field(default_factory=dict)
    predictions: tuple[Prediction, ...] = ()
    robustness: dict[str, Refit] = field(default_factory=dict)


@dataclass(frozen=True)
class ComparedModel:
    aic: float | None
    aicc: float | None
    bic: float | None
    delta_aicc: float | None
    weight: float | None
    r2_original: float | None
    loo_rmse: float | None


@dataclass(frozen=True)
class Step:
    delta_r2: float | None
    test: Test | None


@dataclass(frozen=True)
class ComparisonResult:
    n: int
    nested: bool
    best: str | None
    models: dict[str, ComparedModel]
    steps: dict[str, Step]


@dataclass(frozen=True)
class Results:
    version: int
    software: dict[str, str]
    confidence: float
    seed: int
    data: DataSummary
    descriptives: dict[str, Descriptives]
    scales: dict[str, Scale]
    correlations: dict[str, CorrelationResult]
    models: dict[str, ModelResult]
    comparisons: dict[str, ComparisonResult]
    notices: tuple[Notice, ...]
