"""A panel's layers, drawn on Axes whose size and limits are settled."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import ScaledTranslation, Transform

from reportgen.figures.plot import Band, Bars, Curve, Estimates, Guide, Panel, Points, Rule, Stacks, Traces
from reportgen.figures.theme import Look, Theme, tinted
from reportgen.support.arrays import Floats, Mask

BAND_OPACITY = 0.16
GREY, _POINT_GREY = "#6b6b6b", "#333333"
_JITTER = 0.02  # of the range, for points that coincide
_DENSE = 200  # points in a square of 100 pt
_BAND_VERTICES = 200
_SHORT_BAR = 7  # points; a marker of the usual size would hide it
# The order from back to front. A dense crowd of points goes behind everything, or it would bury the bands.
_CROWD, _BACK, _POINTS, _LINES, _ESTIMATES = 0.5, 1, 1.5, 2, 2.2


def in_points(axes: Axes, x: Floats, y: Floats) -> Floats:
    """Where values lie on the figure."""
    return np.asarray(axes.transData.transform(np.column_stack([x, y])) * 72 / axes.figure.dpi)


def marker_style(look: Look, size: float) -> dict[str, Any]:
    return {
        "linestyle": "none",
        "color": look.color,
        "marker": look.shape,
        "markersize": size,
        "markerfacecolor": "white" if look.hollow else look.color,
        "markeredgewidth": size / 6 if look.hollow else 0,
    }


class Layers:
    def __init__(self, axes: Axes, panel: Panel, theme: Theme, rasterized: bool) -> None:
        self.axes, self.panel, self.theme, self.rasterized = axes, panel, theme, rasterized
        count = sum(len(layer.x) for layer in panel.layers if isinstance(layer, Points))
        self.size = np.array(axes.bbox.size) * 72 / axes.figure.dpi
        self.crowding = count / self.size.prod() * 100**2
        self.step, self.shifts = self._side_by_side()

    def draw(self, small_markers: bool) -> None:
        axes = self.axes
        for layer in self.panel.layers:
            series = getattr(layer, "series", None)
            look, shift = self.theme.look(series), self.shifts.get(series, axes.transData)
            match layer:
                case Points():
                    self._points(layer, replace(look, color=_POINT_GREY) if series is None else look, shift)
                case Curve(x, y):
                    color, width = (tinted(look.color, 0.55), 0.7) if layer.faint else (look.color, 1.4)
                    order = _BACK if layer.faint else _LINES
                    axes.plot(x, y, color=color, lw=width, dashes=look.dashes, transform=shift, zorder=order)
                case Traces():
                    self._traces(layer, _POINT_GREY if series is None else look.color)
                case Band():
                    self._band(layer, look)
                case Estimates():
                    self._estimates(layer, look, shift, small_markers)
                case Stacks(position, shares):
                    bottoms = shares.cumsum(axis=1) - shares
                    for index, (share, bottom) in enumerate(zip(shares.T, bottoms.T, strict=True)):
                        color = self.theme.shade(index, shares.shape[1])
                        axes.bar(position, share, layer.width, bottom, color=color, edgecolor="white", lw=0.6)
                case Bars(edges, counts) if np.isfinite(edges).all() and np.nansum(counts) > 0:
                    heights, upright = 0.92 * counts / np.nanmax(counts), axes.get_xaxis_transform()
                    axes.stairs(heights, edges, fill=True, fc="#cccccc", ec=GREY, lw=0.5, transform=upright)
                case Guide(x, y):
                    axes.plot(x, y, color=GREY, lw=0.7, dashes=(3.5, 2.5), zorder=_BACK)
                case Rule(x, y):
                    for value, rule in ((x, axes.axvline), (y, axes.axhline)):
                        if value is not None:
                            rule(value, color=GREY, lw=0.6, zorder=_BACK)

    def _side_by_side(self) -> tuple[float, dict[int | None, Transform]]:
        """How far apart series stand, when their estimates would hide one another, and each one's place."""
        layers = [x for x in self.panel.layers if isinstance(x, Estimates) and x.series is not None]
        positions = np.concatenate([np.empty(0), *(layer.position for layer in layers)])
        distinct = np.unique(positions)
        if len(distinct) == len(positions):
            return 0, {}
        series, along = list(dict.fromkeys(layer.series for layer in layers)), int(layers[0].horizontal)
        places = in_points(self.axes, distinct, distinct)[:, along]
        slot = np.nanmin(np.abs(np.diff(places)), initial=self.size[along])
        step = min(26 if self.crowding else 12, 0.7 * slot / len(series))
        inches = np.outer(np.arange(len(series)) - (len(series) - 1) / 2, np.eye(2)[along]) * step / 72
        return step, {
            one: self.axes.transData + ScaledTranslation(x, y, self.axes.figure.dpi_scale_trans)
            for one, (x, y) in zip(series, inches, strict=True)
        }

    def _points(self, layer: Points, look: Look, shift: Transform) -> None:
        """Markers shrink and pale as they crowd: more by tint than transparency, so as not to hide a curve."""
        # In the order of the rows, a file's points would let people be matched from figure to figure.
        values = np.array([layer.x, layer.y], float)[:, np.lexsort((layer.y, layer.x))]
        values = values[:, np.isfinite(in_points(self.axes, *values)).all(axis=1)]
        random = np.random.default_rng(layer.series or 0)
        for along, axis in enumerate((self.panel.x, self.panel.y)):
            if layer.faint and axis.categories:
                slot = self.size[along] / len(axis.categories)
                reach = 0.3 * self.step / slot if layer.series in self.shifts else 0.15
                values[along] = values[along].round() + random.uniform(-reach, reach, values.shape[1])
            elif layer.tied and not axis.categories and values.size:
                shown = np.log(values[along]) if axis.log else values[along]
                shown = shown + np.ptp(shown) * random.uniform(-_JITTER, _JITTER, len(shown))
                values[along] = np.exp(shown) if axis.log else shown
        size, opacity, white = (
            float(np.interp(np.log10(self.crowding or 1), range(5), steps))
            for steps in ([5, 4.2, 3, 2.1, 1.3], [0.9, 0.8, 0.65, 0.5, 0.4], [0, 0, 0.2, 0.38, 0.38])
        )
        if layer.faint:
            size, opacity, white = 0.85 * size, 0.8 * opacity, 0.42 + white / 4
        dense, pale = self.crowding > _DENSE, replace(look, color=tinted(look.color, white))
        shared: dict[str, Any] = {"transform": shift, "rasterized": self.rasterized}
        self.axes.plot(
            *values, **marker_style(pale, size), alpha=opacity, zorder=_CROWD if dense else _POINTS, **shared
        )
        if dense and values.size:
            outliers = values[:, _isolated(in_points(self.axes, *values))]
            self.axes.plot(*outliers, **marker_style(pale, max(size, 2.4)), zorder=_CROWD, **shared)
        if named := sorted(layer.labels):  # a named point must be seen, however pale the crowd
            self.axes.plot(
                layer.x[named], layer.y[named], **marker_style(look, max(size, 3)), transform=shift
            )

    def _traces(self, layer: Traces, color: str) -> None:
        order = np.lexsort((layer.y, layer.x, layer.unit))
        lines = np.split(
            np.column_stack([layer.x, layer.y])[order], np.flatnonzero(np.diff(layer.unit[order])) + 1
        )
        lines.sort(key=lambda line: line.tolist())  # like points, they must not keep the units' order
        opacity = float(np.interp(len(lines), [10, 100, 1000], [0.35, 0.2, 0.06]))
        traces = LineCollection(lines, colors=color, alpha=opacity, linewidths=0.5, zorder=_CROWD)
        traces.set_rasterized(self.rasterized)
        self.axes.add_collection(traces, autolim=False)

    def _band(self, layer: Band, look: Look) -> None:
        # An envelope has a vertex for every point, and matplotlib simplifies only lines.
        places = in_points(self.axes, layer.x, layer.low)[:, 0]
        kept = np.diff(np.floor(places), prepend=np.nan, append=np.nan) != 0
        rows = kept[1:] | (np.arange(len(places)) == 0) if len(places) > _BAND_VERTICES else slice(None)
        low, high = (self._within_reach(limit[rows], along=1) for limit in (layer.low, layer.high))
        self.axes.fill_between(
            layer.x[rows], low, high, color=look.color, alpha=BAND_OPACITY, lw=0, zorder=_BACK
        )

    def _estimates(self, layer: Estimates, look: Look, shift: Transform, small_markers: bool) -> None:
        def plot(position: Floats, value: Floats, **style: Any) -> None:
            pair = (value, position) if layer.horizontal else (position, value)
            self.axes.plot(*pair, transform=shift, zorder=_ESTIMATES, **style)

        ends = np.column_stack([layer.low, layer.high, np.full(len(layer.low), np.nan)])
        ends = self._within_reach(ends.ravel(), along=0 if layer.horizontal else 1)
        cap = "|" if layer.horizontal else "_"
        size, cap_size = 6 if len(layer.position) <= 30 else 4.5, 4.4
        if small_markers:
            size, cap_size = (
                3.2,
                7 if self.step else 11,
            )  # the caps reach past the marker, however short the bar
        plot(np.repeat(layer.position, 3), ends, color=look.color, lw=1, marker=cap, markersize=cap_size)
        if layer.joined:
            plot(layer.position, layer.estimate, color=look.color, lw=1.1, dashes=look.dashes)
        plot(layer.position, layer.estimate, **marker_style(look, size))

    @property
    def has_short_bar(self) -> bool:
        for layer in self.panel.layers:
            if isinstance(layer, Estimates):
                low, high = (in_points(self.axes, end, end) for end in (layer.low, layer.high))
                lengths = np.abs(high - low)[:, 0 if layer.horizontal else 1]
                if np.any((lengths > 0) & (lengths < _SHORT_BAR)):
                    return True
        return False

    def _within_reach(self, values: Floats, along: int) -> Floats:
        """An unbounded limit runs off the panel, where matplotlib would leave it out."""
        beyond = (self.axes.transAxes - self.axes.transData).transform([(-0.5, -0.5), (1.5, 1.5)])
        return np.asarray(np.clip(values, *sorted(beyond[:, along])))


def _isolated(points: Floats) -> Mask:
    """Outliers, which must not fade with the crowd: points with at most one other within some 6 pt."""
    column, row = (points.clip(0, 2000) // 4).astype(int).T + 1
    counts = np.zeros((column.max() + 2, row.max() + 2))
    np.add.at(counts, (column, row), 1)
    return np.asarray(sum(counts[column + i, row + j] for i in (-1, 0, 1) for j in (-1, 0, 1)) <= 2)
