"""A laid-out figure: marks in points from the top left corner, ready for any format."""

from dataclasses import dataclass
from typing import NamedTuple

from reportgen.support.arrays import Floats

Colour = tuple[float, float, float]
BLACK: Colour = (0, 0, 0)


class CrowdedError(Exception):
    """The text does not fit in the room that it was given."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # n by 2; a row of NaN lifts the pen
    width: float
    colour: Colour = BLACK
    dashes: tuple[float, ...] = ()
    clip: Box | None = None


@dataclass(frozen=True, eq=False)
class Fill:
    points: Floats
    colour: Colour
    opacity: float = 1
    clip: Box | None = None


@dataclass(frozen=True, eq=False)
class Markers:
    points: Floats
    shape: str  # a matplotlib marker
    size: float
    colour: Colour
    opacity: float = 1
    hollow: bool = False


@dataclass(frozen=True)
class Cloud:
    """Markers too many for a vector file, which holds them as one image."""

    markers: tuple[Markers, ...]
    box: Box


@dataclass(frozen=True)
class Line:
    """One line of text, which fills its box."""

    text: str
    box: Box
    size: float
    bold: bool = False
    turned: bool = False  # reads upwards


Mark = Stroke | Fill | Markers | Cloud | Line


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    marks: tuple[Mark, ...]
    scale: float = 1  # below 1 only for a figure that cannot fit on a page at its proper size
