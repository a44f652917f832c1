"""The vocabulary that every estimate and test is reported in, and the ways in which a fit can fail."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    level: float
    method: str


@dataclass(frozen=True)
class Test:
    """`name` is t, F, z, chi2, W, exact or bootstrap. The last two are read by their p value alone."""

    name: str
    value: float
    df: tuple[int | float, ...]  # whole ones are ints
    p: float


@dataclass(frozen=True)
class Estimate:
    """A perfect fit leaves no error to infer from, so it has no interval and no test."""

    estimate: float
    se: float
    ci: Interval | None
    test: Test | None


class Inestimable(Exception):
    """The data do not determine what was asked for."""


class Aliased(Inestimable):
    """These design columns, counted without the intercept, are linearly dependent."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__(columns)
        self.columns = columns


class NotConverged(Inestimable):
    """The likelihood has no finite maximum, or it was not found."""


class NoOverdispersion(Inestimable):
    """The negative binomial likelihood rises all the way to the Poisson limit."""


class TooManyParameters(Inestimable):
    """With the outcome's categories, the model has this many."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.count = count


class IndispensableUnit(Inestimable):
    """The model cannot be fitted without this row or cluster, which a leave-one-out method requires."""

    def __init__(self, unit: int) -> None:
        super().__init__(unit)
        self.unit = unit


class ResamplesFailed(Inestimable):
    """Too many bootstrap resamples had no estimate."""


class ResamplesDiverged(Inestimable):
    """So many bootstrap resamples had an infinite estimate that a limit cannot be placed."""
