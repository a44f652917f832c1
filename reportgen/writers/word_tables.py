"""A laid-out table as WordprocessingML. It is built as text: python-docx's access to cells is quadratic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape

from reportgen.document.nodes import plain_text
from reportgen.writers.column_widths import HANG, INDENT, PADDING, spans
from reportgen.writers.table_fitting import Part
from reportgen.writers.text import notes, printable
from reportgen.writers.word_text import KEEP_NEXT, Text, paragraph, twips

_RULE = '<w:bottom w:val="single" w:sz="4" w:space="{}" w:color="000000"/>'
_KEPT_WHOLE = 1 / 3  # of the page. Word moves no text up into the gap that a table leaves.
_LEFT = '<w:jc w:val="left"/>'
_PLAIN_DECIMAL = re.compile(r"(?:[<>] )?[−-]?[\d,]*\.\d+[%*]*")


def half_points(size: float) -> int:
    """Word's unit for type, which also ends the id of the style for tables at this size."""
    return int(size * 2)


@dataclass
class WordTable:
    part: Part
    text: Text

    def xml(self) -> str:
        part, table = self.part, self.part.table
        grid = "".join(f'<w:gridCol w:w="{self._length(width)}"/>' for width in part.widths)
        margins = "".join(
            f'<w:{side} w:w="{self._length(PADDING)}" w:type="dxa"/>' for side in ("left", "right")
        )
        name = escape(printable(f"{part.label}. {plain_text(table.title)}")[:250])
        return (
            self.text.caption(table, part.continued) + '<w:tbl><w:tblPr><w:tblStyle w:val="APATable"/>'
            f'<w:tblW w:w="{sum(map(self._length, part.widths))}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
            f'<w:tblCellMar>{margins}</w:tblCellMar><w:tblCaption w:val="{name}"/></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{''.join(self._header())}"
            f"{''.join(map(self._row, range(len(table.rows))))}</w:tbl>" + self.text.notes(table, "TableNote")
        )

    def _length(self, ems: float) -> int:
        return twips(ems * self.part.font_size)

    def _cell(self, indices: list[int], content: str, look: str, properties: str = "") -> str:
        width = sum(self._length(self.part.widths[index]) for index in indices)
        span = f'<w:gridSpan w:val="{len(indices)}"/>' if len(indices) > 1 else ""
        text = paragraph(f"TableText{half_points(self.part.font_size)}", content, look)
        return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{span}{properties}</w:tcPr>{text}</w:tc>'

    def _header(self) -> Iterator[str]:
        columns = self.part.table.columns
        opening, low = "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>", '<w:vAlign w:val="bottom"/>'
        if any(column.spanner for column in columns):
            yield opening
            for spanner, indices in spans(columns):
                rule = f"<w:pBdr>{_RULE.format(2)}</w:pBdr>" if spanner else ""
                yield self._cell(indices, self.text.inlines(spanner), KEEP_NEXT + rule, low)
            yield "</w:tr>"
        yield opening
        for index, column in enumerate(columns):
            look = KEEP_NEXT + (_LEFT if column.align == "left" else "")
            ruled = f"<w:tcBorders>{_RULE.format(0)}</w:tcBorders>{low}"
            yield self._cell([index], self.text.inlines(column.header), look, ruled)
        yield "</w:tr>"

    def _row(self, index: int) -> str:
        table = self.part.table
        row, last = table.rows[index], index == len(table.rows) - 1
        whole = self.part.height <= _KEPT_WHOLE
        kept = bool(notes(table)) if last else whole or self.part.keeps_with_next(index)
        keep = KEEP_NEXT if kept else ""
        if row.role == "heading":
            look = f'{keep}<w:ind w:left="{self._length(INDENT * row.indent)}"/>{_LEFT}'
            cells = self._cell(list(range(len(table.columns))), self.text.inlines(row.cells[0]), look)
        else:
            cells = "".join(
                self._cell([place], self.text.inlines(cell), keep + self._alignment(index, place))
                for place, cell in enumerate(row.cells)
            )
        return f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>"

    def _alignment(self, index: int, place: int) -> str:
        part, need = self.part, self.part.needs[place]
        shift = need.shifts[index]
        if part.table.columns[place].align == "left":
            indent = HANG + (0 if place else INDENT * part.table.rows[index].indent)
            return f'<w:ind w:left="{self._length(indent)}" w:hanging="{self._length(HANG)}"/>{_LEFT}'
        if shift is not None and self._tabbed[place]:
            # Word aligns a cell on its only decimal tab stop, with no tab character.
            stop = self._length(part.widths[place] / 2 - PADDING + need.point * part.breadth)
            return f'<w:tabs><w:tab w:val="decimal" w:pos="{stop}"/></w:tabs>{_LEFT}'
        return f'<w:ind w:{"left" if shift > 0 else "right"}="{self._length(abs(shift))}"/>' if shift else ""

    @cached_property
    def _tabbed(self) -> list[bool]:
        """A decimal tab serves only columns in which the first full stop of each number is its point."""
        table = self.part.table
        return [
            column.align == "decimal"
            and all(
                _PLAIN_DECIMAL.fullmatch(plain_text(row.cells[place]))
                for row, shift in zip(table.rows, need.shifts, strict=True)
                if shift is not None
            )
            for place, (column, need) in enumerate(zip(table.columns, self.part.needs, strict=True))
        ]
