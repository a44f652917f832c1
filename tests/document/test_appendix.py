from sample_documents import coefficients

from reportgen.document.nodes import Figure, Heading, Paragraph, Reference, Table, plain_text
from reportgen.document.numbering import APPENDIX, arrange

TEXT = Paragraph(("Text.",))


def headings(*blocks):
    arranged = arrange(list(blocks), {"table-4": coefficients()}, {"table-4"}, {Table: 1, Figure: 1}, False)
    return [plain_text(block.content) for block in arranged if isinstance(block, Heading)]


def test_an_appendix_has_a_title():
    expected = ["Appendix", "Supplementary Analyses and Diagnostics"]
    assert headings(TEXT, APPENDIX, TEXT) == expected
    assert headings(Paragraph((Reference("table-4", "Table"),))) == expected


def test_the_author_may_give_the_title():
    assert headings(APPENDIX, Heading(1, ("Pilot Data",)), TEXT) == ["Appendix", "Pilot Data"]


def test_an_empty_appendix_is_left_out():
    assert headings(TEXT, APPENDIX) == []
