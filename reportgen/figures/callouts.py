"""Labels of points and guides, each set inside the frame where it hides least and touches no other."""

from dataclasses import dataclass

import numpy as np

from reportgen.figures.rulers import SMALLEST_TEXT
from reportgen.figures.scene import Box, CrowdedError, Fill, Mark, Markers, Stroke
from reportgen.figures.text import wrap
from reportgen.support.arrays import Floats

DIRECTIONS = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
BETWEEN = np.array([2, 0.5])
REACHES = np.array([0.0, 7, 14, 24, 38, 56])  # beyond the first, a leader joins the label to its point


@dataclass(frozen=True, eq=False)
class Callout:
    text: str
    anchors: Floats  # the places that it may point at, best first
    clearance: float


def place_callouts(callouts: list[Callout], frame: Box, drawn: list[Mark]) -> list[Mark]:
    if not callouts:
        return []
    ink = np.concatenate([_inked(mark, frame) for mark in drawn if isinstance(mark, Markers | Stroke)])
    # A summed-area table of inked square points prices every candidate at once.
    corner, extent = np.array(frame[:2]), np.ceil(np.subtract(frame[2:], frame[:2])).astype(int)
    cells = np.floor(ink - corner).astype(int).clip(0, extent - 1) + 1
    table = np.zeros(extent + 1)
    table[cells[:, 0], cells[:, 1]] = 1
    table = table.cumsum(axis=0).cumsum(axis=1)

    taken = [np.tile(c.anchors[0], 2) + np.array([-1, -1, 1, 1]) for c in callouts if len(c.anchors) == 1]
    marks: list[Mark] = []
    for callout in sorted(callouts, key=lambda callout: len(callout.anchors)):
        block = wrap(callout.text, SMALLEST_TEXT, 0.55 * (frame.right - frame.left))
        half = np.array([block.width, block.height]) / 2
        reach, anchor, direction = np.indices((len(REACHES), len(callout.anchors), len(DIRECTIONS))).reshape(
            3, -1
        )
        sides = DIRECTIONS[direction]
        heading = sides / np.hypot(*sides.T)[:, None]
        nearest = callout.anchors[anchor] + heading * (callout.clearance + 1.5 + REACHES[reach, None])
        centres = nearest + sides * half
        low, high = centres - half, centres + half

        free = ((low >= corner + np.array([2, -2])) & (high <= np.add(frame[2:], [2, -1]))).all(axis=1)
        for box in taken:
            free &= ~((low < box[2:] + BETWEEN) & (high > box[:2] - BETWEEN)).all(axis=1)
        if not free.any():
            raise CrowdedError
        (x0, y0), (x1, y1) = (np.rint(p - corner).astype(int).clip(0, extent).T for p in (low - 2, high + 2))
        hidden = table[x1, y1] - table[x0, y1] - table[x1, y0] + table[x0, y0]
        leader_cost = 1.5 if len(callout.anchors) == 1 else 15  # a guide's leader would cross its neighbours
        cost = (
            4 * np.sqrt(hidden)
            + REACHES[reach] / 4
            + leader_cost * (reach > 0)
            + anchor / 10
            + direction / 100
        )
        best = int(np.where(free, cost, np.inf).argmin())

        taken.append(np.concatenate([low[best], high[best]]))
        if hidden[best] > 20:  # with no clear place left, pale what lies beneath
            (left, top), (right, bottom) = low[best] - 0.5, high[best] + 0.5
            marks.insert(
                0,
                Fill(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), (1, 1, 1), 0.7),
            )
        marks += block.at(centres[best, 0], centres[best, 1], 0.5, 0.5)
        if reach[best]:
            start = callout.anchors[anchor[best]] + heading[best] * (callout.clearance - 1)
            leader = np.linspace(start, nearest[best] - heading[best], 8)
            marks.append(Stroke(leader[[0, -1]], 0.4))
            taken += list(np.tile(leader[2:], 2))
    return marks


def _inked(mark: Markers | Stroke, frame: Box) -> Floats:
    points = mark.points
    if isinstance(mark, Stroke) and len(points) > 1:
        steps = np.linspace(0, len(points) - 1, 100)
        points = np.column_stack([np.interp(steps, np.arange(len(points)), column) for column in points.T])
    return points[((points >= frame[:2]) & (points <= frame[2:])).all(axis=1)]
