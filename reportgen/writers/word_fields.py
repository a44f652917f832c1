"""The fields that let Word renumber tables, figures and their call-outs. Each holds its current value."""

import zlib
from collections import Counter

from reportgen.document.nodes import Document, Figure, Table, plain_text
from reportgen.writers.text import printable


def field(instruction: str, value: str) -> str:
    return f'<w:fldSimple w:instr=" {instruction} ">{value}</w:fldSimple>'


class Numbering:
    def __init__(self, document: Document) -> None:
        exhibits = [block for block in document.blocks if isinstance(block, Table | Figure)]
        self._ids = {exhibit.anchor: index for index, exhibit in enumerate(exhibits, 1)}
        self._last: Counter[str] = Counter()
        # Bookmarks differ between reports, or Word would drop those of a second one pasted into a manuscript.
        words = [document.title or "", *(plain_text(exhibit.title + exhibit.note) for exhibit in exhibits)]
        self._report = zlib.crc32(printable("".join(words)).encode())

    def id(self, anchor: str) -> int:
        return self._ids[anchor]

    def caption_number(self, exhibit: Table | Figure) -> str:
        """The appendix counts in a sequence of its own, after a fixed letter."""
        letter = exhibit.number.rstrip("0123456789")
        number = int(exhibit.number.removeprefix(letter))
        sequence = type(exhibit).__name__ + (f"_{letter}" if letter else "")
        restart = "" if number == self._last[sequence] + 1 else rf" \r {number}"
        self._last[sequence] = number
        mark = f'w:id="{self.id(exhibit.anchor)}"'
        return (
            f'<w:bookmarkStart {mark} w:name="{self._bookmark(exhibit.anchor)}"/>'
            + (f"<w:r><w:t>{letter}</w:t></w:r>" if letter else "")
            + field(rf"SEQ {sequence} \* ARABIC{restart}", f"<w:r><w:t>{number}</w:t></w:r>")
            + f"<w:bookmarkEnd {mark}/>"
        )

    def call_out(self, anchor: str, value: str) -> str:
        return field(rf"REF {self._bookmark(anchor)} \h \* MERGEFORMAT", value)

    def _bookmark(self, anchor: str) -> str:
        return f"_Ref{self._report}{self.id(anchor):04}"
