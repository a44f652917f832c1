"""The document's blocks as WordprocessingML."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Inches

from reportgen.document.nodes import (
    Block,
    Document,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Quotation,
    ReferenceEntry,
)
from reportgen.writers.paper import picture_inches
from reportgen.writers.run_in import RunIn, with_run_ins
from reportgen.writers.table_fitting import Part
from reportgen.writers.text import byline, printable
from reportgen.writers.word_tables import WordTable
from reportgen.writers.word_text import KEEP_NEXT, Text, paragraph, twips

_LIST_INDENT, _LIST_STEP = 54, 22  # points


@dataclass
class Body:
    document: Document
    text: Text
    lists: list[str] = field(default_factory=list)  # the level definition of each list met so far
    pictures: dict[str, bytes] = field(default_factory=dict)  # by their names in the archive

    def title(self) -> str:
        lines = (("Title", self.document.title), ("Author", byline(self.document)))
        return "".join(paragraph(style, self.text.inlines((line,))) for style, line in lines if line)

    def blocks(self, blocks: Iterable[Block | Part], style: str = "BodyText", depth: int = 0) -> str:
        return "".join(self._block(block, style, depth) for block in with_run_ins(blocks))

    def numbering(self) -> list[str]:
        """The definitions that the lists refer to. Each list has its own, so that it counts afresh."""
        numbered = list(enumerate(self.lists, 1))
        return [f'<w:abstractNum w:abstractNumId="{n}">{level}</w:abstractNum>' for n, level in numbered] + [
            f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n, _ in numbered
        ]

    def _block(self, block: Block | Part | RunIn, style: str, depth: int) -> str:
        match block:
            case Heading():
                content = self.text.inlines(block.content)
                page_break = "<w:pageBreakBefore/>" if block.new_page else ""
                return paragraph(f"Heading{block.level}", content, page_break)
            case RunIn(content=()):
                return paragraph(f"Heading{block.level}", self.text.inlines(block.heading))
            case RunIn():
                heading = self.text.inlines(block.emphasised, f"Heading{block.level}Char")
                return paragraph(style, heading + self.text.inlines((" ", *block.content)))
            case ReferenceEntry():
                return paragraph("Bibliography", self.text.inlines(block.content))
            case Paragraph():
                indent = f'<w:ind w:left="{_indent(depth - 1)}"/>' if depth else ""
                return paragraph(style, self.text.inlines(block.content), indent)
            case Quotation():
                return self.blocks(block.blocks, "Quote", depth)
            case Listing():
                return self._listing(block, depth)
            case Figure():
                return self._figure(block)
        assert isinstance(block, Part)
        return WordTable(block, self.text).xml()

    def _listing(self, listing: Listing, depth: int) -> str:
        kind, label, start = (
            ("bullet", "•", 1) if listing.start is None else ("decimal", "%1.", listing.start)
        )
        self.lists.append(
            f'<w:lvl w:ilvl="0"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/>'
            f'<w:pPr><w:ind w:left="{_indent(depth)}" w:hanging="{twips(_LIST_STEP)}"/></w:pPr></w:lvl>'
        )
        marker = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{len(self.lists)}"/></w:numPr>'
        pieces = []
        for item in listing.items:
            first, rest = (
                (item[0].content, item[1:]) if item and isinstance(item[0], Paragraph) else ((), item)
            )
            pieces.append(paragraph("ListParagraph", self.text.inlines(first), marker))
            pieces.append(self.blocks(rest, "ListParagraph", depth + 1))
        return "".join(pieces)

    def _figure(self, figure: Figure) -> str:
        picture = self.document.pictures[figure.anchor]
        number = self.text.numbering.id(figure.anchor)
        # An empty part holds its place: python-docx would hash all earlier pictures, and compress each again.
        name = f"word/media/image{number}.png"
        self.pictures[name] = picture.files["png"]
        part = ImagePart(PackURI(f"/{name}"), CONTENT_TYPE.PNG, b"")
        link = self.text.file.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        size = map(Inches, picture_inches(figure, picture, self.document.page))
        drawing = CT_Inline.new_pic_inline(number, link, f"{figure.file_stem}.png", *size)
        drawing.docPr.attrib.update({"name": f"Figure {figure.number}", "descr": printable(figure.alt_text)})
        run = f"<w:r><w:drawing>{drawing.xml}</w:drawing></w:r>"
        return (
            self.text.caption(figure)
            + paragraph("Figure", run, KEEP_NEXT if figure.note else "")
            + self.text.notes(figure, "FigureNote")
        )


def _indent(depth: int) -> int:
    return twips(_LIST_INDENT + depth * _LIST_STEP)
