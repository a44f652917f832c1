"""A plot as plain data, which can be sent to another process. All text is literal."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None  # default: the layers' extent, padded
    log: bool = False
    categories: tuple[str, ...] = ()  # at 0, 1, 2, ...; on a y axis from the top down
    plain: bool = False  # ticks without thousands commas, as for years
    whole: bool = False  # ticks at whole numbers only


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    series: int | None = None  # indexes the plot's legend
    labels: Mapping[int, str] = field(default_factory=dict)  # by position in x and y
    faint: bool = False  # raw data behind estimates; on a categorical axis they are jittered when drawn
    tied: bool = False  # most coincide, so they are jittered on numeric axes too


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats
    series: int | None = None
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Traces:
    """Many thin, light lines: each joins the rows of one unit, from left to right."""

    x: Floats
    y: Floats
    unit: Ints
    series: int | None = None


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    series: int | None = None


@dataclass(frozen=True, eq=False)
class Estimates:
    """Markers with error bars. Series that share a position are set side by side."""

    position: Floats
    estimate: Floats
    low: Floats
    high: Floats
    series: int | None = None
    horizontal: bool = False
    joined: bool = False  # by a line through the markers


@dataclass(frozen=True, eq=False)
class Stacks:
    """Upright stacked bars. `shares` has a row for each position and a column for each entry of the legend."""

    position: Floats
    shares: Floats

    @property
    def width(self) -> float:
        return 0.7 * float(min(np.diff(np.unique(self.position)), default=1))


@dataclass(frozen=True, eq=False)
class Bars:
    """A histogram. It fills its panel's height whatever the y axis shows, as on a matrix's diagonal."""

    edges: Floats
    counts: Floats


@dataclass(frozen=True, eq=False)
class Guide:
    """A thin dashed curve, such as a contour. It never widens the axes."""

    x: Floats
    y: Floats
    label: str = ""


@dataclass(frozen=True)
class Rule:
    """A thin line across the panel, at one x or one y, which the axes widen to include."""

    x: float | None = None
    y: float | None = None


Layer = Points | Curve | Traces | Band | Estimates | Stacks | Bars | Guide | Rule


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    title: str = ""
    square: bool = False


@dataclass(frozen=True)
class Plot:
    panels: tuple[Panel | None, ...]  # row by row; None leaves a cell empty
    columns: int = 1
    legend: tuple[str, ...] = ()
    legend_title: str = ""
    matrix: bool = False  # tight square cells, with ticks and labels only on the left and bottom edges

    @property
    def texts(self) -> list[str]:
        texts = [self.legend_title, *self.legend]
        for panel in filter(None, self.panels):
            texts += [panel.title, panel.x.label, panel.y.label, *panel.x.categories, *panel.y.categories]
            texts += [layer.label for layer in panel.layers if isinstance(layer, Guide)]
            texts += [text for x in panel.layers if isinstance(x, Points) for text in x.labels.values()]
        return texts


@dataclass(frozen=True)
class Box:
    """A variable of a path diagram, centred on a point of the unit square. y runs upwards."""

    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Arrow:
    """A path between two boxes. A moderator's ends on the midpoint of another arrow."""

    start: Box
    end: "Box | Arrow"
    label: str = ""
    dashed: bool = False


@dataclass(frozen=True)
class Diagram:
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]

    @property
    def texts(self) -> list[str]:
        return [box.label for box in self.boxes] + [arrow.label for arrow in self.arrows]
