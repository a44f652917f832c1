from dataclasses import replace

from sample_documents import document

from reportgen.document.nodes import Figure, Heading, Paragraph, Picture
from reportgen.writers.floats import floated
from reportgen.writers.table_fitting import sections

TALL, SHORT = Figure("tall", ("Tall",), "Alt", number="1"), Figure("short", ("Short",), "Alt", number="2")


def lines(count):
    return Paragraph(("word " * 17 * count,))


def arranged(*blocks):
    sample = replace(document(*blocks), pictures={"tall": Picture(6, 6, {}), "short": Picture(6, 1, {})})
    return floated(sections(sample)[0], sample, opens=True).blocks


def test_a_figure_that_fits_stays_where_it_is():
    blocks = (lines(2), TALL, lines(3))
    assert arranged(*blocks) == blocks


def test_text_fills_the_page_that_a_figure_does_not_fit_on():
    assert arranged(lines(12), TALL, SHORT, lines(5), lines(20)) == (
        lines(12),
        lines(5),
        TALL,
        SHORT,
        lines(20),
    )


def test_a_figure_stays_out_of_the_appendix():
    blocks = (lines(12), TALL, Heading(1, ("Appendix",), new_page=True), lines(2))
    assert arranged(*blocks) == blocks
