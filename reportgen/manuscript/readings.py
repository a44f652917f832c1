"""Sets a claim beside a finding: what each of its numbers would be if it were about that finding."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.manuscript.claims import Claim, Quotation
from reportgen.manuscript.findings import Finding, Interval
from reportgen.manuscript.notation import INTERVALS, Statistic

_UNSIGNED = ("t", "z", "d")  # often printed without their sign
_LARGEST_EXPONENT = 700
_ONE_SIDED = re.compile(r"one[- ](tailed|sided)", re.I)


@dataclass(frozen=True)
class Reading:
    statistic: Statistic
    current: tuple[float, ...]

    @property
    def agreements(self) -> list[bool]:
        return [
            number.agrees(value) for number, value in zip(self.statistic.numbers, self.current, strict=True)
        ]

    @property
    def agrees(self) -> bool:
        return all(self.agreements)

    @property
    def distance(self) -> tuple[int, float]:
        gaps = (
            abs(number.value - value)
            for number, value in zip(self.statistic.numbers, self.current, strict=True)
        )
        return self.agreements.count(False), sum(gaps)


def read_claim(claim: Claim, quotation: Quotation, finding: Finding) -> list[Reading]:
    """Without the statistics that the finding does not have, and empty if it lacks the leading one."""
    readings, estimate = [], None
    for statistic in claim.statistics:
        if statistic.symbol in INTERVALS:
            options = dict(_intervals(statistic, claim, quotation, finding))
            reading = _nearest(statistic, list(options))
            estimate = options[reading.current] if reading else None
        elif statistic.symbol == "estimate":
            reading = None if estimate is None else Reading(statistic, (estimate,))
        else:
            reading = _nearest(statistic, list(_values(statistic, quotation, finding)))
        if reading:
            readings.append(reading)
        elif statistic is claim.head:
            break
    return readings


def may_agree(claim: Claim, quotation: Quotation, finding: Finding) -> bool:
    """A quick look at the first number, on which most findings fail."""
    head = claim.head
    return head.symbol in INTERVALS or any(
        head.numbers[0].agrees(values[0]) for values in _values(head, quotation, finding)
    )


def _nearest(statistic: Statistic, options: list[tuple[float, ...]]) -> Reading | None:
    readings = [Reading(statistic, option) for option in options if len(option) == len(statistic.numbers)]
    if len(readings) == 1:
        return readings[0]
    return min(readings, key=lambda reading: reading.distance, default=None)


def _values(statistic: Statistic, quotation: Quotation, finding: Finding) -> Iterator[tuple[float, ...]]:
    symbol, printed = statistic.symbol, statistic.numbers[0]
    factor = 100 if statistic.percent and "R2" in symbol else 1
    yield from (
        (factor * value,) for value in finding.loose.get(symbol, ()) if printed.agrees(factor * value)
    )
    if symbol not in finding.values or (statistic.percent and factor == 1):
        return
    value, *others = finding.values[symbol]
    yield (factor * value, *others)
    restated = []
    if symbol in _UNSIGNED and printed.value > 0:
        yield (abs(value),)
    elif symbol in ("b", "SE"):
        restated = [value * step for step in quotation.steps]
    elif symbol == "OR" and value > 0:
        restated = [_exp(math.log(value) * step) for step in quotation.steps]
    elif symbol == "p":
        if "adjusted p" in finding.values:
            yield finding.values["adjusted p"]
        if _ONE_SIDED.search(quotation.sentence):
            yield from ((value / 2,), (1 - value / 2,))
    yield from ((value,) for value in restated if printed.agrees(value))


def _intervals(
    statistic: Statistic, claim: Claim, quotation: Quotation, finding: Finding
) -> Iterator[tuple[tuple[float, ...], float]]:
    """Limits, each pair with its estimate."""
    for interval in finding.intervals:
        same_level = None in (statistic.level, interval.level) or math.isclose(
            statistic.level or 0, interval.level or 0
        )
        if interval.kind != statistic.symbol or not same_level:
            continue
        is_free = statistic is claim.head
        for index, (estimate, *limits) in enumerate(
            _restatements(interval, statistic.percent, quotation.steps)
        ):
            ordered = tuple(sorted(limits))
            agreements = Reading(statistic, ordered).agreements
            # After "b = ..." the interval should be that of b. Any other is accepted only on its own evidence.
            is_own, fits_head = interval.of == claim.head.symbol, claim.head.numbers[0].agrees(estimate)
            if is_free or (is_own and index == 0) or all(agreements) or (is_own and fits_head):
                yield ordered, estimate


def _restatements(interval: Interval, percent: bool, steps: tuple[float, ...]) -> Iterator[list[float]]:
    """An estimate and its limits as a sentence may tell them: for a step, as a decrease, as a ratio or a percentage."""
    numbers = [interval.estimate, *interval.limits]
    if interval.of not in ("b", "OR") or (interval.of == "OR" and min(numbers) <= 0):
        yield [100 * number if percent else number for number in numbers]
        return
    linear = [math.log(number) for number in numbers] if interval.of == "OR" else numbers
    for step in steps:
        for direction in (1, -1):
            changes = [direction * step * number for number in linear]
            if interval.of == "b":
                yield [100 * change if percent else change for change in changes]
            # The outcome may be a logarithm to any of these bases.
            for base in (math.e, 2, 10) if interval.of == "b" else (math.e,):
                ratios = [_exp(change * math.log(base)) for change in changes]
                if percent:
                    yield [100 * (ratio - 1) for ratio in ratios]
                    yield [100 * (1 - ratio) for ratio in ratios]
                elif interval.of == "OR" or base == math.e:
                    yield ratios


def _exp(value: float) -> float:
    return math.exp(min(value, _LARGEST_EXPONENT))
