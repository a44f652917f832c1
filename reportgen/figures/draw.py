"""A plot in, its picture out as SVG, PDF or PNG: the same bytes whatever the date or the user's settings."""

# mypy: allow-untyped-calls

import io
import threading
from collections.abc import Callable, Collection
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from PIL import Image

from reportgen.document.nodes import Picture
from reportgen.figures.fonts import text_width
from reportgen.figures.layout import lay_out
from reportgen.figures.painter import Painter
from reportgen.figures.plot import Plot
from reportgen.figures.scene import Box, Scene

PRINT_DPI = 300
SVG_CLOUD_DPI = 200  # the HTML report embeds every SVG, and must stay small enough to email

_READ_BY_RENDERERS = ("agg.", "font.", "hatch.", "image.", "path.", "pdf.", "ps.", "svg.", "text.")
_DEFAULTS = matplotlib.rcParamsDefault
SETTINGS: dict[Any, Any] = {
    key: _DEFAULTS[key] for key in _DEFAULTS if key.startswith(_READ_BY_RENDERERS)
} | {
    "svg.hashsalt": "reportgen",
    "svg.fonttype": "path",
    "pdf.fonttype": 42,  # TrueType: many journals refuse Type 3
    "ps.fonttype": 42,  # which the PDF renderer also reads
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured
}
_settings_lock = threading.Lock()


def draw(plot: Plot, suffixes: Collection[str]) -> Picture:
    with _settings_lock, matplotlib.rc_context(SETTINGS):
        scene = lay_out(plot)
        files = {suffix: FORMATS[suffix](scene) for suffix in suffixes}
    width, height = _printed_size(scene)
    return Picture(width / 72, height / 72, files)


def warm_up() -> None:
    """Load matplotlib and the fonts, as a worker can while it waits for its first plot."""
    for bold in (False, True):
        text_width("0", 1, bold)


def _printed_size(scene: Scene) -> tuple[float, float]:
    return round(scene.width * scene.scale, 2), round(scene.height * scene.scale, 2)


def _view(scene: Scene) -> Box:
    return Box(0, 0, scene.width, scene.height)


def _svg(scene: Scene) -> bytes:
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    renderer = RendererSVG(*_printed_size(scene), text, image_dpi=SVG_CLOUD_DPI, metadata=no_metadata)
    Painter(renderer, _view(scene), scene.scale, SVG_CLOUD_DPI).paint(scene.marks)
    renderer.finalize()
    return text.getvalue().encode()


def _pdf(scene: Scene) -> bytes:
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf  # slow to import, and seldom needed

    content = io.BytesIO()
    width, height = (side / 72 for side in _printed_size(scene))
    file = PdfFile(content, metadata=dict.fromkeys(("Creator", "Producer", "CreationDate")))
    file.newPage(width, height)
    renderer = RendererPdf(file, PRINT_DPI, height, width)
    Painter(renderer, _view(scene), scene.scale, PRINT_DPI).paint(scene.marks)
    renderer.finalize()
    file.finalize()
    file.close()
    return content.getvalue()


def _png(scene: Scene) -> bytes:
    width, height = (round(side / 72 * PRINT_DPI) for side in _printed_size(scene))
    renderer = RendererAgg(width, height, PRINT_DPI)
    np.asarray(renderer.buffer_rgba()).fill(255)
    Painter(renderer, _view(scene), scene.scale).paint(scene.marks)
    content = io.BytesIO()
    image = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
    image.save(content, "png", dpi=(PRINT_DPI, PRINT_DPI), compress_level=3)
    return content.getvalue()


FORMATS: dict[str, Callable[[Scene], bytes]] = {"svg": _svg, "pdf": _pdf, "png": _png}
