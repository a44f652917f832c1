"""Which font file draws each character, and how wide it is."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font, LoadFlags

from reportgen.errors import refusal

# Journals ask for Arial. Liberation Sans has its metrics, and DejaVu Sans comes with matplotlib.
FAMILIES = ("Arial", "Liberation Sans", "DejaVu Sans")
EM = 1000


@lru_cache(maxsize=4096)
def runs(text: str, bold: bool) -> tuple[tuple[str, str, float], ...]:
    """The text in stretches of one font: characters, font file and width in ems."""
    found: list[tuple[str, str, float]] = []
    for character in text:
        # Spaces and accents stay in the font before them, so that a phrase is shaped as a whole.
        follows = found and unicodedata.category(character)[0] in "CMZ" and _has(found[-1][1], character)
        file = found[-1][1] if follows else _font_with(character, bold)
        if file is None:
            raise refusal(
                f"No installed font has the character '{character}' (U+{ord(character):04X}) "
                f"in the figure label '{text}'.",
                "Install a font that has it, such as one of the Noto fonts, or change the label.",
            )
        before, _, width = found.pop() if found and found[-1][1] == file else ("", file, 0.0)
        found.append((before + character, file, width + _advance(file, character)))
    return tuple(found)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(width for _, _, width in runs(text, bold))


@cache
def _font_with(character: str, bold: bool) -> str | None:
    usual = next((file for file in _usual_fonts(bold) if _has(file, character)), None)
    return usual or next((file for file in _other_fonts() if _has(file, character)), None)


@cache
def _usual_fonts(bold: bool) -> list[str]:
    face = ("normal", "normal", 700 if bold else 400)
    entries = sorted(
        (FAMILIES.index(entry.name), entry.fname)
        for entry in font_manager.fontManager.ttflist
        if entry.name in FAMILIES and (entry.style, entry.stretch, entry.weight) == face
    )
    return [file for _, file in entries]


@cache
def _other_fonts() -> list[str]:
    """Searched afresh, since matplotlib's list misses fonts installed after its first run."""
    files = [*font_manager.findSystemFonts(), str(Path(get_data_path(), "fonts/ttf/STIXGeneral.ttf"))]
    ranked = []
    for file in files:
        # A last-resort font has a placeholder for every character.
        if (font := _open(file)) and "lastresort" not in font.family_name.replace(" ", "").lower():
            plain = font.style_name in ("Regular", "Book")
            ranked.append((not plain, "Sans" not in font.family_name, not file.endswith(".ttf"), file))
    return [file for *_, file in sorted(ranked)]


@lru_cache(maxsize=16)
def _open(file: str) -> FT2Font | None:
    """None for a file that is gone, broken or holds only bitmaps."""
    with suppress(OSError, RuntimeError):
        font = FT2Font(file)
        font.set_size(EM, 72)
        return font if font.scalable else None
    return None


@cache
def _has(file: str, character: str) -> bool:
    font = _open(file)
    return font is not None and font.get_char_index(ord(character)) != 0


@cache
def _advance(file: str, character: str) -> float:
    font = _open(file)
    assert font is not None
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / EM
