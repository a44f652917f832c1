"""The files themselves."""

import io
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from reportgen.errors import SetupError
from reportgen.figures.draw import draw, figure_of
from reportgen.figures.plot import Axis, Band, Bars, Curve, Estimates, Guide, Panel, Plot, Points, Traces

ALL = ("svg", "pdf", "png")


def test_same_bytes_whatever_the_settings_and_date(gallery, theme, monkeypatch, capfd):
    plot = gallery(False, n=200)["interaction"]
    first = draw(plot, ALL, theme)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    theirs = {
        "svg.fonttype": "path",
        "savefig.bbox": "tight",
        "pdf.use14corefonts": True,
        "font.weight": "bold",
        "path.simplify": False,
    }
    with matplotlib.rc_context(theirs):
        before = dict(dict.items(matplotlib.rcParams))
        assert draw(plot, ALL, theme) == first
        assert dict(dict.items(matplotlib.rcParams)) == before
    assert capfd.readouterr() == ("", "")


def test_formats_agree_in_size_and_keep_text_literal(theme, caplog):
    label = r"_cost $5 to $10 \alpha <b> -- Ωж"
    picture = draw(Plot((Panel(Axis(label), Axis("x₁ ⨌ 𝒜"), (), title="Bold 𝒜"),)), ALL, theme)
    page = PdfReader(io.BytesIO(picture.files["pdf"])).pages[0]
    assert label in page.extract_text()
    fonts = [font.get_object()["/DescendantFonts"][0] for font in page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert not any("LastResort" in font["/BaseFont"] for font in fonts)
    assert float(page.mediabox.width) == pytest.approx(picture.width * 72)
    svg = ElementTree.fromstring(picture.files["svg"])
    assert float(svg.get("width").removesuffix("pt")) == pytest.approx(picture.width * 72)
    assert label in [text.text for text in svg.findall(".//{*}text")]
    assert Image.open(io.BytesIO(picture.files["png"])).width == pytest.approx(picture.width * 300, abs=1)
    assert not [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")]


@pytest.mark.parametrize("name", ["matrix", "diagnostics", "sixty coefficients"])
def test_no_ink_reaches_the_edge_under_strain(gallery, theme, name):
    grey = np.array(
        Image.open(io.BytesIO(draw(gallery(True)[name], ["png"], theme).files["png"])).convert("L")
    )
    assert grey.min() == 0
    assert grey[[0, -1]].min() == grey[:, [0, -1]].min() == 255


@pytest.mark.parametrize("name", ["matrix", "diagnostics", "added variables", "interaction"])
def test_many_points_make_a_small_svg(gallery, theme, name):
    svg = draw(gallery(False, n=4000)[name], ["svg"], theme).files["svg"]
    assert b"<image" in svg
    assert len(svg) < 400_000


@pytest.mark.parametrize("values", [np.empty(0), np.full(3, np.nan), np.full(3, np.inf), np.zeros(1)])
def test_layers_with_nothing_to_show_leave_a_frame(theme, values):
    layers = (
        Points(values, values),
        Curve(values, values),
        Band(values, values, values),
        Estimates(values, values, values, values, series=0),
        Guide(values, values, "guide"),
        Bars(np.append(values, 0), values),
    )
    files = draw(Plot((Panel(Axis("x"), Axis("y"), layers),)), ALL, theme).files
    assert b"nan" not in files["svg"] and b">x</text>" in files["svg"]


def labelled(label):
    return Plot((Panel(Axis(label), Axis(), ()),))


def test_the_files_do_not_tell_the_order_of_the_rows(theme):
    x, y, group = np.random.default_rng(0).integers(3, size=(3, 40)) + np.array([[0], [0.5], [0]])
    unit = np.arange(40) // 4

    def files(rows, units):
        points = Panel(Axis(), Axis(), (Points(x[rows], y[rows]), Traces(x[rows], y[rows], units[rows])))
        jittered = Panel(
            Axis(categories=("a", "b", "c")), Axis(), (Points(group[rows], y[rows], faint=True),)
        )
        return draw(Plot((points, jittered), 2), ["svg", "pdf"], theme).files

    assert files(np.arange(40), unit) == files(np.random.default_rng(1).permutation(40), 9 - unit)


def test_a_character_that_no_font_has_fails_only_the_formats_that_hold_glyphs(theme):
    plot = labelled("Dose \ufdd0 given\0")
    assert ">Dose \ufdd0 given<" in draw(plot, ["svg"], theme).files["svg"].decode()
    for suffix in ("pdf", "png"):
        with pytest.raises(SetupError, match=r"U\+FDD0.*Dose \ufdd0 given"):
            draw(plot, [suffix], theme)


def test_a_right_to_left_label_is_drawn_from_the_right(theme):
    def glyphs(label):
        svg = draw(labelled(label), ["svg"], replace(theme, font="DejaVu Sans")).files["svg"].decode()
        group = svg.partition(f"<!-- {label} -->")[2].partition("</g>")[0]
        placed = re.findall(r'<use xlink:href="#([^"]+)"(?: transform="translate\((\S+))?', group)
        return [name for name, _ in sorted(placed, key=lambda glyph: float(glyph[1] or 0))]

    first, second, third = (glyphs(letter)[0] for letter in "גיל")
    assert glyphs("גיל") == [third, second, first]


@pytest.mark.parametrize("name", ["interaction", "coefficients"])
def test_a_figure_keeps_its_look_when_a_user_saves_it_later(gallery, theme, name):
    plot = gallery(True)[name]
    plot = replace(plot, legend=tuple(f"$_{label}^$" for label in plot.legend))
    figure = figure_of(plot, theme)
    theirs = {
        "font.family": "monospace",
        "font.size": 20,
        "xtick.major.size": 9,
        "text.hinting": "no_hinting",
    }
    with matplotlib.rc_context(theirs):
        figure.savefig(saved := io.BytesIO(), format="png")
    ours = io.BytesIO(draw(plot, ["png"], theme).files["png"])
    assert np.array_equal(Image.open(saved), Image.open(ours))


def test_drawing_does_not_load_pyplot():
    script = (
        "import sys; from reportgen.figures import draw, plot, theme; "
        "panel = plot.Panel(plot.Axis(), plot.Axis(), ()); "
        "draw.draw(plot.Plot((panel,)), ['svg', 'pdf', 'png'], theme.Theme('Arial', ('#000000',))); "
        "print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
