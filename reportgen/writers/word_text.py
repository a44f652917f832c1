"""Paragraphs and inline content as WordprocessingML."""

from dataclasses import dataclass, field
from html import escape
from itertools import count

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.parts.document import DocumentPart

from reportgen.document.nodes import Figure, Inlines, Link, Reference, Table
from reportgen.writers.text import Run, notes, printable, runs

KEEP_NEXT = "<w:keepNext/>"
# In the order that the schema demands.
_RUN_PROPERTIES = {
    "code": '<w:rStyle w:val="Code"/>',
    "bold": "<w:b/>",
    "italic": "<w:i/>",
    "sub": '<w:vertAlign w:val="subscript"/>',
    "sup": '<w:vertAlign w:val="superscript"/>',
}


def twips(points: float) -> int:
    return round(points * 20)


def paragraph(style: str, content: str = "", properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


@dataclass
class Text:
    """Writes runs for one file, which holds their links and numbers their bookmarks."""

    file: DocumentPart
    bookmarks: "count[int]" = field(default_factory=count)

    def inlines(self, content: Inlines) -> str:
        return "".join(map(self._run, runs(content)))

    def caption(self, kind: str, block: Table | Figure, label: str, marked: bool = True) -> str:
        number = self.inlines((label,))
        if marked:
            mark = f'w:id="{next(self.bookmarks)}"'
            number = (
                f'<w:bookmarkStart {mark} w:name="{kind}_{block.number}"/>{number}<w:bookmarkEnd {mark}/>'
            )
        return paragraph(f"{kind}Number", number) + paragraph(f"{kind}Title", self.inlines(block.title))

    def notes(self, block: Table | Figure, style: str) -> str:
        """Without a note, a thin paragraph keeps the next text off the table or figure."""
        *earlier, last = [self.inlines(note) for note in notes(block)] or [""]
        kept = "".join(paragraph(style, note, KEEP_NEXT) for note in earlier)
        return kept + paragraph(style if last else "Gap", last)

    def _run(self, run: Run) -> str:
        styles = run.styles - {"sub"} if "sup" in run.styles else run.styles
        properties = "".join(xml for style, xml in _RUN_PROPERTIES.items() if style in styles)
        if isinstance(run.target, Link) and "code" not in styles:
            properties = '<w:rStyle w:val="Hyperlink"/>' + properties
        properties = properties and f"<w:rPr>{properties}</w:rPr>"
        # Only where it matters: lxml moves this attribute between trees in quadratic time.
        space = ' xml:space="preserve"' * (run.text != run.text.strip())
        xml = f"<w:r>{properties}<w:t{space}>{escape(run.text, quote=False)}</w:t></w:r>"
        match run.target:
            case Reference(kind=kind, number=number):
                return f'<w:hyperlink w:anchor="{kind}_{number}">{xml}</w:hyperlink>'
            case Link(address=address):
                link = self.file.relate_to(printable(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                return f'<w:hyperlink r:id="{link}">{xml}</w:hyperlink>'
        return xml
