"""A plot as a Figure with Axes for each panel. Lengths are in points."""

from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from reportgen.figures.callouts import add_callouts
from reportgen.figures.layers import Layers
from reportgen.figures.legend import fit_legend
from reportgen.figures.lettering import Lettering
from reportgen.figures.limits import with_limits
from reportgen.figures.margins import EDGE, Frame, arrange
from reportgen.figures.plot import Axis, Plot, Points, Traces
from reportgen.figures.theme import Theme
from reportgen.figures.ticks import PlainNumbers, Ticks

PAGE_WIDTH, PAGE_HEIGHT = 6.5 * 72, 7 * 72
_SINGLE_WIDTH, _SQUARE_WIDTH = 5.5 * 72, 3.8 * 72
_NARROWEST_PANEL = 115
# More points than this become an image, which is smaller and quicker to print. Small panels lose less by it.
_MOST_VECTOR_POINTS, _MOST_IN_PANELS = 500, 250


def plot_figure(plot: Plot, theme: Theme, lettering: Lettering) -> Figure:
    width = 72 * theme.width if theme.width else _usual_width(plot)
    if theme.width and not plot.matrix:
        plot = replace(plot, columns=min(plot.columns, max(1, int(width // _NARROWEST_PANEL))))
    legend = fit_legend(plot, lettering, width - 2 * EDGE) if plot.legend else None
    key_width, key_height = (legend.width + 2 * EDGE, legend.height) if legend else (0, 0)
    grid = arrange(with_limits(plot), lettering, width, max(PAGE_HEIGHT - key_height, PAGE_HEIGHT / 2))
    width, height = max(grid.width, key_width, width if theme.width else 0), grid.height + key_height
    indent = (width - grid.width) / 2

    figure = Figure((width / 72, height / 72))
    layers = [layer for panel in plot.panels if panel for layer in panel.layers]
    points = sum(len(layer.x) for layer in layers if isinstance(layer, Points | Traces))
    rasterized = points > (_MOST_VECTOR_POINTS if len(grid.frames) == 1 else _MOST_IN_PANELS)
    panels = []
    for frame in grid.frames:
        left, bottom = (indent + frame.left) / width, 1 - (frame.top + frame.height) / height
        axes = figure.add_axes((left, bottom, frame.width / width, frame.height / height))
        _label(axes, frame, grid.label_size)
        panels.append(Layers(axes, frame.panel, theme, rasterized))
    small_markers = any(each.has_short_bar for each in panels)
    for each in panels:
        each.draw(small_markers)
        add_callouts(each.axes, each.panel, lettering)
    if legend:
        centre = indent + (grid.frames[0].left + max(frame.left + frame.width for frame in grid.frames)) / 2
        legend.add_to(figure, plot, theme, min(centre, width - key_width / 2) / width)
    return figure


def _usual_width(plot: Plot) -> float:
    if len(plot.panels) > 1 and plot.columns > 1:
        return PAGE_WIDTH
    panels = [panel for panel in plot.panels if panel]
    if all(panel.square for panel in panels):
        return _SQUARE_WIDTH
    many = any(len(panel.x.categories) > 6 for panel in panels)
    long = any(len(name) > 32 for panel in panels for name in panel.y.categories)
    return PAGE_WIDTH if many or long else _SINGLE_WIDTH


def _label(axes: Axes, frame: Frame, size: float) -> None:
    x, y = frame.panel.x, frame.panel.y
    if x.log:
        axes.set_xscale("log", nonpositive="mask")
    if y.log:
        axes.set_yscale("log", nonpositive="mask")
    axes.set_xlim(x.limits)
    axes.set_ylim(y.limits)
    axes.set_title(frame.title, size=size)
    axes.set_xlabel(frame.x.label, size=size)
    axes.set_ylabel(frame.y.label, size=size)
    axes.xaxis.set_label_coords(0.5, -frame.x.offset / frame.height)
    axes.yaxis.set_label_coords(-frame.y.offset / frame.width, 0.5)
    _tick(axes.xaxis, x, frame.x.ticks, turned=frame.x.ticks.sideways)
    _tick(axes.yaxis, y, frame.y.ticks, turned=False)


def _tick(drawn: XAxis | YAxis, axis: Axis, ticks: Ticks, turned: bool) -> None:
    drawn.set_minor_locator(NullLocator())
    drawn.set_tick_params(labelsize=ticks.size, labelrotation=90 if turned else 0)
    if ticks.locator:
        drawn.set_major_locator(ticks.locator)
        drawn.set_major_formatter(PlainNumbers(commas=not axis.plain))
    else:
        drawn.set_ticks(range(len(ticks.labels)), ticks.labels)
    drawn.get_major_ticks()  # made now, so that they have our style whenever the figure is saved
