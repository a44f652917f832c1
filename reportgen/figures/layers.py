"""A panel's layers in, the marks inside its frame out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.figures.callouts import Callout, place_callouts
from reportgen.figures.plot import Band, Bars, Curve, Estimates, Guide, Panel, Points, Rule
from reportgen.figures.scales import Scale
from reportgen.figures.scene import Box, Cloud, Fill, Mark, Markers, Stroke
from reportgen.figures.series import DENSE, look_of, point_markers
from reportgen.support.arrays import Floats, Mask

BACK_TO_FRONT = (Bars, Band, Rule, Guide, Points, Curve, Estimates)
GREY = (0.42, 0.42, 0.42)
CURVE_WIDTH = 1.4
BAND_OPACITY = 0.16
FAR = 1e5  # renderers overflow on coordinates far off the page


@dataclass(frozen=True)
class Area:
    """A panel's frame on the page, with its scales."""

    frame: Box
    x: Scale
    y: Scale

    @property
    def clip(self) -> Box:
        left, top, right, bottom = self.frame
        dx, dy = self.x.inset * (right - left), self.y.inset * (bottom - top)
        return Box(left + dx, top + dy, right - dx, bottom - dy).grown(CURVE_WIDTH / 2)

    def place(self, x: Floats, y: Floats) -> Floats:
        left, top, right, bottom = self.frame
        return np.column_stack(
            [left + self.x.share(x) * (right - left), bottom - self.y.share(y) * (bottom - top)]
        )

    def path(self, x: Floats, y: Floats) -> Floats:
        points = self.place(x, y)
        return np.where(np.isfinite(points), points.clip(-FAR, FAR), np.nan)

    def shows(self, points: Floats) -> Mask:
        clip = self.clip
        return np.asarray(((points >= clip[:2]) & (points <= clip[2:])).all(axis=1))


def layer_marks(panel: Panel, area: Area, rasterised: bool) -> list[Mark]:
    crowding = _crowding(panel, area.frame)
    shifts = _side_by_side(panel, area)
    behind: list[Mark] = []
    dots: list[Markers] = []
    in_front: list[Mark] = []
    callouts: list[Callout] = []
    for layer in sorted(panel.layers, key=lambda layer: BACK_TO_FRONT.index(type(layer))):
        series = getattr(layer, "series", None)
        look, shift = look_of(series), shifts.get(series, np.zeros(2))
        match layer:
            case Bars():
                behind += _bars(layer, area)
            case Band():
                behind += [Fill(part, look.ink, BAND_OPACITY, area.clip) for part in _outlines(layer, area)]
            case Rule():
                behind += _rules(layer, area)
            case Guide(x, y, label):
                path = area.path(x, y)
                behind.append(Stroke(path, 0.7, GREY, (3.5, 2.5), area.clip))
                if label and len(anchors := _visible_part(path, area)):
                    callouts.append(Callout(label, anchors, clearance=1))
            case Points(x, y):
                points = area.place(x, y) + shift
                shown = area.shows(points)
                dots.extend(point_markers(points[shown], look, crowding, layer.faint))
                named = [row for row in layer.labels if shown[row]]
                callouts += [
                    Callout(layer.labels[row], points[[row]], dots[-1].size / 2 + 1) for row in named
                ]
                if named:  # a named point must be seen, however pale the crowd
                    in_front.append(Markers(points[named], look.shape, max(3, dots[-1].size), look.point_ink))
            case Curve(x, y):
                in_front.append(
                    Stroke(area.path(x, y) + shift, CURVE_WIDTH, look.ink, look.dashes, area.clip)
                )
            case Estimates():
                in_front += _estimates(layer, area, shift)
    labels = place_callouts(callouts, area.frame, [*behind, *dots, *in_front])
    crowd: list[Mark] = [Cloud(tuple(dots), area.frame.grown(3))] if rasterised and dots else [*dots]
    # A dense crowd would bury the bands and guides.
    return [*(crowd + behind if crowding > DENSE else behind + crowd), *in_front, *labels]


def _crowding(panel: Panel, frame: Box) -> float:
    count = sum(len(layer.x) for layer in panel.layers if isinstance(layer, Points))
    return count / ((frame.right - frame.left) * (frame.bottom - frame.top)) * 100**2


def _side_by_side(panel: Panel, area: Area) -> dict[int | None, Floats]:
    """How far to move each series, when estimates would otherwise hide one another."""
    layers = [layer for layer in panel.layers if isinstance(layer, Estimates) and layer.series is not None]
    positions = np.concatenate([np.empty(0), *(layer.position for layer in layers)])
    distinct = np.unique(positions)
    if len(distinct) == len(positions):
        return {}
    series = list(dict.fromkeys(layer.series for layer in layers))
    direction = int(layers[0].horizontal)
    places = area.place(distinct, distinct)[:, direction]
    length = area.frame[direction + 2] - area.frame[direction]
    step = min(12, 0.7 * np.nanmin(np.abs(np.diff(places)), initial=length) / len(series))
    return {
        one: np.eye(2)[direction] * step * (rank - (len(series) - 1) / 2) for rank, one in enumerate(series)
    }


def _estimates(layer: Estimates, area: Area, shift: Floats) -> list[Mark]:
    def placed(values: Floats) -> Floats:
        pair = (values, layer.position) if layer.horizontal else (layer.position, values)
        return area.place(*pair) + shift

    look, centres = look_of(layer.series), placed(layer.estimate)
    cap = np.eye(2)[int(layer.horizontal)] * 2.2
    pen_up = np.full_like(centres, np.nan)
    strokes = []
    for limit in (layer.low, layer.high):
        ends = placed(limit).clip(-FAR, FAR)  # an unbounded interval runs off the panel, with no cap
        strokes += [centres, ends, pen_up, ends - cap, ends + cap, pen_up]
    path = np.stack(strokes, axis=1)[np.isfinite(centres).all(axis=1)].reshape(-1, 2)
    size = 5.5 if len(centres) <= 30 else 4
    return [
        Stroke(path, 1, look.ink, clip=area.clip),
        Markers(centres[area.shows(centres)], look.shape, size, look.ink, hollow=look.hollow),
    ]


def _outlines(band: Band, area: Area) -> Iterator[Floats]:
    low, high = area.path(band.x, band.low), area.path(band.x, band.high)
    rows = np.flatnonzero(np.isfinite(low + high).all(axis=1))
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
        if len(run) > 1:
            # Renderers simplify lines but not filled shapes, and an envelope has a vertex for every point.
            moved = np.abs(np.diff(np.rint(low[run] + high[run]), axis=0)).sum(axis=1) > 0
            run = run[np.concatenate([[True], moved[:-1], [True]])]
            yield np.concatenate([low[run], high[run[::-1]]])


def _bars(bars: Bars, area: Area) -> list[Mark]:
    _, top, _, bottom = area.frame
    counts = np.where(np.isfinite(bars.counts), bars.counts, 0)
    tops = bottom - 0.92 * (bottom - top) * counts / (counts.max(initial=0) or 1)
    x = area.path(bars.edges, bars.edges)[:, 0]
    outline = np.column_stack([np.repeat(x, 2), [bottom, *np.repeat(tops, 2), bottom]])
    outline = outline[np.isfinite(outline[:, 0])]
    return [Fill(outline, (0.8, 0.8, 0.8), clip=area.frame), Stroke(outline, 0.5, GREY, clip=area.frame)]


def _rules(rule: Rule, area: Area) -> Iterator[Stroke]:
    left, top, right, bottom = area.frame
    x, y = area.path(np.array([rule.x], float), np.array([rule.y], float))[0]
    for ends in np.array([[(x, top), (x, bottom)], [(left, y), (right, y)]]):
        if np.isfinite(ends).all():
            yield Stroke(ends, 0.6, GREY, clip=area.frame)


def _visible_part(path: Floats, area: Area) -> Floats:
    """A few places on the line for its label, from its right end."""
    if len(path) < 2:
        return path[:0]
    steps = np.linspace(0, len(path) - 1, 600)
    points = np.column_stack([np.interp(steps, np.arange(len(path)), column) for column in path.T])
    points = points[area.shows(points)]
    return points[np.argsort(-points[:, 0], kind="stable")][:: max(1, len(points) // 8)]
