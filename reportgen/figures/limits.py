"""The range of values that each axis shows. It is needed before drawing, to leave room for the ticks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.figures.plot import (
    Axis,
    Band,
    Bars,
    Curve,
    Estimates,
    Layer,
    Panel,
    Plot,
    Points,
    Rule,
    Stacks,
    Traces,
)
from reportgen.support.arrays import Floats

_LARGEST_POWER = 100  # of ten; near separation, an odds ratio's limits would overflow a log axis


def with_limits(plot: Plot) -> Plot:
    """The plot with limits on every axis. A matrix shares x in a column and y in a row."""
    panels = list(plot.panels)
    for index, panel in enumerate(plot.panels):
        if panel:
            row, column = divmod(index, plot.columns)
            same_x = plot.panels[column :: plot.columns] if plot.matrix else (panel,)
            same_y = plot.panels[row * plot.columns :][: plot.columns] if plot.matrix else (panel,)
            x = replace(panel.x, limits=_limits(panel.x, same_x, is_x=True))
            y = replace(panel.y, limits=_limits(panel.y, same_y, is_x=False))
            panels[index] = replace(panel, x=x, y=y)
    return replace(plot, panels=tuple(panels))


def _limits(axis: Axis, panels: tuple[Panel | None, ...], is_x: bool) -> tuple[float, float]:
    if axis.categories:
        last = len(axis.categories) - 0.5
        return (-0.5, last) if is_x else (last, -0.5)
    layers = [layer for panel in panels if panel for layer in panel.layers]
    if not is_x and any(isinstance(layer, Stacks) for layer in layers):
        return axis.limits or (0, 1)  # bars stand on the axis
    extents = [axis.limits] if axis.limits else [part for layer in layers for part in _extents(layer, is_x)]
    values = np.concatenate([np.empty(0), *extents])
    values = np.log10(values) if axis.log else values
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if high - low <= 1e-11 * max(abs(low), abs(high), axis.log):  # constant but for rounding error
        margin = 0.3 if axis.log else 0.11 * abs(low) or 1.1
    else:
        margin = (high - low) * (0.02 if axis.limits else 0.05)
    ends = np.array([low - margin, high + margin])
    if axis.log:
        ends = 10 ** ends.clip([-_LARGEST_POWER, 1 - _LARGEST_POWER], [_LARGEST_POWER - 1, _LARGEST_POWER])
    return float(ends[0]), float(ends[1])


def _extents(layer: Layer, is_x: bool) -> Iterator[Floats]:
    match layer:
        case Points(x, y) | Curve(x, y) | Traces(x, y):
            yield (x if is_x else y)[np.isfinite(x) & np.isfinite(y)]
        case Band(x, low, high):
            yield from [x] if is_x else [low, high]
        case Estimates(position, estimate, low, high):
            yield from [estimate, low, high] if is_x == layer.horizontal else [position]
        case Stacks(position):
            yield from [position - layer.width / 2, position + layer.width / 2]
        case Bars(edges) if is_x:
            yield edges
        case Rule():
            yield np.array([layer.x if is_x else layer.y], float)
