"""Shorthand for building APA tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from reportgen.apa.wording import sentence_case
from reportgen.document.inlines import Content, fill, joined, run
from reportgen.document.nodes import Column, Inlines, Row, Table

T = TypeVar("T")


@dataclass(frozen=True)
class Field(Generic[T]):
    """A column, with the function that fills its cell from a line's item."""

    column: Column
    cell: Callable[[T], Content]


@dataclass(frozen=True)
class Line(Generic[T]):
    """Without an item, it is a heading."""

    label: Content
    item: T | None = None
    indent: int = 0
    continues: bool = False  # it stays with the line above


def table_of(
    title: Content,
    stub_header: str,
    fields: Sequence[Field[T]],
    lines: Iterable[Line[T]],
    *notes: Content | None,
    probability_note: Inlines = (),
) -> Table:
    rows = (
        row(line.label, indent=line.indent, role="body" if line.indent else "heading")
        if line.item is None
        else row(
            line.label,
            *(field.cell(line.item) for field in fields),
            indent=line.indent,
            role="continuation" if line.continues else "body",
        )
        for line in lines
    )
    columns = [stub(stub_header), *(field.column for field in fields)]
    return table(title, columns, rows, *notes, probability_note=probability_note)


def stub(header: str) -> Column:
    return Column(run(header), "left")


def column(header: Content, spanner: Content = "") -> Column:
    """A header given as a string is a pattern, with *italic* and ^superscript^."""
    return Column(fill(header) if isinstance(header, str) else header, spanner=run(spanner))


def interval_column(header: Content, spanner: Content = "") -> Column:
    return Column(run(header), "center", run(spanner))


def row(
    label: Content,
    *cells: Content,
    indent: int = 0,
    role: Literal["body", "heading", "continuation"] = "body",
) -> Row:
    return Row((sentence_case(label), *map(run, cells)), role, indent)


def table(
    title: Content,
    columns: Iterable[Column],
    rows: Iterable[Row],
    *notes: Content | None,
    probability_note: Inlines = (),
) -> Table:
    """Columns that no row fills are left out. The anchor and the title's case are set when it is used."""
    columns, rows = tuple(columns), tuple(rows)
    filled = [i for i in range(len(columns)) if i == 0 or any(r.cells[i] for r in rows if i < len(r.cells))]
    trimmed = tuple(
        r
        if r.role == "heading"
        else Row(tuple(r.cells[i] if i < len(r.cells) else () for i in filled), r.role, r.indent)
        for r in rows
    )
    note = joined(" ", dict.fromkeys(run(note) for note in notes if note))
    return Table("", run(title), tuple(columns[i] for i in filled), trimmed, note, probability_note)
