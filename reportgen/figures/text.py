"""Labels wrapped to a width, measured and set as lines."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from reportgen.figures.fonts import runs, text_width
from reportgen.figures.scene import Box, Line

LEADING = 1.15
SOFT_HYPHEN = "\u00ad"
JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts
BREAKS = re.compile(r"(?<= )|(?<=\w[-–_/\\])(?=\w)|(?<=[a-z]\.)(?=[a-zA-Z])")


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    size: float
    bold: bool = False
    splits_words: bool = False

    @property
    def width(self) -> float:
        return max((text_width(line, self.size, self.bold) for line in self.lines), default=0)

    @property
    def height(self) -> float:
        return self.size * (1 + LEADING * (len(self.lines) - 1)) if self.lines else 0

    def at(self, x: float, y: float, along: float, across: float, turned: bool = False) -> list[Line]:
        """Set the block so that the point at these fractions of its width and height lies at x, y."""
        lines = []
        for number, text in enumerate(self.lines):
            width = text_width(text, self.size, self.bold)
            start, top = -along * width, number * LEADING * self.size - across * self.height
            if turned:
                box = Box(x + top, y - start - width, x + top + self.size, y - start)
            else:
                box = Box(x + start, y + top, x + start + width, y + top + self.size)
            lines.append(Line(text, box, self.size, self.bold, turned))
        return lines


@lru_cache(maxsize=4096)
def wrap(label: str, size: float, width: float, bold: bool = False) -> Block:
    """The label in as few lines as fit the width, and those as even as they can be."""
    printable = (
        c for c in label if c.isspace() or c in JOINERS or unicodedata.category(c) not in ("Cc", "Cf")
    )
    label = " ".join(unicodedata.normalize("NFC", "".join(printable)).split())
    runs(label, bold)  # a missing glyph is reported with the whole label, not a piece of it
    ems = width / size
    if text_width(label, 1, bold) <= ems:
        return Block((label,) if label else (), size, bold)

    pieces = [piece for word in BREAKS.split(label) for piece in _split(word, ems, bold)]
    lines = _fill(pieces, ems, bold)
    for share in (0.9, 0.8, 0.7, 0.6):
        if len(narrower := _fill(pieces, share * ems, bold)) == len(lines):
            lines = narrower
    return Block(tuple(lines), size, bold, splits_words=any(SOFT_HYPHEN in piece for piece in pieces))


def _fill(pieces: list[str], ems: float, bold: bool) -> list[str]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if text_width(_printed(lines[-1] + piece), 1, bold) <= ems:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [_printed(line) for line in lines]


def _printed(line: str) -> str:
    text = line.replace(SOFT_HYPHEN, "").rstrip()
    return text + "-" if line.endswith(SOFT_HYPHEN) and text[-1:].islower() else text


def _split(word: str, ems: float, bold: bool) -> list[str]:
    """A word that is wider than a line, in short pieces between which it may break."""
    if text_width(word.rstrip(), 1, bold) <= ems:
        return [word]
    pieces = re.findall(r"..(?:. ?$)?|." if ems > 3 else r". ?", word)
    return [piece + SOFT_HYPHEN for piece in pieces[:-1]] + pieces[-1:]
