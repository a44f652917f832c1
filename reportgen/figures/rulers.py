"""One axis as it is printed: its line, ticks, tick labels and title, and the margin that they take."""

from dataclasses import dataclass

import numpy as np

from reportgen.figures.fonts import text_width
from reportgen.figures.scales import Scale
from reportgen.figures.scene import Box, CrowdedError, Mark, Stroke
from reportgen.figures.text import Block, wrap
from reportgen.figures.ticks import number_ticks

TICK = 3
TICK_TO_LABEL = 2.5
LABEL_TO_TITLE = 5
SMALLEST_TEXT = 8
NO_TEXT = Block((), 0)


@dataclass(frozen=True)
class Sizes:
    tick: float
    title: float
    overhang: float  # how far text may reach past the ends of an axis
    drop: float = 0  # how far a long vertical title may run below its frame


@dataclass(frozen=True)
class Ruler:
    vertical: bool
    ticks: tuple[tuple[float, Block], ...] = ()  # by distance from the bottom left corner
    title: Block = NO_TEXT
    turned: bool = False  # the tick labels of a horizontal ruler read upwards

    @property
    def tick_depth(self) -> float:
        sideways = self.vertical or self.turned
        depths = [label.width if sideways else label.height for _, label in self.ticks]
        return TICK + TICK_TO_LABEL + max(depths) if depths else 0

    @property
    def title_depth(self) -> float:
        return LABEL_TO_TITLE + self.title.height if self.title.lines else 0

    def marks(self, frame: Box, tick_depth: float) -> list[Mark]:
        """`tick_depth` is the deepest in the panel's row or column, so that their titles line up."""
        left, top, right, bottom = frame
        pen_up, start, away = (np.nan, np.nan), TICK + TICK_TO_LABEL, tick_depth + LABEL_TO_TITLE
        marks: list[Mark] = []
        if self.vertical:
            path = [(left, top), (left, bottom + 0.35)]
            for place, label in self.ticks:
                path += [pen_up, (left, bottom - place), (left - TICK, bottom - place)]
                marks += label.at(left - start, bottom - place, 1, 0.5)
            middle = max((top + bottom) / 2, top + self.title.width / 2 - 2)
            marks += self.title.at(left - away, middle, 0.5, 1, turned=True)
        else:
            path = [(left, bottom), (right, bottom)]
            for place, label in self.ticks:
                path += [pen_up, (left + place, bottom), (left + place, bottom + TICK)]
                along, across = (1, 0.5) if self.turned else (0.5, 0)
                marks += label.at(left + place, bottom + start, along, across, self.turned)
            marks += self.title.at((left + right) / 2, bottom + away, 0.5, 0)
        return [Stroke(np.array(path), 0.7), *marks]


def vertical_ruler(scale: Scale, length: float, sizes: Sizes, cell_width: float, ticked: bool) -> Ruler:
    title = wrap(scale.axis.label, sizes.title, length + 4 + sizes.drop)
    if not ticked:
        return Ruler(True, (), title)
    if scale.axis.categories:
        return Ruler(True, _stacked(scale, length, sizes, 0.42 * cell_width, 0.72 * cell_width), title)
    return Ruler(True, _sideways_numbers(scale, length, sizes), title)


def horizontal_ruler(scale: Scale, length: float, sizes: Sizes) -> Ruler:
    title = wrap(scale.axis.label, sizes.title, length + 2 * sizes.overhang)
    if names := scale.axis.categories:
        slot = length / len(names)
        for size in (sizes.tick, SMALLEST_TEXT):
            labels = [wrap(name, size, slot - 5) for name in names]
            if all(label.width < slot - 2 and _reads_well(label, slot) for label in labels):
                return Ruler(False, _at_categories(scale, length, labels), title)
        return Ruler(False, _stacked(scale, length, sizes, 100, 320), title, turned=True)
    gap = min(sizes.tick, length / 8)
    ticks = number_ticks(scale, length, lambda text: text_width(text, sizes.tick), gap, sizes.overhang)
    if len(ticks) < 2 and len(turned := _sideways_numbers(scale, length, sizes)) > len(ticks):
        return Ruler(False, turned, title, turned=True)
    return Ruler(False, tuple((place, Block((text,), sizes.tick)) for place, text in ticks), title)


def _reads_well(label: Block, slot: float) -> bool:
    return len(label.lines) <= 7 and (slot > 70 or not label.splits_words)


def _sideways_numbers(scale: Scale, length: float, sizes: Sizes) -> tuple[tuple[float, Block], ...]:
    ticks = number_ticks(scale, length, lambda _: sizes.tick, sizes.tick / 2, min(sizes.overhang, 5))
    return tuple((place, Block((text,), sizes.tick)) for place, text in ticks)


def _stacked(
    scale: Scale, length: float, sizes: Sizes, narrow: float, wide: float
) -> tuple[tuple[float, Block], ...]:
    """Category labels across the axis, in the narrowest column that keeps each within its slot."""
    slot = length / len(scale.axis.categories)
    for width in np.linspace(narrow, wide, 6).tolist():
        for size in (sizes.tick, SMALLEST_TEXT):
            labels = [wrap(name, size, width) for name in scale.axis.categories]
            # Wrapped labels need space between them to be told apart; single lines need only not touch.
            if all(b.height + 3 <= slot if len(b.lines) > 1 else 0.94 * size <= slot for b in labels):
                return _at_categories(scale, length, labels)
    raise CrowdedError


def _at_categories(scale: Scale, length: float, labels: list[Block]) -> tuple[tuple[float, Block], ...]:
    places = scale.share(np.arange(len(labels), dtype=float)) * length
    return tuple(zip(places.tolist(), labels, strict=True))
