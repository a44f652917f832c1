"""Which of matplotlib's ticks an axis has room for, and how their labels are written."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from matplotlib.ticker import FixedLocator, Formatter, Locator, LogLocator, MaxNLocator

from reportgen.figures.lettering import SMALLEST, Lettering
from reportgen.figures.plot import Axis

OVERHANG = 6  # points by which a label may pass the end of its axis
_NARROW_LOG = 10  # a smaller ratio of the limits may not hold three of 1, 2 and 5
_STEPS = ([1, 2, 5, 10], [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])  # a very short axis may need the odd ones
_FINE_DIGITS = [(1, 1.5, 2, 3, 4, 5, 7), (1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5, 7), (1, 2, 3, 5)]
_MOST_DIGITS = 12
_CATEGORY_GAP = 5
_MOST_LINES = 5  # of a category's label below the axis; a longer one is turned


class PlainNumbers(Formatter):
    """Numbers written out in full, with no offset or power of ten in the corner."""

    def __init__(self, commas: bool) -> None:
        self.commas = "," if commas else ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._written(x, x)

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        steps = np.diff(values)
        even = len(steps) > 1 and np.allclose(steps, steps[0], rtol=0.01, atol=0)
        return [self._written(value, steps[0] if even else value) for value in values]

    def _written(self, value: float, step: float) -> str:
        digits, power = f"{step:.{_MOST_DIGITS if step == value else 1}e}".split("e")
        if value and abs(int(power)) > _MOST_DIGITS:
            return f"{value:.{_MOST_DIGITS}g}".replace("-", "−")
        decimals = max(0, len(digits.partition(".")[2].rstrip("0")) - int(power))
        return f"{value:z{self.commas}.{decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class Ticks:
    labels: Sequence[str] = ()
    size: float = SMALLEST
    sideways: bool = False  # the labels run across the axis, not along it
    locator: Locator | None = None  # of numbers

    def depth(self, lettering: Lettering) -> float:
        """How far the ticks and their labels reach from the axis."""
        measure = lettering.width if self.sideways else lettering.height
        return max((measure(label, self.size) + 6 for label in self.labels), default=0)


def number_ticks(axis: Axis, length: float, size: float, lettering: Lettering, sideways: bool) -> Ticks:
    """The finest round numbers that stay apart: turned if they must be, and a single one at worst."""
    assert axis.limits
    scale = np.log10 if axis.log else np.asarray
    start, end = scale(axis.limits)
    most = min(9, max(5, round(length / 32) + 1))
    lone = Ticks()
    for locator in _locators(axis, most):
        values = np.asarray(locator.tick_values(*axis.limits))
        labels = np.array(PlainNumbers(not axis.plain).format_ticks(values.tolist()))
        places = (scale(values) - start) / (end - start) * length
        inside = np.flatnonzero((places > -0.01) & (places < length + 0.01))
        if isinstance(locator, MaxNLocator) and len(inside) == len(values) - 2:
            locator.set_params(prune="both")  # matplotlib would make the ticks beyond the ends too
        values, labels, places = values[inside], labels[inside], places[inside]
        halves = np.array([size if sideways else lettering.width(label, size) for label in labels]) / 2
        kept = halves - OVERHANG <= np.minimum(places, length - places)
        apart = np.diff(places[kept]) >= halves[kept][1:] + halves[kept][:-1] + 0.7 * size
        if 1 < kept.sum() <= most and apart.all():
            locator = locator if kept.all() else FixedLocator(values[kept].tolist())
            return Ticks(labels[kept].tolist(), size, sideways, locator)
        if kept.any():
            lone = Ticks(labels[kept][:1].tolist(), size, sideways, FixedLocator(values[kept][:1].tolist()))
    return lone if sideways else number_ticks(axis, length, size, lettering, sideways=True)


def _locators(axis: Axis, most: int) -> Iterator[Locator]:
    assert axis.limits
    low, high = axis.limits
    if axis.log and _NARROW_LOG / 4 < high / low < _NARROW_LOG * 1.4:  # even steps would crowd at the top
        yield from (LogLocator(subs=digits, numticks=99) for digits in _FINE_DIGITS)
    if not axis.log or high < _NARROW_LOG * low:
        for steps, bins in product(_STEPS, range(most, 0, -1)):
            yield MaxNLocator(bins, steps=steps, integer=axis.whole, min_n_ticks=1)
    if axis.log:
        if math.log10(high) - math.log10(low) < most:
            yield from (LogLocator(subs=digits, numticks=99) for digits in [(1, 2, 5), (1, 3)])
        yield from (LogLocator(numticks=count) for count in range(most, 1, -1))


def category_ticks(axis: Axis, length: float, size: float, lettering: Lettering) -> Ticks | None:
    """For an x axis: level if whole words fit, otherwise turned, and None if even those would touch."""
    slot = length / len(axis.categories)
    for smaller in (size, SMALLEST):
        labels = [lettering.wrap(name, smaller, slot - _CATEGORY_GAP) for name in axis.categories]
        whole = slot > 8 * size or level_length(axis, smaller, lettering) <= length
        if whole and all(label.count("\n") < _MOST_LINES for label in labels):
            return Ticks(labels, smaller)
    for room in (100, 160, 240, 400):
        labels = [lettering.wrap(name, SMALLEST, room) for name in axis.categories]
        if slot_for(labels, SMALLEST, lettering) <= slot:
            return Ticks(labels, SMALLEST, sideways=True)
    return None


def level_length(axis: Axis, size: float, lettering: Lettering) -> float:
    """The shortest x axis on which the categories' words fit side by side."""
    words = (word for name in axis.categories for word in name.replace("-", "- ").split())
    widest = max((lettering.width(word, size) for word in words), default=0)
    return len(axis.categories) * (widest + _CATEGORY_GAP)


def slot_for(labels: Sequence[str], size: float, lettering: Lettering) -> float:
    """The least distance between sideways labels. Those of several lines need a gap to be told apart."""
    return max(lettering.height(label, size) + 2 if "\n" in label else size for label in labels)
