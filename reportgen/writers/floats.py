"""Lets text fill the foot of a page that the next table or figure does not fit on, as a typesetter would.

WeasyPrint has no page floats, so heights are estimated. A wrong estimate costs only white space.
"""

from collections.abc import Iterator

from reportgen.document.nodes import Block, Document, Figure, Heading, Listing, Paragraph, Quotation
from reportgen.writers.measure import line_count
from reportgen.writers.paper import frame_height, line_ems, picture_inches, text_area
from reportgen.writers.table_fitting import Part, Section

_INDENT = ("0" * 6,)  # as wide as a paragraph's


def floated(section: Section, document: Document, opens: bool) -> Section:
    """Tables and figures keep their order, only ever move later, and stay before the next major heading."""
    if section.landscape:
        return section
    pages = _Pages(document)
    if opens:
        pages.add(pages.line * (bool(document.title) + bool(document.authors)), whole=True)
    return Section(False, tuple(pages.arrange(section.blocks)))


class _Pages:
    def __init__(self, document: Document) -> None:
        self.document, self.page = document, document.page
        self.line = self.page.font_size * self.page.line_spacing
        self.depth = self.room = text_area(self.page)[1]

    def arrange(self, blocks: tuple[Block | Part, ...]) -> Iterator[Block | Part]:
        waiting: list[Block | Part] = []
        previous = None
        for block in blocks:
            is_exhibit = isinstance(block, Figure | Part)
            if is_exhibit and not isinstance(previous, Heading) and (waiting or not self._fits(block)):
                waiting.append(block)
                continue
            while waiting and not isinstance(previous, Heading):
                if not self._fits(waiting[0]) and self._may_precede(block):
                    break
                yield self._placed(waiting.pop(0))
            yield self._placed(previous := block)
        yield from waiting

    def add(self, height: float, whole: bool) -> None:
        if height <= self.room:
            self.room -= height
        elif whole or self.room < 2 * self.line:
            self.room = self.depth - height % self.depth
        else:
            self.room = self.depth - (height - self.room // self.line * self.line) % self.depth

    def _fits(self, block: Block | Part) -> bool:
        return self._height(block) <= self.room or (isinstance(block, Part) and not block.whole)

    def _may_precede(self, block: Block | Part) -> bool:
        """Whether this text should go before the waiting exhibits: only if it ends on this page."""
        if isinstance(block, Heading):
            return block.level > 1 and self.room >= 6 * self.line
        return self._height(block) <= self.room

    def _placed(self, block: Block | Part) -> Block | Part:
        if isinstance(block, Heading) and (block.new_page or self.room < 3 * self.line):
            self.room = self.depth
        self.add(self._height(block), isinstance(block, Figure) or (isinstance(block, Part) and block.whole))
        return block

    def _height(self, block: Block | Part) -> float:
        match block:
            case Part():
                return block.height * self.depth
            case Figure():
                inches = picture_inches(block, self.document.pictures[block.anchor], self.page)[1]
                return 72 * inches + frame_height(block, self.page)
            case Heading() | Paragraph():
                content = _INDENT + block.content if isinstance(block, Paragraph) else block.content
                return self.line * line_count(content, line_ems(self.page, self.page.font_size))
            case Listing():
                return sum(self._height(child) for item in block.items for child in item)
            case Quotation():
                return sum(map(self._height, block.blocks))
        raise TypeError(block)
