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

from lxml import etree  # type: ignore[import-untyped]

from reportgen.document.nodes import Document, Figure
from reportgen.document.templating import Templates
from reportgen.errors import SetupError, refusal
from reportgen.writers.html import Body, page_html
from reportgen.writers.sections import sections
from reportgen.writers.text import passages

_INSTALL_PANGO = """\
PDF output needs the Pango library, which could not be loaded. Install it, then build again:
  Linux (Debian, Ubuntu): sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Linux (Fedora): sudo dnf install pango
  macOS: brew install pango
    If it is still not found: export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib:$DYLD_FALLBACK_LIBRARY_PATH"
  Windows: install MSYS2, then run in its UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango
    If MSYS2 is not in C:\\msys64, set WEASYPRINT_DLL_DIRECTORIES to its ucrt64\\bin folder.
The other formats do not need it."""

try:
    with redirect_stdout(io.StringIO()):  # WeasyPrint prints its own advice
        import weasyprint
except OSError as error:
    raise SetupError(_INSTALL_PANGO) from error

_FONTS = (
    "STIXGeneral",
    "STIXGeneralItalic",
    "STIXGeneralBol",
    "STIXGeneralBolIta",
    "DejaVuSerif",
    "DejaVuSans",
    "DejaVuSans-Bold",
)


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    body = Body(document, _address)
    markup = "\n".join(
        f'<div class="{"landscape" if section.landscape else "upright"}">\n{body.blocks(section.blocks)}\n</div>'
        for section in sections(document)
    )
    # WeasyPrint cuts a line after its first word if a run of text fits but its closing space does not.
    markup = re.sub(r"(?<=[^>\s]) (?=<[a-z])", "<span> </span>", markup)
    figures = [block for block in document.blocks if isinstance(block, Figure)]
    fetcher = _Fetcher(
        {_address(figure): _ungrouped(document.pictures[figure.anchor].files["svg"]) for figure in figures}
    )
    with _logged_errors() as errors, _font_configuration() as fonts:
        page = weasyprint.HTML(string=page_html(document, templates, markup, "print"), url_fetcher=fetcher)
        printed = page.render(presentational_hints=True, font_config=fonts)
        pdf = printed.write_pdf(pdf_tags=True)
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


@contextmanager
def _font_configuration() -> Iterator[Any]:
    """It deletes its temporary copies of fonts only when collected, which a worker that is stopped never does."""
    fonts = weasyprint.text.fonts.FontConfiguration()
    try:
        yield fonts
    finally:
        fonts.__del__()


def _address(figure: Figure) -> str:
    return f"figure:{figure.file_stem}"


def _ungrouped(svg: bytes) -> bytes:
    """Half of matplotlib's elements are groups that only name their contents, and each costs WeasyPrint time."""
    try:
        root = etree.fromstring(svg, etree.XMLParser(huge_tree=True, resolve_entities=False))
    except etree.XMLSyntaxError:
        return svg  # WeasyPrint's error names the figure
    for group in root.iter("{*}g"):
        if set(group.attrib) <= {"id"}:
            group.tag = "idle"
    etree.strip_tags(root, "idle")
    return bytes(etree.tostring(root))


class _Fetcher(weasyprint.URLFetcher):  # type: ignore[misc]
    """Serves the figures, matplotlib's fonts and data: addresses, and notes anything else as refused."""

    def __init__(self, figures: Mapping[str, bytes]) -> None:
        super().__init__(allowed_protocols={"data"})
        self.figures = figures
        self.refused: list[str] = []

    def fetch(self, url: str, headers: Any = None) -> Any:
        scheme, _, name = url.partition(":")
        if url in self.figures:
            return weasyprint.urls.URLFetcherResponse(
                url, self.figures[url], {"Content-Type": "image/svg+xml"}
            )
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
    causes = []
    while missing:
        character = min(missing)
        # The shortest passage is the label itself, wherever it has a cell of its own.
        text = min((text for text in passages(document) if character in text), key=len, default=character)
        start = max(text.index(character) - 80, 0)
        causes.append(
            f"No installed font has the character '{character}' (U+{ord(character):04X}) "
            f"in '{text[start : start + 160]}'."
        )
        missing = missing - set(text)
    if causes:
        remedy = "The PDF needs one. Install a font that has it, such as one of the Noto family, or change the text."
        raise SetupError("\n".join([*causes, remedy]))
