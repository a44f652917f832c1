"""Numbers as APA 7 prints them. docs/report.md lists the rules."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
DASH = "—"  # in a table, for a value that does not exist

_WIDE = Context(prec=700)
_MOST_DECIMALS = 120
_MOST_EXTRA_DECIMALS = 3
_LARGEST_RATIO = 1e6
_FEWEST_UNITS = 4  # of the last digit, that an interval spans
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def rounded(value: float, decimals: int) -> Decimal:
    """Halves go away from zero, as typed: fourteen digits drop the binary noise that makes 2.675 less."""
    typed = Decimal(f"{value:.14g}" if abs(value) < 1e9 else repr(float(value)))
    return typed.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP, _WIDE)


def fixed(value: float, decimals: int) -> str:
    number = rounded(value, decimals)
    return f"{MINUS if number < 0 else ''}{number.copy_abs():,f}"


def bounded(value: float, decimals: int) -> str:
    """For a statistic that cannot exceed 1, which has no leading zero."""
    text = fixed(value, decimals)
    return text.replace("0.", ".", 1) if text.lstrip(MINUS).startswith("0.") else text


def short_of_one(value: float, least: int) -> int:
    """The decimals at which an imperfect correlation or fit does not print as perfect."""
    return next((decimals for decimals in range(least, 9) if abs(rounded(value, decimals)) != 1), least)


def short_of_zero(value: float, least: int) -> int:
    return next((decimals for decimals in range(least, 9) if rounded(value, decimals)), least)


def as_typed(value: float) -> str:
    """A setting or a level, with the digits that it needs and no more."""
    return fixed(value, max(0, -int(Decimal(f"{value:.12g}").as_tuple().exponent)))


def total(value: float) -> str:
    return fixed(value, decimals_for(value, 0, digits=3) if round(value, 6) % 1 else 0)


def count_in_words(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else f"{count:,}"


def p_value(p: float, alpha: float) -> str:
    """Such as .039 or < .001. It never rounds to or across α."""
    if p < 0.001 and p < alpha:
        return "< .001"
    if p >= 0.9995:
        return "> .999"
    threshold = Decimal(f"{alpha:.12g}")
    for decimals in range(3, 12):
        printed = rounded(p, decimals)
        if printed and (printed < threshold if p < alpha else printed > threshold or p == alpha):
            break
    return bounded(p, decimals)


def weight(value: float) -> str:
    return "< .001" if value < 0.001 else "> .999" if value >= 0.9995 else bounded(value, 3)


def share(value: float) -> str:
    """A proportion as a percentage, never 0.0% or 100.0% unless it is exactly that."""
    if 1e-12 < value < 0.0005:
        return "less than 0.1%"
    return "more than 99.9%" if 0.9995 <= value < 1 else f"{fixed(100 * value, 1)}%"


def rate(value: float) -> str:
    """As `share`, with two digits for a rare event."""
    return f"{fixed(100 * value, decimals_for(100 * value, 1))}%" if 0 < value < 0.01 else share(value)


def decimals_for(size: float, least: int, digits: int = 2) -> int:
    """Enough decimals to show this many significant digits of a quantity."""
    if not size or not math.isfinite(size):
        return least
    return min(max(least, digits - 1 - math.floor(math.log10(abs(size)))), _MOST_DECIMALS)


def is_negligible(estimate: float, limits: tuple[float, ...], null: float) -> bool:
    """Whether it is all but null beside its interval."""
    values = [value for value in (estimate, *limits) if math.isfinite(value)]
    return abs(estimate - null) <= (max(values, default=0) - min(values, default=0)) / 20


def with_limits(estimate: float, limits: tuple[float, ...], decimals: int, null: float) -> list[str]:
    """An estimate and its limits. Only an estimate that is negligible may print as the null."""
    is_null = is_negligible(estimate, limits, null) and rounded(estimate, decimals) == null
    text = fixed(estimate, decimals) if is_null else telling(estimate, decimals, null)
    return [text, *(telling(limit, decimals, null) for limit in limits)]


def shared_decimals(estimate: float, limits: tuple[float, ...], least: int, null: float = 0) -> int:
    """The decimals at which an estimate and its limits differ from each other, and it from the null value."""
    values = [value for value in (estimate, *limits) if math.isfinite(value)]
    width = max(values, default=0) - min(values, default=0)
    decimals = least
    while width > 1e-12 * abs(estimate) and decimals < _MOST_DECIMALS:
        if len({rounded(value, decimals) for value in values}) == len(set(values)):
            break
        decimals += 1
    if (
        math.isfinite(estimate)
        and not is_negligible(estimate, limits, null)
        and (decimals > least or rounded(estimate, least) == null)
    ):
        is_precise = not null and abs(estimate) > width / 2
        decimals = decimals_for(estimate - null, decimals, digits=2 if is_precise else 1)
    is_coarse = (
        not null and decimals == least > 1 and 1e-12 * abs(estimate) < width < _FEWEST_UNITS * 10.0**-least
    )
    return decimals + is_coarse


def column_decimals(values: Iterable[tuple[float, tuple[float, ...]]], least: int, null: float) -> int:
    """Past one extra decimal it follows the typical estimate, and the rest take theirs alone."""
    counts = sorted(shared_decimals(value, limits, least, null) for value, limits in values) or [least]
    most = min(max(least + 1, counts[len(counts) // 2]), least + _MOST_EXTRA_DECIMALS)
    return max((count for count in counts if count <= most), default=least)


def telling(value: float, decimals: int, null: float = 0) -> str:
    """With digits added until the value differs from the null, unless it is the null."""
    if null and not 1 / _LARGEST_RATIO <= value <= _LARGEST_RATIO:
        return f"> {fixed(_LARGEST_RATIO, 0)}" if value > 1 else f"< {fixed(1 / _LARGEST_RATIO, 6)}"
    while (
        abs(value - null) > 1e-13 * null
        and rounded(value, decimals) in (null, 0)
        and decimals < _MOST_DECIMALS
    ):
        decimals += 1
    return fixed(value, decimals)
