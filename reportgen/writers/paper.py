"""The room on a page, and the sizes of type and pictures that go into it. Lengths are in points."""

from reportgen.document.nodes import Figure, Page, Picture, Table
from reportgen.writers.measure import breadth, line_count
from reportgen.writers.text import notes

MARGIN = 72
PAPER = {"letter": (612.0, 792.0), "a4": (595.3, 841.9)}
LEADING = 1.15  # in tables, titles and notes
_SMALLEST_TYPE = 9


def text_area(page: Page, landscape: bool = False) -> tuple[float, float]:
    across, down = (side - 2 * MARGIN for side in PAPER[page.paper])
    return (down, across) if landscape else (across, down)


def line_ems(page: Page, size: float, landscape: bool = False) -> float:
    """How many ems of Times a line holds, in the page's font at this size."""
    return text_area(page, landscape)[0] / size / breadth(page.font)


def table_sizes(page: Page) -> list[float]:
    """From that of the text down, in four steps."""
    return [max(page.font_size - step, min(_SMALLEST_TYPE, page.font_size)) for step in range(4)]


def note_size(page: Page) -> float:
    return table_sizes(page)[2]


def frame_height(block: Table | Figure, page: Page, landscape: bool = False) -> float:
    """An estimate of what the number, title and notes take, with the space around them."""
    size = note_size(page)
    title = line_count(block.title, line_ems(page, page.font_size, landscape))
    below = sum(line_count(note, line_ems(page, size, landscape)) + 0.5 for note in notes(block))
    return LEADING * ((title + 3) * page.font_size + below * size)


def picture_inches(figure: Figure, picture: Picture, page: Page) -> tuple[float, float]:
    """Its own size, or less if it would not share a page with its title, its note and two headings."""
    across, down = text_area(page)
    room = max(down - frame_height(figure, page) - 2 * page.line_spacing * page.font_size * LEADING, down / 2)
    scale = min(1, across / 72 / picture.width, room / 72 / picture.height)
    return picture.width * scale, picture.height * scale
