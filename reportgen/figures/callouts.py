"""Labels of points and guides, each set inside the frame where it hides least. Lengths are in points."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from reportgen.figures.layers import GREY, in_points
from reportgen.figures.lettering import SMALLEST, Lettering
from reportgen.figures.plot import Guide, Panel, Points
from reportgen.support.arrays import Floats, Ints

_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_REACHES = np.array([4.0, 11, 18, 28, 42, 60, 85])
_NEEDS_LEADER = 6
# What a place costs, in points of distance from the anchor.
_ON_LABEL, _ON_ANCHOR, _HIDING, _POINT_LEADER, _GUIDE_LEADER = 40_000, 1000, 16, 6, 60


def add_callouts(axes: Axes, panel: Panel, lettering: Lettering) -> None:
    callouts = sorted(_callouts(axes, panel), key=lambda callout: len(callout[1]))
    if not callouts:
        return
    corner, far = axes.bbox.get_points() * 72 / axes.figure.dpi
    ink = _ink(axes)
    pins = np.array([anchors[0] for _, anchors in callouts if len(anchors) == 1]).reshape(-1, 2)
    placed: list[tuple[Floats, Floats]] = []
    for label, places in callouts:
        text = lettering.wrap(label, SMALLEST, 0.5 * (far - corner)[0])
        half, is_point = lettering.half_size(text, SMALLEST), len(places) == 1
        reach, place, side = np.indices((len(_REACHES), len(places), len(_SIDES))).reshape(3, -1)
        anchors, sides = places[place], _SIDES[side]
        centres = anchors + sides * (half + (_REACHES[reach] / np.hypot(*sides.T))[:, None])
        centres = centres.clip(corner + half + 1, far - half + 3)
        distance = np.hypot(*(np.abs(centres - anchors) - half).clip(0).T).round(1)
        hidden = covered(centres, half + 1.5, ink)
        cost = (
            distance
            + place / 2
            + _HIDING * np.sqrt(hidden)
            + _ON_ANCHOR * covered(centres, half + (2 if is_point else 12), pins)
        )
        cost += (distance > _NEEDS_LEADER) * (_POINT_LEADER if is_point else _GUIDE_LEADER)
        best = (cost + _ON_LABEL * overlapped(centres, half + np.array([2, 0]), placed)).argmin()

        placed.append((centres[best], half))
        pins = np.vstack([pins, np.linspace(anchors[best], centres[best], 6)])
        leader = {"arrowstyle": "-", "lw": 0.4, "shrinkA": 1, "shrinkB": 3}
        axes.annotate(
            text,
            tuple(axes.transData.inverted().transform(anchors[best] * axes.figure.dpi / 72)),
            tuple(centres[best] - anchors[best]),
            textcoords="offset points",
            ha="center",
            va="center",
            size=SMALLEST,
            color="black" if is_point else GREY,
            bbox={"fc": "white", "alpha": 0.7, "lw": 0, "pad": 0} if hidden[best] > 10 else None,
            arrowprops=leader if distance[best] > _NEEDS_LEADER else None,
        )


def _callouts(axes: Axes, panel: Panel) -> Iterator[tuple[str, Floats]]:
    """Each text, with the places that it may point at, best first."""
    for layer in panel.layers:
        if isinstance(layer, Points):
            for row, text in layer.labels.items():
                if len(point := _shown(axes, in_points(axes, layer.x[[row]], layer.y[[row]]))):
                    yield text, point
        elif isinstance(layer, Guide) and layer.label:
            path = _shown(axes, traced(in_points(axes, layer.x, layer.y), 600))
            if len(path):
                yield layer.label, path[np.argsort(-path[:, 0])][:: max(1, len(path) // 8)]


def _ink(axes: Axes) -> Floats:
    marks = []
    for line in axes.lines:
        points = np.asarray(line.get_transform().transform(line.get_xydata())) * 72 / axes.figure.dpi
        marks.append(points if line.get_linestyle() == "None" else traced(points, 100))
    return np.unique(_shown(axes, np.concatenate(marks)).round(), axis=0)


def _shown(axes: Axes, points: Floats) -> Floats:
    corner, far = axes.bbox.get_points() * 72 / axes.figure.dpi
    return np.asarray(points[((points >= corner) & (points <= far)).all(axis=1)])


def traced(path: Floats, count: int) -> Floats:
    """So many points along a path."""
    if len(path) < 2:
        return path
    steps = np.linspace(0, len(path) - 1, count)
    return np.column_stack([np.interp(steps, np.arange(len(path)), values) for values in path.T])


def covered(centres: Floats, half: Floats, points: Floats) -> Ints:
    """How many of the points a label of this half size would cover, at each centre."""
    across, down = (np.abs(centres[:, [i]] - points[:, i]) < half[i] for i in (0, 1))
    return np.asarray((across & down).sum(axis=1))


def overlapped(centres: Floats, half: Floats, boxes: list[tuple[Floats, Floats]]) -> Ints:
    """The same for boxes, each a centre and a half size."""
    return sum(
        (covered(centres, half + size, centre[None]) for centre, size in boxes), np.zeros(len(centres), int)
    )
