"""Mediations in results.json."""

from dataclasses import dataclass, field

from reportgen.stats.results import Estimate, Interval, Test

ARROW = " -> "


@dataclass(frozen=True)
class Equation:
    r2: float
    coefficients: dict[str, Estimate]  # without the intercept; products are of centred variables


@dataclass(frozen=True)
class Refitted:
    direct: float
    total_indirect: float
    changed: dict[str, Test]  # the paths that gain or lose significance, by "X -> M"
    indirect_ci: Interval | None = None
    total_test: Test | None = None


@dataclass(frozen=True)
class MediationResult:
    """With a moderator, `a`, `b` and `indirect` are those at its mean, and there is no total effect."""

    n: int
    inference: str  # of the paths: t or hc3
    resamples: int  # that could be fitted
    step: float  # of x, to which its paths refer
    coding: dict[str, tuple[str, ...]]  # of a two-level x or moderator: the levels that count as 0 and 1
    a: dict[str, Estimate]
    b: dict[str, Estimate]
    d: dict[str, Estimate]  # between serial mediators, by "M1 -> M2"
    direct: Estimate
    total: Estimate | None
    indirect: dict[str, Estimate]
    total_indirect: Estimate
    interaction: dict[str, Estimate]  # of the moderated path, by mediator
    index: dict[str, Estimate]
    moderator_values: dict[str, float]
    conditional: dict[str, dict[str, Estimate]]  # by mediator, then as `moderator_values`
    equations: dict[str, Equation]  # by outcome
    curved: tuple[str, ...] = ()  # paths along which the residuals curve
    influential: tuple[int, ...] = ()  # cases with a Cook's D above 1 in some equation
    without_influential: Refitted | None = None
    lost_under_hc3: dict[str, Test] = field(default_factory=dict)  # significant paths, by "X -> M"
    gained_under_classical: dict[str, Test] = field(default_factory=dict)
    classical_total: Test | None = None  # if the paths have HC3 errors
    direct_with_squares: Estimate | None = None  # with the squares of the mediators whose paths to Y curve
    robust_total: Test | None = None  # with HC3 errors, if the paths have classical ones
