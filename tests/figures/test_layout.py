"""What is set where, as matplotlib measures it: nothing is cut off, collides or goes missing."""

from dataclasses import replace
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from reportgen.figures.draw import draw, figure_of
from reportgen.figures.plot import (
    Axis,
    Band,
    Curve,
    Estimates,
    Guide,
    Panel,
    Plot,
    Points,
    Rule,
    Stacks,
    Traces,
)

PLAIN = Axis()


@pytest.fixture
def axes_of(theme):
    return lambda *layers, x=PLAIN, y=PLAIN: figure_of(Plot((Panel(x, y, layers),)), theme).axes[0]


def printed_texts(figure, monkeypatch):
    """Every text that is drawn, with its box in points."""
    drawn, original = [], Text.draw

    def record(text, renderer):
        original(text, renderer)
        if text.get_visible() and text.get_text():
            drawn.append((text, Text.get_window_extent(text, renderer)))

    figure.set_dpi(72)
    with monkeypatch.context() as patch, np.errstate(all="ignore"):
        patch.setattr(Text, "draw", record)
        patch.setitem(matplotlib.rcParams, "text.hinting", "no_hinting")
        FigureCanvasAgg(figure).draw()
    return drawn


def check_texts(name, plot, figure, texts):
    page = figure.bbox.padded(0.5)
    for text, box in texts:
        assert page.contains(*box.min) and page.contains(*box.max), (name, text)
    for (one, box), (other, next_box) in combinations(texts, 2):
        assert not box.padded(-1).overlaps(next_box.padded(-1)), (name, one, other)
    printed = "".join("".join(text.get_text().split()) for text, _ in texts)
    assert all("".join(label.split()) in printed for label in plot.texts), name


@pytest.mark.parametrize(
    ("strained", "changes"), [(False, {}), (True, {"font": "DejaVu Sans"}), (False, {"width": 3.3})]
)
def test_text_is_whole_apart_and_on_the_page(gallery, theme, monkeypatch, strained, changes):
    for name, plot in gallery(strained).items():
        figure = figure_of(plot, replace(theme, **changes))
        texts = printed_texts(figure, monkeypatch)
        check_texts(name, plot, figure, texts)
        if not changes:
            scale = min(1, *(np.array([6.5, 7]) / figure.get_size_inches()))
            assert min(text.get_size() for text, _ in texts) * scale >= 7.5, name


@pytest.mark.parametrize("strained", [False, True])
def test_a_diagram_has_no_label_on_a_line_or_box_and_no_line_through_a_box(
    diagrams, theme, monkeypatch, strained
):
    for name, diagram in diagrams(strained).items():
        figure = figure_of(diagram, theme)
        texts = printed_texts(figure, monkeypatch)
        check_texts(name, diagram, figure, texts)
        (axes,) = figure.axes
        boxes = [patch.get_window_extent() for patch in axes.patches if isinstance(patch, Rectangle)]
        lines = np.concatenate([axes.transData.transform(line.get_xydata()) for line in axes.lines])
        assert len(axes.lines) == len(diagram.arrows)
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2)), name
        assert not any(box.padded(-1).count_contains(lines) for box in boxes), name
        for box, (_, label) in zip(boxes, texts, strict=False):
            assert box.contains(*label.min) and box.contains(*label.max), name
        for text, label in texts[len(boxes) :]:
            assert not label.count_contains(lines) and not label.count_overlaps(boxes), (name, text)


@pytest.fixture
def x_ticks(axes_of):
    def labels(low, high, **options):
        axes = axes_of(Points(np.array([low, high], float), np.zeros(2)), x=Axis(**options))
        start, end = axes.get_xlim()
        return [tick.get_text() for tick in axes.get_xticklabels() if start <= tick.get_position()[0] <= end]

    return labels


@pytest.mark.parametrize(
    ("low", "high", "options", "expected"),
    [
        (-2000, 2000, {}, "−2,000 −1,500 −1,000 −500 0 500 1,000 1,500 2,000"),
        (-0.4e-7, 4.4e-7, {}, "0.0000000 0.0000001 0.0000002 0.0000003 0.0000004"),
        (0, 3.4e9, {}, "0 1,000,000,000 2,000,000,000 3,000,000,000"),
        (0, 0, {}, "−1.0 −0.5 0.0 0.5 1.0"),
        (0.3, 0.1 + 0.2, {}, "0.27 0.28 0.29 0.30 0.31 0.32 0.33"),
        (2001, 2003, {"plain": True, "whole": True}, "2001 2002 2003"),
        (0, 1, {"whole": True}, "0 1"),
        (0.4, 6, {"log": True}, "0.5 1 2 5"),
        (0.97, 1.02, {"log": True}, "0.97 0.98 0.99 1.00 1.01 1.02"),
        (0.002, 900, {"log": True}, "0.01 0.1 1 10 100 1,000"),
    ],
)
def test_ticks_are_plain_round_numbers(x_ticks, low, high, options, expected):
    assert x_ticks(low, high, **options) == expected.split()


@pytest.mark.parametrize(
    ("low", "high", "log"),
    [
        (1e9, 1e9 + 1, False),
        (1e-7, 1.0001e-7, False),
        (-1e-16, 1e-16, False),
        (2, 2, True),
        (1e-250, 1e250, True),
    ],
)
def test_awkward_ranges_still_have_distinct_ticks(x_ticks, low, high, log):
    values = [float(text.replace(",", "").replace("−", "-")) for text in x_ticks(low, high, log=log)]
    assert len(values) > 1 and values == sorted(set(values))


def test_values_that_cannot_be_drawn_are_skipped(axes_of):
    x, y = np.arange(7.0), np.array([1, 2, np.nan, np.inf, -1, 3, 4])
    axes = axes_of(Points(x, y, labels={2: "gone"}), Curve(x, y), Band(x, y / 2, y * 2), y=Axis(log=True))
    assert axes.lines[0].get_ydata().tolist() == [1, 2, 3, 4]
    assert not axes.texts


def test_limits_hold_and_guides_do_not_widen_but_rules_do(axes_of):
    x = np.arange(10.0)
    assert axes_of(Points(x, x), x=Axis(limits=(2, 5))).get_xlim() == pytest.approx((2, 5), abs=0.1)
    assert axes_of(Points(x, x), Guide(x + 50, x + 50, "far")).get_ylim()[1] < 10
    assert axes_of(Points(x, x), Rule(y=50)).get_ylim()[1] > 50


@pytest.mark.parametrize("log", [False, True])
def test_an_unbounded_interval_runs_off_the_panel(axes_of, log):
    one = np.ones(1)
    axes = axes_of(
        Estimates(one, one, one * (0 if log else -np.inf), one * np.inf, horizontal=True), x=Axis(log=log)
    )
    (low, high, _), (left, right) = axes.lines[0].get_xdata(), axes.get_xlim()
    assert (0 if log else -np.inf) < low < left and right < high < np.inf


def test_series_stand_side_by_side_over_their_own_jittered_points(axes_of):
    zero, rows = np.zeros(1), np.zeros(30)
    estimates = [Estimates(zero, zero, zero - 1, zero + 1, series) for series in range(3)]
    points = [Points(rows, rows, series, faint=True) for series in range(3)]
    lines = axes_of(*points, *estimates, x=Axis(categories=("a",))).lines
    across = [line.get_transform().transform(line.get_xydata())[:, 0] for line in lines]
    for crowd, marker in zip(across[:3], across[4::2], strict=True):
        assert crowd.min() < marker[0] < crowd.max()
    assert across[0].max() < across[1].min() and across[1].max() < across[2].min()


def test_joined_estimates_have_a_line_through_their_markers(axes_of):
    x, y = np.arange(3.0), np.array([2.0, 5, 3])
    for joined in (False, True):
        lines = axes_of(Estimates(x, y, y - 1, y + 1, joined=joined)).lines
        through = [
            line for line in lines if line.get_linestyle() == "-" and np.array_equal(line.get_ydata(), y)
        ]
        assert len(through) == joined


def test_traces_join_the_rows_of_each_unit_from_left_to_right(axes_of):
    (traces,) = axes_of(
        Traces(np.array([2.0, 1, 1, 2]), np.array([4.0, 7, 3, 8]), np.array([9, 5, 9, 5]))
    ).collections
    assert [line.tolist() for line in traces.get_segments()] == [[[1, 3], [2, 4]], [[1, 7], [2, 8]]]


def test_stacks_rise_in_the_order_and_colours_of_the_legend(theme):
    stacks = Stacks(np.zeros(1), np.array([[0.5, 0.3, 0.2]]))
    figure = figure_of(Plot((Panel(PLAIN, PLAIN, (stacks,)),), legend=("Low", "_Middle", "High")), theme)
    bars, (legend,) = figure.axes[0].patches, figure.legends
    assert np.allclose([(bar.get_y(), bar.get_height()) for bar in bars], [(0, 0.5), (0.5, 0.3), (0.8, 0.2)])
    assert [text.get_text() for text in legend.get_texts()] == ["Low", "_Middle", "High"]
    assert [key.get_facecolor() for key in legend.get_patches()] == [bar.get_facecolor() for bar in bars]


def test_an_outlier_does_not_fade_with_the_crowd(axes_of):
    x = np.append(np.linspace(0, 1, 4000), 5)
    crowd, outliers = axes_of(Points(x, x)).lines
    assert outliers.get_xydata().tolist() == [[5, 5]]
    assert crowd.get_alpha() < 1 and outliers.get_alpha() is None


def test_series_differ_without_colour(theme):
    looks = [replace(theme, colors=("#000000",)).look(series) for series in range(8)]
    assert len({look.shape for look in looks}) == len({look.dashes for look in looks}) == 8


@pytest.mark.parametrize("name", ["scatter", "roc", "diagnostics", "small matrix", "interaction"])
def test_a_figure_has_the_width_of_the_house_style(gallery, theme, name):
    assert draw(gallery(False)[name], [], replace(theme, width=4)).width == 4


def test_a_panel_is_widened_to_keep_its_categories_level(theme):
    names = [("a", "b"), ("Primary", "Secondary", "Postsecondary"), ("c", "d")]
    panels = tuple(Panel(Axis("x", categories=each), PLAIN, (Rule(y=0),)) for each in names)
    figure = figure_of(Plot(panels, columns=3), theme)
    assert [label.get_rotation() for label in figure.axes[1].get_xticklabels()] == [0, 0, 0]
    assert figure.axes[1].bbox.width > figure.axes[0].bbox.width


def test_a_very_short_error_bar_shows_beside_its_marker(axes_of):
    value = np.array([0.0, 100])
    bars, markers = axes_of(Estimates(np.arange(2.0), value, value - 0.1, value + 0.1)).lines
    assert bars.get_markersize() > 2 * markers.get_markersize()
