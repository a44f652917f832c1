"""A plot in, a scene out, at the size that suits the plot and fits the page."""

from dataclasses import replace

import numpy as np

from reportgen.errors import refusal
from reportgen.figures.grid import EDGE, SHORTEST_AXIS, Scales, arrange
from reportgen.figures.layers import layer_marks
from reportgen.figures.legend import fit_legend
from reportgen.figures.plot import Estimates, Plot, Points
from reportgen.figures.rulers import Sizes
from reportgen.figures.scales import panel_scales
from reportgen.figures.scene import CrowdedError, Mark, Scene
from reportgen.figures.text import wrap

PAGE_WIDTH, PAGE_HEIGHT = 6.5 * 72, 7 * 72
SINGLE_WIDTH = 5.5 * 72
MOST_VECTOR_POINTS = 500


def lay_out(plot: Plot) -> Scene:
    """What does not fit on a page is set in the smallest type; failing that it is scaled down, never cut."""
    plot = _without_repeated_titles(plot)
    with np.errstate(all="ignore"):  # values that are not finite, or have no logarithm, are skipped
        scales = panel_scales(plot)
        for step in range(-1, 40):
            try:
                return _scene(plot, scales, zoom=1.06 ** max(0, step), compact=step >= 0)
            except CrowdedError:
                continue
    raise refusal("A figure has more text than can fit on a page.", "Use fewer categories or shorter labels.")


def _scene(plot: Plot, scales: Scales, zoom: float, compact: bool) -> Scene:
    rows = -(-len(plot.panels) // plot.columns)
    width, height = (zoom * side for side in _ideal_size(plot, rows))
    legend = fit_legend(plot, width - 2 * EDGE) if plot.legend else None
    room = zoom * PAGE_HEIGHT - (legend.height if legend else 0)
    shortest = SHORTEST_AXIS if compact or plot.matrix else min(height, 1.7 * SHORTEST_AXIS)
    least_width = legend.width + 2 * EDGE if legend else 0
    while True:
        if height < shortest:
            raise CrowdedError
        grid = arrange(plot, scales, _sizes(plot, compact), width, height, least_width)
        if grid.height <= room and grid.width <= width + 1e-6:
            break
        height -= max(0.5, min((grid.height - room) / rows, height / 10), (grid.width - width) / plot.columns)

    layers = [layer for panel in plot.panels if panel for layer in panel.layers]
    rasterised = sum(len(layer.x) for layer in layers if isinstance(layer, Points)) > MOST_VECTOR_POINTS
    marks: list[Mark] = []
    for index, panel in enumerate(plot.panels):
        if panel:
            marks += layer_marks(panel, grid.cells[index].area, rasterised) + grid.cells[index].furniture
    if legend is None:
        return Scene(grid.width, grid.height, tuple(marks), 1 / zoom)
    frames = [cell.area.frame for cell in grid.cells.values()]
    centre = (min(frame.left for frame in frames) + max(frame.right for frame in frames)) / 2
    marks += legend.marks(min(centre, grid.width - EDGE - legend.width / 2), grid.height - EDGE)
    return Scene(grid.width, grid.height + legend.height, tuple(marks), 1 / zoom)


def _without_repeated_titles(plot: Plot) -> Plot:
    """An axis title that every panel shares is printed on the outer edge only."""
    panels = {index: panel for index, panel in enumerate(plot.panels) if panel}
    same_x = not plot.matrix and len({panel.x.label for panel in panels.values()}) == 1
    same_y = not plot.matrix and len({panel.y.label for panel in panels.values()}) == 1
    for index, panel in panels.items():
        x = replace(panel.x, label="") if same_x and index + plot.columns in panels else panel.x
        y = replace(panel.y, label="") if same_y and index % plot.columns and index - 1 in panels else panel.y
        panels[index] = replace(panel, x=x, y=y)
    return replace(plot, panels=tuple(map(panels.get, range(len(plot.panels)))))


def _sizes(plot: Plot, compact: bool) -> Sizes:
    if plot.matrix:
        return Sizes(tick=8, title=8 if compact or plot.columns > 4 else 9, overhang=2)
    if compact:
        return Sizes(tick=8, title=8, overhang=7, drop=22)
    return Sizes(tick=9, title=10, overhang=8) if len(plot.panels) == 1 else Sizes(8, 9, overhang=7, drop=12)


def _ideal_size(plot: Plot, rows: int) -> tuple[float, float]:
    """The width of the figure and the height of each frame."""
    panels = [panel for panel in plot.panels if panel]
    if plot.matrix:
        return PAGE_WIDTH, min(110, (PAGE_WIDTH - 50) / max(plot.columns, rows))
    width = SINGLE_WIDTH if plot.columns == 1 else PAGE_WIDTH
    if names := [name for panel in panels for name in panel.y.categories]:
        if any(len(wrap(name, 9, 0.35 * SINGLE_WIDTH).lines) > 1 for name in names):
            width = PAGE_WIDTH
        label = max(wrap(name, 9, 0.42 * width / plot.columns).height for name in names)
        series = max(len({x.series for x in panel.layers if isinstance(x, Estimates)}) for panel in panels)
        count = max(len(panel.y.categories) for panel in panels)
        return width, max(54, count * max(label + (12 if count <= 12 else 6), 8 * series + 6))
    if any(len(panel.x.categories) > 6 for panel in panels):
        width = PAGE_WIDTH
    if plot.columns == 1:
        return width, 220 if rows == 1 else 140
    if all(panel.square for panel in panels):
        return width, width / plot.columns - 50
    return width, {1: 150, 2: 124}.get(rows, 104) if plot.columns == 2 else 100
