"""The range of values that each axis shows, and where a value lies along it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.figures.plot import Axis, Band, Bars, Curve, Estimates, Layer, Panel, Plot, Points, Rule
from reportgen.support.arrays import Floats


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float  # on a log axis, both ends are logarithms to base 10
    high: float
    inset: float = 0  # the share of the length left empty at each end, to keep marks off the frame

    def share(self, values: Floats | float) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        return self.inset + (1 - 2 * self.inset) * (_linear(values, self.axis) - self.low) / (
            self.high - self.low
        )


def panel_scales(plot: Plot) -> dict[int, tuple[Scale, Scale]]:
    """The x and y scale of each panel, by its index. A matrix shares x in a column and y in a row."""
    panels = {index: panel for index, panel in enumerate(plot.panels) if panel}
    if not plot.matrix:
        return {i: (_scale([panel], "x"), _scale([panel], "y")) for i, panel in panels.items()}
    columns: dict[int, list[Panel]] = {}
    rows: dict[int, list[Panel]] = {}
    for index, panel in panels.items():
        columns.setdefault(index % plot.columns, []).append(panel)
        rows.setdefault(index // plot.columns, []).append(panel)
    x = {column: _scale(members[::-1], "x") for column, members in columns.items()}
    y = {row: _scale(members, "y") for row, members in rows.items()}
    return {index: (x[index % plot.columns], y[index // plot.columns]) for index in panels}


def _scale(panels: list[Panel], direction: str) -> Scale:
    axis = panels[0].x if direction == "x" else panels[0].y
    if axis.categories:
        ends = (-0.5, len(axis.categories) - 0.5)
        return Scale(axis, *(ends if direction == "x" else ends[::-1]))
    if axis.limits:
        low, high = _linear(np.array(axis.limits), axis).tolist()
        if np.isfinite([low, high]).all() and low < high:
            return Scale(axis, low, high, inset=0.02)
    layers = (layer for panel in panels for layer in panel.layers)
    values = np.concatenate([np.empty(0), *(_linear(part, axis) for part in _extents(layers, direction))])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= 1e-11 * max(abs(low), abs(high), axis.log):  # constant but for rounding error
        margin = 0.3 if axis.log else 0.11 * abs(low) or 1.1
    else:
        margin = (high - low) * 0.05
    return Scale(axis, low - margin, high + margin)


def _extents(layers: Iterable[Layer], direction: str) -> Iterator[Floats]:
    is_x = direction == "x"
    for layer in layers:
        match layer:
            case Points(x, y) | Curve(x, y):
                yield (x if is_x else y)[np.isfinite(x) & np.isfinite(y)]
            case Band(x, low, high):
                yield from [x] if is_x else [low, high]
            case Estimates(position, estimate, low, high):
                yield from [estimate, low, high] if is_x == layer.horizontal else [position]
            case Bars(edges) if is_x:
                yield edges
            case Rule():
                yield np.array([layer.x if is_x else layer.y], float)


def _linear(values: Floats | float, axis: Axis) -> Floats:
    numbers = np.asarray(values, float)
    return np.log10(numbers) if axis.log else numbers
