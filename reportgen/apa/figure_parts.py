"""Pieces that several figures share."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.apa.level_names import level_label
from reportgen.apa.wording import axis_label, sentence_text
from reportgen.data.dataset import Variable
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Figure, Inlines, plain_text
from reportgen.figures.plot import Axis, Diagram, Plot, Points
from reportgen.figures.thinning import visible_rows
from reportgen.support.arrays import Floats

MOST_POINTS = 4000
CROWDED = 300  # more points than this are drawn light, so that a fit stays visible
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Illustration:
    figure: Figure
    plot: Plot | Diagram


def illustration(
    title: Content, plot: Plot | Diagram, alt_text: str, *notes: Content | None, thinned: bool = False
) -> Illustration:
    """The anchor and the title's case are set when the figure is used."""
    if thinned:
        notes += ("Only a sample of the points is drawn, and it includes the outlying ones.",)
    panels = filter(None, plot.panels if isinstance(plot, Plot) else ())
    layers = (layer for panel in panels for layer in panel.layers)
    if any(isinstance(layer, Points) and layer.tied for layer in layers):
        notes += ("Where many points coincide, they are jittered.",)
    note = joined(" ", dict.fromkeys(run(note) for note in notes if note))
    return Illustration(Figure("", run(title), alt_text, note), plot)


def points(
    x: Floats, y: Floats, series: int | None = None, faint: bool = False, most: int = MOST_POINTS
) -> Points:
    rows = visible_rows(x, y, most)
    return Points(x[rows], y[rows], series, faint=faint)


def scatter(
    x: Floats, y: Floats, series: int | None = None, faint: bool = False, most: int = MOST_POINTS
) -> Points:
    """Of two numbers, which may have so few values that one dot would stand for many rows."""
    layer = points(x, y, series, faint, most)
    return replace(layer, tied=2 * len(np.unique(layer.x + 1j * layer.y)) < len(layer.x))


def axis_of(variable: Variable, is_year: bool = False) -> Axis:
    categories = tuple(sentence_text(level_label(variable, level)) for level in variable.levels)
    return Axis(axis_label(variable), categories=categories, plain=is_year, whole=is_year)


def figure_text(name: Inlines) -> str:
    """Figures have no markup, so a power takes superscript digits."""
    pieces = (
        node if isinstance(node, str) else plain_text((node,)).translate(_SUPERSCRIPTS) for node in name
    )
    return sentence_text("".join(pieces))


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def lettered(index: int, title: str) -> str:
    return f"{chr(ord('A') + index % 26)}. {title}"
