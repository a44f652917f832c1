"""A plot in; its Figure, or its picture as SVG, PDF or PNG, out. The bytes never depend on date or settings."""

import io
import logging
import threading
import unicodedata
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from reportgen.document.nodes import Picture
from reportgen.errors import SetupError
from reportgen.figures.diagram import diagram_figure
from reportgen.figures.fonts import USUAL, family_with, main_family
from reportgen.figures.lettering import Lettering, printable
from reportgen.figures.panels import PAGE_HEIGHT, PAGE_WIDTH, plot_figure
from reportgen.figures.plot import Diagram, Plot
from reportgen.figures.theme import Theme

_STYLE_SHEET = Path(__file__).with_name("apa.mplstyle")
_SAVING: dict[str, dict[str, Any]] = {
    # The resolution is that of crowds of points: the HTML holds every SVG, and must stay small enough to email.
    "svg": {"dpi": 200, "metadata": dict.fromkeys(("Creator", "Date", "Format", "Type"))},
    "pdf": {"metadata": dict.fromkeys(("Creator", "Producer", "CreationDate"))},
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
}
_FONT_LOG = logging.getLogger("matplotlib.font_manager")
_settings_lock = threading.Lock()


def figure_of(plot: Plot | Diagram, theme: Theme) -> Figure:
    with _styled(plot, theme) as lettering:
        return _figure(plot, theme, lettering)


def draw(plot: Plot | Diagram, suffixes: Collection[str], theme: Theme) -> Picture:
    """Raises SetupError if a PDF or PNG needs a font that is not installed. An SVG leaves that to its reader."""
    files = {}
    with _styled(plot, theme) as lettering:
        missing = _missing_font(plot, theme)
        if missing and set(suffixes) - {"svg"}:
            raise missing
        if not missing and any(map(_is_shaped, "".join(plot.texts))):
            matplotlib.rcParams["svg.fonttype"] = "path"
        figure = _figure(plot, theme, lettering)
        for suffix in suffixes:
            figure.savefig(content := io.BytesIO(), format=suffix, **_SAVING[suffix])
            files[suffix] = content.getvalue()
    width, height = figure.get_size_inches().tolist()
    scale = min(1, (theme.width or PAGE_WIDTH / 72) / width, PAGE_HEIGHT / 72 / height)
    return Picture(round(width * scale, 3), round(height * scale, 3), files)


def _figure(plot: Plot | Diagram, theme: Theme, lettering: Lettering) -> Figure:
    if isinstance(plot, Diagram):
        return diagram_figure(plot, lettering, 72 * theme.width if theme.width else PAGE_WIDTH)
    return plot_figure(plot, theme, lettering)


@contextmanager
def _styled(plot: Plot | Diagram, theme: Theme) -> Iterator[Lettering]:
    """matplotlib's settings are global, so ours hold for one figure at a time and are then taken back."""
    with (
        _settings_lock,
        matplotlib.style.context(["default", _STYLE_SHEET, {"font.sans-serif": [theme.font, *USUAL]}]),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),  # values that are not finite, or have no logarithm, are skipped
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        _FONT_LOG.addFilter(_is_error)  # it warns of each fallback font that has no bold
        try:
            lettering = Lettering.for_labels([*plot.texts, "0123456789−"], theme.font)
            matplotlib.rcParams["font.family"] = list(lettering.families)
            matplotlib.rcParams["axes.titleweight"] = lettering.title_weight
            yield lettering
        finally:
            _FONT_LOG.removeFilter(_is_error)


def _is_error(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.ERROR


def _missing_font(plot: Plot | Diagram, theme: Theme) -> SetupError | None:
    for label in map(printable, plot.texts):
        for character in label:
            if not family_with(character, main_family(theme.font)):
                return SetupError(
                    f"No installed font has the character '{character}' (U+{ord(character):04X}) in the figure "
                    f"label '{label}'. Install a font that has it, such as one of the Noto family, or change "
                    "the label. HTML does not need the font."
                )
    return None


def _is_shaped(character: str) -> bool:
    """WeasyPrint sets SVG text a letter at a time, which would reverse Hebrew and take Arabic or Hindi apart."""
    return unicodedata.bidirectional(character) in ("R", "AL") or unicodedata.category(character)[0] == "M"
