"""Where a plot's panels stand, with margins as deep as their labels. Lengths are in points.

matplotlib's layout engines would find this by drawing the figure twice more, and cannot wrap a label.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from reportgen.errors import refusal
from reportgen.figures.lettering import SMALLEST, Lettering
from reportgen.figures.plot import Axis, Bars, Estimates, Panel, Plot
from reportgen.figures.ticks import OVERHANG, Ticks, category_ticks, level_length, number_ticks, slot_for

EDGE = 2
LABEL_GAP = 4
_TITLE_GAP = 8
_SHORTEST_AXIS = 36
_MARKER_ROOM = 9


@dataclass(frozen=True)
class Side:
    """An axis as it is printed."""

    ticks: Ticks
    label: str
    offset: float = 0  # of the label from the axis


@dataclass(frozen=True)
class Frame:
    panel: Panel
    left: float
    top: float
    width: float
    height: float
    x: Side
    y: Side
    title: str


@dataclass(frozen=True)
class Arrangement:
    frames: list[Frame]
    width: float
    height: float
    label_size: float


def arrange(plot: Plot, lettering: Lettering, width: float, most_height: float) -> Arrangement:
    """A crowded plot is set tighter, and failing that larger than the page, to be scaled down. None is cut."""
    for step, squeeze in product(range(45), (1, 0.85, 0.7)):
        zoom = 1.06**step
        found = _Grid(plot, lettering, width * zoom, squeeze).arranged()
        if found and found.height <= most_height * zoom:
            return found
    raise refusal("A figure has more text than can fit on a page.", "Use fewer categories or shorter labels.")


class _Grid:
    def __init__(self, plot: Plot, lettering: Lettering, width: float, squeeze: float) -> None:
        self.plot, self.lettering, self.width, self.squeeze = plot, lettering, width, squeeze
        self.panels = {divmod(i, plot.columns): panel for i, panel in enumerate(plot.panels) if panel}
        self.rows = sorted({row for row, _ in self.panels})
        self.columns = sorted({column for _, column in self.panels})
        self.square = plot.matrix or all(panel.square for panel in self.panels.values())
        self.tick_size = 9 if len(self.panels) == 1 and squeeze == 1 else SMALLEST
        self.label_size = self.tick_size + 1 if len(self.columns) < 5 and squeeze == 1 else SMALLEST

    def arranged(self, height: float | None = None) -> Arrangement | None:
        height = height or self._frame_height()
        gap_x, gap_y = (OVERHANG * 1.5,) * 2 if self.plot.matrix else (16, 12)
        ys = {at: self._y_side(at, height) for at in self.panels}
        lefts = self._margins(ys, 1)
        fixed = 2 * EDGE + sum(lefts.values()) + gap_x * (len(self.columns) - 1) + OVERHANG
        across = (self.width - fixed) / len(self.columns)
        if across < (_SHORTEST_AXIS if self.square else 2 * _SHORTEST_AXIS):
            return None
        if across < height and (self.plot.matrix or any(panel.square for panel in self.panels.values())):
            return self.arranged(across - 0.01)
        across = height if self.square else across
        shares = self._column_widths(across)
        widths = {at: height if panel.square else shares[at[1]] for at, panel in self.panels.items()}
        xs = {at: side for at in self.panels if (side := self._x_side(at, widths[at]))}
        if len(xs) < len(self.panels):
            return None
        bottoms = self._margins(xs, 0)
        titles = {
            at: self.lettering.wrap(p.title, self.label_size, shares[at[1]], True)
            for at, p in self.panels.items()
        }

        frames, top = [], float(EDGE)
        for row in self.rows:
            tallest = max(self.lettering.height(titles[at], self.label_size) for at in titles if at[0] == row)
            if tallest:
                top += tallest + _TITLE_GAP - 2
            elif row == self.rows[0]:
                top += OVERHANG
            left = float(EDGE)
            for column in self.columns:
                left += lefts[column]
                if (at := (row, column)) in self.panels:
                    frames.append(
                        Frame(self.panels[at], left, top, widths[at], height, xs[at], ys[at], titles[at])
                    )
                left += shares[column] + gap_x
            top += height + bottoms[row] + gap_y
        return Arrangement(frames, fixed + across * len(self.columns), top - gap_y + EDGE, self.label_size)

    def _column_widths(self, across: float) -> dict[int, float]:
        """Equal, unless a column can keep its categories level by taking what the others can spare."""
        needs = {
            column: max(self._least_width(panel) for at, panel in self.panels.items() if at[1] == column)
            for column in self.columns
        }
        spare = across * len(needs) - sum(needs.values())
        has_square = self.square or any(panel.square for panel in self.panels.values())
        if has_square or spare <= 0 or max(needs.values()) <= across:
            return dict.fromkeys(needs, across)
        return {column: need + spare / len(needs) for column, need in needs.items()}

    def _least_width(self, panel: Panel) -> float:
        if not panel.x.categories:
            return 3 * _SHORTEST_AXIS
        series = len({layer.series for layer in panel.layers if isinstance(layer, Estimates)})
        markers = len(panel.x.categories) * series * _MARKER_ROOM
        return max(level_length(panel.x, SMALLEST, self.lettering), markers, _SHORTEST_AXIS)

    def _margins(self, sides: dict[tuple[int, int], Side], along: int) -> dict[int, float]:
        """The depth of each row's or column's margin. Its axis labels are lined up, unless some ticks are turned."""
        margins = {}
        for line in {at[along] for at in sides}:
            members = [at for at in sides if at[along] == line]
            ticks = max(sides[at].ticks.depth(self.lettering) for at in members)
            label = max(self.lettering.height(sides[at].label, self.label_size) for at in members)
            mixed = len({sides[at].ticks.sideways for at in members if sides[at].ticks.labels}) > 1
            for at in members:
                depth = sides[at].ticks.depth(self.lettering) if mixed else ticks
                sides[at] = replace(sides[at], offset=depth + LABEL_GAP)
            margins[line] = ticks + LABEL_GAP + label if label else ticks
        return margins

    def _frame_height(self) -> float:
        share = self.width / len(self.columns)
        if self.plot.matrix:
            return self.squeeze * min(110, share)
        if self.square:
            return self.squeeze * share
        needed = [self._category_height(panel) for panel in self.panels.values() if panel.y.categories]
        if len(needed) < len(self.panels):
            usual = 0.56 * share if len(self.panels) == 1 else np.interp(len(self.rows), [1, 3], [150, 104])
            needed.append(self.squeeze * max(float(usual), 130 if len(self.panels) == 1 else 0))
        return max(needed)

    def _category_height(self, panel: Panel) -> float:
        count = len(panel.y.categories)
        air = np.interp(self.squeeze, [0.7, 1], [0, 12 if count <= 12 else 7])
        series = len({layer.series for layer in panel.layers if isinstance(layer, Estimates)})
        slot = slot_for(self._y_categories(panel.y), self.tick_size, self.lettering)
        return max(54, count * (max(slot, 7 * series) + float(air)))

    def _y_categories(self, axis: Axis) -> list[str]:
        room = 0.42 * self.width / len(self.columns) / self.squeeze
        return [self.lettering.wrap(name, self.tick_size, room) for name in axis.categories]

    def _y_side(self, at: tuple[int, int], height: float) -> Side:
        panel, inner = self.panels[at], (at[0], at[1] - 1) in self.panels
        if self.plot.matrix and inner:
            return Side(Ticks(), "")
        shared = inner and len({other.y.label for other in self.panels.values()}) == 1
        label = "" if shared else self.lettering.wrap(panel.y.label, self.label_size, height + OVERHANG)
        if any(isinstance(layer, Bars) for layer in panel.layers):
            return Side(Ticks(), label)
        if panel.y.categories:
            return Side(Ticks(self._y_categories(panel.y), self.tick_size, sideways=True), label)
        return Side(number_ticks(panel.y, height, self.tick_size, self.lettering, sideways=True), label)

    def _x_side(self, at: tuple[int, int], width: float) -> Side | None:
        axis, inner = self.panels[at].x, (at[0] + 1, at[1]) in self.panels
        if self.plot.matrix and inner:
            return Side(Ticks(), "")
        shared = inner and len({other.x.label for other in self.panels.values()}) == 1
        label = "" if shared else self.lettering.wrap(axis.label, self.label_size, width + OVERHANG)
        if not axis.categories:
            return Side(number_ticks(axis, width, self.tick_size, self.lettering, sideways=False), label)
        ticks = category_ticks(axis, width, self.tick_size, self.lettering)
        return Side(ticks, label) if ticks else None
