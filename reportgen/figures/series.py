"""How each series looks. Dashes and shapes tell them apart in greyscale; colour only helps."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.figures.scene import Colour, Markers
from reportgen.support.arrays import Floats, Mask

# Black, the darker of Okabe and Ito's colour-blind-safe shades, and two of Paul Tol's.
COLOURS = ("000000", "0072b2", "d55e00", "009e73", "aa4499", "b87f00", "332288", "777777")
DENSE = 200  # points in a square of 100 pt
SHAPES = "os^DvPX*"
DASHES: tuple[tuple[float, ...], ...] = (
    (),
    (5, 2.5),
    (1.3, 1.8),
    (6, 2, 1.3, 2),
    (11, 3),
    (6, 2, 1.3, 2, 1.3, 2),
    (2.8, 4),
    (10, 2, 3.5, 2),
)


@dataclass(frozen=True)
class Look:
    ink: Colour  # of lines, bands and estimates
    point_ink: Colour
    shape: str = "o"
    dashes: tuple[float, ...] = ()
    hollow: bool = False


def look_of(series: int | None) -> Look:
    if series is None:
        return Look(ink=(0, 0.27, 0.47), point_ink=(0.2, 0.2, 0.2))
    lap, index = divmod(series, len(COLOURS))
    red, green, blue = (byte / 255 for byte in bytes.fromhex(COLOURS[index]))
    # Each further lap pairs the colours with other shapes and dashes.
    shifted = (index + lap) % len(SHAPES)
    return Look((red, green, blue), (red, green, blue), SHAPES[shifted], DASHES[shifted], lap % 2 == 1)


def point_markers(points: Floats, look: Look, crowding: float, faint: bool) -> list[Markers]:
    """Markers that shrink and pale as the points in a square of 100 pt grow in number.

    They pale more by tint than by transparency, so a dense crowd never hides a curve.
    """
    size, opacity, tint = (
        float(np.interp(np.log10(crowding or 1), range(5), steps))
        for steps in ([5, 4.2, 3, 2.1, 1.3], [0.9, 0.8, 0.65, 0.5, 0.4], [0, 0, 0.2, 0.38, 0.38])
    )
    if faint:
        size, opacity, tint = 0.85 * size, 0.8 * opacity, 0.42 + tint / 4
    red, green, blue = (channel + (1 - channel) * tint for channel in look.point_ink)
    crowd = Markers(points, look.shape, size, (red, green, blue), opacity, look.hollow)
    if crowding <= DENSE or not len(points):
        return [crowd]
    return [crowd, replace(crowd, points=points[_isolated(points)], size=max(size, 2.4), opacity=1)]


def _isolated(points: Floats) -> Mask:
    """Outliers, which must not fade with the crowd: points with at most one other within some 6 pt."""
    column, row = ((points - points.min(axis=0)) // 4).astype(int).T + 1
    counts = np.zeros((column.max() + 2, row.max() + 2))
    np.add.at(counts, (column, row), 1)
    return np.asarray(sum(counts[column + i, row + j] for i in (-1, 0, 1) for j in (-1, 0, 1)) <= 2)
