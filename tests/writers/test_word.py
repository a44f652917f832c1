import io
import re

import docx
import pytest
from docx.enum.section import WD_ORIENT
from printed import paged, pdf_text, word_part, written
from pypdf import PdfReader
from sample_documents import (
    coefficients,
    document,
    long_table,
    models,
    ordinary,
    picture,
    side_by_side,
    strained,
)

from reportgen.document.nodes import Heading, Paragraph, Reference
from reportgen.errors import InputError


def opened(sample):
    return docx.Document(io.BytesIO(written(sample, "docx")))


def test_tables_are_real_with_repeating_headers_and_decimal_tabs():
    (table,) = opened(ordinary()).tables
    assert table.style.name == "APA Table"
    assert [cell.text for cell in table.rows[3].cells][1:4] == ["−1.24", "11.08", "[−10.49, −0.02]"]
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows] == [True] + [False] * 5
    assert table.cell(3, 1).paragraphs[0].paragraph_format.tab_stops[0].alignment.name == "DECIMAL"


def test_text_has_named_styles_italics_and_scripts():
    file = opened(ordinary())
    styles = [paragraph.style.name for paragraph in file.paragraphs]
    assert styles[:7] == [
        "Title",
        "Author",
        "Heading 1",
        "Heading 2",
        "Body Text",
        "Table Number",
        "Table Title",
    ]
    runs = file.paragraphs[4].runs
    assert [run.text for run in runs if run.italic] == ["N", "p", "b", "R"]
    assert [run.text for run in runs if run.font.subscript] == ["1"]
    assert [run.text for run in runs if run.font.superscript] == ["2", "2"]


def test_every_style_and_link_target_is_defined():
    content = written(document(*ordinary().blocks, *strained().blocks), "docx")
    body, styles = word_part(content), word_part(content, "word/styles.xml")
    assert set(re.findall(r'Style w:val="(.*?)"', body)) <= set(re.findall(r'styleId="(.*?)"', styles))
    assert set(re.findall(r" REF (\S+)", body)) <= set(re.findall(r'w:name="(.*?)"', body))


def numbered():
    call_outs = (Reference("table-5", "Table", "5"), " and ", Reference("table-A1", "Table", "A1", bare=True))
    return document(Paragraph(call_outs), coefficients("4"), models(8, "5"), long_table("A1"))


def test_captions_and_call_outs_are_fields_with_their_values():
    body = word_part(written(numbered(), "docx"))
    _, fifth, appendix = re.findall(r'bookmarkStart [^>]*w:name="(.*?)"', body)
    assert re.findall(r'w:instr=" (.*?) "><w:r><w:t>(.*?)<', body) == [
        (rf"REF {fifth} \h \* MERGEFORMAT", "5"),
        (rf"REF {appendix} \h \* MERGEFORMAT", "A1"),
        (r"SEQ Table \* ARABIC \r 4", "4"),
        (r"SEQ Table \* ARABIC", "5"),
        (rf"REF {fifth} \h \* MERGEFORMAT", "5"),
        (r"SEQ Table_A \* ARABIC", "1"),
    ]


def test_updated_fields_keep_their_values(tmp_path):
    text = pdf_text(paged(numbered(), "docx", tmp_path).read_bytes()).replace(" ", "")
    assert all(part in text for part in ("Table5andA1", "Table4Regr", "Table5(continued)", "TableA1Every"))


def test_two_reports_share_no_bookmark():
    bodies = (word_part(written(document(coefficients(), title=title), "docx")) for title in "AB")
    assert len({re.search(r'w:name="(_Ref\d+)"', body)[1] for body in bodies}) == 2


def test_a_fourth_level_heading_opens_its_paragraph():
    (paragraph,) = opened(document(Heading(4, ("Age",)), Paragraph(("It rose.",)))).paragraphs
    assert paragraph.text == "Age. It rose."
    assert (paragraph.runs[0].style.name, paragraph.runs[0].bold) == ("Heading 4 Char", True)


def test_a_table_of_half_a_page_breaks_between_variables_and_leaves_no_gap(tmp_path):
    lines = [Paragraph(("A line.",))] * 14
    pdf = PdfReader(paged(document(*lines, side_by_side(1, 4)), "docx", tmp_path))
    first, second = (re.findall(r"(?:Factor|None|Some|Much) \d", page.extract_text()) for page in pdf.pages)
    assert first[0] == "Factor 1"
    assert second[0].startswith("Factor")


def test_figures_have_their_size_and_alt_text():
    file = opened(ordinary())
    (shape,) = file.inline_shapes
    (link,) = shape._inline.xpath(".//@r:embed")
    assert file.part.related_parts[link].blob == picture().files["png"]
    assert (shape.width.inches, shape.height.inches) == (5, 3)
    assert shape._inline.docPr.get("descr") == "Error falls, then rises."


def test_every_section_has_margins_and_page_numbers():
    sections = opened(strained()).sections
    assert [section.orientation == WD_ORIENT.LANDSCAPE for section in sections] == [False, True, False]
    for section in sections:
        assert section.left_margin.inches == section.top_margin.inches == 1
        assert 'w:instr="PAGE"' in section.header.part.element.xml


def test_the_font_name_stays_a_name():
    font = 'A "B" <C> & D'
    assert opened(document(font=font)).styles.element.xpath("//w:docDefaults//w:rFonts/@w:ascii") == [font]


def test_broken_styles_are_the_templates_fault(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "word-styles.xml.jinja").write_text("<styles>")
    with pytest.raises(InputError, match="word-styles"):
        written(document(), "docx", tmp_path)
