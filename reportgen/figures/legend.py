"""The key to the series, set in even columns below the panels."""

from dataclasses import dataclass

import numpy as np

from reportgen.figures.layers import BAND_OPACITY, CURVE_WIDTH
from reportgen.figures.plot import Band, Curve, Estimates, Plot, Points
from reportgen.figures.scene import Fill, Mark, Markers, Stroke
from reportgen.figures.series import look_of
from reportgen.figures.text import Block, wrap

SIZE = 9
ABOVE = 10
KEY_GAP = 5
COLUMN_GAP = 14
ROW_GAP = 4


@dataclass(frozen=True)
class Legend:
    title: Block
    rows: list[list[Block]]
    kinds: list[set[type]]  # of the layers in each series
    key_width: float

    @property
    def column_widths(self) -> list[float]:
        columns = ([row[i] for row in self.rows if i < len(row)] for i in range(len(self.rows[0])))
        return [self.key_width + KEY_GAP + max(label.width for label in column) for column in columns]

    @property
    def entries_width(self) -> float:
        return sum(self.column_widths) + COLUMN_GAP * (len(self.rows[0]) - 1)

    @property
    def width(self) -> float:
        return max(self.entries_width, self.title.width)

    @property
    def height(self) -> float:
        return ABOVE + sum(self._row_heights) - ROW_GAP

    @property
    def _row_heights(self) -> list[float]:
        title = self.title.height + ROW_GAP if self.title.lines else 0
        return [title, *(max(SIZE, *(label.height for label in row)) + ROW_GAP for row in self.rows)]

    def marks(self, centre: float, top: float) -> list[Mark]:
        marks: list[Mark] = [*self.title.at(centre, top + ABOVE, 0.5, 0)]
        tops = top + ABOVE + np.cumsum(self._row_heights)
        lefts = centre - self.entries_width / 2 + np.cumsum([0, *np.add(self.column_widths, COLUMN_GAP)])
        for series in range(len(self.kinds)):
            row, column = divmod(series, len(self.rows[0]))
            marks += self._key(series, lefts[column], tops[row] + SIZE / 2)
            marks += self.rows[row][column].at(lefts[column] + self.key_width + KEY_GAP, tops[row], 0, 0)
        return marks

    def _key(self, series: int, left: float, y: float) -> list[Mark]:
        look, kinds, right = look_of(series), self.kinds[series], left + self.key_width
        marks: list[Mark] = []
        if Band in kinds:
            corners = [(left, y - 4), (right, y - 4), (right, y + 4), (left, y + 4)]
            marks.append(Fill(np.array(corners), look.ink, BAND_OPACITY))
        if Curve in kinds:
            marks.append(Stroke(np.array([(left, y), (right, y)]), CURVE_WIDTH, look.ink, look.dashes))
        if kinds & {Points, Estimates}:
            centre = np.array([((left + right) / 2, y)])
            marks.append(Markers(centre, look.shape, 5, look.ink, hollow=look.hollow))
        return marks


def fit_legend(plot: Plot, width: float) -> Legend:
    """The legend in the fewest rows that fit the width."""
    kinds: list[set[type]] = [set() for _ in plot.legend]
    for layer in (layer for panel in plot.panels if panel for layer in panel.layers):
        if (series := getattr(layer, "series", None)) is not None and series < len(kinds):
            kinds[series].add(type(layer))
    key_width = 32 if any(kind & {Curve, Band} for kind in kinds) else 7
    title = wrap(plot.legend_title, SIZE, width, bold=True)
    labels = [wrap(name, SIZE, width - key_width - KEY_GAP) for name in plot.legend]
    for row_count in range(1, len(labels) + 1):
        columns = -(-len(labels) // row_count)
        rows = [labels[start : start + columns] for start in range(0, len(labels), columns)]
        legend = Legend(title, rows, kinds, key_width)
        if legend.width <= width:
            break
    return legend
