"""Widths of text in ems, from the metrics of Times, so that tables are laid out with no font at hand."""

import math
import unicodedata
from functools import lru_cache

from reportgen.document.nodes import Inlines
from reportgen.writers.text import Run, runs

DIGIT = 0.5
_TIMES = {
    character: em
    for em, characters in {
        0.25: " \u00a0,.'|",
        0.278: "/:;\\ijlt",
        0.333: "!()-I[]`fr",
        0.389: "Js",
        0.444: '"?acezχ',
        DIGIT: "#$*0123456789_bdghknopquvxy–†^{}",
        0.564: "+<=>FPS−×~",
        0.611: "ELTZ",
        0.667: "BCR",
        0.722: "ADGHKNOQUVXYw",
        0.778: "&m",
        0.833: "%",
        0.944: "MW@",
        1.0: "—",
    }.items()
    for character in characters
}
_BREADTHS = {"times": 1.0, "liberation serif": 1.0, "calibri": 1.05, "arial": 1.14, "helvetica": 1.14}
_BROADEST = 1.28  # Verdana, Lucida Sans and DejaVu


def breadth(font: str) -> float:
    """How much wider than Times a font may run."""
    return next((ratio for name, ratio in _BREADTHS.items() if font.lower().startswith(name)), _BROADEST)


def width(content: Inlines, characters: int | None = None) -> float:
    """The width on one line, of everything or of so many characters."""
    advances: list[float] = []
    for run in runs(content):
        scale = _scale(run)
        advances += [_advance(character) * scale for character in run.text]
    return sum(advances[:characters])


def word_widths(content: Inlines) -> list[float]:
    """The widths of the pieces between which a line may break."""
    words = [0.0]
    for run in runs(content):
        scale = _scale(run)
        first, *others = [run.text] if "nobreak" in run.styles else run.text.split(" ")
        words[-1] += sum(map(_advance, first)) * scale
        words += [sum(map(_advance, word)) * scale for word in others]
    return words


def line_count(content: Inlines, room: float) -> int:
    lines, used = 1, 0.0
    for word in word_widths(content):
        if used and used + word > room:
            lines, used = lines + 1, 0
        lines += max(math.ceil(word / room) - 1, 0)
        used += word % room + _TIMES[" "]
    return lines


def _scale(run: Run) -> float:
    return (0.7 if run.styles & {"sub", "sup"} else 1) * (1.35 if "code" in run.styles else 1)


@lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    letter = unicodedata.normalize("NFD", character)[0]
    if letter in _TIMES:
        return _TIMES[letter]
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.76 if character.isupper() else 0.58
