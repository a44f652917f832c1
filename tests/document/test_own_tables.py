import re

import pytest
from printed import visible_text
from sample_documents import coefficients, document, italic

from reportgen.document.markup import Markup
from reportgen.document.nodes import Figure, Paragraph, Reference, Table, plain_text
from reportgen.document.numbering import arrange
from reportgen.errors import InputError
from reportgen.writers import WRITERS

GRID = "| Model | *b* | Fit |\n|---|---|---|\n| Linear | -0.26 | good |\n| Log | 12.50 | poor |\n"


def arranged(source, markup=None, first=1):
    blocks = (markup or Markup()).parse(source)
    return arrange(blocks, {"table-4": coefficients()}, set(), {Table: first, Figure: 1}, False)


@pytest.mark.parametrize(
    "source",
    [
        f"Table: Slopes\n\n{GRID}\nNote. *N* = 6.",
        f"Table: Slopes\n{GRID}\n*Note.* *N* = 6.",
        f"{GRID}\nTable: Slopes\n\n_Note_. *N* = 6.",
        "Table: Slopes\n\nModel | b | Fit\n--- | --- | ---\nLinear | -0.26 | good\n\nNote: *N* = 6.",
    ],
)
def test_a_table_takes_its_caption_and_note(source):
    (table,) = arranged(source)
    assert (table.number, table.title, table.note) == ("1", ("Slopes",), (italic("N"), " = 6."))
    assert [column.align for column in table.columns] == ["left", "decimal", "left"]
    assert table.rows[0].cells == (("Linear",), ("−0.26",), ("good",))


def test_each_caption_goes_with_the_table_under_it():
    tables = arranged(f"Table: One\n\n{GRID}\nTable: Two\n\n{GRID}")
    assert [(table.number, *table.title) for table in tables] == [("1", "One"), ("2", "Two")]


def test_a_bar_in_a_value_or_after_a_backslash_is_text():
    markup = Markup()
    value = markup.inline_token(("a | *b*",))
    (table,) = arranged(f"Table: T\n\n| x | y |\n|:-:|--:|\n| {value} | c \\| d |", markup)
    assert table.rows[0].cells == (("a | *b*",), ("c | d",))
    assert [column.align for column in table.columns] == ["center", "decimal"]


def test_it_is_numbered_with_the_others_and_its_note_may_mention_them():
    markup = Markup()
    other = markup.inline_token((Reference("table-4", "Table"),))
    source = f"See [Table](#slopes).\n\nTable: Slopes (#slopes)\n\n{GRID}\nNote. From {other}."
    text, own, mentioned = arranged(source, markup, first=3)
    assert plain_text(text.content) == "See Table 3."
    assert (own.number, own.title, plain_text(own.note)) == ("3", ("Slopes",), "From Table 4.")
    assert (mentioned.anchor, mentioned.number) == ("table-4", "4")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (GRID, "'| Model | b | Fit |' has no caption"),
        (f"Table:\n\n{GRID}", "has no caption"),
        (f"Table: T\n\n{GRID}| a | b |", "Row 3 of the table 'T' has 2 cells, but its header has 3"),
        (f"Table: T\n\n{GRID}| a | b | c | d |", "has 4 cells"),
        (f"Table: T\n\n{GRID}Note. Too close.", "end the table with a blank line"),
        ("Table: T\n\n| a | b |\n|---|\n| 1 | 2 |", "dashes does not match the header '| a | b |'"),
        ("Table: T\n\n| a | b |\n|---|---|", "has no rows"),
        (f"Table: T (#é)\n\n{GRID}", "cannot be named"),
        (f"Table: T (#a)\n\n{GRID}\nTable: U (#a)\n\n{GRID}", "Two tables are named '#a'"),
        (f"[Table](#slope)\n\nTable: T (#slopes)\n\n{GRID}", "Did you mean 'slopes'?"),
        ("> | a |\n> |---|\n> | 1 |", "inside a list or a quotation"),
    ],
)
def test_mistakes_are_explained(source, message):
    with pytest.raises(InputError, match=re.escape(message)):
        arranged(source)


def test_a_caption_with_no_table_is_a_paragraph():
    assert arranged("Table: a word") == (Paragraph(("Table: a word",)),)


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_prints_it(kind, tmp_path):
    blocks = arranged(f"See [](#my_slopes).\n\nTable: Slopes (#my_slopes)\n\n{GRID}\nNote. Six cases.")
    text = visible_text(document(*blocks), kind, tmp_path).replace(" ", "")
    assert "SeeTable1.Table1SlopesModelbFitLinear−0.26goodLog12.50poorNote.Sixcases." in text
