"""The document as a tagged PDF, printed by WeasyPrint with no access to the network or the disk."""

import io
import logging
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PIL import Image

from reportgen.document.nodes import Document, Figure
from reportgen.document.templating import Templates
from reportgen.errors import Problems, SetupError, refusal
from reportgen.writers.floats import floated
from reportgen.writers.html import Body, page_html
from reportgen.writers.pdf_drawing import Drawing
from reportgen.writers.table_fitting import sections
from reportgen.writers.text import passages

_INSTALL_PANGO = """\
PDF output needs the Pango library, which could not be loaded. Install it, then build again:
  Linux (Debian, Ubuntu): sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Linux (Fedora): sudo dnf install pango
  macOS: brew install pango
  Windows: install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango
The other formats do not need it."""

try:
    with redirect_stdout(io.StringIO()):  # WeasyPrint prints its own advice
        import weasyprint
except OSError as error:
    raise SetupError(_INSTALL_PANGO) from error

_FIRST_STRIP = 1009  # pixels; no image of a user's is likely to be this wide and one tall
_FONTS = ("STIXGeneral", "STIXGeneralItalic", "STIXGeneralBol", "STIXGeneralBolIta", "DejaVuSerif")


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    body = Body(document, _address)
    laid_out = [floated(section, document, index == 0) for index, section in enumerate(sections(document))]
    markup = "\n".join(
        f'<div class="{"landscape" if section.landscape else "upright"}">\n{body.blocks(section.blocks)}\n</div>'
        for section in laid_out
    )
    # WeasyPrint cuts a line after its first word if a run of text fits but its closing space does not.
    markup = re.sub(r"(?<=[^>\s]) (?=<[a-z])", "<span> </span>", markup)
    figures = [block for block in document.blocks if isinstance(block, Figure)]
    # WeasyPrint places and tags a blank strip for each figure, which is then known by its width.
    strips = dict(enumerate(figures, _FIRST_STRIP))
    fetcher = _Fetcher({_address(figure): width for width, figure in strips.items()})

    def draw_figures(_: object, pdf: Any) -> None:
        for image in [item for item in pdf.objects if getattr(item, "extra", {}).get("Height") == 1]:
            if figure := strips.get(image.extra["Width"]):
                _drawing(document, figure).replace(image, pdf)

    with _logged_errors() as errors:
        page = weasyprint.HTML(string=page_html(document, templates, markup, "print"), url_fetcher=fetcher)
        printed = page.render(
            presentational_hints=True, font_config=weasyprint.text.fonts.FontConfiguration()
        )
        pdf = printed.write_pdf(pdf_tags=True, finisher=draw_figures)
    if fetcher.refused:
        raise refusal(
            f"The PDF may not load '{fetcher.refused[0][:200]}'.",
            "Remove it from the page templates, or embed the image or font as a data: address.",
        )
    if errors:
        raise refusal(
            f"Part of the PDF could not be drawn: {errors[0][:300]}.",
            "Check the page templates.",
        )
    _refuse_missing_glyphs(document, {chr(code) for font in printed.fonts.values() for code in font.missing})
    return {"report.pdf": pdf}


def _address(figure: Figure) -> str:
    return f"figure:{figure.file_stem}"


def _drawing(document: Document, figure: Figure) -> Drawing:
    try:
        return Drawing(document.pictures[figure.anchor].files["svg"])
    except (ValueError, LookupError, SyntaxError) as error:
        cause = f"{figure.file_stem}.svg could not be drawn in the PDF: {error!r}."
        raise refusal(cause, "Please report this, with the version of matplotlib.") from error


class _Fetcher(weasyprint.URLFetcher):  # type: ignore[misc]
    """Serves the figures' strips, matplotlib's fonts and data: addresses, and notes anything else as refused."""

    def __init__(self, strips: Mapping[str, int]) -> None:
        super().__init__(allowed_protocols={"data"})
        self.strips = strips
        self.refused: list[str] = []

    def fetch(self, url: str, headers: Any = None) -> Any:
        scheme, _, name = url.partition(":")
        if url in self.strips:
            Image.new("L", (self.strips[url], 1)).save(png := io.BytesIO(), "png")
            return weasyprint.urls.URLFetcherResponse(url, png.getvalue())
        if scheme == "font" and name in _FONTS:
            matplotlib = find_spec("matplotlib")
            assert matplotlib and matplotlib.origin
            font = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"
            return weasyprint.urls.URLFetcherResponse(url, font.read_bytes())
        if scheme != "data":
            self.refused.append(url)
        return super().fetch(url, headers)


@contextmanager
def _logged_errors() -> Iterator[list[str]]:
    """WeasyPrint only logs a picture that it cannot draw. Takes over what this thread logs."""
    errors: list[str] = []
    thread = threading.get_ident()

    def intercept(record: logging.LogRecord) -> bool:
        if threading.get_ident() == thread and record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        return threading.get_ident() != thread

    weasyprint.LOGGER.addFilter(intercept)
    try:
        yield errors
    finally:
        weasyprint.LOGGER.removeFilter(intercept)


def _refuse_missing_glyphs(document: Document, missing: set[str]) -> None:
    problems = Problems()
    while missing:
        character = min(missing)
        # The shortest passage is the label itself, wherever it has a cell of its own.
        text = min((text for text in passages(document) if character in text), key=len, default=character)
        start = max(text.index(character) - 80, 0)
        problems.add(
            f"No installed font has the character '{character}' (U+{ord(character):04X}) "
            f"in '{text[start : start + 160]}'.",
            "Install a font that has it, such as one of the Noto family, or change the text.",
        )
        missing = missing - set(text)
    problems.raise_any()
