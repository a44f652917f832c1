"""The files themselves."""

import io
from collections.abc import Callable
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from reportgen.figures.draw import draw
from reportgen.figures.plot import Axis, Band, Bars, Curve, Estimates, Guide, Panel, Plot, Points

Gallery = Callable[..., dict[str, Plot]]
ALL = ("svg", "pdf", "png")


def test_same_bytes_whatever_the_settings_and_date(
    gallery: Gallery, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    plot = gallery(False, n=200)["interaction"]
    first = draw(plot, ALL)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    theirs = {
        "svg.fonttype": "none",
        "pdf.use14corefonts": True,
        "font.weight": "bold",
        "path.simplify": False,
    }
    with matplotlib.rc_context(theirs):
        before = dict(dict.items(matplotlib.rcParams))
        assert draw(plot, ALL) == first
        assert dict(dict.items(matplotlib.rcParams)) == before
    assert capfd.readouterr() == ("", "")


def test_formats_agree_in_size_and_keep_text_literal(caplog: pytest.LogCaptureFixture) -> None:
    label = r"_cost $5 to $10 \alpha <b> -- Ωж"
    picture = draw(Plot((Panel(Axis(label), Axis("x₁ ⨌ 𝒜"), (), title="Bold 𝒜"),)), ALL)
    page = PdfReader(io.BytesIO(picture.files["pdf"])).pages[0]
    assert label in page.extract_text()
    fonts = [font.get_object()["/DescendantFonts"][0] for font in page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert not any("LastResort" in font["/BaseFont"] for font in fonts)
    assert float(page.mediabox.width) == pytest.approx(picture.width * 72)
    svg = ElementTree.fromstring(picture.files["svg"])
    assert svg.get("width") == f"{picture.width * 72:g}pt" and not svg.findall(".//{*}text")
    assert Image.open(io.BytesIO(picture.files["png"])).width == round(picture.width * 300)
    assert not [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")]


@pytest.mark.parametrize("name", ["matrix", "diagnostics", "sixty coefficients"])
def test_no_ink_reaches_the_edge_under_strain(gallery: Gallery, name: str) -> None:
    grey = np.array(Image.open(io.BytesIO(draw(gallery(True)[name], ["png"]).files["png"])).convert("L"))
    assert grey.min() == 0
    assert grey[[0, -1]].min() == grey[:, [0, -1]].min() == 255


@pytest.mark.parametrize("name", ["matrix", "diagnostics", "added variables", "interaction"])
def test_many_points_make_a_small_svg(gallery: Gallery, name: str) -> None:
    svg = draw(gallery(False, n=4000)[name], ["svg"]).files["svg"]
    assert b"<image" in svg
    assert len(svg) < 350_000


@pytest.mark.parametrize("values", [np.empty(0), np.full(3, np.nan), np.full(3, np.inf), np.zeros(1)])
def test_layers_with_nothing_to_show_leave_a_frame(values: np.ndarray) -> None:
    layers = (
        Points(values, values),
        Curve(values, values),
        Band(values, values, values),
        Estimates(values, values, values, values, series=0),
        Guide(values, values, "guide"),
        Bars(np.append(values, 0), values),
    )
    files = draw(Plot((Panel(Axis("x"), Axis("y"), layers),)), ALL).files
    assert b"nan" not in files["svg"] and b"<!-- x -->" in files["svg"]
