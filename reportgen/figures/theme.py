"""The house style of figures. Dashes and shapes tell series apart in greyscale; colour only helps."""

from dataclasses import dataclass

SHAPES = "os^DvPX*"
DASHES: tuple[tuple[float, ...], ...] = (
    (),
    (5, 2.5),
    (1.3, 1.8),
    (6, 2, 1.3, 2),
    (11, 3),
    (6, 2, 1.3, 2, 1.3, 2),
    (2.8, 4),
    (10, 2, 3.5, 2),
)


@dataclass(frozen=True)
class Look:
    color: str
    shape: str
    dashes: tuple[float, ...]
    hollow: bool


@dataclass(frozen=True)
class Theme:
    font: str
    colors: tuple[str, ...]  # as #rrggbb
    width: float | None = None  # inches; by default, what suits each figure

    def look(self, series: int | None) -> Look:
        index = series or 0
        lap, color = divmod(index, len(self.colors))
        # When the shapes run out, they are paired with other colours.
        shape = (index + index // len(SHAPES)) % len(SHAPES)
        return Look(self.colors[color], SHAPES[shape], DASHES[shape], hollow=lap % 2 == 1)

    def shade(self, index: int, count: int) -> str:
        """The first colour in steps from light to dark, which keep their order on a grey print."""
        return tinted(self.colors[0], 0.85 - 0.8 * index / max(count - 1, 1))


def tinted(color: str, white: float) -> str:
    """The colour mixed with this share of white."""
    return "#" + bytes(round(part + (255 - part) * white) for part in bytes.fromhex(color[1:])).hex()
