"""The document as a Word file, with named styles and editable tables."""

import io
import zipfile
from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from reportgen.document.nodes import Document, Page
from reportgen.document.templating import Templates
from reportgen.errors import refusal
from reportgen.writers.paper import MARGIN, PAPER, note_size
from reportgen.writers.sections import Section, sections
from reportgen.writers.table_fitting import Part
from reportgen.writers.text import printable
from reportgen.writers.word_body import Body
from reportgen.writers.word_fields import Numbering
from reportgen.writers.word_tables import half_points
from reportgen.writers.word_text import Text, paragraph, twips

_STYLES = "page/word-styles.xml.jinja"
_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # fixed, so that a rebuild gives the same bytes
_PAGE_NUMBER = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_SETTINGS = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat><w:doNotAutoCompressPictures/>'
)
_UNUSED_PARTS = ("/thumbnail", "/extended-properties", "/stylesWithEffects", "/customXml", "/webSettings")


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    file = docx.Document()
    laid_out = sections(document) or [Section(False, ())]
    body = Body(document, Text(file.part, Numbering(document)))
    file.element.body.clear()
    for section in laid_out:
        xml = (body.title() if section is laid_out[0] else "") + body.blocks(section.blocks)
        file.element.body.extend(_elements(xml))
        (setup,) = _elements(_page_setup(document.page, section.landscape))
        # A section is described in its last paragraph, or by the body if it is the last.
        (file.element.body if section is laid_out[-1] else file.element.body[-1].pPr).append(setup)
    file.styles.element[:] = _styles(document.page, laid_out, templates)
    file.part.numbering_part.element[:] = _elements("".join(body.numbering()))
    file.settings.element[:] = _elements(_SETTINGS)
    file.sections[0].header.part.element[:] = _elements(paragraph("Header", _PAGE_NUMBER))
    _describe(file, document)
    return {"report.docx": _packed(file, body.pictures)}


def _elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w', 'r')}>{xml}</w:body>"))


def _page_setup(page: Page, landscape: bool) -> str:
    across, down = sorted(map(twips, PAPER[page.paper]), reverse=landscape)
    margins = " ".join(f'w:{side}="{twips(MARGIN)}"' for side in ("top", "right", "bottom", "left"))
    return (
        f'<w:sectPr><w:pgSz w:w="{across}" w:h="{down}" w:orient="{"landscape" if landscape else "portrait"}"/>'
        f'<w:pgMar {margins} w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
    )


def _styles(page: Page, laid_out: list[Section], templates: Templates) -> list[Any]:
    parts = (block for section in laid_out for block in section.blocks if isinstance(block, Part))
    sizes = sorted({half_points(part.font_size) for part in parts})
    values = {"page": page, "font": printable(page.font), "note_size": note_size(page), "table_sizes": sizes}
    try:
        return list(parse_xml(templates.render(_STYLES, values, autoescape=True).encode()))
    except SyntaxError as error:
        raise refusal(
            f"The template {_STYLES} does not give valid XML: {error.msg}.", "Check its tags."
        ) from None


def _describe(file: WordFile, document: Document) -> None:
    """Replaces what python-docx's blank file says about itself."""
    properties = file.core_properties
    properties.title = printable(document.title or "")[:255]
    properties.author = printable("; ".join(document.authors))[:255]
    properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = _DATE
    for relationships in (file.part.rels, file.part.package.rels):
        for key in [key for key, related in relationships.items() if related.reltype.endswith(_UNUSED_PARTS)]:
            del relationships[key]


def _packed(file: WordFile, pictures: dict[str, bytes]) -> bytes:
    """With the pictures in their places, and without the time that python-docx stamps on each member."""
    stamped, fixed = io.BytesIO(), io.BytesIO()
    file.save(stamped)
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(fixed, "w") as target:
        for name in source.namelist():
            if name in pictures:
                target.writestr(zipfile.ZipInfo(name), pictures[name], zipfile.ZIP_STORED)
            else:
                target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return fixed.getvalue()
