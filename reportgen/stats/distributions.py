"""Tests and quantiles from scipy.special, which imports in a fraction of the time of scipy.stats."""

from scipy import special

from reportgen.stats.results import Test


def _whole(df: float) -> int | float:
    return int(df) if df == int(df) else float(df)


def t_test(value: float, df: float | None) -> Test:
    """Two-sided. Without degrees of freedom it is a z test."""
    if df is None:
        return Test("z", float(value), (), float(2 * special.ndtr(-abs(value))))
    return Test("t", float(value), (_whole(df),), float(2 * special.stdtr(df, -abs(value))))


def f_test(value: float, numerator: float, denominator: float) -> Test:
    value = max(float(value), 0.0)
    p = float(special.fdtrc(numerator, denominator, value))
    return Test("F", value, (_whole(numerator), _whole(denominator)), p)


def chi2_test(value: float, df: int) -> Test:
    value = max(float(value), 0.0)
    return Test("chi2", value, (df,), float(special.chdtrc(df, value)))


def critical_value(level: float, df: float | None = None) -> float:
    upper = (1 + level) / 2
    return float(special.ndtri(upper) if df is None else special.stdtrit(df, upper))
