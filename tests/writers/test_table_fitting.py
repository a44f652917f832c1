from dataclasses import replace

import pytest
from sample_documents import (
    LONG_LABEL,
    UNBROKEN_LABEL,
    coefficients,
    document,
    labelled,
    long_table,
    matrix,
    models,
    row,
    side_by_side,
    stub,
)

from reportgen.document.nodes import Column, Figure, Heading, Page, Paragraph, Picture, Table, plain_text
from reportgen.writers.column_widths import column_needs
from reportgen.writers.measure import width
from reportgen.writers.paper import picture_inches, text_area
from reportgen.writers.sections import sections
from reportgen.writers.table_fitting import for_screen, parts

TABLES = [
    coefficients(label=LONG_LABEL),
    matrix(10),
    matrix(15),
    models(8),
    long_table(),
    labelled(LONG_LABEL, UNBROKEN_LABEL),
]


def one_column(*cells: str) -> Table:
    return Table("t", ("T",), (stub(), Column(("x",))), tuple(row("a", cell) for cell in cells))


@pytest.mark.parametrize(
    "cells",
    [
        ["−1,204|.50", "0|.0052", "< |.001", "|.45", "12| (40.0%)", "7|", "−|.83"],
        ["[3.10|, 8.62]", "[−1,204.49|, −0.02]", "[17.4%|, ∞)"],
    ],
)
def test_cells_line_up_at_the_bar(cells):
    need = column_needs(one_column(*(cell.replace("|", "") for cell in cells)))[1]
    for cell, shift in zip(cells, need.shifts, strict=True):
        before, after = (width((side,)) for side in cell.split("|"))
        assert (shift + before - after) / 2 == pytest.approx(need.point, abs=0.001)


def test_words_and_intervals_among_numbers_are_centred():
    assert column_needs(one_column("−.83", "[−.93, −.72]", "—", "Model 2"))[1].shifts[1:] == (0, None, None)


@pytest.mark.parametrize("page", [Page(), Page("a4", "Arial", 11), Page("a4", "Verdana", 14)])
@pytest.mark.parametrize("table", [*TABLES, one_column("9" * 200)])
def test_nothing_is_cut_off_or_lost(table, page):
    pieces = parts(table, page)
    for part in pieces:
        assert sum(part.widths) * part.font_size <= text_area(page, part.landscape)[0] + 0.01
        assert all(width >= need.least for width, need in zip(part.widths, part.needs, strict=True))

    def values(*tables):
        return sorted(
            plain_text(cell) for one in tables for row in one.rows for cell in row.cells[1:] if cell
        )

    assert values(*(part.table for part in pieces)) == values(table)


def test_a_table_shrinks_then_turns_then_splits():
    def outcome(table):
        return [(part.font_size < 12, part.landscape) for part in parts(table, Page())]

    assert outcome(long_table()) == [(False, False)]
    assert outcome(coefficients()) == [(True, False)]
    assert outcome(matrix(10)) == [(True, True)]
    assert outcome(models(6)) == [(True, False)] * 2  # too short for a page of its own
    assert outcome(matrix(15)) == [(True, False)] * 2


def test_split_repeats_the_stub_keeps_spanners_whole_and_ends_with_the_note():
    first, second = parts(models(8), Page())
    assert (first.label, second.label) == ("Table 2", "Table 2 (continued)")
    assert first.table.columns[0] == second.table.columns[0]
    assert len(first.table.columns) == len(second.table.columns) == 9
    assert (first.table.note, second.table.note) == ((), models(8).note)


def test_split_matrix_leaves_out_its_empty_triangle():
    second = parts(matrix(15), Page())[1]
    assert second.table.rows[0].role == "body"
    assert second.table.rows[0].cells[1]


def test_only_short_tables_are_kept_whole():
    table = long_table()
    assert not parts(table, Page())[0].whole
    assert parts(replace(table, rows=table.rows[:10]), Page())[0].whole


def breaks(table):
    """The stubs of the rows that may open a page."""
    (part,) = parts(table, Page())
    following = enumerate(table.rows[1:])
    return [plain_text(row.cells[0]) for index, row in following if not part.keeps_with_next(index)]


def test_a_table_breaks_between_variables():
    assert breaks(side_by_side(1, 4)) == ["Factor 2", "Factor 3", "Factor 4"]


def test_a_variable_with_very_many_levels_may_break_away_from_its_ends():
    levels = (row(str(n), "1", indent=1) for n in range(1, 31))
    table = replace(one_column(), rows=(row("Age", "1"), row("Site", role="heading"), *levels, row("N", "9")))
    assert breaks(table) == [str(n) for n in range(3, 30)]


def test_a_reference_level_widens_no_column():
    (part,) = parts(side_by_side(1), Page())
    assert part.table.rows[2].cells[2:] == (("1.00",), ("(reference)",), ())
    assert part.needs[2].least < width(("1.00 (reference)",))


def test_six_models_split_evenly_between_spanners():
    shown = [
        {plain_text(c.spanner) for c in part.table.columns} - {""} for part in parts(side_by_side(6), Page())
    ]
    assert shown == [{"Model 1", "Model 2", "Model 3"}, {"Model 4", "Model 5", "Model 6"}]


def test_a_heading_turns_with_its_table():
    text = Paragraph(("Text.",))
    laid_out = sections(document(text, Heading(2, ("Wide",)), matrix(10), matrix(10, "2"), text))
    assert [(section.landscape, len(section.blocks)) for section in laid_out] == [
        (False, 1),
        (True, 3),
        (False, 1),
    ]


def test_a_picture_shrinks_only_to_fit_the_page():
    figure = Figure("f", ("Title",), "")
    assert picture_inches(figure, Picture(6.5, 7, {}), Page()) == (6.5, 7)
    assert picture_inches(figure, Picture(6.5, 4, {}), Page("a4"))[0] == pytest.approx(6.27, abs=0.01)
    assert picture_inches(replace(figure, note=(LONG_LABEL * 12,)), Picture(6.5, 7, {}), Page())[1] < 6.5


def test_a_screen_never_splits():
    assert for_screen(matrix(15), Page()).table == matrix(15)


def test_a_turned_table_waits_for_a_page_that_ends_anyway():
    text, references = Paragraph(("Text.",)), Heading(1, ("References",), new_page=True)

    def layout(*after):
        found = sections(document(text, matrix(10), *after))
        return [(section.landscape, len(section.blocks)) for section in found]

    assert layout(text, text, references) == [(False, 3), (True, 1), (False, 1)]
    assert layout(text, coefficients(), references) == [(False, 1), (True, 1), (False, 3)]
    assert layout(*[text] * 20, references) == [(False, 1), (True, 1), (False, 21)]
