"""Frames in rows and columns, with margins as deep as the text that they must hold."""

from dataclasses import dataclass
from itertools import accumulate

from reportgen.figures.layers import Area
from reportgen.figures.plot import Bars, Plot
from reportgen.figures.rulers import Ruler, Sizes, horizontal_ruler, vertical_ruler
from reportgen.figures.scales import Scale
from reportgen.figures.scene import Box, CrowdedError, Mark
from reportgen.figures.text import Block, wrap

EDGE = 2
TITLE_GAP = 7
SHORTEST_AXIS = 36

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


def arrange(
    plot: Plot, scales: Scales, sizes: Sizes, width: float, height: float, least_width: float
) -> Grid:
    """Frames of the given height that share the width. Square frames may need more, or less."""
    panels = {index: panel for index, panel in enumerate(plot.panels) if panel}
    columns = [[i for i in panels if i % plot.columns == column] for column in range(plot.columns)]
    rows = [[i for i in panels if i // plot.columns == row] for row in range(max(panels) // plot.columns + 1)]
    columns, rows = [column for column in columns if column], [row for row in rows if row]
    gap_x, gap_y = (7, 7) if plot.matrix else (16, 12)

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
        return arrange(plot, scales, sizes, width, min(heights.values()), least_width)

    x_rulers = dict.fromkeys(panels, Ruler(vertical=False))
    labelled = [column[-1] for column in columns] if plot.matrix else list(panels)
    x_rulers |= {i: horizontal_ruler(scales[i][0], widths[i], sizes) for i in labelled}
    tick_heights, bottoms = _margins(x_rulers, rows)
    for r, row in enumerate(rows):
        bottoms[r] = max(bottoms[r], *(y_rulers[i].title.width - height - 2 for i in row))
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
