"""Ways in which a number can differ from its result and still be right. Such numbers are unmatched, never stale."""

import re

from reportgen.manuscript.evidence import is_far
from reportgen.manuscript.notation import INTERVALS, P_VALUES
from reportgen.manuscript.readings import Reading

_REVERSIBLE = ("b", "β", "d", "t", "z")  # the sign of a correlation is never a matter of choice
_IN_UNITS = ("b", "β", "OR")
_POWERS_OF_TEN = [10.0**power for power in range(-6, 7)]
_STANDARDISED = re.compile(r"\bSDs?\b|standard deviation|standardi[sz]ed")
_CORRECTED = re.compile(
    r"\b(bonferroni|holm|tukey|sidak|šidák|fdr|corrected|multiple (comparisons|testing))\b", re.I
)
_CENTRAL_SHARE = 0.25  # of an interval's width, either side of its estimate


def outdated_readings(readings: list[Reading], sentence: str) -> list[Reading]:
    """Those readings of one claim that differ with no good reason."""
    if not readings or any(map(_has_corrected_df, readings)):
        return []
    head = readings[0]
    interval = next((each for each in readings if each.statistic.symbol in INTERVALS), None)
    if _is_of_something_else(head) or _is_restated(head, interval, sentence):
        return []
    return [
        reading
        for reading in readings
        if not reading.agrees
        and not (head.agrees and _is_of_something_else(reading))
        and not _is_corrected_p(reading, sentence)
        and not (interval and _is_another_number(reading, interval))
    ]


def _has_corrected_df(reading: Reading) -> bool:
    """As by Welch or Greenhouse and Geisser, where the result's are whole."""
    if reading.statistic.symbol != "df" or any(df % 1 for df in reading.current):
        return False
    return any(df.value % 1 for df in reading.statistic.numbers)


def _is_of_something_else(reading: Reading) -> bool:
    return reading.statistic.symbol in INTERVALS and not any(reading.agreements) and is_far(reading)


def _is_restated(head: Reading, interval: Reading | None, sentence: str) -> bool:
    """A difference the other way round, or an effect in other units. Its interval then changes with it."""
    symbol, printed, value = head.statistic.symbol, head.statistic.numbers[0], head.current[0]
    if head.agrees or (interval and not _surrounds(interval, printed.value)):
        return False
    if symbol in _REVERSIBLE and printed.agrees(-value):
        return True
    if symbol == "OR" and value and printed.agrees(1 / value):
        return True
    if symbol not in _IN_UNITS:
        return False
    if interval:
        return is_far(head) and not any(interval.agreements)
    return any(printed.agrees(value * power) for power in _POWERS_OF_TEN) or bool(
        _STANDARDISED.search(sentence)
    )


def _surrounds(interval: Reading, value: float) -> bool:
    low, high = interval.statistic.numbers
    return low.value <= value <= high.value


def _is_corrected_p(reading: Reading, sentence: str) -> bool:
    is_larger = reading.statistic.numbers[0].value > reading.current[0]
    return reading.statistic.symbol in P_VALUES and is_larger and bool(_CORRECTED.search(sentence))


def _is_another_number(reading: Reading, interval: Reading) -> bool:
    """A number without a symbol was only guessed to be the interval's estimate."""
    gap = abs(reading.statistic.numbers[0].value - reading.current[0])
    width = interval.current[1] - interval.current[0]
    return reading.statistic.symbol == "estimate" and gap > _CENTRAL_SHARE * width
