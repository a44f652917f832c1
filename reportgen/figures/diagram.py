"""A path diagram as a Figure. Lengths are in points, which are also the units of its Axes."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path

from reportgen.figures.callouts import covered, overlapped, traced
from reportgen.figures.lettering import SMALLEST, Lettering
from reportgen.figures.plot import Arrow, Box, Diagram
from reportgen.support.arrays import Floats

_SIZE = 9
_PADDING, _EDGE = 6, 2
_WIDEST_BOX, _NARROWEST_DIAGRAM = 96, 300
_LABEL_PLACES = np.linspace(0.1, 0.9, 33)  # along an arrow
_LEVEL_SHARE = 0.6  # of an arrow to or from a column of boxes
_CLASH = 1000


def diagram_figure(diagram: Diagram, lettering: Lettering, width: float) -> Figure:
    """The diagram is spread out until no label touches a line, a box or another label."""
    width = max(width, _NARROWEST_DIAGRAM)
    tries = []
    for wider, taller in [(1, 1), (1, 1.3), (1, 1.7), (1, 2.2), (1.2, 2.2), (1.4, 2.8), (1.8, 3.5)]:
        tries.append(_Sketch(diagram, lettering, width * wider, taller))
        if not tries[-1].clashes:
            break
    return min(tries, key=lambda sketch: sketch.clashes).figure()


class _Sketch:
    def __init__(self, diagram: Diagram, lettering: Lettering, width: float, taller: float) -> None:
        self.lettering, self.clashes = lettering, 0
        places = np.array([(box.x, box.y) for box in diagram.boxes], float)
        places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
        gaps = np.abs([one - other for one, other in combinations(places, 2)]).reshape(-1, 2)
        beside = gaps[gaps[:, 1] < 0.05, 0].min(initial=1)
        room = max(30, min(_WIDEST_BOX, 0.5 * beside * (width - _WIDEST_BOX) - _PADDING))
        self.names = {box: lettering.wrap(box.label, _SIZE, room) for box in diagram.boxes}
        self.half = (
            np.max([lettering.half_size(name, _SIZE) for name in self.names.values()], axis=0) + _PADDING
        )
        self.half[0] = max(self.half[0], min(36, room / 2))
        span = width - 2 * (self.half[0] + _EDGE)
        above = gaps[(gaps[:, 0] * span < 2 * self.half[0]) & (gaps[:, 1] >= 0.05), 1].min(initial=1)
        rise = taller * max(110, (2 * self.half[1] + 12) / above)
        self.centres = dict(zip(diagram.boxes, places * (span, rise), strict=True))

        self.paths: dict[Arrow, Floats] = {}
        for arrow in sorted(diagram.arrows, key=lambda arrow: isinstance(arrow.end, Arrow)):
            self.paths[arrow] = min(self._routes(arrow), key=self._crossed)
            self.clashes += self._crossed(self.paths[arrow])
        self.labels: list[tuple[str, Floats, Floats]] = []
        for arrow in sorted(self.paths, key=lambda arrow: np.hypot(*np.ptp(self.paths[arrow], axis=0))):
            if arrow.label:
                self._place_label(arrow)

    @property
    def _taken(self) -> list[tuple[Floats, Floats]]:
        return [(centre, self.half) for centre in self.centres.values()] + [
            label[1:] for label in self.labels
        ]

    def _routes(self, arrow: Arrow) -> Iterator[Floats]:
        """The ways that an arrow may take, best first."""
        start = self.centres[arrow.start]
        if isinstance(arrow.end, Box):
            end, boxes = self.centres[arrow.end], [start, self.centres[arrow.end]]
            yield from self._fanned(start, end)
            yield from (path[::-1] for path in self._fanned(end, start))
        else:
            end, boxes = traced(self.paths[arrow.end], 3)[1], [start]
        run, t = end - start, np.linspace(0, 1, 400)[:, None]
        for bend in (0, 0.3, -0.3, 0.45, -0.45, 0.7, -0.7):
            path = start + t * run + 2 * t * (1 - t) * bend * np.array([-run[1], run[0]])
            outside = covered(path, self.half + 0.5, np.array(boxes)) == 0
            yield path[outside] if outside.sum() > 1 else path

    def _fanned(self, hub: Floats, box: Floats) -> Iterator[Floats]:
        """To one of a column of boxes an arrow ends level, which gives its label a shelf of its own."""
        run = box - hub
        in_column = sum(abs(centre[0] - box[0]) < 1 for centre in self.centres.values())
        if in_column > 2 and abs(run[0]) > 3 * self.half[0]:
            side = np.sign(run[0]) * self.half[0]
            first = hub + np.array([side, self.half[1] * np.tanh(run[1] / abs(run[0]))])
            last = box - np.array([side, 0])
            knee = (last[0] - _LEVEL_SHARE * (last[0] - first[0]), last[1])
            yield traced(np.array([first, knee, last]), 401)

    def _crossed(self, path: Floats) -> int:
        """How many boxes the path runs through or brushes, other than those that it joins."""
        centres = np.array(list(self.centres.values()))
        joined = covered(centres, self.half + 3, path[[0, -1]]) > 0
        return int(((covered(centres, self.half + 4, path) > 0) & ~joined).sum())

    def _place_label(self, arrow: Arrow) -> None:
        text = self.lettering.wrap(arrow.label, SMALLEST, _WIDEST_BOX)
        half, path = self.lettering.half_size(text, SMALLEST), self.paths[arrow]
        steps = np.repeat((_LABEL_PLACES * (len(path) - 1)).astype(int), 2)
        across, up = np.gradient(path, axis=0)[steps].T
        normal = np.column_stack([-up, across]) / np.hypot(across, up)[:, None]
        normal[1::2] *= -1
        centres = path[steps] + normal * (np.abs(normal) @ half + 2)[:, None]
        others = np.concatenate([np.empty((0, 2)), *(p for other, p in self.paths.items() if other != arrow)])
        clashes = (covered(centres, half + 2, others) + covered(centres, half, path) > 0).astype(int)
        clashes += overlapped(centres, half + 2, self._taken)
        # A label that is about as near to another arrow could be taken for that one's.
        doubt = sum(covered(centres, half + margin, others) > 0 for margin in (4, 7, 11))
        level = np.flatnonzero(np.diff(path[:, 1]) == 0)
        middle = level.mean() if len(level) > len(path) / 4 else len(path) / 2
        below = centres[:, 1] < path[steps, 1]
        best = (_CLASH * clashes + 10 * doubt + 30 * np.abs(steps - middle) / len(path) + 3 * below).argmin()
        self.clashes += clashes[best]
        self.labels.append((text, centres[best], half))

    def figure(self) -> Figure:
        corners = ([centre - half, centre + half] for centre, half in self._taken)
        extent = np.vstack([*self.paths.values(), *corners])
        low, high = extent.min(axis=0) - _EDGE, extent.max(axis=0) + _EDGE
        figure = Figure(tuple((high - low) / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        for box, (x, y) in self.centres.items():
            axes.add_patch(
                Rectangle((x - self.half[0], y - self.half[1]), *2 * self.half, fill=False, lw=0.8)
            )
            axes.text(x, y, self.names[box], size=_SIZE, ha="center", va="center")
        for arrow, path in self.paths.items():
            # The head is drawn apart from the shaft, whose dashes would break its outline.
            length = np.hypot(*(path - path[-1]).T)
            shaft = path[length > min(4, length[0] / 2)]
            axes.plot(*shaft.T, color="black", lw=0.8, dashes=(4, 2.5) if arrow.dashed else ())
            head = Path([shaft[-1], path[-1]])
            axes.add_patch(
                FancyArrowPatch(path=head, arrowstyle="-|>", mutation_scale=13, color="black", lw=0)
            )
        for text, (x, y), _ in self.labels:
            axes.text(x, y, text, size=SMALLEST, ha="center", va="center")
        return figure
