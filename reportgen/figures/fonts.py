"""Which installed fonts draw a figure's labels."""

from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

# Journals ask for Arial. Liberation Sans has its metrics, and DejaVu Sans comes with matplotlib.
USUAL = ("Arial", "Liberation Sans", "DejaVu Sans")
_SAME_METRICS = {"times new roman": "Liberation Serif", "calibri": "Carlito", "cambria": "Caladea"}
# A last-resort font has a placeholder for every character, and TeX's fonts have codes of their own.
_UNFIT = ("Last Resort", ".LastResort", "cm")


@cache
def main_family(wanted: str) -> str:
    if wanted not in USUAL:
        _find_new_fonts()
    installed = {entry.name.casefold(): entry.name for entry in fontManager.ttflist}
    choices = (wanted, _SAME_METRICS.get(wanted.casefold(), wanted), *USUAL)
    return next(installed[name.casefold()] for name in choices if name.casefold() in installed)


@cache
def family_with(character: str, main: str) -> str | None:
    """The family that draws this character, or None if no installed font has it."""
    for family in (main, USUAL[-1]):
        if font_of(family).get_char_index(ord(character)):
            return family
    _find_new_fonts()
    others = sorted(
        ("Sans" not in entry.name, entry.name, entry.fname)
        for entry in fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", 400) and not entry.name.startswith(_UNFIT)
    )
    return next((family for _, family, file in others if ord(character) in _characters(file)), None)


@cache
def _characters(file: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):  # gone since it was listed
        return frozenset(get_font(file).get_charmap())
    return frozenset()


def font_of(family: str, weight: str = "normal") -> FT2Font:
    return get_font(findfont(FontProperties(family=[family], weight=weight)))


@cache
def _find_new_fonts() -> None:
    """matplotlib lists the fonts once, when it first runs, and so misses those installed since."""
    for file in sorted(set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # broken, or only bitmaps
            fontManager.addfont(file)
