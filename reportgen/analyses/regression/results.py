"""Models in results.json. Estimates are on the model's scale unless they say otherwise."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from reportgen.families.results import Concern, Diagnostics, FitStatistics, RandomEffects
from reportgen.stats.results import Estimate, Interval, Test

_LARGEST_EXPONENT = 700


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
class Contrast(Coefficient):
    """A difference between levels. `test` is not adjusted; `ci` is under Tukey's method."""

    p_adjusted: float | None = None
    d: float | None = None
    d_ci: Interval | None = None
    d_z: float | None = None  # of a paired design; `d_ci` is then its interval
    paired_test: Test | None = None  # `test`, if that is a paired t test


@dataclass(frozen=True)
class ContrastSet:
    """What the entry of `contrasts` with the same key compares."""

    of: str
    by: str | None
    level: str | None  # of `by`
    equation: str | None  # the category, in a multinomial model
    compare: str
    p_adjust: str
    weights: dict[str, dict[str, float]]  # by contrast, then by level


@dataclass(frozen=True)
class Recentered:
    """The coefficients that the model would have with some numbers centred."""

    at: dict[str, float]  # in their own units
    coefficients: dict[str, Coefficient]
    crude: dict[str, Coefficient] = field(default_factory=dict)
    equations: dict[str, dict[str, Coefficient]] = field(default_factory=dict)
    thresholds: tuple[Estimate, ...] = ()
    random: dict[str, RandomEffects] = field(default_factory=dict)  # of groupings whose intercept moves too


@dataclass(frozen=True)
class TermResult:
    test: Test | None
    sr2: float | None


@dataclass(frozen=True)
class FittedValue:
    """In the outcome's units."""

    estimate: float
    ci: Interval | None


@dataclass(frozen=True)
class Effect:
    """An association averaged over the model's rows. One that is a single contrast has `estimate`, `se` and `ci`."""

    test: Test | None
    partial_eta2: float | None = None
    estimate: float | None = None
    se: float | None = None
    ci: Interval | None = None
    ratio: Ratio | None = None
    differences: dict[str, Contrast] | None = None  # each level against the reference
    step: float | None = None  # of a number, on the scale on which it enters
    per_step: Coefficient | None = None
    equations: dict[str, "Effect"] | None = None  # by category, in a multinomial model
    # By the one category and the other, if the joint test is significant and no equation's is.
    widest_pair: dict[str, dict[str, "Effect"]] | None = None

    @property
    def contrasts(self) -> "Mapping[str, Contrast | Effect]":
        """Its differences, or else itself under an empty key."""
        return self.differences or {"": self}


@dataclass(frozen=True)
class Probe:
    """An effect with its moderators set. A number's position is low, mean or high; a factor's is its level."""

    positions: dict[str, str]
    values: dict[str, float]  # of the numbers
    effect: Effect
    until: float | None = None  # a stretch of a curve runs from its predictor's value to here
    # Of a stretch that runs against another: a straight line through its own rows, if that does not bear it out.
    unconfirmed: Effect | None = None
    own_line: Effect | None = None  # the same line, where a curve that misfits has quite another slope
    unadjusted: Effect | None = None  # of a stretch, if both are significant and have opposite signs


@dataclass(frozen=True)
class Turn:
    """Where a curve, averaged over the other predictors, changes direction."""

    at: float
    is_peak: bool
    share_below: float  # of the rows
    is_inside: bool  # with enough rows on each side to give it a slope
    about: float = 0.0  # `at` as a round number, where stretches meet
    is_lone: bool = False  # only the outermost of a few values lies beyond it


@dataclass(frozen=True)
class Breakdown:
    """The effects of one predictor that make up an interaction or a curve."""

    effect: str  # the key of the interaction or power
    of: str
    by: tuple[str, ...]
    probes: tuple[Probe, ...]
    turns: tuple[Turn, ...] = ()
    # Where the effect changes sign or two groups' lines cross, if well within the data.
    crossing: float | None = None
    test: Test | None = None  # of the terms by which the curves of groups differ, or of an added power
    group_turns: dict[str, Turn] = field(default_factory=dict)  # if each group’s curve has one
    gaps: tuple[Probe, ...] = ()  # the least and the greatest, between the curves of two groups
    # Of a three-way interaction: that of `of` and one moderator, at each position of the other.
    simple_interactions: tuple[Probe, ...] = ()

    @property
    def is_curve(self) -> bool:
        return self.of in self.by

    @property
    def is_curves_by_group(self) -> bool:
        return self.is_curve and len(self.by) > 1

    def speaks_for(self, variables: tuple[str, ...]) -> bool:
        """The curves of groups stand for all terms of their predictor."""
        return self.is_curves_by_group and self.of in variables

    @property
    def reaches_a_turn(self) -> bool:
        ends = {end for probe in self.probes for end in (probe.values.get(self.of), probe.until)}
        return any(turn.about in ends and not turn.is_lone for turn in self.turns)

    @property
    def inner_turns(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.is_inside]


@dataclass(frozen=True)
class Waypoint:
    """An end or a turn of a category's fitted probability."""

    at: float
    probability: float


@dataclass(frozen=True)
class JohnsonNeyman:
    """From `low` to `high`, where there are data. `signs` has −1, 0 or 1 for each stretch; 0 is not significant."""

    limits: tuple[float, ...]
    signs: tuple[int, ...]
    shares: tuple[float, ...]  # of the rows in each stretch
    low: float | None = None
    high: float | None = None
    # By the number of a stretch, from 0: the slope in its rows alone, if that is significant with the other sign.
    opposed: dict[str, Effect] = field(default_factory=dict)


@dataclass(frozen=True)
class SimpleSlopes:
    at: dict[str, Coefficient]
    moderator_values: dict[str, float] | None
    johnson_neyman: JohnsonNeyman | None
    # Where both groups have data, if they are compared beyond that.
    overlap: tuple[float, float] | None = None


@dataclass(frozen=True)
class ObservedGroup:
    """The rows of the model that have one level of a factor."""

    n: int
    mean: float | None = None
    sd: float | None = None
    events: int | None = None
    trials: int | None = None
    exposure: float | None = None
    geometric_mean: float | None = None  # of an ln outcome
    geometric_sd: float | None = None


@dataclass(frozen=True)
class Prediction(FittedValue):
    prediction_interval: Interval | None
    at: dict[str, float | str]
    extrapolated: bool
    impossible: bool
    category: str | None = None


@dataclass(frozen=True)
class ChangedFollowUp:
    """A contrast, a simple effect or a difference from the reference, whose verdict a refit changes."""

    of: str  # a predictor, or the two of a simple interaction, as a:b
    weights: dict[str, float]  # by level; empty for a slope or a joint test
    positions: dict[str, str]  # of the moderators, as in a probe
    values: dict[str, float]
    change: str  # lost, gained or reversed
    test: Test
    p_adjusted: float | None
    p_before: float | None = None
    until: float | None = None  # of the stretch of a curve
    contrasts: tuple[Contrast, ...] = ()  # before and after, of a contrast


@dataclass(frozen=True)
class Refit:
    """`coefficients` and `effects` are None if the model cannot be fitted this way. `changed` lists effects."""

    n: int
    cases_removed: tuple[int, ...]
    coefficients: dict[str, Coefficient] | None
    changed: tuple[str, ...]
    effects: dict[str, Effect] | None = None
    units_removed: dict[str, int] | None = None  # by grouping
    unit_cases: tuple[int, ...] = ()  # the first case of each
    slopes_added: tuple[str, ...] = ()  # the predictors that were given random slopes
    power_tests: dict[str, Test] = field(
        default_factory=dict
    )  # of the added powers of predictors in products
    powers_added: dict[str, int] = field(default_factory=dict)  # by predictor
    means_added: dict[str, tuple[str, ...]] | None = None  # by grouping, the predictors compared within it
    between: dict[str, Effect] = field(
        default_factory=dict
    )  # their effects between units, where these differ
    gap_tests: dict[str, Test] = field(default_factory=dict)  # of those differences
    gain: Test | None = None  # of those slopes, if they change a conclusion or widen an interval much
    follow_ups: tuple[ChangedFollowUp, ...] = ()
    singular: bool = False
    curve_tests: dict[str, Test] = field(default_factory=dict)  # by predictor


@dataclass(frozen=True)
class PileUp:
    """Many rows at the lowest or highest value of a measure."""

    is_ceiling: bool
    share: float
    value: float = 0.0


@dataclass(frozen=True)
class Sphericity:
    test: Test  # Mauchly's
    epsilon: float  # Greenhouse and Geisser's
    corrected: dict[str, Test]  # by effect
    paired_p: dict[str, float] = field(default_factory=dict)  # by "level,level", with Tukey’s adjustment
    complete: int | None = None  # the units with every level, if some lack one
    # Welch's tests of the groups of the one other factor: in their change from first to last, and at each level.
    change_test: Test | None = None
    level_tests: dict[str, Test] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelResult:
    formula: str
    family: str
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
    perfect: bool = False
    trials: int | None = None
    total: ObservedGroup | None = None  # of a model with an exposure
    rows_lost: int = 0  # complete rows that a compared model lacks values for
    # Why `standard_errors: auto` chose HC3 for it, or a model reported with it.
    robust_because: Concern | None = None
    centers: dict[str, float] = field(default_factory=dict)  # by the centred part, in its variable's units
    recentered: Recentered | None = None
    equations: dict[str, dict[str, Coefficient]] = field(default_factory=dict)
    thresholds: dict[str, Estimate] = field(default_factory=dict)
    random: dict[str, RandomEffects] = field(default_factory=dict)
    effects: dict[str, Effect] = field(default_factory=dict)
    breakdowns: tuple[Breakdown, ...] = ()
    # By predictor, of its slope and powers together; by product, of those of all these with a moderator.
    curve_tests: dict[str, Test] = field(default_factory=dict)
    # By predictor with the notice `nonlinearity`, its curve if the next power is added.
    unmodeled_curves: dict[str, Breakdown] = field(default_factory=dict)
    # By predictor whose terms are significant only together.
    joint_curves: dict[str, Breakdown] = field(default_factory=dict)
    powers_test: Test | None = None  # of the powers of several predictors, none of which is significant
    # By focal factor of three levels: the later of those that are not the reference, minus the earlier.
    third_pairs: dict[str, Contrast] = field(default_factory=dict)
    reversals: dict[str, Effect] = field(default_factory=dict)  # unadjusted effects with the opposite sign
    emerging: dict[str, Effect] = field(default_factory=dict)  # unadjusted effects, if a verdict differs
    autocorrelation: float | None = None  # of the residuals within units or groups, if it is clear
    autocorrelated_within: str | None = None  # the grouping of those units
    autocorrelated_along: str | None = None  # the column that orders their rows
    # In a series, the predictors whose slopes are those of short-run changes.
    rests_on_changes: tuple[str, ...] = ()
    pile_up: PileUp | None = None
    # The largest fitted count, if the fitted counts far exceed the observed ones.
    overshoot: float | None = None
    sphericity: dict[str, Sphericity] = field(default_factory=dict)  # by repeated factor
    welch_test: Test | None = None
    unequal_slopes: dict[str, Test] = field(default_factory=dict)  # by covariate, its product with the factor
    group_slopes: dict[str, dict[str, Effect]] = field(default_factory=dict)  # of those covariates, by level
    omitted_interactions: dict[str, Test] = field(default_factory=dict)  # by pair, as a:b
    trending: dict[str, float] = field(default_factory=dict)  # by predictor, its correlation with time
    poor_overlap: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by factor, the numbers
    groups_apart: dict[str, dict[str, int]] = field(default_factory=dict)  # by "factor,number", the levels
    crude: dict[str, Coefficient] = field(default_factory=dict)
    crude_effects: dict[str, Effect] = field(default_factory=dict)
    # By factor and level, and for two factors that interact by "a,b" and their levels joined in the same way.
    groups: dict[str, dict[str, ObservedGroup]] = field(default_factory=dict)
    cell_means: dict[str, dict[str, FittedValue]] = field(default_factory=dict)
    contrasts: dict[str, dict[str, Contrast]] = field(default_factory=dict)
    contrast_sets: dict[str, ContrastSet] = field(default_factory=dict)
    simple_slopes: dict[str, dict[str, SimpleSlopes]] = field(default_factory=dict)
    marginal_means: dict[str, dict[str, FittedValue]] = field(default_factory=dict)
    # For an outcome with several categories: by predictor, by its level or position, and by category.
    probabilities: dict[str, dict[str, dict[str, FittedValue]]] = field(default_factory=dict)
    probed_values: dict[str, dict[str, float]] = field(default_factory=dict)  # the numbers at those positions
    # Of a multinomial model: by curved predictor and by category.
    category_curves: dict[str, dict[str, tuple[Waypoint, ...]]] = field(default_factory=dict)
    predictions: tuple[Prediction, ...] = ()
    robustness: dict[str, Refit] = field(default_factory=dict)


def deciding_p(found: Coefficient | Effect) -> float | None:
    if isinstance(found, Contrast) and found.p_adjusted is not None:
        return found.p_adjusted
    return found.test.p if found.test else None


def ratio_of(found: Estimate) -> Ratio:
    limits = (_exp(found.ci.low), _exp(found.ci.high)) if found.ci else (None, None)
    return Ratio(_exp(found.estimate), *limits)


def _exp(value: float) -> float:
    return math.exp(value) if value < _LARGEST_EXPONENT else math.inf


_Estimated = TypeVar("_Estimated", bound=Coefficient)


def rescaled(found: _Estimated, step: float) -> _Estimated:
    """For a step in its predictor."""
    ci = found.ci and replace(found.ci, low=found.ci.low * step, high=found.ci.high * step)
    found = replace(found, estimate=found.estimate * step, se=found.se * step, ci=ci)
    return replace(found, ratio=found.ratio and ratio_of(found))
