"""Where words land on the page: in the PDF, in Word through LibreOffice, and in compiled LaTeX."""

import html
import re
from dataclasses import dataclass

import pytest
from printed import paged, run
from sample_documents import document, long_table, strained

from reportgen.document.nodes import Paragraph


@dataclass
class Word:
    text: str
    left: float
    right: float


@dataclass
class Sheet:
    width: float
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@pytest.fixture(scope="module", params=["pdf", "docx", "tex"])
def sheets(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    pdf = paged(strained("Возраст"), request.param, folder)
    pages = run("pdftotext", "-raw", "-bbox", pdf.name, "-", folder=folder).split("<page ")[1:]
    word = re.compile(r'xMin="(\S+)" yMin="\S+" xMax="(\S+)" yMax="\S+">(.*?)<')
    return [
        Sheet(
            float(page.split('"')[1]),
            [
                Word(html.unescape(text), float(left), float(right))
                for left, right, text in word.findall(page)
            ],
        )
        for page in pages
    ]


def test_upright_pages_keep_their_margins(sheets):
    for sheet in sheets:
        if "Turned" not in sheet.text:
            assert all(word.left >= 71 and word.right <= sheet.width - 71 for word in sheet.words)


def test_every_interval_is_printed_on_one_line(sheets):
    assert sum(sheet.text.count("[−.93, −.72]") for sheet in sheets) == 105 + 45


def test_numbers_line_up(sheets):
    words = [word for sheet in sheets if "Observed" in sheet.text for word in sheet.words]
    decimals = [word.right for word in words if re.fullmatch(r"−?[\d,]+\.\d\d", word.text)]
    brackets = [word.left for word in words if re.fullmatch(r"\([\d.]+%\)", word.text)]
    for edges in (decimals[-60:], brackets):
        assert len(edges) == 60
        assert max(edges) - min(edges) < 0.6  # points


def test_a_long_table_repeats_its_header_and_keeps_its_note(sheets):
    with_rows = [sheet.text for sheet in sheets if re.search(r"Case \d", sheet.text)]
    assert len(with_rows) > 1
    assert all("Observed" in text for text in with_rows)
    assert "Every Case" in with_rows[0]
    assert "The last word." in with_rows[-1]


def test_the_pdf_labels_each_further_page_of_a_table(tmp_path):
    after = [Paragraph(("More text.",))] * 40
    pdf = paged(document(long_table(), *after), "pdf", tmp_path)
    pages = run("pdftotext", pdf.name, "-", folder=tmp_path).split("\f")[:-1]
    further = [index > 0 and bool(re.search(r"Case \d", page)) for index, page in enumerate(pages)]
    assert any(further) and not further[-1]
    assert ["(continued)" in page for page in pages] == further


def test_short_tables_and_headings_stay_together(sheets):
    for start, end in [
        ("Regression Coefficients", "confidence interval."),
        ("A Turned Table", "10. Measure J"),
    ]:
        (text,) = (sheet.text for sheet in sheets if start in sheet.text)
        assert end in text


def test_other_alphabets_are_printed(sheets):
    text = " ".join(sheet.text for sheet in sheets)
    assert all(label in text for label in ("Größe", "Łódź", "Ηλικία", "Возраст", "Table 1 (continued)"))
