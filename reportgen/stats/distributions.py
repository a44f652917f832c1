"""Tests and quantiles from scipy.special, which imports in a fraction of the time of scipy.stats."""

import math
from collections.abc import Callable

from scipy import special

from reportgen.stats.results import Interval, NotConverged, Test

# Past this noncentrality the series is slow, and Patnaik's approximation moves a limit by under 1e-6.
_EXACT_NONCENTRALITY = 1e6


def t_test(value: float, df: int | None) -> Test:
    """Two-sided. Without degrees of freedom it is a z test."""
    if df is None:
        return Test("z", float(value), (), float(2 * special.ndtr(-abs(value))))
    return Test("t", float(value), (df,), float(2 * special.stdtr(df, -abs(value))))


def f_test(value: float, numerator: int, denominator: int) -> Test:
    value = max(float(value), 0.0)
    return Test("F", value, (numerator, denominator), float(special.fdtrc(numerator, denominator, value)))


def chi2_test(value: float, df: int) -> Test:
    value = max(float(value), 0.0)
    return Test("chi2", value, (df,), float(special.chdtrc(df, value)))


def critical_value(level: float, df: int | None = None) -> float:
    upper = (1 + level) / 2
    return float(special.ndtri(upper) if df is None else special.stdtrit(df, upper))


def r2_interval(test: Test, n: int, level: float) -> Interval:
    """Limits from the noncentral F, at 1 − 2α so that they exclude zero just when the F test rejects."""
    numerator, denominator = test.df

    def exact(noncentrality: float) -> float:
        probability = float(special.ncfdtr(numerator, denominator, noncentrality, test.value))
        return patnaik(noncentrality) if math.isnan(probability) else probability  # NaN far in the tail

    def patnaik(noncentrality: float) -> float:
        mean = numerator + noncentrality
        df = mean**2 / (mean + noncentrality)
        return float(special.fdtr(df, denominator, test.value * numerator / mean))

    def limit(probability: float) -> float:
        cdf = exact if test.value * numerator < _EXACT_NONCENTRALITY else patnaik
        if cdf(0) <= probability:
            return 0.0
        high = test.value * numerator + 10
        while cdf(high) > probability:
            high *= 2
        noncentrality = find_root(lambda value: cdf(value) - probability, 0, high)
        return noncentrality / (noncentrality + n)

    return Interval(limit(level), limit(1 - level), round(2 * level - 1, 12), "noncentral F")


def find_root(function: Callable[[float], float], low: float, high: float, precision: float = 1e-13) -> float:
    """The root within a bracket, by the Illinois method. Importing scipy.optimize would slow every build."""
    at_low, at_high = function(low), function(high)
    tolerance = precision * abs(high - low)
    for _ in range(300):
        if at_high == 0 or abs(high - low) <= max(tolerance, 4 * math.ulp(high)):
            return high
        middle = high - at_high * (high - low) / (at_high - at_low)
        if not min(low, high) < middle < max(low, high):
            middle = (low + high) / 2
        at_middle = function(middle)
        if at_middle * at_high < 0:
            low, at_low = high, at_high
        else:
            at_low /= 2
        high, at_high = middle, at_middle
    raise NotConverged
