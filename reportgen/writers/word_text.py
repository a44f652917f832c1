"""Paragraphs and inline content as WordprocessingML."""

from dataclasses import dataclass
from html import escape

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.parts.document import DocumentPart

from reportgen.document.nodes import Figure, Inlines, Link, Reference, Table
from reportgen.writers.text import Run, notes, printable, runs
from reportgen.writers.word_fields import Numbering

KEEP_NEXT = "<w:keepNext/>"
# In the order that the schema demands.
_RUN_PROPERTIES = {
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
    """Writes runs for one file, which holds their links."""

    file: DocumentPart
    numbering: Numbering

    def inlines(self, content: Inlines, style: str = "") -> str:
        return "".join(self._run(run, style) for run in runs(content))

    def caption(self, block: Table | Figure, continued: bool = False) -> str:
        kind = "Table" if isinstance(block, Table) else "Figure"
        if continued:
            number = self.inlines((Reference(block.anchor, "Table", block.number), " (continued)"))
        else:
            number = self.inlines((f"{kind} ",)) + self.numbering.caption_number(block)
        return paragraph(f"{kind}Number", number) + paragraph(f"{kind}Title", self.inlines(block.title))

    def notes(self, block: Table | Figure, style: str) -> str:
        """Without a note, a thin paragraph keeps the next text off the table or figure."""
        *earlier, last = [self.inlines(note) for note in notes(block)] or [""]
        kept = "".join(paragraph(style, note, KEEP_NEXT) for note in earlier)
        return kept + paragraph(style if last else "Gap", last)

    def _run(self, run: Run, style: str) -> str:
        if "code" in run.styles:
            style = "Code"
        elif isinstance(run.target, Link):
            style = "Hyperlink"
        properties = _properties(run.styles, style)
        match run.target:
            case Reference(anchor=anchor, kind=kind, number=number, bare=bare):
                label = "" if bare else _run_xml(f"{kind} ", properties)
                return label + self.numbering.call_out(anchor, _run_xml(number, properties))
            case Link(address=address):
                link = self.file.relate_to(printable(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                return f'<w:hyperlink r:id="{link}">{_run_xml(run.text, properties)}</w:hyperlink>'
        return _run_xml(run.text, properties)


def _properties(styles: frozenset[str], named_style: str) -> str:
    if "sup" in styles:
        styles -= {"sub"}
    named = f'<w:rStyle w:val="{named_style}"/>' if named_style else ""
    properties = named + "".join(xml for style, xml in _RUN_PROPERTIES.items() if style in styles)
    return f"<w:rPr>{properties}</w:rPr>" if properties else ""


def _run_xml(text: str, properties: str) -> str:
    # Only where it matters: lxml moves this attribute between trees in quadratic time.
    space = "" if text == text.strip() else ' xml:space="preserve"'
    return f"<w:r>{properties}<w:t{space}>{escape(text, quote=False)}</w:t></w:r>"
