"""Round numbers along an axis, written out in full and spaced so that they never collide."""

import math
from collections.abc import Callable, Iterator
from decimal import Context, Decimal, localcontext
from itertools import combinations, pairwise

import numpy as np

from reportgen.figures.scales import Scale

Tick = tuple[float, str]  # distance from the start of the axis, and label


def number_ticks(
    scale: Scale, length: float, room: Callable[[str], float], gap: float, overhang: float
) -> list[Tick]:
    """The finest set of round numbers that fits, or failing that a single one.

    `room` gives a label's extent along the axis, and `overhang` how far it may reach past either end.
    """
    most = min(9, max(4, round(length / 28) + 1))
    lone: list[Tick] = []
    with localcontext(Context()):
        for values in _log_choices(scale) if scale.axis.log else _linear_choices(scale.low, scale.high):
            if len(values) > most:
                continue
            places = (scale.share(np.array(values, float)) * length).tolist()
            ticks = [
                (place, label)
                for place, label in zip(places, map(_written, values), strict=True)
                if room(label) / 2 - overhang <= min(place, length - place)
            ]
            spaced = all(b - a >= (room(one) + room(two)) / 2 + gap for (a, one), (b, two) in pairwise(ticks))
            if spaced and len(ticks) > 1:
                return ticks
            if ticks and not lone:
                lone = [min(ticks, key=lambda tick: len(tick[1]))]
    return lone


def _linear_choices(low: float, high: float) -> Iterator[list[Decimal]]:
    finest = math.floor(math.log10(high - low)) - 1
    steps = [Decimal(digit).scaleb(power) for power in (finest, finest + 1) for digit in (1, 2, 5)]
    choices = []
    for step in steps:
        first, last = math.ceil(low / float(step) - 1e-6), math.floor(high / float(step) + 1e-6)
        choices.append([multiple * step for multiple in range(first, last + 1)])
    yield from choices
    # A short axis may have room for two labels only, far apart.
    for values in reversed([values for values in choices if len(values) <= 10]):
        yield from map(list, sorted(combinations(values, 2), key=lambda pair: pair[0] - pair[1]))


def _log_choices(scale: Scale) -> Iterator[list[Decimal]]:
    low, high = scale.low - 1e-9, scale.high + 1e-9
    if high - low < 0.8:  # too narrow to hold three of 1, 2, 5
        yield from ([v for v in values if v > 0] for values in _linear_choices(10**scale.low, 10**scale.high))
    decades = range(math.floor(low), math.ceil(high) + 1)
    patterns = [((1, 2, 5), 1), ((1, 3), 1), *(((1,), every) for every in (1, 2, 3, 4, 6, 9, 12))]
    for digits, every in patterns:  # near separation, limits run to powers too long to write out
        yield [
            Decimal(digit).scaleb(decade)
            for decade in decades
            if decade % every == 0 and (abs(decade) <= 12 or not low < 0 < high)
            for digit in digits
            if low <= decade + math.log10(digit) <= high
        ]


def _written(value: Decimal) -> str:
    return f"{value:,f}".replace("-", "−")
