"""A plot in, a scene out: panels in a grid whose margins come from the text that they must hold."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from reportgen.errors import refusal
from reportgen.figures.layers import Area, layer_marks
from reportgen.figures.legend import fit_legend
from reportgen.figures.plot import Bars, Estimates, Plot, Points
from reportgen.figures.rulers import Ruler, Sizes, horizontal_ruler, vertical_ruler
from reportgen.figures.scales import Scale, panel_scales
from reportgen.figures.scene import Box, CrowdedError, Mark, Scene
from reportgen.figures.text import Block, wrap

PAGE_WIDTH, PAGE_HEIGHT = 6.5 * 72, 7 * 72
SINGLE_WIDTH = 5.5 * 72
EDGE = 2
TITLE_GAP = 7
SHORTEST_AXIS = 36
MOST_VECTOR_POINTS = 500

Scales = dict[int, tuple[Scale, Scale]]


@dataclass(frozen=True)
class Cell:
    area: Area
    furniture: list[Mark]


@dataclass(frozen=True)
class Grid:
    cells: dict[int, Cell]
    width: float
    height: float


def lay_out(plot: Plot) -> Scene:
    """What cannot fit on a page is laid out on a larger one and scaled down, never cut."""
    with np.errstate(all="ignore"):  # values that are not finite, or have no logarithm, are skipped
        scales = panel_scales(plot)
        for step in range(40):
            try:
                return _scene(plot, scales, zoom=1.06**step)
            except CrowdedError:
                continue
    raise refusal("A figure has more text than can fit on a page.", "Use fewer categories or shorter labels.")


def _scene(plot: Plot, scales: Scales, zoom: float) -> Scene:
    rows = -(-len(plot.panels) // plot.columns)
    width, height = (zoom * side for side in _ideal_size(plot, rows))
    legend = fit_legend(plot, width - 2 * EDGE) if plot.legend else None
    room = zoom * PAGE_HEIGHT - (legend.height if legend else 0)
    while True:
        if height < SHORTEST_AXIS:
            raise CrowdedError
        grid = _grid(plot, scales, width, height, least_width=legend.width + 2 * EDGE if legend else 0)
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


def _grid(plot: Plot, scales: Scales, width: float, height: float, least_width: float) -> Grid:
    """Frames of the given height that share the width. Square frames may need more, or less."""
    panels = {index: panel for index, panel in enumerate(plot.panels) if panel}
    columns = [[i for i in panels if i % plot.columns == column] for column in range(plot.columns)]
    rows = [[i for i in panels if i // plot.columns == row] for row in range(max(panels) // plot.columns + 1)]
    columns, rows = [column for column in columns if column], [row for row in rows if row]
    if plot.matrix:
        sizes, gap_x, gap_y = Sizes(8, 8 if len(columns) > 4 else 9, overhang=2), 7, 7
    else:
        sizes = Sizes(9, 10, overhang=8) if len(panels) == 1 else Sizes(8, 9, overhang=7)
        gap_x, gap_y = 16, 14

    y_rulers = dict.fromkeys(panels, Ruler(vertical=True))
    for i in [row[0] for row in rows] if plot.matrix else panels:
        ticked = not any(isinstance(layer, Bars) for layer in panels[i].layers)
        y_rulers[i] = vertical_ruler(scales[i][1], height, sizes, width / len(columns), ticked)
    tick_widths, lefts = _margins(y_rulers, columns)
    fixed = 2 * EDGE + sum(lefts) + gap_x * (len(columns) - 1) + sizes.overhang
    all_square = plot.matrix or all(panel.square for panel in panels.values())
    cell_width = height if all_square else (width - fixed) / len(columns)
    if cell_width < (SHORTEST_AXIS if all_square else 2 * SHORTEST_AXIS):
        raise CrowdedError
    widths = {i: min(cell_width, height) if panel.square else cell_width for i, panel in panels.items()}
    heights = {i: widths[i] if panel.square else height for i, panel in panels.items()}
    if min(heights.values()) < height:  # a square frame among others must be no higher than they are wide
        return _grid(plot, scales, width, min(heights.values()), least_width)

    x_rulers = dict.fromkeys(panels, Ruler(vertical=False))
    labelled = [column[-1] for column in columns] if plot.matrix else list(panels)
    x_rulers |= {i: horizontal_ruler(scales[i][0], widths[i], sizes) for i in labelled}
    tick_heights, bottoms = _margins(x_rulers, rows)
    titles = {i: wrap(panel.title, sizes.title, cell_width, bold=True) for i, panel in panels.items()}
    tops = [max(_title_room(titles[i]) for i in row) for row in rows]

    used = fixed + cell_width * len(columns)
    start = EDGE + max(0, least_width - used) / 2
    x_starts = list(accumulate((left + cell_width + gap_x for left in lefts), initial=start))
    spans = (top + height + bottom + gap_y for top, bottom in zip(tops, bottoms, strict=True))
    y_starts = list(accumulate(spans, initial=EDGE + (0 if tops[0] else 4)))
    cells = {}
    for r, row in enumerate(rows):
        for i in row:
            c = next(c for c, column in enumerate(columns) if i in column)
            left, top = x_starts[c] + lefts[c], y_starts[r] + tops[r]
            frame = Box(left, top, left + widths[i], top + height)
            furniture = y_rulers[i].marks(frame, tick_widths[c]) + x_rulers[i].marks(frame, tick_heights[r])
            furniture += titles[i].at(left, top - TITLE_GAP, 0, 1)
            cells[i] = Cell(Area(frame, *scales[i]), furniture)
    return Grid(cells, max(used, least_width), y_starts[-1] - gap_y + EDGE)


def _margins(rulers: dict[int, Ruler], groups: list[list[int]]) -> tuple[list[float], list[float]]:
    """For each row or column, the depth of its tick labels and of its whole margin."""
    ticks = [max(rulers[i].tick_depth for i in group) for group in groups]
    titles = [max(rulers[i].title_depth for i in group) for group in groups]
    return ticks, [tick + title for tick, title in zip(ticks, titles, strict=True)]


def _title_room(title: Block) -> float:
    return title.height + TITLE_GAP if title.lines else 0
