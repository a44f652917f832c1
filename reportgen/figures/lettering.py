"""Labels measured and wrapped in a figure's fonts. Lengths are in points."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from reportgen.figures.fonts import family_with, font_of, main_family
from reportgen.support.arrays import Floats

SMALLEST = 8
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts


@dataclass(frozen=True)
class Lettering:
    families: tuple[str, ...]
    leading: float
    title_weight: str  # bold, unless a bold font lacks one of the characters

    @classmethod
    def for_labels(cls, labels: Iterable[str], wanted: str) -> "Lettering":
        main = main_family(wanted)
        needed = {c: family for c in set(printable(" ".join(labels))) if (family := family_with(c, main))}
        font, bolds = font_of(main), {family: font_of(family, "bold") for family in set(needed.values())}
        has_bold = all(bolds[family].get_char_index(ord(c)) for c, family in needed.items())
        # The generic family is for a reader of the SVG who lacks the main one.
        families = (main, *sorted(set(bolds) - {main}), "sans-serif")
        return cls(families, max(1.2, font.height / font.units_per_EM), "bold" if has_bold else "normal")

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return size * max(_ems(line, self.families, bold) for line in text.split("\n"))

    def height(self, text: str, size: float) -> float:
        return size * self.leading * len(text.splitlines())

    def half_size(self, text: str, size: float) -> Floats:
        return np.array([self.width(text, size) / 2, self.height(text, size) / 2])

    def wrap(self, label: str, size: float, room: float, bold: bool = False) -> str:
        """The label in as few lines as fit the room, and those as even as they can be."""
        label = printable(label)
        if (width := self.width(label, size, bold)) <= room:
            return label
        breakable = re.sub(r"(?<=\w–)(?=\w)", "\t", label)  # textwrap knows no dash but the hyphen
        longest_word = max(map(len, breakable.split()))
        best: list[str] = []
        for characters in range(int(len(label) * room / width) + 4, 0, -1):
            wrapped = textwrap.wrap(breakable, characters, expand_tabs=False, replace_whitespace=False)
            lines = [line.replace("\t", "") for line in wrapped]
            if best and (len(lines) > len(best) or characters < longest_word):
                break
            if self.width("\n".join(lines), size, bold) <= room:
                best = lines
        return "\n".join(best or label)


def printable(label: str) -> str:
    """On one line, and without the control characters that no font draws and no SVG may hold."""
    kept = (
        character
        for character in label
        if character.isspace()
        or character in _JOINERS
        or (unicodedata.category(character) not in ("Cc", "Cf", "Cs") and character not in "\ufffe\uffff")
    )
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


@lru_cache(maxsize=8192)
def _ems(line: str, families: tuple[str, ...], bold: bool) -> float:
    font = FontProperties(family=list(families), weight="bold" if bold else "normal", size=1)
    return float(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0])
