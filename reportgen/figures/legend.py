"""The key to the series, below the panels."""

import math
from dataclasses import dataclass
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reportgen.figures.layers import BAND_OPACITY, marker_style
from reportgen.figures.lettering import Lettering
from reportgen.figures.plot import Band, Curve, Estimates, Plot, Points, Stacks, Traces
from reportgen.figures.theme import Theme

_SIZE = 9
_LINE_KEY, _MARKER_KEY = 3.5, 1.2  # ems
_GAPS = 2  # ems, after a key and between columns


@dataclass(frozen=True)
class Legend:
    title: str
    labels: list[str]
    columns: int
    key_length: float
    width: float
    height: float

    def add_to(self, figure: Figure, plot: Plot, theme: Theme, centre: float) -> None:
        figure.legend(
            [_key(plot, series, theme) for series in range(len(self.labels))],
            self.labels,
            title=self.title,
            loc="lower center",
            bbox_to_anchor=(centre, 0),
            ncols=self.columns,
            handlelength=self.key_length,
            fontsize=_SIZE,
            title_fontproperties={"size": _SIZE, "weight": rcParams["axes.titleweight"]},
        )


def fit_legend(plot: Plot, lettering: Lettering, room: float) -> Legend:
    """The legend in the fewest rows that fit the room."""
    lined = any(_kinds(plot, series) & {Curve, Band, Traces} for series in range(len(plot.legend)))
    key_length = _LINE_KEY if lined else _MARKER_KEY
    key = (key_length + _GAPS) * _SIZE
    title = lettering.wrap(plot.legend_title, _SIZE, room, bold=True)
    labels = [lettering.wrap(name, _SIZE, room - key) for name in plot.legend]
    widths = sorted((lettering.width(label, _SIZE) + key for label in labels), reverse=True)
    fitting = max(count for count in range(1, len(labels) + 1) if count == 1 or sum(widths[:count]) <= room)
    rows = math.ceil(len(labels) / fitting)
    columns = math.ceil(len(labels) / rows)
    tallest = sorted((lettering.height(label, _SIZE) for label in labels), reverse=True)[:rows]
    height = sum(line + 0.3 * _SIZE for line in [lettering.height(title, _SIZE), *tallest]) + 4
    width = max(sum(widths[:columns]), lettering.width(title, _SIZE, bold=True))
    return Legend(title, labels, columns, key_length, width, height)


def _kinds(plot: Plot, series: int) -> set[type]:
    layers = [layer for panel in plot.panels if panel for layer in panel.layers]
    own = [layer for layer in layers if isinstance(layer, Stacks) or getattr(layer, "series", None) == series]
    return {type(layer) for layer in own} | {Curve for layer in own if getattr(layer, "joined", False)}


def _key(plot: Plot, series: int, theme: Theme) -> Any:
    """A tuple of artists, which matplotlib draws one over another."""
    look, kinds = theme.look(series), _kinds(plot, series)
    if Stacks in kinds:
        return (Patch(color=theme.shade(series, len(plot.legend)), linewidth=0),)
    band = Patch(color=look.color, alpha=BAND_OPACITY, linewidth=0, visible=Band in kinds)
    line = Line2D([], [], color=look.color, dashes=look.dashes, visible=bool(kinds & {Curve, Traces}))
    return band, line, Line2D([], [], **marker_style(look, 5), visible=bool(kinds & {Points, Estimates}))
