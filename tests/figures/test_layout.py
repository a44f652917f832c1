"""What is set where: nothing is cut off, collides or goes missing."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pytest

from reportgen.errors import InputError
from reportgen.figures.layout import lay_out
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Guide, Layer, Panel, Plot, Points, Rule
from reportgen.figures.scene import Box, Cloud, Fill, Line, Markers, Scene, Stroke
from reportgen.figures.series import look_of
from reportgen.figures.text import wrap

Gallery = Callable[..., dict[str, Plot]]
PLAIN = Axis()


def overlaps(one: Box, other: Box) -> bool:
    across = one.left < other.right and other.left < one.right
    return across and one.top < other.bottom and other.top < one.bottom


def holds(one: Box, other: Box) -> bool:
    across = one.left <= other.left and other.right <= one.right
    return across and one.top <= other.top and other.bottom <= one.bottom


def scene_of(*layers: Layer, x: Axis = PLAIN, y: Axis = PLAIN) -> Scene:
    return lay_out(Plot((Panel(x, y, layers),)))


def marks(scene: Scene, kind: type) -> list:
    return [mark for mark in scene.marks if isinstance(mark, kind)]


def x_ticks(low: float, high: float, log: bool = False) -> list[str]:
    scene = scene_of(Points(np.array([low, high]), np.zeros(2)), x=Axis(log=log), y=Axis(categories=("y",)))
    return [line.text for line in marks(scene, Line) if line.text != "y"]


@pytest.mark.parametrize("strained", [False, True])
def test_text_is_whole_apart_and_on_the_page(gallery: Gallery, strained: bool) -> None:
    for name, plot in gallery(strained).items():
        scene = lay_out(plot)
        lines = marks(scene, Line)
        assert scene.width * scene.scale <= 468.01 and scene.height * scene.scale <= 504.01, name
        assert all(holds(Box(0, 0, scene.width, scene.height), line.box) for line in lines), name
        for one, other in combinations(lines, 2):
            assert not overlaps(one.box.grown(-0.25), other.box.grown(-0.25)), (name, one.text, other.text)
        assert min(line.size for line in lines) * scene.scale >= (6 if strained else 8), name

        printed = "".join(line.text for line in lines).replace(" ", "").replace("-", "")
        labels = [*plot.legend, plot.legend_title]
        for panel in filter(None, plot.panels):
            labels += [panel.title, panel.x.label, panel.y.label, *panel.x.categories, *panel.y.categories]
            labels += [text for layer in panel.layers for text in getattr(layer, "labels", {}).values()]
        assert all(label.replace(" ", "").replace("-", "") in printed for label in labels), name


@pytest.mark.parametrize(
    ("low", "high", "log", "expected"),
    [
        (-2000, 2000, False, "−2,000 −1,500 −1,000 −500 0 500 1,000 1,500 2,000"),
        (0, 3e-7, False, "0.00000000 0.00000005 0.00000010 0.00000015 0.00000020 0.00000025 0.00000030"),
        (0, 3.2e9, False, "0 1,000,000,000 2,000,000,000 3,000,000,000"),
        (0, 0, False, "−1.0 −0.5 0.0 0.5 1.0"),
        (0.3, 0.1 + 0.2, False, "0.27 0.28 0.29 0.30 0.31 0.32 0.33"),
        (0.4, 6, True, "0.5 1 2 5"),
        (0.97, 1.02, True, "0.97 0.98 0.99 1.00 1.01 1.02"),
        (0.002, 900, True, "0.01 0.1 1 10 100 1,000"),
    ],
)
def test_ticks_are_plain_round_numbers(low: float, high: float, log: bool, expected: str) -> None:
    assert x_ticks(low, high, log) == expected.split()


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
def test_awkward_ranges_still_have_distinct_ticks(low: float, high: float, log: bool) -> None:
    values = [float(text.replace(",", "").replace("−", "-")) for text in x_ticks(low, high, log)]
    assert values and values == sorted(set(values))


def test_values_that_cannot_be_drawn_are_skipped() -> None:
    x, y = np.arange(7.0), np.array([1, 2, np.nan, np.inf, -1, 3, 4])
    scene = scene_of(Points(x, y, labels={2: "gone"}), Curve(x, y), Band(x, y / 2, y * 2), y=Axis(log=True))
    assert len(marks(scene, Markers)[0].points) == 4
    assert len(marks(scene, Fill)) == 2
    assert "gone" not in [line.text for line in marks(scene, Line)]


def test_limits_clip_and_guides_do_not_widen_but_rules_do() -> None:
    x = np.arange(10.0)
    assert len(marks(scene_of(Points(x, x), x=Axis(limits=(2, 5))), Markers)[0].points) == 4
    guided = marks(scene_of(Points(x, x), Guide(x + 50, x + 50, "far")), Line)
    assert guided == marks(scene_of(Points(x, x)), Line)
    assert "50" in [line.text for line in marks(scene_of(Points(x, x), Rule(y=50)), Line)]


def test_an_unbounded_interval_runs_off_the_panel() -> None:
    one = np.ones(1)
    scene = scene_of(Estimates(one, one, one / 2, one * np.inf, horizontal=True))
    assert np.nanmax(marks(scene, Stroke)[0].points[:, 0]) > scene.width


def test_series_at_one_position_stand_side_by_side() -> None:
    one = np.ones(1)
    scene = scene_of(*(Estimates(one - 1, one, one, one, i) for i in range(3)), x=Axis(categories=("a",)))
    assert (np.diff([markers.points[0, 0] for markers in marks(scene, Markers)]) > 6).all()


def test_an_outlier_does_not_fade_with_the_crowd() -> None:
    x = np.append(np.linspace(0, 1, 4000), 5)
    (cloud,) = marks(scene_of(Points(x, x)), Cloud)
    crowd, outliers = cloud.markers
    assert outliers.points.tolist() == crowd.points[-1:].tolist()
    assert outliers.opacity > crowd.opacity


def test_series_differ_without_colour() -> None:
    looks = [look_of(series) for series in range(24)]
    assert len({look.shape for look in looks[:8]}) == len({look.dashes for look in looks[:8]}) == 8
    assert len({(look.ink, look.dashes) for look in looks}) == 24


def test_wrapping_breaks_words_only_when_it_must() -> None:
    assert wrap("mean_reaction_time\n(ms)\0", 10, 75).lines == ("mean_reaction_", "time (ms)")
    assert all(line.endswith("-") for line in wrap("a" * 80, 10, 75).lines[:-1])


def test_a_character_that_no_font_has_is_refused_by_label() -> None:
    with pytest.raises(InputError, match=r"U\+FDD0.*Dose \ufdd0 given"):
        scene_of(x=Axis("Dose \ufdd0 given"))
