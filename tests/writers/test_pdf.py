import io
import logging
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from matplotlib.figure import Figure as Canvas
from PIL import Image
from printed import pdf_text, run, written
from pypdf import PdfReader
from sample_documents import document, labelled, ordinary

from reportgen.document.nodes import Column, Document, Figure, Heading, Paragraph, Picture, Row, Table
from reportgen.errors import InputError, SetupError

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'


def with_svg(svg: str):
    return replace(ordinary(), pictures={"figure-A1": Picture(5, 3, {"svg": svg.encode()})})


@pytest.fixture(params=["loopback", "file"])
def address(request, tmp_path):
    """Something that could be fetched, and is not."""
    if request.param == "file":
        (tmp_path / "private.svg").write_text(SVG.format(""))
        yield (tmp_path / "private.svg").as_uri()
        return
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/private.svg"
        server.shutdown()
    assert requests == []


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="URL">',
        '<link rel="stylesheet" href="URL">',
        '<link rel="attachment" href="URL">',
        '<a rel="attachment" href="URL">file</a>',
        '<object data="URL"></object>',
        '<style>@import "URL";</style>',
        '<style>@font-face { font-family: x; src: url("URL") }</style>',
        '<p style="background: url(URL)">text</p>',
        SVG.format('<image href="URL" width="9" height="9"/>'),
    ],
)
def test_a_template_can_fetch_nothing(markup, address, tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "report.html.jinja").write_text(markup.replace("URL", address))
    with pytest.raises(InputError, match=r"may not load .*private\.svg"):
        written(document(), "pdf", tmp_path)


def test_a_figure_can_fetch_nothing(address):
    image = f'<image xmlns:x="http://www.w3.org/1999/xlink" x:href="{address}" width="9" height="9"/>'
    with pytest.raises(InputError, match=r"may not load .*private\.svg"):
        written(with_svg(SVG.format(image)), "pdf")


def test_a_figure_looks_as_matplotlib_draws_it(tmp_path):
    canvas = Canvas(figsize=(5, 3))
    axes = canvas.subplots()
    axes.set(xlim=(0, 3), ylabel="Turned label", title="Größe")
    axes.plot([-1, 1, 4], [2, 0, 3], "o--", color="navy", linewidth=4, markersize=15, markerfacecolor="white")
    axes.fill_between([0, 3], 0.5, 1.2, color="red", alpha=0.4)
    axes.scatter([0.5, 2.5], [2.5, 0.2], s=[900, 400], color="green", alpha=0.7, rasterized=True)
    canvas.savefig(tmp_path / "figure.svg", dpi=200)
    canvas.savefig(tmp_path / "expected.pdf", dpi=200)
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "print.css").write_text(
        "@page { size: 5in 3in; margin: 0 } .caption { display: none } .figure { margin: 0 }"
    )
    pictures = {"f": Picture(5, 3, {"svg": (tmp_path / "figure.svg").read_bytes()})}
    sample = Document(None, (), (Figure("f", ("Title",), "Alt"),), pictures=pictures)
    (tmp_path / "drawn.pdf").write_bytes(written(sample, "pdf", tmp_path))

    def pixels(name):
        run("pdftoppm", "-r", "200", "-png", "-singlefile", f"{name}.pdf", name, folder=tmp_path)
        with Image.open(tmp_path / f"{name}.png") as image:
            return np.asarray(image.reduce(10), dtype=int)

    assert np.abs(pixels("drawn") - pixels("expected")).max() < 60


@pytest.mark.parametrize("svg", ["<svg", SVG.format('<g transform="rotate()"/>')])
def test_a_broken_figure_is_an_error(svg, caplog):
    with pytest.raises(InputError, match=r"could not be drawn.*figure-A1"):
        written(with_svg(svg), "pdf")
    assert not caplog.records
    assert not logging.getLogger("weasyprint").filters


def test_a_missing_glyph_is_an_error_that_quotes_the_label():
    label = "Dose \U0010fffd given"
    with pytest.raises(SetupError, match=rf"U\+10FFFD\) in '{label}'"):
        written(document(Paragraph((f"{label} mattered.",)), labelled("Age", label, "Sex")), "pdf")


def test_is_tagged_with_bookmarks_page_numbers_and_embedded_fonts():
    content = written(ordinary(), "pdf")
    pdf = PdfReader(io.BytesIO(content))
    assert "/StructTreeRoot" in pdf.root_object
    assert pdf.metadata.title == pdf.outline[0].title == "Memory & Time"
    assert [entry.title for entry in pdf.outline[1] if not isinstance(entry, list)] == ["Results", "Appendix"]
    assert "Regression" in pdf.pages[0].extract_text()
    assert "2" in pdf.pages[1].extract_text().split()
    assert "3." in pdf_text(content).split()
    for font in pdf.pages[0]["/Resources"]["/Font"].values():
        assert {"/FontFile2", "/FontFile3"} & set(font["/DescendantFonts"][0]["/FontDescriptor"])


def page_texts(*blocks):
    return [page.extract_text() for page in PdfReader(io.BytesIO(written(document(*blocks), "pdf"))).pages]


def test_a_figure_that_starts_a_new_page_stays_in_its_section():
    lines = [Paragraph(("A line.",))] * 19
    figure = Figure("f", ("The Plot",), "Alt", number="1")
    first, second = page_texts(*lines, figure, Heading(2, ("Next Section",)), Paragraph(("More.",)))
    assert "Next Section" not in first
    assert second.index("The Plot") < second.index("Next Section")


@pytest.mark.parametrize("lines_before", [0, 1, 2])
def test_a_table_breaks_between_variables(lines_before):
    rows = []
    for variable in range(12):
        rows.append(Row(((f"V{variable}V",),), "heading"))
        rows += [Row(((f"V{variable}V level",), ("1",)), indent=1)] * 4
    table = Table("t", ("Levels",), (Column(("Variable",), "left"), Column(("n",))), tuple(rows), number="1")
    pages = page_texts(*[Paragraph(("A line.",))] * lines_before, table)
    variables = [set(re.findall(r"V\d+V", text)) for text in pages]
    assert len(pages) > 1 and all(variables)
    assert sum(map(len, variables)) == 12
